#pragma once

#include <algorithm>

#include "fleet/repair/transitions.hpp"

// One node's turn in a pass: its timeouts, then at most one step.
namespace fleet::detail {

inline void time_out(Office& office, NodeId node) {
  NodeFile& file = office.files[node];
  Case& work = file.work;
  Journal& journal = office.journal;
  work.deadline = never;
  if (work.reply != Reply::none) return;
  if (file.state == State::remediating || (work.moved && !work.retrying)) {
    journal.log(Event::timeout, Outcome::none, node, work.verdict, "the action hung").action =
        office.policy.ladder[work.rung].action;
    work.reply = Reply::failed;
    ++file.token;
    return;
  }
  journal.log(Event::timeout, Outcome::none, node, work.verdict, "jobs are still on the node")
      .action = name_of(Step::drain);
  switch (office.policy.drain.on_timeout) {
    case OnTimeout::evict:
      journal.send(CommandKind::force_drain, node);
      break;
    case OnTimeout::cordon:
      work.gave_up = true;
      break;
    case OnTimeout::release:
      work.released = true;
      break;
    case OnTimeout::page:
      journal.log(Event::page, Outcome::none, node, work.verdict, "a drain is stuck");
      break;
  }
}

inline void report_blocked(Office& office, NodeId node, Id guard, State to) {
  Case& work = office.files[node].work;
  if (office.journal.now < after(work.opened, office.policy.report_blocked_after)) return;
  if (std::exchange(work.reported_blocked, true)) return;
  Decision& decision =
      office.journal.log(Event::blocked, Outcome::none, node, work.verdict, "held by a guard");
  decision.action = name_of(step_into(to));
  office.guards.describe(decision, guard, office.guards[guard].scope_of(node));
}

/// Returns whether a guard held the node.
inline bool step(Office& office, NodeId node) {
  NodeFile& file = office.files[node];
  Case& work = file.work;
  const auto move = next_move(file, office.policy, office.planner, office.situation(node));
  if (!move) {
    office.guards.release(node, work);
    return false;
  }
  const Id guard = work.forced ? no_id : office.guards.refusal(node, work, move->to);
  if (guard == no_id) {
    transition(office, node, *move);
    return false;
  }
  office.guards.hold(office.turn_of(node), work, guard);
  report_blocked(office, node, guard, move->to);
  return true;
}

inline void visit(Office& office, NodeId node) {
  NodeFile& file = office.files[node];
  Case& work = file.work;
  const Time now = office.journal.now;
  if (file.probation_until <= now) {
    file.probation_until = never;
    office.marks.put(node, file, probation_mark, false);
    office.journal.send(CommandKind::end_probation, node);
  }
  if (work.deadline <= now) time_out(office, node);
  if (file.state == State::draining && work.migrating && work.reply == Reply::done &&
      !work.released && !std::exchange(work.moved, true)) {
    start_action(office, node);
  }

  const bool was_healthy = file.state == State::healthy;
  bool held = step(office, node);
  // The cordon is not a step.
  if (was_healthy && file.state == State::cordoned) held = step(office, node);

  const Time report = held && !work.reported_blocked
                          ? after(work.opened, office.policy.report_blocked_after)
                          : never;
  office.rota.set_alarm(node, std::min({work.deadline, file.probation_until, report}));
}

}  // namespace fleet::detail
