#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "fleet/run/cost.hpp"
#include "fleet/run/job_figures.hpp"
#include "fleet/run/recorder.hpp"
#include "fleet/world/world.hpp"

// Gathers the result once a run has ended.
namespace fleet::detail {

inline std::vector<NodeResult> final_nodes(const Faults& faults, const Ledger& ledger,
                                           const std::vector<ControlReport::Node>& reported) {
  std::vector<NodeResult> nodes(faults.health().size());
  for (NodeId node = 0; node < nodes.size(); ++node) {
    nodes[node].state = ledger.state(node);
    nodes[node].faulty = faults.health()[node].faulty;
    for (const Id slot : faults.on(node)) {
      const ActiveFault& fault = faults[slot];
      if (fault.unplanned() && fault.signalled) nodes[node].signalled = fault.type->name;
    }
  }
  for (const auto& [node, removed, ticket, marks] : reported) {
    nodes.at(node).removed = removed;
    nodes[node].ticket = ticket;
    nodes[node].marks = marks;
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

inline void report_tickets(const Physics& world, const Tickets& tickets, Time end,
                           Summary& summary) {
  const Crew& crew = tickets.crew;
  const bool sized = !world.people.crew.empty();
  summary[Figure::parts_used] = static_cast<double>(tickets.parts_used);
  if (sized) summary[Figure::crew_hours] = crew.hours_on_shift(end);
  if (sized || world.people.hands_on) summary[Figure::technician_hours] = crew.at_work.hours(end);
  if (!sized && world.parts.empty()) return;
  summary[Figure::ticket_wait_hours] = crew.backlog.hours(end);
  summary[Figure::peak_ticket_backlog] = crew.backlog.peak();
}

inline double cost_of(const Prices& prices, const Jobs& jobs, const TaskTotals& totals, Time end,
                      const Summary& summary) {
  double cost = prices.rates.empty()
                    ? prices.gpu_hour * summary[Figure::wasted_gpu_hours].value_or(0)
                    : waste(jobs, totals, end, true);
  for (const CostItem& item : other_costs(prices, summary)) cost += item.cost;
  return cost;
}

inline Result make_result(const Scenario& scenario, const Policy& policy, const World& world,
                          const ControlPlane& plane, Recorder& recorder, Time end) {
  const FaultCounts& counts = world.faults().counts();
  ControlReport report = plane.report(end);
  const GuardWaits& waits = report.waits;
  const bool knows_truth = !scenario.faults.empty() || !scenario.random_faults.empty() ||
                           !scenario.campaigns.empty() || scenario.inference.on ||
                           world.inference().saw_fault ||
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
  count(Figure::unmatched_signals, report.unmatched_signals);
  count(Figure::set_aside_signals, world.inference().set_aside);
  count(Figure::actions, world.executor().actions);
  count(Figure::scratch_wipes, world.executor().scratch_wipes);
  count(Figure::blocked_repairs, waits.cases);
  summary[Figure::longest_budget_wait_hours] = in_hours(waits.longest);
  summary[Figure::budget_wait_node_hours] =
      std::accumulate(waits.node_hours.begin(), waits.node_hours.end(), 0.0);
  if (knows_truth) {
    count(Figure::faults, counts.faults);
    count(Figure::planned_outages, counts.planned);
    count(Figure::missed_faults, counts.missed + world.faults().unattended());
  }
  recorder.ledger.report(summary, end, knows_truth);
  const Jobs& jobs = world.scheduler().jobs();
  const TaskTotals totals = jobs.tasks.totals(end);
  report_jobs(jobs, totals, end, summary);
  if (!totals.adds_up || !node_time_adds_up(recorder.ledger, end, scenario.fleet.size())) {
    recorder.invariants.report(end, "node-time does not add up", no_id);
  }
  report_tickets(scenario.world, world.tickets(), end, summary);
  if (!scenario.campaigns.empty()) {
    summary[Figure::campaign_hours] = in_hours(world.campaigns().longest(end));
    count(Figure::campaign_nodes_left, world.campaigns().nodes_left());
  }
  if (scenario.prices) {
    summary[Figure::cost] = cost_of(*scenario.prices, jobs, totals, end, summary);
  }
  summary.digest = recorder.digest.value();

  result.nodes = final_nodes(world.faults(), recorder.ledger, report.nodes);
  result.rules = std::move(report.rules);
  result.rules.resize(policy.rules.size());
  result.guard_wait_node_hours = waits.node_hours;
  result.guard_wait_node_hours.resize(policy.guards.size());
  result.assumption_uses = world.inference().uses;
  for (const auto& [at, node, what] : report.illegal) recorder.invariants.report(at, what, node);
  result.violations = recorder.invariants.violations;
  return result;
}

}  // namespace fleet::detail
