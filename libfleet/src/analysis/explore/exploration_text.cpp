#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "analysis/sentences.hpp"
#include "fleet/study/explore.hpp"
#include "util/colour.hpp"
#include "util/files.hpp"
#include "util/text.hpp"
#include "util/yaml.hpp"

namespace fleet::study {
namespace {

namespace ansi = io::ansi;
using io::counted;
using io::printable;

std::string path_of(const Counterexample& found, const std::string& folder) {
  return (std::filesystem::path(folder) / found.file).string();
}

std::string counterexample_text(const Counterexample& found, const std::string& folder,
                                bool colour) {
  std::string text = fmt::format("\n{}  {}: {}\n      in {}; seed {} shrinks from {} to {} on {}\n",
                                 painted(colour, ansi::red, "FAIL"), printable(found.property),
                                 printable(found.cause), counted(found.storms, "storm"), found.seed,
                                 found.events_before, counted(found.events, "event"),
                                 counted(found.nodes, "node"));
  if (!folder.empty()) {
    return text + fmt::format("      {}\n      {}\n", printable(found.what),
                              printable(path_of(found, folder)));
  }
  text += '\n';
  for (const std::string_view line : io::split(io::trim(found.scenario), '\n')) {
    text += fmt::format("      {}\n", printable(line));
  }
  return text;
}

std::string reach_text(std::string_view heading, const std::vector<Reach>& all) {
  if (all.empty()) return "";
  std::size_t width = 0;
  std::size_t reached = 0;
  for (const Reach& each : all) {
    width = std::max(width, printable(each.name).size());
    reached += each.storms > 0 ? 1 : 0;
  }
  std::string text = fmt::format("\n{} reached: {} of {}\n", heading, reached, all.size());
  for (const Reach& each : all) {
    text += fmt::format("  {:<{}}  {:>16}\n", printable(each.name), width,
                        each.storms == 0 ? "never" : counted(each.storms, "storm"));
  }
  return text;
}

io::yaml::Value whole_number(std::uint64_t number) {
  return io::yaml::scalar(std::to_string(number));
}

}  // namespace

void write_counterexamples(const Exploration& exploration, const std::string& folder,
                           const io::FileSystem& files) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw io::Error({folder}, "cannot make the folder: " + error.message());
  for (const Counterexample& found : exploration.found) {
    files.write(path_of(found, folder), found.scenario);
  }
}

std::string exploration_text(const Exploration& exploration, const std::string& folder,
                             bool colour) {
  std::string text = fmt::format("Storms under {}, from seed {}\n", printable(exploration.policy),
                                 exploration.first_seed);
  for (const std::string& warning : exploration.warnings)
    text += "Warning: " + printable(warning) + '\n';
  text += reach_text("Rules", exploration.rules) + reach_text("Guards", exploration.guards) +
          reach_text("Transitions", exploration.transitions) + '\n';
  for (const std::string& property : exploration.properties) {
    const auto ways = std::count_if(exploration.found.begin(), exploration.found.end(),
                                    [&](const auto& each) { return each.property == property; });
    text +=
        fmt::format("{:<24} {}\n", printable(property),
                    ways == 0 ? painted(colour, ansi::green, "held")
                              : painted(colour, ansi::red, "broken in " + counted(ways, "way")));
  }
  for (const Counterexample& found : exploration.found) {
    text += counterexample_text(found, folder, colour);
  }
  const std::size_t count = exploration.found.size();
  return text + fmt::format("\n{} in {}\n",
                            count == 0 ? "No violation" : counted(count, "distinct violation"),
                            counted(exploration.storms, "storm"));
}

std::string exploration_json(const Exploration& exploration) {
  namespace yaml = io::yaml;
  const auto text = [](const std::string& each) { return yaml::string(printable(each)); };
  yaml::Value root = yaml::map();
  root.set("policy", text(exploration.policy));
  root.set("first_seed", whole_number(exploration.first_seed));
  root.set("storms", whole_number(exploration.storms));
  yaml::Value& properties = root.set("properties", yaml::list());
  for (const std::string& name : exploration.properties) properties.items.push_back(text(name));
  yaml::Value& warnings = root.set("warnings", yaml::list());
  for (const std::string& each : exploration.warnings) warnings.items.push_back(text(each));
  yaml::Value& all = root.set("found", yaml::list());
  for (const Counterexample& found : exploration.found) {
    yaml::Value& one = all.items.emplace_back(yaml::map());
    one.set("property", text(found.property));
    one.set("cause", text(found.cause));
    one.set("what", text(found.what));
    one.set("storms", whole_number(found.storms));
    one.set("seed", whole_number(found.seed));
    one.set("events_before", whole_number(found.events_before));
    one.set("events", whole_number(found.events));
    one.set("nodes", whole_number(found.nodes));
    one.set("file", text(found.file));
    one.set("scenario", yaml::string(found.scenario));
  }
  for (const auto& [key, list] : {std::pair{"troubles", &exploration.troubles},
                                  {"rules", &exploration.rules},
                                  {"guards", &exploration.guards},
                                  {"transitions", &exploration.transitions}}) {
    yaml::Value& counts = root.set(key, yaml::map());
    for (const Reach& each : *list) counts.set(printable(each.name), whole_number(each.storms));
  }
  return to_json(root);
}

}  // namespace fleet::study
