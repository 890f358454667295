#include "fleet/io/input.hpp"

#include <algorithm>
#include <set>

#include "config/scenario_files.hpp"
#include "ingest/listing.hpp"
#include "stages.hpp"

namespace fleet::io {
namespace config {

struct Source {
  Source(std::string called, const FileSystem& files) : name(std::move(called)), cache(files) {
    files.digest_streams();
    cache.in_memory = true;
  }

  [[nodiscard]] Value root_for(const LoadOptions& options) const {
    return records.empty() ? root : bare_root(options);
  }

  std::string name;
  Value root;  ///< Of a scenario.
  std::vector<std::string> records;
  std::vector<std::string> warnings;  ///< From the listing of its folder.
  LoadCache cache;
};

}  // namespace config

Input Input::scenario_file(const std::string& path, const FileSystem& files) {
  return scenario_text(files.read(path), path, files);
}

Input Input::scenario_text(const std::string& text, const std::string& path,
                           const FileSystem& files) {
  auto source = std::make_shared<config::Source>(path, files);
  source->root = yaml::parse(text, path);
  return Input(std::move(source));
}

Input Input::record_files(const std::vector<std::string>& paths, const FileSystem& files) {
  if (paths.empty()) throw Error("no records were named");
  auto source = std::make_shared<config::Source>(paths[0], files);
  source->records = paths;
  return Input(std::move(source));
}

Input Input::records(const std::string& name, Records records, const FileSystem& files) {
  Input input = record_files({name}, files);
  input.source_->cache.given = std::make_shared<RecordStream>(RecordStream{std::move(records)});
  return input;
}

const std::string& Input::name() const { return source_->name; }
const FileSystem& Input::files() const { return source_->cache.files; }

Setup Input::load(const LoadOptions& options) const {
  LoadOptions own = options;
  own.stream = false;  // Its callers run one setup many times.
  Setup setup =
      config::load_setup(source_->root_for(own), name(), own, source_->records, source_->cache);
  setup.warnings.insert(setup.warnings.end(), source_->warnings.begin(), source_->warnings.end());
  return setup;
}

Policy Input::policy(const LoadOptions& options) const {
  using namespace config;
  Value root = yaml::map();
  if (const Value* written = source_->root.find("policy")) root.set("policy", *written);
  LoadOptions own = options;
  std::erase_if(own.sets, [](const std::string& setting) { return !sets_policy(setting); });
  return choose_policy(root, apply_scenario_settings(root, own), own, source_->cache).second;
}

std::string Input::text(const LoadOptions& options) const {
  yaml::Value root = source_->root_for(options);
  config::apply_site(root, options, source_->cache);
  config::apply_scenario_settings(root, options);
  return yaml::to_one_line(root);
}

bool sets_policy(std::string_view setting) {
  const std::string_view path = trim(setting.substr(0, setting.find('=')));
  return path == "policy" || path.starts_with("policy.");
}

std::vector<Input> inputs_at(const std::vector<std::string>& paths, const LoadOptions& options) {
  const FileSystem& files = options.files;
  std::vector<Input> inputs;
  std::vector<std::string> records;
  for (const std::string& path : paths) {
    const std::size_t before = inputs.size();
    const Listing listing = list_files({path}, options.import.exclude, files);
    std::vector<std::string> others;
    for (const auto& [file, in_folder] : listing.files) {
      const YamlKind kind = !is_scenario(file) ? YamlKind::other
                            : in_folder        ? yaml_kind(file, files)
                                               : YamlKind::scenario;
      if (kind == YamlKind::scenario) {
        inputs.push_back(Input::scenario_file(file, files));
      } else if (kind == YamlKind::other && !file.ends_with(".golden")) {
        others.push_back(file);
      } else {
        files.protect(file);
      }
    }
    if (inputs.size() == before) {
      records.push_back(path);
      continue;
    }
    inputs[before].source_->warnings = listing.warnings;
    for (const std::string& file : others) files.expect(file);
  }
  if (!records.empty()) inputs.push_back(Input::record_files(records, files));
  return inputs;
}

std::vector<std::string> unread_files(const std::vector<Input>& inputs) {
  std::set<std::string> sentences;
  for (const Input& input : inputs) {
    for (const std::string& file : input.files().unread()) {
      sentences.insert(file + ": left out, since no scenario reads it; to replay it, name it too");
    }
  }
  return first_few({sentences.begin(), sentences.end()}, "read by no scenario");
}

}  // namespace fleet::io
