// Runs whose fleet is only the nodes that the records name.
#include <fmt/core.h>

#include "fleet/io/simulate.hpp"
#include "util/text.hpp"

namespace fleet::io {
namespace {

[[noreturn]] void ask_for_size(std::string_view why, const Scenario& scenario) {
  throw Error(fmt::format(
      "{}, but the records name only {}; give the fleet's size with --nodes, or add a topology or "
      "a node list",
      why, counted(scenario.fleet.size(), "node")));
}

/// Ends the run at the first decision that a larger fleet might not have made.
class PercentageWatch : public Sink {
 public:
  PercentageWatch(const Scenario& scenario, const Policy& policy)
      : scenario_(scenario), policy_(policy) {}

  [[nodiscard]] bool wants_verdicts() const override { return false; }

  void decision(const Decision& decision) override {
    if (decision.event == Event::blocked || decision.outcome == Outcome::tripped) {
      held_by(find_named(policy_.guards, decision.guard));
    }
  }

  void held_by(const Guard* guard) const {
    if (guard == nullptr || !guard->limit.share) return;
    ask_for_size(
        fmt::format("the limit of '{}' is a percentage of the fleet, and held a node", guard->name),
        scenario_);
  }

 private:
  const Scenario& scenario_;
  const Policy& policy_;
};

}  // namespace

Result simulate_partial_fleet(const Scenario& scenario, const Policy& policy, RunOptions options) {
  PercentageWatch watch(scenario, policy);
  options.sinks.insert(options.sinks.begin(), &watch);
  Result result = simulate(scenario, policy, options);
  // A short wait may have gone unreported.
  for (std::size_t guard = 0; guard < policy.guards.size(); ++guard) {
    if (result.guard_wait_node_hours[guard] > 0) watch.held_by(&policy.guards[guard]);
  }
  using enum Figure;
  for (const Figure figure :
       {nodes, job_interruptions, queue_wait_node_hours, lost_gpu_hours, spoiled_gpu_hours,
        stale_writes, refused_writes, stale_write_gpu_hours, goodput}) {
    result.summary[figure].reset();
  }
  if (!scenario.jobs.empty()) result.summary[wasted_gpu_hours].reset();
  if (!result.summary[wasted_gpu_hours]) result.summary[cost].reset();
  return result;
}

Result simulate(const Setup& setup, RunOptions options) {
  if (setup.source) options.source = setup.source.get();
  return setup.bare && setup.only_recorded_nodes
             ? simulate_partial_fleet(setup.scenario, setup.policy, std::move(options))
             : simulate(setup.scenario, setup.policy, options);
}

void require_fleet_size(const Setup& setup) {
  if (!setup.only_recorded_nodes || setup.scenario.jobs.empty()) return;
  ask_for_size(fmt::format("{}: what jobs lose depends on the whole fleet", setup.name),
               setup.scenario);
}

}  // namespace fleet::io
