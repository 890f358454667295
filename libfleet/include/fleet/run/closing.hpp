#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "fleet/run/control_plane.hpp"
#include "fleet/run/job_bill.hpp"
#include "fleet/run/recorder.hpp"
#include "fleet/world/world.hpp"

// Gathers the result once a run has ended.
namespace fleet::detail {

inline std::vector<NodeResult> final_nodes(const World& world, const Controller& controller) {
  std::vector<NodeResult> nodes(world.ground.machines.size());
  for (NodeId node = 0; node < nodes.size(); ++node) {
    const Machine& machine = world.ground.machines[node];
    NodeResult& result = nodes[node];
    result = {controller.state(node), controller.removed(node), controller.has_ticket(node),
              machine.faulty};
    for (const Id slot : machine.faults) {
      const ActiveFault& fault = world.faults.all[slot];
      if (fault.unplanned() && fault.signalled) result.signalled = fault.type->name;
    }
    for (const std::string_view mark : controller.marks(node)) result.marks.emplace_back(mark);
  }
  return nodes;
}

inline bool node_time_adds_up(const Ledger& ledger, Time end, Id nodes) {
  double total = 0;
  for (const auto account :
       {Ledger::healthy, Ledger::cordoned, Ledger::in_repair, Ledger::removed}) {
    total += ledger.node_hours(account, end);
  }
  const double expected = in_hours(end) * nodes;
  return total >= expected * (1 - 1e-9) && total <= expected * (1 + 1e-9);
}

inline Result close_run(World& world, const ControlPlane& plane, Recorder& recorder, Time end) {
  const Scenario& scenario = world.ground.scenario;
  const WorldCounts& counts = world.ground.counts;
  const GuardWaits waits = plane.controller().waits(end);
  const bool knows_truth = !scenario.faults.empty() || !scenario.random_faults.empty() ||
                           scenario.inference.on || world.recordings.saw_fault ||
                           std::any_of(scenario.jobs.begin(), scenario.jobs.end(),
                                       [](const Job& job) { return job.bug.has_value(); });
  Result result{end};
  Summary& summary = result.summary;
  const auto count = [&](Figure figure, std::uint64_t value) {
    summary[figure] = static_cast<double>(value);
  };
  count(Figure::nodes, scenario.fleet.size());
  summary[Figure::duration_s] = in_seconds(end);
  count(Figure::signals, recorder.signals);
  count(Figure::unmatched_signals, plane.triage().unmatched());
  count(Figure::set_aside_signals, counts.set_aside);
  count(Figure::actions, counts.actions);
  count(Figure::scratch_wipes, counts.scratch_wipes);
  count(Figure::blocked_repairs, waits.cases);
  summary[Figure::longest_budget_wait_hours] = in_hours(waits.longest);
  summary[Figure::budget_wait_node_hours] =
      std::accumulate(waits.node_hours.begin(), waits.node_hours.end(), 0.0);
  if (knows_truth) {
    count(Figure::faults, counts.faults);
    count(Figure::planned_outages, counts.planned);
    count(Figure::missed_faults, counts.missed + world.faults.overlooked());
  }
  recorder.ledger.report(summary, end, knows_truth);
  if (!bill_jobs(world.jobs, end, summary) ||
      !node_time_adds_up(recorder.ledger, end, scenario.fleet.size())) {
    recorder.invariants.report(end, "node-time does not add up", no_id);
  }
  summary.digest = recorder.digest.value();

  result.nodes = final_nodes(world, plane.controller());
  result.rules = plane.triage().uses();
  result.guard_wait_node_hours = waits.node_hours;
  result.assumption_uses = world.recordings.uses;
  result.violations = std::move(recorder.invariants.violations);
  return result;
}

}  // namespace fleet::detail
