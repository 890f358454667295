#pragma once

#include <tuple>

#include "fleet/repair/transitions.hpp"

// What a verdict does to a node's record.
namespace fleet::detail {

/// Whether the repair can still be cancelled or changed.
inline bool undecided(const NodeRecord& record) {
  const Case& work = record.work;
  return work.open() && !work.begun && !work.migrating && record.state <= State::draining;
}

inline Decision& log_verdict(ControllerState& state, const SharedVerdict& verdict,
                             Outcome outcome) {
  Decision& decision = state.journal.log(Event::verdict, outcome, verdict->signal.node, verdict);
  decision.about = verdict->blames;
  decision.subject = verdict->subject;
  decision.action = name_of(response_of(*verdict, state.policy).then);
  return decision;
}

inline void withdraw(ControllerState& state, const SharedVerdict& verdict) {
  const NodeId node = verdict->subject;
  NodeRecord& record = state.records[node];
  const Response& response = response_of(*verdict, state.policy);
  const auto behind = [&](const SharedVerdict& earlier) {
    return earlier && earlier->rule == verdict->rule &&
           same_alert(earlier->signal, verdict->signal);
  };
  if (behind(record.queued)) record.queued = nullptr;
  if (undecided(record) && !record.work.released && behind(record.work.verdict)) {
    log_verdict(state, verdict, Outcome::withdrawn);
    state.release(node, Outcome::withdrawn);
  } else if (response.then == Then::ticket && record.ticket && !record.work.open()) {
    log_verdict(state, verdict, Outcome::withdrawn);
    state.cancel_ticket(node);
  }
  state.marks.put(node, record, response.mark, false, verdict);
}

/// Whether the verdict should take the place of the case that is waiting on the node.
inline bool takes_over(ControllerState& state, const NodeRecord& record, const Verdict& verdict) {
  const Case& work = record.work;
  if (record.state > State::cordoned) return false;
  const Response& response = response_of(verdict, state.policy);
  const Goal goal = ControllerState::goal_of(response.then);
  if (work.released || (work.goal == Goal::cordon && goal > work.goal)) return true;
  if (work.begun || goal < work.goal) return false;
  if (work.consent == Consent::awaited && !state.approvals.needed(verdict)) return true;
  return state.policy.during_repair == DuringRepair::queue &&
         (goal > work.goal || response.severity > work.severity);
}

inline Outcome outcome_of_case(ControllerState& state, const Verdict& verdict) {
  const NodeRecord& record = state.records[verdict.subject];
  const Signal& signal = verdict.signal;
  if (signal.kind == SignalKind::request &&
      response_of(verdict, state.policy).then == Then::repair &&
      state.planner.asked(&verdict) == no_id) {
    return Outcome::refused;
  }
  if (!record.work.open()) {
    return state.journal.now < record.cooldown_until ? Outcome::cooldown : Outcome::acted;
  }
  if (takes_over(state, record, verdict)) return Outcome::acted;
  return state.policy.during_repair == DuringRepair::queue ? Outcome::queued : Outcome::dropped;
}

inline Outcome outcome_of(ControllerState& state, const Verdict& verdict) {
  const Signal& signal = verdict.signal;
  if (state.policy.rules[verdict.rule].shadow) return Outcome::shadow;
  if (signal.kind == SignalKind::request && signal.detail != no_id &&
      !state.requests.insert(pair_key(signal.source, signal.detail)).second) {
    return Outcome::duplicate;
  }
  if (verdict.blames != About::node) return Outcome::acted;
  const NodeRecord& record = state.records[verdict.subject];
  const Then then = response_of(verdict, state.policy).then;
  if (record.removed || (then == Then::ticket && record.ticket)) return Outcome::dropped;
  return ControllerState::goal_of(then) == Goal::none ? Outcome::acted
                                                      : outcome_of_case(state, verdict);
}

/// One verdict waits behind a repair: the most severe. One that may lapse must not displace one
/// that cannot.
inline void enqueue(ControllerState& state, const SharedVerdict& verdict) {
  const auto weight = [&](const Verdict& each) {
    const Response& response = response_of(each, state.policy);
    return std::tuple{ControllerState::goal_of(response.then), !response.lapses,
                      state.planner.asked(&each)};
  };
  SharedVerdict& queued = state.records[verdict->subject].queued;
  if (!queued || weight(*verdict) > weight(*queued)) queued = verdict;
}

inline void act_on_node(ControllerState& state, const SharedVerdict& verdict,
                        const Response& response) {
  const NodeId node = verdict->subject;
  NodeRecord& record = state.records[node];
  state.marks.put(node, record, response.mark, true, verdict);
  if (response.then == Then::ticket) state.open_ticket(node, verdict);
  if (ControllerState::goal_of(response.then) == Goal::none) return;

  // Queue the superseded verdict, since the new one may lapse.
  const SharedVerdict earlier = record.work.released ? nullptr : record.work.verdict;
  state.open_case(node, verdict);
  if (earlier && state.policy.during_repair == DuringRepair::queue &&
      response_of(*earlier, state.policy).then != Then::cordon) {
    enqueue(state, earlier);
  }
  if (record.state != State::healthy) return;
  const auto move = next_move(record, state.policy, state.planner, state.situation(node));
  if (move && !state.guards.contested(node, record.work, move->to) &&
      state.guards.refusal(node, record.work, move->to) == no_id) {
    transition(state, node, *move);
  }
}

inline void apply_verdict(ControllerState& state, const SharedVerdict& verdict) {
  const bool seen = verdict->serial <= state.last_serial;
  state.last_serial = std::max(state.last_serial, verdict->serial);
  if (verdict->stage != Stage::decided) {
    if (seen || verdict->blames != About::node) return;
    if (verdict->stage != Stage::withdrawn) {
      state.marks.put(verdict->subject, state.records[verdict->subject], suspect_mark,
                      verdict->stage == Stage::suspected, verdict);
    } else if (!state.policy.rules[verdict->rule].shadow) {
      withdraw(state, verdict);
    }
    return;
  }

  const Response& response = response_of(*verdict, state.policy);
  const Outcome outcome = seen ? Outcome::duplicate : outcome_of(state, *verdict);
  log_verdict(state, verdict, outcome);
  if (outcome == Outcome::acted && response.then == Then::page) {
    state.journal.log(Event::page, Outcome::none, verdict->signal.node, verdict, "a rule pages");
  }
  if (verdict->blames != About::node || outcome == Outcome::shadow) return;
  if (response.severity > 0) {
    state.history.record(verdict->subject,
                         {state.journal.now, History::Kind::verdict, response.severity});
  }
  if (outcome == Outcome::queued) enqueue(state, verdict);
  if (outcome == Outcome::acted) act_on_node(state, verdict, response);
}

}  // namespace fleet::detail
