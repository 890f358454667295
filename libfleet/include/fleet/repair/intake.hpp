#pragma once

#include <tuple>

#include "fleet/repair/clearing.hpp"
#include "fleet/repair/false_reports.hpp"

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
    return earlier && state.alerts.same(*earlier, *verdict);
  };
  if (behind(record.queued)) record.queued = nullptr;
  if (undecided(record) && !record.work.released && behind(record.work.verdict)) {
    log_verdict(state, verdict, Outcome::withdrawn);
    state.release(node, Outcome::withdrawn);
  } else if (response.then == Then::ticket && record.ticket && !record.ticket_stands &&
             !record.work.open()) {
    log_verdict(state, verdict, Outcome::withdrawn);
    state.cancel_ticket(node);
  }
  state.marks.put(node, record, response.mark, false, verdict);
}

/// The alert behind a verdict that `is_followed` has cleared.
inline void end_alert(ControllerState& state, const SharedVerdict& verdict) {
  const NodeId node = verdict->subject;
  NodeRecord& record = state.records[node];
  state.alerts.end(*verdict);
  if (response_of(*verdict, state.policy).release == Release::test) return;
  if (record.queued && state.alerts.same(*record.queued, *verdict)) record.queued = nullptr;
  if (release_of(record.work, state.policy) == Release::test) return;
  state.work_queue.add_to_next_pass(node);
  if (record.state != State::healthy || state.alerts.holds(node)) return;
  log_verdict(state, verdict, Outcome::withdrawn);
  state.release(node, Outcome::withdrawn);
}

/// Whether the verdict should take the place of the case that is waiting on the node.
inline bool takes_over(ControllerState& state, const NodeRecord& record, const Verdict& verdict) {
  const Case& work = record.work;
  if (record.state > State::draining) return false;
  const Response& response = response_of(verdict, state.policy);
  const Goal goal = ControllerState::goal_of(response.then);
  const bool graver = state.queues() && (goal > work.goal || response.severity > work.severity);
  if (work.routine) {
    return record.state != State::draining ||
           (goal >= Goal::repair && !state.approvals.needed(verdict));
  }
  if (record.state == State::draining) {
    // A drain that is patient for one fault must not keep a worse one waiting.
    return graver && goal >= work.goal && undecided(record) && !work.released &&
           &state.contract_of(work) != &state.policy.drain && !state.approvals.needed(verdict);
  }
  if (work.released || (work.goal == Goal::cordon && goal > work.goal)) return true;
  if (work.begun) return false;
  if (state.guards.holds_only_its_alert(verdict.subject, work, verdict)) return true;
  if (goal < work.goal) return false;
  return graver || (work.consent == Consent::awaited && !state.approvals.needed(verdict));
}

inline Outcome outcome_of_case(ControllerState& state, const Verdict& verdict) {
  const NodeRecord& record = state.records[verdict.subject];
  const Response& response = response_of(verdict, state.policy);
  if (verdict.signal.kind == SignalKind::request && response.then == Then::repair &&
      state.planner.asked(&verdict) == no_id) {
    return Outcome::refused;
  }
  if (is_followed(verdict, state.policy)) {
    state.alerts.note(verdict, state.journal.now);
    if (response.release != Release::test) state.work_queue.add_to_next_pass(verdict.subject);
    if (is_false_alert(state, verdict)) return Outcome::distrusted;
  }
  if (!record.work.open()) {
    return state.journal.now < record.cooldown_until ? Outcome::cooldown : Outcome::acted;
  }
  if (response.release != Release::test && awaits_clearing(record, state.policy)) {
    return !record.work.again && has_attempt_left(state, verdict) ? Outcome::acted
                                                                  : Outcome::dropped;
  }
  if (takes_over(state, record, verdict)) return Outcome::acted;
  if (is_repeat(state, record, verdict)) return Outcome::repeat;
  return state.queues() || record.work.routine ? Outcome::queued : Outcome::dropped;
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
  if (!queued || weight(*verdict) > weight(*queued)) queued = kept(verdict);
}

inline void act_on_node(ControllerState& state, const SharedVerdict& verdict,
                        const Response& response) {
  const NodeId node = verdict->subject;
  NodeRecord& record = state.records[node];
  state.marks.put(node, record, response.mark, true, verdict);
  if (response.then == Then::ticket) state.open_ticket(node, verdict);
  if (ControllerState::goal_of(response.then) == Goal::none) return;
  if (awaits_clearing(record, state.policy)) return attempt_again(state, verdict);

  // Queue the superseded verdict, since the new one may lapse.
  const SharedVerdict earlier = record.work.released ? nullptr : record.work.verdict;
  state.open_case(node, verdict);
  if (earlier && state.queues() && response_of(*earlier, state.policy).then != Then::cordon) {
    enqueue(state, earlier);
  }
  if (record.state == State::draining) enter_state(state, node, State::cordoned);
  if (record.state != State::healthy) return;
  const auto move = next_move(record, state.policy, state.planner, state.situation(node));
  if (move && !state.guards.contested(node, record.work, move->to) &&
      state.guards.refusal(node, record.work, move->to) == no_id) {
    transition(state, node, *move);
  }
}

/// A verdict that tells how an alert stands, and asks for nothing.
inline void apply_stage(ControllerState& state, const SharedVerdict& verdict) {
  NodeRecord& record = state.records[verdict->subject];
  if (verdict->stage == Stage::suspected || verdict->stage == Stage::cleared) {
    const bool suspect = verdict->stage == Stage::suspected;
    state.marks.put(verdict->subject, record, suspect_mark, suspect, verdict);
    state.guards.suspect(*verdict, record);
  } else if (verdict->stage == Stage::ended) {
    end_alert(state, verdict);
  } else if (!state.policy.rules[verdict->rule].shadow) {
    withdraw(state, verdict);
  }
}

inline void apply_verdict(ControllerState& state, const SharedVerdict& verdict) {
  const bool seen = verdict->serial <= state.last_serial;
  state.last_serial = std::max(state.last_serial, verdict->serial);
  if (verdict->stage != Stage::decided) {
    if (!seen && verdict->blames == About::node) apply_stage(state, verdict);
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
  if (outcome == Outcome::distrusted) report_false_alert(state, verdict);
  NodeRecord& record = state.records[verdict->subject];
  if (outcome == Outcome::repeat) {
    note_answered(state, *verdict);
    record.work.echoed |= !is_acting(record);
  }
  if (response.then == Then::ticket && !response.lapses) record.ticket_stands = record.ticket;
}

}  // namespace fleet::detail
