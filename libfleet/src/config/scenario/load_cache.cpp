#include "load_cache.hpp"

#include <algorithm>

namespace fleet::io::config {

std::shared_ptr<const RecordStream> LoadCache::records(const std::vector<std::string>& paths,
                                                       ImportOptions options) {
  if (given) return given;
  std::vector<std::string>& metrics = options.metrics;
  std::sort(metrics.begin(), metrics.end());
  metrics.erase(std::unique(metrics.begin(), metrics.end()), metrics.end());
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : records_) {
    if (entry.paths == paths && entry.options == options) return entry.records;
  }
  const auto read = std::make_shared<RecordStream>(stream_records(paths, options, files));
  if (in_memory) read->signals = SignalStream(read->signals.collect(read->records.names.words));
  records_.push_back({paths, options, read});
  return read;
}

Value LoadCache::file(const std::string& path, const Location& named_at) {
  const std::scoped_lock lock(mutex_);
  if (!documents_.contains(path))
    documents_.emplace(path, yaml::parse(files.read(path, named_at), path));
  return documents_.at(path);
}

PolicyTree LoadCache::policy(const Value& source) {
  const std::string key = source.where().file + '\n' + yaml::to_one_line(source);
  const std::scoped_lock lock(mutex_);
  if (!policies_.contains(key)) policies_.emplace(key, resolve_policy(source, files));
  return policies_.at(key);
}

}  // namespace fleet::io::config
