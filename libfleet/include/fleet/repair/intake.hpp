#pragma once

#include <tuple>

#include "fleet/repair/transitions.hpp"

// What a verdict does to a node's file.
namespace fleet::detail {

/// Whether the repair can still be called off or changed.
inline bool undecided(const NodeFile& file) {
  const Case& work = file.work;
  return work.open() && !work.begun && !work.migrating && file.state <= State::draining;
}

inline Decision& log_verdict(Office& office, const SharedVerdict& verdict, Outcome outcome) {
  Decision& decision = office.journal.log(Event::verdict, outcome, verdict->signal.node, verdict);
  decision.about = verdict->blames;
  decision.subject = verdict->subject;
  decision.action = name_of(response_of(*verdict, office.policy).then);
  return decision;
}

inline void withdraw(Office& office, const SharedVerdict& verdict) {
  const NodeId node = verdict->subject;
  NodeFile& file = office.files[node];
  const Response& response = response_of(*verdict, office.policy);
  const auto behind = [&](const SharedVerdict& earlier) {
    return earlier && earlier->rule == verdict->rule &&
           same_alert(earlier->signal, verdict->signal);
  };
  if (behind(file.queued)) file.queued = nullptr;
  if (undecided(file) && !file.work.released && behind(file.work.verdict)) {
    log_verdict(office, verdict, Outcome::withdrawn);
    office.release(node, Outcome::withdrawn);
  } else if (response.then == Then::ticket && file.ticket && !file.work.open()) {
    log_verdict(office, verdict, Outcome::withdrawn);
    office.cancel_ticket(node);
  }
  office.marks.put(node, file, response.mark, false, verdict);
}

/// Whether the verdict should take the place of the case that is waiting on the node.
inline bool takes_over(Office& office, const NodeFile& file, const Verdict& verdict) {
  const Case& work = file.work;
  if (file.state > State::cordoned) return false;
  const Response& response = response_of(verdict, office.policy);
  const Goal goal = Office::goal_of(response.then);
  if (work.released || (work.goal == Goal::cordon && goal > work.goal)) return true;
  if (work.begun || goal < work.goal) return false;
  if (work.consent == Consent::awaited && !office.approvals.needed(verdict)) return true;
  return office.policy.during_repair == DuringRepair::queue &&
         (goal > work.goal || response.severity > work.severity);
}

inline Outcome outcome_of_case(Office& office, const Verdict& verdict) {
  const NodeFile& file = office.files[verdict.subject];
  const Signal& signal = verdict.signal;
  if (signal.kind == SignalKind::request &&
      response_of(verdict, office.policy).then == Then::repair &&
      office.planner.asked(&verdict) == no_id) {
    return Outcome::refused;
  }
  if (!file.work.open()) {
    return office.journal.now < file.cooldown_until ? Outcome::cooldown : Outcome::acted;
  }
  if (takes_over(office, file, verdict)) return Outcome::acted;
  return office.policy.during_repair == DuringRepair::queue ? Outcome::queued : Outcome::dropped;
}

inline Outcome outcome_of(Office& office, const Verdict& verdict) {
  const Signal& signal = verdict.signal;
  if (office.policy.rules[verdict.rule].shadow) return Outcome::shadow;
  if (signal.kind == SignalKind::request && signal.detail != no_id &&
      !office.requests.insert(pair_key(signal.source, signal.detail)).second) {
    return Outcome::duplicate;
  }
  if (verdict.blames != About::node) return Outcome::acted;
  const NodeFile& file = office.files[verdict.subject];
  const Then then = response_of(verdict, office.policy).then;
  if (file.removed || (then == Then::ticket && file.ticket)) return Outcome::dropped;
  return Office::goal_of(then) == Goal::none ? Outcome::acted : outcome_of_case(office, verdict);
}

/// One verdict waits behind a repair: the one that asks for most. One that may yet lapse must not
/// push out one that will not.
inline void enqueue(Office& office, const SharedVerdict& verdict) {
  const auto weight = [&](const Verdict& each) {
    const Response& response = response_of(each, office.policy);
    return std::tuple{Office::goal_of(response.then), !response.lapses,
                      office.planner.asked(&each)};
  };
  SharedVerdict& queued = office.files[verdict->subject].queued;
  if (!queued || weight(*verdict) > weight(*queued)) queued = verdict;
}

inline void act_on_node(Office& office, const SharedVerdict& verdict, const Response& response) {
  const NodeId node = verdict->subject;
  NodeFile& file = office.files[node];
  office.marks.put(node, file, response.mark, true, verdict);
  if (response.then == Then::ticket) office.open_ticket(node, verdict);
  if (Office::goal_of(response.then) == Goal::none) return;

  // The verdict that is taken over must outlive the new one, which may yet lapse.
  const SharedVerdict earlier = file.work.released ? nullptr : file.work.verdict;
  office.open_case(node, verdict);
  if (earlier && office.policy.during_repair == DuringRepair::queue &&
      response_of(*earlier, office.policy).then != Then::cordon) {
    enqueue(office, earlier);
  }
  if (file.state != State::healthy) return;
  const auto move = next_move(file, office.policy, office.planner, office.situation(node));
  if (move && !office.guards.contested(node, file.work, move->to) &&
      office.guards.refusal(node, file.work, move->to) == no_id) {
    transition(office, node, *move);
  }
}

inline void take(Office& office, const SharedVerdict& verdict) {
  const bool seen = verdict->serial <= office.last_serial;
  office.last_serial = std::max(office.last_serial, verdict->serial);
  if (verdict->stage != Stage::decided) {
    if (seen || verdict->blames != About::node) return;
    if (verdict->stage != Stage::withdrawn) {
      office.marks.put(verdict->subject, office.files[verdict->subject], suspect_mark,
                       verdict->stage == Stage::suspected, verdict);
    } else if (!office.policy.rules[verdict->rule].shadow) {
      withdraw(office, verdict);
    }
    return;
  }

  const Response& response = response_of(*verdict, office.policy);
  const Outcome outcome = seen ? Outcome::duplicate : outcome_of(office, *verdict);
  log_verdict(office, verdict, outcome);
  if (outcome == Outcome::acted && response.then == Then::page) {
    office.journal.log(Event::page, Outcome::none, verdict->signal.node, verdict, "a rule pages");
  }
  if (verdict->blames != About::node || outcome == Outcome::shadow) return;
  if (response.severity > 0) {
    office.history.record(verdict->subject,
                          {office.journal.now, History::Kind::verdict, response.severity});
  }
  if (outcome == Outcome::queued) enqueue(office, verdict);
  if (outcome == Outcome::acted) act_on_node(office, verdict, response);
}

}  // namespace fleet::detail
