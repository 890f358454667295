#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "fleet/io/load.hpp"
#include "fleet/run/result.hpp"
#include "support/tick_model.hpp"

// Puts a case of the tick model to the engine.
namespace fleet::testing {

/// The scenario without its signals, as JSON, which is also YAML. `more` adds keys.
inline std::string scenario_text(const TickCase& input, std::string_view more = "") {
  std::vector<std::string> groups;
  std::vector<std::string> failures;
  const std::size_t size = input.link_of.size();
  for (std::size_t node = 0, first = 0; node < size; ++node) {
    if (input.failed_tests[node] > 0) {
      failures.push_back(fmt::format(R"("n{}": {})", node, input.failed_tests[node]));
    }
    if (node + 1 < size && input.link_of[node + 1] == input.link_of[node]) continue;
    groups.push_back(fmt::format(R"({{"nodes": "n[{}-{}]", "link": "sw{}"}})", first, node,
                                 input.link_of[node]));
    first = node + 1;
  }
  return fmt::format(
      R"({{"version": 1, "duration": "{}s",{}
 "policy": {{"extends": "fleethealth", "budget": {{"max_unavailable": {}}}}},
 "fleet": [{}],
 "world": {{"drain": "{}s", "actions": {{"reset": "{}s", "reboot": "{}s", "reimage": "{}s"}},
           "tests": {{"burn_in": "{}s"}}, "failed_tests": {{{}}}}}}}
)",
      input.duration, more,
      fmt::format(fmt::runtime(input.percent ? "\"{}%\"" : "{}"), input.budget),
      fmt::join(groups, ",\n  "), input.drain, input.actions[0], input.actions[1], input.actions[2],
      input.test, fmt::join(failures, ", "));
}

inline io::Setup setup_of(const TickCase& input, const io::LoadOptions& options = {}) {
  io::Setup setup = io::parse_scenario(scenario_text(input), "tick-case.yaml", options);
  for (Id job = 0; job < input.jobs; ++job) {
    setup.scenario.names.jobs.intern(fmt::format("job{}", job));
  }
  setup.scenario.events = input.signals;
  return setup;
}

/// Keeps the engine's decisions in the tick model's terms.
class PinnedLog : public Sink {
 public:
  PinnedLog(const TickCase& input, const Fleet& fleet) : case_(&input), fleet_(&fleet) {}

  [[nodiscard]] bool wants_verdicts() const override { return false; }

  void decision(const Decision& made) override {
    if (made.event == Event::transition) {
      decisions.push_back({made.at, made.event, made.about, made.subject, made.from, made.to,
                           made.to == State::remediating ? made.action : ""});
    } else if (made.event == Event::blocked ||
               (made.event == Event::verdict && made.about == About::job)) {
      decisions.push_back({made.at, made.event, made.about, made.subject});
    } else if (made.event == Event::verdict && made.about == About::link) {
      const Id link = case_->link_of[fleet_->parts[made.subject].nodes.front()];
      decisions.push_back({made.at, made.event, made.about, link});
    }
  }

  std::vector<Pinned> decisions;

 private:
  const TickCase* case_;
  const Fleet* fleet_;
};

}  // namespace fleet::testing
