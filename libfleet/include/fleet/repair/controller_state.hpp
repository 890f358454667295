#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <vector>

#include "fleet/repair/approvals.hpp"
#include "fleet/repair/domain_holds.hpp"
#include "fleet/repair/domain_needs.hpp"
#include "fleet/repair/guards.hpp"
#include "fleet/repair/marks.hpp"
#include "fleet/repair/open_alerts.hpp"
#include "fleet/repair/planner.hpp"

namespace fleet::detail {

/// What few cases need, and so is kept out of `NodeRecord`.
struct CaseNotes {
  Time release_at = never;           ///< Its alerts will then have been clear for long enough.
  std::map<Id, std::uint32_t> runs;  ///< By rung, for a case that its alerts release.
  std::set<std::uint64_t> answered;  ///< The other alerts that its actions have answered.

  void fields(auto& archive) { archive(release_at, runs, answered); }
};

/// The controller's state, with the operations on cases and tickets that its steps share.
struct ControllerState {
  ControllerState(const Policy& rules, const Fleet& fleet, const Vocabulary& names,
                  const FleetView& seen)
      : policy(rules),
        view(seen),
        records(fleet.size()),
        journal(policy),
        history(policy),
        planner(policy, names, history),
        work_queue(fleet.size()),
        guards(policy, fleet, names, view, work_queue, journal),
        marks(policy, journal),
        approvals(policy, fleet, names, view, journal),
        alerts(policy),
        domains(policy, fleet, work_queue),
        domain_needs(policy, fleet) {
    const auto add_contract = [this](const Response& response) {
      if (response.drain) contracts_.emplace(&response, response.drain->over(policy.drain));
    };
    for (const Rung& rung : policy.ladder) migrates_ |= rung.migrates;
    for (const Rule& rule : policy.rules) add_contract(rule.response);
    for (const VerdictClass& each : policy.classes) add_contract(each.response);
  }
  ControllerState(const ControllerState&) = delete;
  ControllerState& operator=(const ControllerState&) = delete;

  /// Nodes that want a slot come after those that may free one, unless the controller simply
  /// scans the fleet on a timer.
  [[nodiscard]] Priority priority_of(NodeId node) const {
    const NodeRecord& record = records[node];
    const bool by_fleet = policy.queue == QueueOrder::fleet_order;
    if (out_of_service.contains(record.state) || (by_fleet && policy.reconcile_every > 0)) {
      return {0, 0, node};
    }
    if (by_fleet) return {1, 0, node};
    if (policy.queue == QueueOrder::whole_domain_first) {
      return {std::int64_t{1} + domain_needs.beside(node), record.work.opened, node};
    }
    const std::uint32_t severity =
        policy.queue == QueueOrder::most_severe_first ? record.work.severity : 0;
    return {std::int64_t{1} + std::numeric_limits<std::uint32_t>::max() - severity,
            record.work.opened, node};
  }

  [[nodiscard]] Planner::Situation situation(NodeId node) const {
    return {node, journal.now, migrates_ && view.has_spare_for(node, spares_claimed)};
  }

  [[nodiscard]] const DrainContract& contract_of(const Case& work) const {
    if (!work.verdict || work.hurried) return policy.drain;
    const Response& response = response_of(*work.verdict, policy);
    return response.drain ? contracts_.at(&response) : policy.drain;
  }

  /// Call it when the node's case has changed.
  void recount(NodeId node) {
    guards.recount(node, records[node]);
    domain_needs.recount(node, records, work_queue);
  }

  [[nodiscard]] bool queues() const { return policy.during_repair != DuringRepair::drop; }

  [[gnu::noinline]] void open_case(NodeId node, const SharedVerdict& verdict) {
    NodeRecord& record = records[node];
    const Response& response = response_of(*verdict, policy);
    drop_case(node);
    record.work.verdict = kept(verdict);
    record.work.opened = journal.now;
    record.work.goal = goal_of(response.then);
    record.work.severity = response.severity;
    approvals.request(node, record);
    recount(node);
    if (record.state == State::cordoned && record.work.goal == Goal::cordon)
      open_cordon_ticket(node);
    work_queue.add_to_next_pass(node);
  }

