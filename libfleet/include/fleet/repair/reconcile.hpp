#pragma once

#include <algorithm>

#include "fleet/repair/transitions.hpp"

// Reconciles one node: its timeouts, then at most one step.
namespace fleet::detail {

inline void time_out(ControllerState& state, NodeId node) {
  NodeRecord& record = state.records[node];
  Case& work = record.work;
  Journal& journal = state.journal;
  work.deadline = never;
  if (work.reply != Reply::none) return;
  if (record.state == State::remediating || (work.moved && !work.retrying)) {
    journal.log(Event::timeout, Outcome::none, node, work.verdict, "the action hung").action =
        state.policy.ladder[work.rung].action;
    work.reply = Reply::failed;
    ++record.token;
    return;
  }
  journal.log(Event::timeout, Outcome::none, node, work.verdict, "jobs are still on the node")
      .action = name_of(Step::drain);
  switch (state.policy.drain.on_timeout) {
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

inline void report_blocked(ControllerState& state, NodeId node, Id guard, State to) {
  Case& work = state.records[node].work;
  if (state.journal.now < after(work.opened, state.policy.report_blocked_after)) return;
  if (std::exchange(work.reported_blocked, true)) return;
  Decision& decision =
      state.journal.log(Event::blocked, Outcome::none, node, work.verdict, "held by a guard");
  decision.action = name_of(step_into(to));
  state.guards.describe(decision, guard, state.guards[guard].scope_of(node));
}

/// Returns whether a guard held the node.
[[gnu::flatten, gnu::noinline]] inline bool step(ControllerState& state, NodeId node) {
  NodeRecord& record = state.records[node];
  Case& work = record.work;
  const auto move = next_move(record, state.policy, state.planner, state.situation(node));
  if (!move) {
    state.guards.release(node, work);
    return false;
  }
  const Id guard = work.forced ? no_id : state.guards.refusal(node, work, move->to);
  if (guard == no_id) {
    transition(state, node, *move);
    return false;
  }
  state.guards.hold(state.priority_of(node), work, guard);
  report_blocked(state, node, guard, move->to);
  return true;
}

inline void reconcile_node(ControllerState& state, NodeId node) {
  NodeRecord& record = state.records[node];
  Case& work = record.work;
  const Time now = state.journal.now;
  if (record.probation_until <= now) {
    record.probation_until = never;
    state.marks.put(node, record, probation_mark, false);
    state.journal.send(CommandKind::end_probation, node);
  }
  if (work.deadline <= now) time_out(state, node);
  if (record.state == State::draining && work.migrating && work.reply == Reply::done &&
      !work.released && !std::exchange(work.moved, true)) {
    start_action(state, node);
  }

  const bool was_healthy = record.state == State::healthy;
  bool held = step(state, node);
  // Cordoning does not use up the node's one step.
  if (was_healthy && record.state == State::cordoned) held = step(state, node);

  const Time report = held && !work.reported_blocked
                          ? after(work.opened, state.policy.report_blocked_after)
                          : never;
  state.work_queue.set_timer(node, std::min({work.deadline, record.probation_until, report}));
}

}  // namespace fleet::detail
