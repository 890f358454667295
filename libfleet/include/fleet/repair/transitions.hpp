#pragma once

#include <algorithm>
#include <string_view>

#include "fleet/repair/controller_state.hpp"
#include "fleet/repair/lifecycle.hpp"

// The commands and bookkeeping of entering each state.
namespace fleet::detail {

inline void hold_domain(ControllerState& state, NodeId node);

inline Command& expect_answer(ControllerState& state, NodeId node, CommandKind kind,
                              std::string_view name, Time deadline) {
  NodeRecord& record = state.records[node];
  record.work.reply = Reply::none;
  record.work.deadline = deadline;
  Command& command = state.journal.send(kind, node, ++record.token, name);
  command.contract = &state.policy.drain;
  return command;
}

inline void start_drain(ControllerState& state, NodeId node) {
  const Case& work = state.records[node].work;
  const DrainContract& contract = state.contract_of(work);
  const Time now = state.journal.now;
  const bool early = contract.timeout_from == TimeoutFrom::verdict && work.verdict && !work.hurried;
  const Time deadline = std::max(after(early ? work.verdict->at : now, contract.timeout), now);
  expect_answer(state, node, CommandKind::drain, {}, deadline).contract = &contract;
}

/// Whether the case's action does all that the verdict asks for.
inline bool answers(ControllerState& state, const Case& work, const Verdict& verdict) {
  return response_of(verdict, state.policy).then == Then::repair &&
         state.planner.asked(&verdict) <= work.rung;
}

inline void note_answered(ControllerState& state, const Verdict& verdict) {
  if (state.policy.during_repair != DuringRepair::queue_new) return;
  state.notes[verdict.subject].answered.insert(alert_key(verdict.signal));
}

inline void start_action(ControllerState& state, NodeId node) {
  NodeRecord& record = state.records[node];
  Case& work = record.work;
  expects(work.rung < state.policy.ladder.size(), "an action has a rung");
  if (!work.retrying && !state.planner.is_campaign(work)) {
    state.history.record(
        node, {state.journal.now, History::Kind::action, work.rung, Planner::alert_of(work)});
  }
  if (release_of(work, state.policy) != Release::test) ++state.notes[node].runs[work.rung];
  if (record.queued && answers(state, work, *record.queued)) {
    note_answered(state, *std::exchange(record.queued, nullptr));
  }
  work.echoed = false;
  const Rung& rung = state.policy.ladder[work.rung];
  expect_answer(state, node, CommandKind::act, rung.action,
                after(state.journal.now, rung.timeout.value_or(state.policy.action_timeout)));
}

/// Counts the node's signals that mark an instant as cleared, but for one that waits for its turn.
inline void clear_instants(ControllerState& state, NodeId node) {
  const SharedVerdict& queued = state.records[node].queued;
  const OpenAlerts::Entry* const kept = queued ? state.alerts.find(*queued) : nullptr;
  state.alerts.end_if(node, [&](const auto& alert) { return alert.instant && &alert != kept; });
}

/// In place of a test. `deadline` is that of the action before it.
inline void await_clearing(ControllerState& state, NodeId node, Time deadline) {
  Case& work = state.records[node].work;
  if (std::exchange(work.reply, Reply::none) == Reply::done) clear_instants(state, node);
  if (work.rung == no_id) {
    work.deadline = after(state.journal.now, state.policy.action_timeout);
  } else if (state.policy.ladder[work.rung].timeout) {
    work.deadline = std::max(deadline, state.journal.now);
  }
  state.work_queue.add_to_next_pass(node);
}

inline void take_spare(ControllerState& state, NodeId node) {
  Case& work = state.records[node].work;
  if (work.migrating || work.rung == no_id || !state.policy.ladder[work.rung].migrates) return;
  work.migrating = true;
  state.spares_claimed.push_back(node);
  state.journal.log(Event::migration, Outcome::none, node, work.verdict, "a spare takes its place")
      .action = state.policy.ladder[work.rung].action;
  state.journal.send(CommandKind::take_spare, node);
}

/// The node is Healthy, or would be but for a cordon that is not the case's.
inline void end_case(ControllerState& state, NodeId node) {
  NodeRecord& record = state.records[node];
  const Case& work = record.work;
  if (work.begun && !work.released) {
    record.cooldown_until = after(state.journal.now, state.policy.cooldown);
    state.begin_probation(node, state.policy.probation);
  }
  if (work.forced || ((work.released || work.cleared) && !record.ticket_stands && !work.routine)) {
    state.cancel_ticket(node);
  }
  // A cordon that no verdict was behind says nothing of the marks, unless a test was passed.
  const bool seen_to = work.routine ? work.reply == Reply::done && !work.released : work.open();
  if (!record.ticket && seen_to) state.marks.clear_policy_marks(node, record);
  if (record.state == State::healthy) state.journal.send(CommandKind::uncordon, node);
  if (record.domain_hold) state.work_queue.add_to_next_pass(node);  // It is a peer again.
  state.close_case(node);
}

inline void enter_cordoned(ControllerState& state, NodeId node, State from) {
  NodeRecord& record = state.records[node];
  Case& work = record.work;
  state.work_queue.add_to_next_pass(node);
  if (from == State::healthy) {
    state.journal.send(CommandKind::cordon, node);
    if (work.goal == Goal::cordon) state.open_cordon_ticket(node);
  } else if (work.routine && work.reply == Reply::failed) {
    work.routine = false;
    state.approvals.request(node, record);
    state.recount(node);
  } else if (from == State::validating && (work.reply == Reply::done || work.routine)) {
    state.close_case(node);
  } else if (from == State::validating) {
    // After a technician's repair there is no action to repeat, so only the test is.
    work.migrating = work.moved = work.migrating || work.rung == no_id;
    work.retrying = true;
  } else {
    work.goal = Goal::cordon;
    if (std::exchange(work.gave_up, false)) state.open_cordon_ticket(node);
  }
}

/// Issues the commands of the state that the node is now in.
inline void enter_state(ControllerState& state, NodeId node, State from, Time deadline = never) {
  NodeRecord& record = state.records[node];
  Case& work = record.work;
  switch (record.state) {
    case State::healthy:
      return end_case(state, node);
    case State::cordoned:
      return enter_cordoned(state, node, from);
    case State::draining:
      if (!work.planned && !work.routine) state.planner.plan(work, state.situation(node));
      take_spare(state, node);
      start_drain(state, node);
      return hold_domain(state, node);
    case State::remediating:
      return start_action(state, node);
    case State::validating:
      if (release_of(work, state.policy) != Release::test) {
        return await_clearing(state, node, deadline);
      }
      expect_answer(state, node, CommandKind::test, state.planner.test(work), never);
      return;
    case State::quarantined:
      take_spare(state, node);
      state.open_ticket(node, work.verdict);
      return;
  }
}

[[gnu::flatten, gnu::noinline]] inline void transition(ControllerState& state, NodeId node,
                                                       const Move& move, std::string_view by = {}) {
  NodeRecord& record = state.records[node];
  Case& work = record.work;
  expects(successors(record.state).contains(move.to), "a transition is in the lifecycle table");
  const State from = std::exchange(record.state, move.to);
  const bool past_drain = from == State::draining && out_of_service.contains(move.to);
  if (from != State::healthy && from != State::cordoned) work.rung = move.rung;
  if (!past_drain && from != State::cordoned) work.retrying = false;
  const Time deadline = std::exchange(work.deadline, never);
  work.ticket_closed = work.again = false;
  if (work.consent != Consent::awaited) ++record.token;

  Outcome outcome = past_drain && work.begun ? Outcome::retried : Outcome::none;
  if (work.routine && past_drain) outcome = Outcome::scheduled;
  if (work.routine && work.reply == Reply::failed) outcome = Outcome::caught;
  Decision& decision =
      state.journal.log(Event::transition, outcome, node, work.verdict, move.reason);
  decision.from = from;
  decision.to = move.to;
  decision.by = by;
  if (out_of_service.contains(from) && from != State::quarantined) decision.reply = work.reply;
  if (move.to == State::remediating) decision.action = state.policy.ladder[work.rung].action;
  if (move.to == State::validating) {
    work.offender = work.offender && from != State::quarantined;
    if (release_of(work, state.policy) == Release::test) decision.action = state.planner.test(work);
  }

  if (past_drain && !work.routine && !std::exchange(work.begun, true) &&
      !state.planner.is_planned_work(work)) {
    state.history.record(node, {state.journal.now, History::Kind::repair});
  }
  if (from == State::draining && !past_drain) state.journal.send(CommandKind::cancel_drain, node);
  if (from == State::validating && work.reply == Reply::done) {
    state.journal.out->passed.push_back(node);
  }
  if (move.ends_case) return end_case(state, node);
  state.guards.moved(node, record, from);
  state.domain_needs.recount(node, state.records, state.work_queue);
  state.guards.release(node, work);
  enter_state(state, node, from, deadline);
}

/// Cordons, drains or releases a node for the sake of the others in its domain. No guard counts it.
inline void follow_domain(ControllerState& state, NodeId node) {
  const auto found = state.domains.peers.find(node);
  if (found == state.domains.peers.end()) return;
  DomainHolds::Peer& peer = found->second;
  NodeRecord& record = state.records[node];
  const bool held = peer.holds > 0 && !record.removed;
  if (std::exchange(record.domain_hold, held) != held) {
    state.journal.log(Event::mark, held ? Outcome::set : Outcome::cleared, node, nullptr).action =
        domain_hold_mark;
  }
  if (held && record.state == State::healthy)
    transition(state, node, {State::cordoned, "its domain is held"});
  const bool cordoned = record.state == State::cordoned && !record.removed;
  if (const bool drains = cordoned && peer.drains > 0;
      std::exchange(peer.asked, drains) != drains) {
    peer.empty = false;
    if (cordoned)
      state.journal.send(drains ? CommandKind::drain : CommandKind::cancel_drain, node,
                         drains ? peer_drain_token : 0);
  }
  if (peer.holds > 0) return;
  state.domains.peers.erase(found);
  if (cordoned && !record.work.open() && !record.operator_cordon) {
    transition(state, node, {State::healthy, "its domain is released"});
  }
}

/// At once, so that no job which leaves the node lands on a peer.
inline void hold_domain(ControllerState& state, NodeId node) {
  const SharedVerdict& verdict = state.records[node].work.verdict;
  if (!verdict) return;
  const DomainHolds::Hold* const hold =
      state.domains.begin(node, response_of(*verdict, state.policy));
  if (hold == nullptr) return;
  for (const NodeId peer : hold->peers) follow_domain(state, peer);
}

}  // namespace fleet::detail
