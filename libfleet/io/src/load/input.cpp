#include "fleet/io/input.hpp"

#include <algorithm>

#include "fleet/io/detail/files.hpp"
#include "fleet/io/detail/scenario_files.hpp"
#include "memory.hpp"
#include "scenario.hpp"

namespace fleet::io {
namespace detail::load {

struct Source {
  std::string name;
  Value root;  ///< Of a scenario.
  std::vector<std::string> records;
  Memory memory;

  [[nodiscard]] Value root_for(const LoadOptions& options) const {
    return records.empty() ? root : bare_root(options);
  }
};

}  // namespace detail::load

Input Input::scenario_file(const std::string& path) {
  return scenario_text(detail::read_file(path), path);
}

Input Input::scenario_text(const std::string& text, const std::string& path) {
  auto source = std::make_shared<detail::load::Source>();
  source->name = path;
  source->root = detail::yaml::parse(text, path);
  return Input(std::move(source));
}

Input Input::record_files(const std::vector<std::string>& paths) {
  if (paths.empty()) throw Error("no records were named");
  auto source = std::make_shared<detail::load::Source>();
  source->name = paths[0];
  source->records = paths;
  return Input(std::move(source));
}

Input Input::records(const std::string& name, Records records) {
  Input input = record_files({name});
  input.source_->memory.given = std::move(records);
  return input;
}

const std::string& Input::name() const { return source_->name; }

Setup Input::load(const LoadOptions& options) const {
  return detail::load::read_setup(source_->root_for(options), name(), options, source_->records,
                                  nullptr, &source_->memory);
}

Policy Input::policy(const LoadOptions& options) const {
  using namespace detail::load;
  Value root = detail::yaml::map();
  if (const Value* written = source_->root.find("policy")) root.set("policy", *written);
  LoadOptions own = options;
  std::erase_if(own.sets, [](const std::string& setting) { return !sets_policy(setting); });
  return choose_policy(root, apply_scenario_settings(root, own), own, source_->memory).policy;
}

std::string Input::text(const LoadOptions& options) const {
  detail::yaml::Value root = source_->root_for(options);
  detail::load::apply_site(root, options, source_->memory);
  detail::load::apply_scenario_settings(root, options);
  return detail::yaml::to_one_line(root);
}

bool sets_policy(std::string_view setting) {
  const std::string_view path = detail::trim(setting.substr(0, setting.find('=')));
  return path == "policy" || path.starts_with("policy.");
}

std::vector<Input> inputs_at(const std::vector<std::string>& paths) {
  std::vector<Input> inputs;
  std::vector<std::string> records;
  for (const std::string& path : paths) {
    const std::size_t before = inputs.size();
    if (detail::is_folder(path)) {
      for (const std::string& file : detail::files_below(path)) {
        if (is_scenario(file) && detail::meant_as_scenario(file)) {
          inputs.push_back(Input::scenario_file(file));
        }
      }
    } else if (is_scenario(path)) {
      inputs.push_back(Input::scenario_file(path));
    }
    if (inputs.size() == before) records.push_back(path);
  }
  if (!records.empty()) inputs.push_back(Input::record_files(records));
  return inputs;
}

}  // namespace fleet::io
