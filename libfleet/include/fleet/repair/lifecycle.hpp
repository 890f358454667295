#pragma once

#include <optional>
#include <string_view>

#include "fleet/repair/planner.hpp"

// Where a node goes next, as a pure function of its record. Guards then say whether it may.
namespace fleet::detail {

struct Move {
  State to = State::healthy;
  std::string_view reason;
  Id rung = no_id;
};

inline Move climb_or_quarantine(const Policy& policy, Id rung, std::string_view reason) {
  // Migrating a node that is already drained gains nothing, so that rung means quarantine too.
  const bool can_act = rung != no_id && !policy.ladder[rung].migrates;
  return {can_act ? State::remediating : State::quarantined, reason, rung};
}

inline std::optional<Move> after_drain(const Case& work) {
  if (work.gave_up) return Move{State::cordoned, "the drain timed out"};
  if (work.reply == Reply::none) return std::nullopt;
  if (work.migrating) return Move{State::validating, "left behind by a migration", work.rung};
  if (work.rung != no_id) return Move{State::remediating, "drained", work.rung};
  return Move{State::quarantined, work.offender ? "a repeat offender" : "no action to try"};
}

inline std::optional<Move> after_test(const NodeRecord& record, const Policy& policy,
                                      const Planner& planner, const Planner::Situation& at) {
  const Case& work = record.work;
  switch (work.reply) {
    case Reply::none:
      return std::nullopt;
    case Reply::aborted:
      return Move{State::cordoned, "the test was aborted", work.rung};
    case Reply::failed:
      return climb_or_quarantine(policy, work.migrating ? no_id : planner.above(work, at),
                                 "the test failed");
    case Reply::done:
      break;
  }
  if (work.offender)
    return Move{State::quarantined, "the test passed, but it is a repeat offender"};
  if (record.queued) return Move{State::cordoned, "the test passed, but another verdict waits"};
  return Move{State::healthy, "the test passed"};
}

inline std::optional<Move> next_move(const NodeRecord& record, const Policy& policy,
                                     const Planner& planner, const Planner::Situation& at) {
  const Case& work = record.work;
  if (!work.open() || record.removed) return std::nullopt;
  if (work.released)
    return Move{State::healthy, work.forced ? "released by a person" : "withdrawn"};
  const bool awaited = work.consent == Consent::awaited;
  switch (record.state) {
    case State::healthy:
      if (awaited && !policy.approval.cordon) return std::nullopt;
      return Move{State::cordoned, {}};
    case State::cordoned:
      if (work.ticket_closed) return Move{State::healthy, "the ticket was closed"};
      if (awaited || work.goal == Goal::cordon) return std::nullopt;
      return Move{State::draining, "the guards allow it"};
    case State::draining:
      return after_drain(work);
    case State::remediating:
      if (work.reply == Reply::none) return std::nullopt;
      if (work.reply == Reply::done)
        return Move{State::validating, "the action is done", work.rung};
      return climb_or_quarantine(policy, planner.above(work, at), "the action failed");
    case State::validating:
      return after_test(record, policy, planner, at);
    case State::quarantined:
      break;
  }
  if (!work.ticket_closed) return std::nullopt;
  constexpr std::array<State, 3> after_ticket{State::validating, State::healthy, State::cordoned};
  return Move{after_ticket[static_cast<std::size_t>(policy.after_ticket)], "the ticket was closed"};
}

}  // namespace fleet::detail
