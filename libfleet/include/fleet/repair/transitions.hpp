#pragma once

#include <string_view>

#include "fleet/repair/lifecycle.hpp"
#include "fleet/repair/office.hpp"

// What entering each state sets in motion.
namespace fleet::detail {

inline void expect_answer(Office& office, NodeId node, CommandKind kind, std::string_view name,
                          Duration timeout) {
  NodeFile& file = office.files[node];
  file.work.reply = Reply::none;
  file.work.deadline = after(office.journal.now, timeout);
  office.journal.send(kind, node, ++file.token, name).contract = &office.policy.drain;
}

inline void start_action(Office& office, NodeId node) {
  NodeFile& file = office.files[node];
  Case& work = file.work;
  if (!work.retrying) {
    office.history.record(
        node, {office.journal.now, History::Kind::action, work.rung, Planner::alert_of(work)});
  }
  // An action answers the verdicts that came before it and asked for no more.
  if (file.queued && response_of(*file.queued, office.policy).then == Then::repair &&
      office.planner.asked(file.queued.get()) <= work.rung) {
    file.queued = nullptr;
  }
  expect_answer(office, node, CommandKind::act, office.policy.ladder[work.rung].action,
                office.policy.action_timeout);
}

inline void take_spare(Office& office, NodeId node) {
  Case& work = office.files[node].work;
  if (work.migrating || work.rung == no_id || !office.policy.ladder[work.rung].migrates) return;
  work.migrating = true;
  ++office.spares_claimed;
  office.journal.log(Event::migration, Outcome::none, node, work.verdict, "a spare takes its place")
      .action = office.policy.ladder[work.rung].action;
  office.journal.send(CommandKind::take_spare, node);
}

inline void enter_healthy(Office& office, NodeId node) {
  NodeFile& file = office.files[node];
  const Case& work = file.work;
  if (work.begun && !work.released) {
    file.cooldown_until = after(office.journal.now, office.policy.cooldown);
    office.begin_probation(node, office.policy.probation);
  }
  if (work.released) office.cancel_ticket(node);
  if (!file.ticket) office.marks.wipe(node, file);
  office.journal.send(CommandKind::uncordon, node);
  office.close_case(node);
}

inline void enter_cordoned(Office& office, NodeId node, State from) {
  NodeFile& file = office.files[node];
  Case& work = file.work;
  office.rota.visit_next_pass(node);
  if (from == State::healthy) {
    office.journal.send(CommandKind::cordon, node);
    if (work.goal == Goal::cordon) office.open_ticket(node, work.verdict);
  } else if (from == State::validating && work.reply == Reply::done) {
    office.close_case(node);
  } else if (from == State::validating) {
    // After a person's repair there is no action to repeat, so only the test is.
    work.migrating = work.moved = work.migrating || work.rung == no_id;
    work.retrying = true;
  } else {
    work.goal = Goal::cordon;
    if (std::exchange(work.gave_up, false)) office.open_ticket(node, work.verdict);
  }
}

/// Issues the commands of the state that the node is now in.
inline void set_in_motion(Office& office, NodeId node, State from) {
  NodeFile& file = office.files[node];
  Case& work = file.work;
  switch (file.state) {
    case State::healthy:
      return enter_healthy(office, node);
    case State::cordoned:
      return enter_cordoned(office, node, from);
    case State::draining:
      if (!work.planned) office.planner.plan(work, office.situation(node));
      take_spare(office, node);
      return expect_answer(office, node, CommandKind::drain, {}, office.policy.drain.timeout);
    case State::remediating:
      return start_action(office, node);
    case State::validating:
      return expect_answer(office, node, CommandKind::test, office.planner.test(work), never);
    case State::quarantined:
      take_spare(office, node);
      office.open_ticket(node, work.verdict);
      return;
  }
}

inline void transition(Office& office, NodeId node, const Move& move, std::string_view by = {}) {
  NodeFile& file = office.files[node];
  Case& work = file.work;
  const State from = std::exchange(file.state, move.to);
  const bool past_drain = from == State::draining && out_of_service.contains(move.to);
  if (from != State::healthy && from != State::cordoned) work.rung = move.rung;
  if (!past_drain && from != State::cordoned) work.retrying = false;
  work.deadline = never;
  work.ticket_closed = false;
  if (work.consent != Consent::awaited) ++file.token;

  Decision& decision = office.journal.log(
      Event::transition, past_drain && work.begun ? Outcome::retried : Outcome::none, node,
      work.verdict, move.reason);
  decision.from = from;
  decision.to = move.to;
  decision.by = by;
  if (out_of_service.contains(from) && from != State::quarantined) decision.reply = work.reply;
  if (move.to == State::remediating) decision.action = office.policy.ladder[work.rung].action;
  if (move.to == State::validating) {
    work.offender = work.offender && from != State::quarantined;
    decision.action = office.planner.test(work);
  }

  if (past_drain && !std::exchange(work.begun, true)) {
    office.history.record(node, {office.journal.now, History::Kind::repair});
  }
  if (from == State::draining && !past_drain) office.journal.send(CommandKind::cancel_drain, node);
  if (from == State::validating && work.reply == Reply::done) {
    office.journal.out->passed.push_back(node);
  }
  office.guards.recount(node, file);
  office.guards.release(node, work);
  set_in_motion(office, node, from);
}

}  // namespace fleet::detail
