#include <algorithm>
#include <filesystem>
#include <set>

#include "fleet/io/check.hpp"
#include "fleet/io/detail/files.hpp"
#include "fleet/io/detail/scenario_files.hpp"
#include "fleet/io/detail/text.hpp"
#include "fleet/io/detail/yaml.hpp"

namespace fleet::io {
namespace {

std::string with_extension(const std::string& path, const char* extension) {
  return std::filesystem::path(path).replace_extension(extension).string();
}

bool has_yaml_name(const std::string& path) {
  const std::string name = detail::lower(path);
  return name.ends_with(".yaml") || name.ends_with(".yml");
}

/// The operand's files, with a golden standing for its scenario where it has one.
std::vector<std::string> files_to_check(const std::string& path) {
  if (detail::is_folder(path)) {
    std::vector<std::string> files = detail::files_below(path);
    std::erase_if(files, [](const std::string& file) {
      return !has_yaml_name(file) && !file.ends_with(".golden");
    });
    return files;
  }
  if (!detail::is_file(path)) throw Error({path}, "no such file or folder");
  for (const char* extension : {".yaml", ".yml"}) {
    const std::string scenario = with_extension(path, extension);
    if (path.ends_with(".golden") && detail::is_file(scenario)) return {scenario};
  }
  return {path};
}

std::string identity_of(const std::string& path) {
  return std::filesystem::absolute(path).lexically_normal().string();
}

}  // namespace

bool detail::meant_as_scenario(const std::string& path) {
  if (detail::is_file(golden_path(path))) return true;
  try {
    const detail::yaml::Value root = detail::yaml::parse(detail::read_file(path), path);
    const detail::Words telling{"fleet",  "policy", "duration",      "world",  "events",  "traces",
                                "faults", "jobs",   "random_faults", "expect", "topology"};
    return !root.is_map() || std::any_of(telling.begin(), telling.end(), [&](std::string_view key) {
      return root.find(key) != nullptr;
    });
  } catch (const Error&) {
    return true;
  }
}

std::string golden_path(const std::string& scenario) { return with_extension(scenario, ".golden"); }

CheckPlan plan_check(const std::vector<std::string>& paths) {
  CheckPlan plan;
  std::set<std::string> seen;
  std::map<std::string, std::string> owners;  // Of each golden.
  for (const std::string& path : paths) {
    for (const std::string& file : files_to_check(path)) {
      if (!seen.insert(identity_of(file)).second) continue;
      if (file.ends_with(".golden")) {
        plan.orphans.push_back(file);
      } else if (!detail::meant_as_scenario(file)) {
        plan.passed_over.push_back(file);
      } else if (const auto [owner, alone] = owners.emplace(identity_of(golden_path(file)), file);
                 alone) {
        plan.scenarios.push_back(file);
      } else {
        throw Error({file}, "it would share a golden with " + owner->second + "; rename one");
      }
    }
  }
  std::erase_if(plan.orphans,
                [&](const std::string& golden) { return owners.contains(identity_of(golden)); });
  return plan;
}

}  // namespace fleet::io
