#pragma once

#include "fleet/repair/intake.hpp"

// What people's deeds do to the controller's files.
namespace fleet::detail {

inline bool names_guard(const Order& order, const GuardState& guard) {
  return order.guard.empty() || order.guard == guard.spec.name;
}

inline bool can_obey(Office& office, const Order& order) {
  if (order.deed == Deed::restart_controller) return true;
  if (order.deed == Deed::reset_breaker) {
    for (Id id = 0; id < office.guards.size(); ++id) {
      if (!names_guard(order, office.guards[id])) continue;
      for (const GuardScope& scope : office.guards[id].scopes) {
        if (scope.tripped) return true;
      }
    }
    return false;
  }
  const NodeFile& file = office.files[order.node];
  switch (order.deed) {
    case Deed::approve:
    case Deed::reject:
      return file.work.consent == Consent::awaited &&
             (order.token == 0 || order.token == file.token);
    case Deed::cancel:
      return undecided(file);
    case Deed::uncordon:
      return !file.removed && successors(file.state).contains(State::healthy);
    case Deed::close_ticket:
      return file.ticket;
    default:
      return !file.removed;
  }
}

inline void reset_guards(Office& office, const Order& order) {
  for (Id id = 0; id < office.guards.size(); ++id) {
    GuardState& guard = office.guards[id];
    if (!names_guard(order, guard)) continue;
    for (Id scope = 0; scope < guard.scopes.size(); ++scope) {
      if (!guard.scopes[scope].tripped || (order.token != 0 && order.token != scope + 1)) continue;
      for (const NodeId node : office.guards.reset(id, guard.scopes[scope], order.by)) {
        NodeFile& file = office.files[node];
        if (order.backlog.value_or(guard.spec.on_reset) != Backlog::drop || !undecided(file))
          continue;
        file.queued = nullptr;
        if (file.work.verdict)
          log_verdict(office, file.work.verdict, Outcome::withdrawn).by = order.by;
        office.release(node, Outcome::cancelled, order.by);
      }
    }
  }
}

inline void close_ticket(Office& office, const Order& order) {
  NodeFile& file = office.files[order.node];
  if (order.deed == Deed::replace) {
    office.history.forget(order.node);
    office.journal.out->replaced.push_back(order.node);
  }
  if (std::exchange(file.ticket, false)) {
    office.journal
        .log(Event::ticket, Outcome::closed, order.node, file.work.verdict,
             order.deed == Deed::replace ? "the hardware was replaced" : "")
        .by = order.by;
  }
  office.marks.wipe(order.node, file);
  if (file.state == State::quarantined ||
      (file.state == State::cordoned && file.work.goal == Goal::cordon)) {
    file.work.ticket_closed = true;
    file.queued = nullptr;
  }
}

inline void remove_node(Office& office, const Order& order) {
  NodeFile& file = office.files[order.node];
  file.removed = true;
  file.queued = nullptr;
  office.close_case(order.node);
  if (file.state == State::healthy) {
    transition(office, order.node, {State::cordoned, "removed by a person"}, order.by);
  }
  ++file.token;
  office.cancel_ticket(order.node);
  office.marks.put(order.node, file, removed_mark, true);
  office.journal.send(CommandKind::force_drain, order.node);
}

inline void obey(Office& office, const Order& order) {
  const bool possible = can_obey(office, order);
  if (order.token == 0) {
    Decision& decision =
        office.journal.log(Event::order, possible ? Outcome::acted : Outcome::refused, order.node,
                           nullptr, possible ? "" : "there is nothing of that kind to do");
    decision.action = name_of(order.deed);
    decision.guard = order.guard;
    decision.by = order.by;
  }
  if (!possible || order.deed == Deed::restart_controller) return;
  if (order.deed == Deed::reset_breaker) return reset_guards(office, order);

  NodeFile& file = office.files[order.node];
  office.rota.visit_next_pass(order.node);
  switch (order.deed) {
    case Deed::approve:
      office.approvals.settle(order.node, file, Outcome::approved, order.by);
      return office.guards.recount(order.node, file);
    case Deed::close_ticket:
    case Deed::replace:
      return close_ticket(office, order);
    case Deed::remove:
      return remove_node(office, order);
    default:
      file.queued = nullptr;
      return office.release(order.node,
                            order.deed == Deed::reject ? Outcome::rejected : Outcome::cancelled,
                            order.by.empty() ? "operator" : order.by);
  }
}

}  // namespace fleet::detail