  /// Ends the case of a node that is Healthy, that stays cordoned, or that is about to have
  /// another.
  void close_case(NodeId node) {
    NodeRecord& record = records[node];
    if (!notes.empty()) notes.erase(node);
    if (const SharedVerdict next = std::exchange(record.queued, nullptr)) {
      open_case(node, next);
    } else {
      drop_case(node);
      if (!alerts.empty()) alerts.end_if(node, [](const auto& alert) { return alert.holds_node; });
      if (record.ticket_cordon && !record.removed) {
        record.work.opened = journal.now;
        record.work.goal = Goal::cordon;
      }
      recount(node);
    }
  }

  /// Cancels a case that has not begun its repair.
  void release(NodeId node, Outcome why, std::string_view by = {}) {
    NodeRecord& record = records[node];
    if (record.work.consent == Consent::awaited) approvals.settle(node, record, why, by);
    if (record.state == State::healthy) return close_case(node);
    record.work.released = true;
    record.work.forced = !by.empty();
    work_queue.add_to_next_pass(node);
  }

  /// A node has one ticket at a time. Returns whether this opened it.
  bool open_ticket(NodeId node, const SharedVerdict& verdict) {
    if (std::exchange(records[node].ticket, true)) return false;
    journal.log(Event::ticket, Outcome::opened, node, verdict);
    journal.send(CommandKind::open_ticket, node, 1);
    return true;
  }

  /// The ticket of a case that only cordons.
  void open_cordon_ticket(NodeId node) {
    NodeRecord& record = records[node];
    const SharedVerdict& verdict = record.work.verdict;
    open_ticket(node, verdict);
    if (policy.ticket_holds_cordon &&
        !(verdict && response_of(*verdict, policy).ends_with_alert())) {
      record.ticket_cordon = record.ticket_stands = true;
    }
  }

  /// A ticket that no lapse cancels.
  void open_standing_ticket(NodeId node, const SharedVerdict& verdict) {
    open_ticket(node, verdict);
    records[node].ticket_stands = true;
  }

  /// Returns whether the node had one.
  bool forget_ticket(NodeId node) {
    NodeRecord& record = records[node];
    record.ticket_cordon = record.ticket_stands = false;
    return std::exchange(record.ticket, false);
  }

  void cancel_ticket(NodeId node) {
    if (!forget_ticket(node)) return;
    journal.log(Event::ticket, Outcome::closed, node, records[node].work.verdict,
                "no longer needed");
    journal.send(CommandKind::cancel_ticket, node);
  }

  void begin_probation(NodeId node, Duration span) {
    NodeRecord& record = records[node];
    if (span == 0) return;
    record.probation_until = after(journal.now, span);
    if (marks.put(node, record, probation_mark, true)) {
      journal.send(CommandKind::begin_probation, node);
    }
  }

  static constexpr Goal goal_of(Then then) {
    if (then == Then::repair) return Goal::repair;
    if (then == Then::quarantine) return Goal::quarantine;
    return then == Then::cordon ? Goal::cordon : Goal::none;
  }

  void fields(auto& archive) {
    archive(records, history, work_queue, guards, last_serial, requests, alerts, notes, domains,
            domain_needs);
  }

  const Policy& policy;
  const FleetView& view;
  std::vector<NodeRecord> records;
  Journal journal;
  History history;
  Planner planner;
  WorkQueue work_queue;
  Guards guards;
  Marks marks;
  Approvals approvals;
  OpenAlerts alerts;
  DomainHolds domains;
  DomainNeeds domain_needs;
  std::map<NodeId, CaseNotes> notes;
  std::uint64_t last_serial = 0;
  std::set<std::uint64_t> requests;    ///< Detector and id of every request ever seen.
  std::vector<NodeId> spares_claimed;  ///< For these, by commands that the view has not seen yet.

 private:
  void drop_case(NodeId node) {
    NodeRecord& record = records[node];
    if (!record.work.open()) return;
    if (record.work.consent == Consent::awaited)
      approvals.settle(node, record, Outcome::withdrawn, {});
    guards.release(node, record.work);
    domains.end(node);
    record.work = {};
  }

  std::map<const Response*, DrainContract> contracts_;  ///< Only looked up, never walked.
  bool migrates_ = false;                               ///< Some rung does.
};

}  // namespace fleet::detail
