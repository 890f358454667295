#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "analysis/sentences.hpp"
#include "fleet/study/explore.hpp"
#include "util/colour.hpp"
#include "util/files.hpp"
#include "util/json.hpp"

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
  namespace json = io::json;
  const auto counterexample = [](const Counterexample& found) {
    return json::object({{"property", printable(found.property)},
                         {"cause", printable(found.cause)},
                         {"what", printable(found.what)},
                         {"storms", found.storms},
                         {"seed", found.seed},
                         {"events_before", found.events_before},
                         {"events", found.events},
                         {"nodes", found.nodes},
                         {"file", printable(found.file)},
                         {"scenario", found.scenario}});
  };
  const auto counts = [](const std::vector<Reach>& all) {
    json::Value object = json::object();
    for (const Reach& each : all) object.add(printable(each.name), each.storms);
    return object;
  };
  return json::pretty(json::object({{"policy", printable(exploration.policy)},
                                    {"first_seed", exploration.first_seed},
                                    {"storms", exploration.storms},
                                    {"properties", json::list(exploration.properties, printable)},
                                    {"warnings", json::list(exploration.warnings, printable)},
                                    {"found", json::list(exploration.found, counterexample)},
                                    {"troubles", counts(exploration.troubles)},
                                    {"rules", counts(exploration.rules)},
                                    {"guards", counts(exploration.guards)},
                                    {"transitions", counts(exploration.transitions)}}));
}

}  // namespace fleet::study
