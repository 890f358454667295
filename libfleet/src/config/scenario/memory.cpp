#include "memory.hpp"

#include <algorithm>

namespace fleet::io::config {

Records Memory::records(const std::vector<std::string>& paths, ImportOptions options) {
  if (given) return *given;
  std::vector<std::string>& metrics = options.metrics;
  std::sort(metrics.begin(), metrics.end());
  metrics.erase(std::unique(metrics.begin(), metrics.end()), metrics.end());
  const std::scoped_lock lock(mutex_);
  for (const Reading& reading : readings_) {
    if (reading.paths == paths && reading.options == options) return reading.records;
  }
  return readings_.emplace_back(Reading{paths, options, read_records(paths, options, files)})
      .records;
}

Value Memory::file(const std::string& path, const Location& named_at) {
  const std::scoped_lock lock(mutex_);
  if (!documents_.contains(path))
    documents_.emplace(path, yaml::parse(files.read(path, named_at), path));
  return documents_.at(path);
}

PolicyTree Memory::policy(const Value& source) {
  const std::string key = source.where().file + '\n' + yaml::to_one_line(source);
  const std::scoped_lock lock(mutex_);
  if (!policies_.contains(key)) policies_.emplace(key, resolve_policy(source, files));
  return policies_.at(key);
}

}  // namespace fleet::io::config
