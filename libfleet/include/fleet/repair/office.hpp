#pragma once

#include <cstdint>
#include <limits>
#include <set>
#include <vector>

#include "fleet/repair/approvals.hpp"
#include "fleet/repair/guards.hpp"
#include "fleet/repair/marks.hpp"
#include "fleet/repair/planner.hpp"

namespace fleet::detail {

/// The controller's parts, and the bookkeeping of cases and tickets that all its steps share.
struct Office {
  Office(const Policy& rules, const Fleet& fleet, const Vocabulary& names, const FleetView& seen)
      : policy(rules),
        view(seen),
        files(fleet.size()),
        journal(policy),
        history(policy),
        planner(policy, names, history),
        rota(fleet.size()),
        guards(policy, fleet, rota, journal),
        marks(policy, journal),
        approvals(policy, fleet, names, view, journal) {}
  Office(const Office&) = delete;
  Office& operator=(const Office&) = delete;

  /// Nodes that want a slot come after those that may free one, except under a controller that
  /// simply walks the fleet on a timer.
  [[nodiscard]] Turn turn_of(NodeId node) const {
    const NodeFile& file = files[node];
    const bool by_fleet = policy.queue == QueueOrder::fleet_order;
    if (out_of_service.contains(file.state) || (by_fleet && policy.reconcile_every > 0)) {
      return {0, 0, node};
    }
    if (by_fleet) return {1, 0, node};
    const std::uint32_t severity =
        policy.queue == QueueOrder::most_severe_first ? file.work.severity : 0;
    return {std::int64_t{1} + std::numeric_limits<std::uint32_t>::max() - severity,
            file.work.opened, node};
  }

  [[nodiscard]] Planner::Situation situation(NodeId node) const {
    return {node, journal.now, view.free_spares() > spares_claimed};
  }

  void open_case(NodeId node, const SharedVerdict& verdict) {
    NodeFile& file = files[node];
    const Response& response = response_of(*verdict, policy);
    drop_case(node);
    file.work.verdict = verdict;
    file.work.opened = journal.now;
    file.work.goal = goal_of(response.then);
    file.work.severity = response.severity;
    approvals.seek(node, file);
    guards.recount(node, file);
    if (file.state == State::cordoned && file.work.goal == Goal::cordon) open_ticket(node, verdict);
    rota.visit_next_pass(node);
  }

  /// Ends the case of a node that is Healthy, or about to have another.
  void close_case(NodeId node) {
    NodeFile& file = files[node];
    if (const SharedVerdict next = std::exchange(file.queued, nullptr)) {
      open_case(node, next);
    } else {
      drop_case(node);
      guards.recount(node, file);
    }
  }

  /// Lets go of a case that has not begun its repair.
  void release(NodeId node, Outcome why, std::string_view by = {}) {
    NodeFile& file = files[node];
    if (file.work.consent == Consent::awaited) approvals.settle(node, file, why, by);
    if (file.state == State::healthy) return close_case(node);
    file.work.released = true;
    file.work.forced = !by.empty();
    rota.visit_next_pass(node);
  }

  /// A node has one ticket at a time. Returns whether this opened it.
  bool open_ticket(NodeId node, const SharedVerdict& verdict) {
    if (std::exchange(files[node].ticket, true)) return false;
    journal.log(Event::ticket, Outcome::opened, node, verdict);
    journal.send(CommandKind::open_ticket, node, 1);
    return true;
  }

  void cancel_ticket(NodeId node) {
    if (!std::exchange(files[node].ticket, false)) return;
    journal.log(Event::ticket, Outcome::closed, node, files[node].work.verdict, "no longer needed");
    journal.send(CommandKind::cancel_ticket, node);
  }

  void begin_probation(NodeId node, Duration span) {
    NodeFile& file = files[node];
    if (span == 0) return;
    file.probation_until = after(journal.now, span);
    if (marks.put(node, file, probation_mark, true)) {
      journal.send(CommandKind::begin_probation, node);
    }
  }

  static constexpr Goal goal_of(Then then) {
    if (then == Then::repair) return Goal::repair;
    if (then == Then::quarantine) return Goal::quarantine;
    return then == Then::cordon ? Goal::cordon : Goal::none;
  }

  void fields(auto& archive) { archive(files, history, rota, guards, last_serial, requests); }

  const Policy& policy;
  const FleetView& view;
  std::vector<NodeFile> files;
  Journal journal;
  History history;
  Planner planner;
  Rota rota;
  Guards guards;
  Marks marks;
  Approvals approvals;
  std::uint64_t last_serial = 0;
  std::set<std::uint64_t> requests;  ///< Detector and id of every request ever seen.
  std::uint32_t spares_claimed = 0;  ///< By commands that the view has not seen yet.

 private:
  void drop_case(NodeId node) {
    NodeFile& file = files[node];
    if (!file.work.open()) return;
    if (file.work.consent == Consent::awaited) approvals.settle(node, file, Outcome::withdrawn, {});
    guards.release(node, file.work);
    file.work = {};
  }
};

}  // namespace fleet::detail
