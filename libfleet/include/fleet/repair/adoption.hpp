#pragma once

#include <algorithm>

#include "fleet/repair/transitions.hpp"

// Takes over a fleet that is not all Healthy when the controller starts.
namespace fleet::detail {

inline void adopt(Office& office, const InitialNode& initial) {
  const NodeId node = initial.node;
  NodeFile& file = office.files[node];
  Case& work = file.work;
  office.begin_probation(node, initial.probation);
  office.rota.visit_next_pass(node);
  if (initial.state == State::healthy) return;
  work.goal = initial.state == State::cordoned && initial.until ? Goal::cordon : Goal::repair;
  work.begun = initial.state > State::draining;
  file.state = initial.state;
  if (work.begun && file.state != State::quarantined) {
    office.planner.plan(work, {node, office.journal.now, false});
    if (work.rung == no_id && file.state == State::remediating) work.reply = Reply::failed;
  }
  if (file.state != State::cordoned) office.journal.send(CommandKind::cordon, node);
  if (work.reply == Reply::none) set_in_motion(office, node, State::healthy);
  office.guards.recount(node, file);
}

inline void adopt(Office& office, const Initial& initial) {
  for (const PastRepair& past : initial.history) {
    const Time at = office.journal.now - past.ago;
    office.history.record(past.node, {at, History::Kind::repair});
    office.history.record(past.node,
                          {at, History::Kind::action, office.planner.rung_named(past.action),
                           past.alert ? alert_key(*past.alert) : any_alert});
  }
  for (const InitialNode& node : initial.nodes) adopt(office, node);
  for (Id id = 0; id < office.guards.size(); ++id) {
    const GuardState& guard = office.guards[id];
    if (std::count(initial.tripped.begin(), initial.tripped.end(), guard.spec.name) == 0) continue;
    for (Id scope = 0; scope < guard.scopes.size(); ++scope) office.guards.trip(id, scope, no_id);
  }
}

}  // namespace fleet::detail
