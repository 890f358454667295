#pragma once

#include "fleet/repair/transitions.hpp"

// Cases that their alerts release, with no test.
namespace fleet::detail {

inline bool awaits_clearing(const NodeRecord& record, const Policy& policy) {
  return record.state == State::validating && release_of(record.work, policy) != Release::test;
}

/// Whether the verdict can give a node that `awaits_clearing` something more to do.
inline bool has_attempt_left(ControllerState& state, const Verdict& verdict) {
  const Response& response = response_of(verdict, state.policy);
  if (response.then != Then::repair) return response.then == Then::quarantine;
  return state.notes[verdict.subject].runs[state.planner.asked(&verdict)] < response.attempts;
}

/// Turns the case of a node that `awaits_clearing` to a later verdict.
inline void attempt_again(ControllerState& state, const SharedVerdict& verdict) {
  const NodeId node = verdict->subject;
  NodeRecord& record = state.records[node];
  Case& work = record.work;
  state.guards.release(node, work);
  work.verdict = kept(verdict);
  work.again = true;
  const bool repairs = response_of(*verdict, state.policy).then == Then::repair;
  work.rung = repairs ? state.planner.asked(verdict.get()) : no_id;
  state.guards.recount(node, record);
  state.work_queue.add_to_next_pass(node);
}

/// Brings `Case::cleared` up to date, and returns when to look again.
inline Time follow_alerts(ControllerState& state, NodeId node) {
  NodeRecord& record = state.records[node];
  Case& work = record.work;
  if (awaits_clearing(record, state.policy) && !work.again && record.queued &&
      response_of(*record.queued, state.policy).release != Release::test) {
    const SharedVerdict next = std::exchange(record.queued, nullptr);
    if (has_attempt_left(state, *next)) attempt_again(state, next);
  }
  if (record.state == State::healthy && !state.alerts.holds(node)) {
    state.release(node, Outcome::withdrawn);
    return never;
  }
  Time& release_at = state.notes[node].release_at;
  const Time now = state.journal.now;
  if (state.alerts.holds(node)) {
    release_at = never;
  } else if (release_at == never) {
    release_at = after(now, response_of(*work.verdict, state.policy).release_after);
  }
  work.cleared = release_at <= now;
  return work.cleared ? never : release_at;
}

}  // namespace fleet::detail
