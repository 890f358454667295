#pragma once

#include <cstdint>
#include <memory>

#include "fleet/kernel/prefetch.hpp"
#include "fleet/model/messages.hpp"
#include "fleet/model/verdict.hpp"

namespace fleet::detail {

using SharedVerdict = std::shared_ptr<const Verdict>;

/// Owns nothing, and so costs no allocation and no count. Most verdicts never open a case.
inline SharedVerdict lent(const Verdict& verdict) { return {SharedVerdict(), &verdict}; }

/// For a verdict that may have been `lent`, and must outlive the pass.
inline SharedVerdict kept(const SharedVerdict& verdict) {
  return verdict.use_count() > 0 ? verdict : std::make_shared<const Verdict>(*verdict);
}

/// In rising order of severity: a verdict with a higher goal takes over an open case.
enum class Goal : std::uint8_t { none, cordon, repair, quarantine };
enum class Consent : std::uint8_t { automatic, awaited, given };

/// What the controller is doing about one node, from a verdict until the node is Healthy again.
struct Case {
  SharedVerdict verdict;  ///< Null for a case that was already open at the start.
  Time opened = 0;
  Time deadline = never;  ///< Of the drain or the action under way.
  Duration waited = 0;    ///< On guards.
  Id rung = no_id;        ///< None left to try means quarantine.
  std::uint32_t severity = 0;
  Id schedule = no_id;  ///< Into `Policy::scheduled_tests`, for a case that one of them opened.
  Goal goal = Goal::none;
  Consent consent = Consent::automatic;
  Reply reply = Reply::none;
  bool planned = false;
  bool begun = false;  ///< Its drain has finished.
  bool retrying =
      false;  ///< Its test was aborted, so the next attempt does not count in its history.
  bool migrating = false;
  bool moved = false;  ///< The migration's action has been asked for.
  bool offender = false;
  bool returning = false;
  bool ticket_closed = false;
  bool released = false;  ///< Withdrawn, rejected or cancelled.
  bool forced = false;    ///< Released by an operator, which bypasses the guards.
  bool gave_up = false;   ///< On its drain.
  bool held = false;      ///< By a guard.
  bool reported_blocked = false;
  bool cleared = false;  ///< Its alerts release it, and they have been clear for long enough.
  bool again = false;    ///< It was waiting for that, and a new verdict has given it another rung.
  bool hurried = false;  ///< Its response's drain has given way to the policy's.
  bool echoed = false;   ///< An alert that its action answered was reported again during its test.
  bool routine = false;  ///< It is a scheduled test, which the node has not failed.

  [[nodiscard]] bool open() const { return goal != Goal::none; }

  void fields(auto& archive) {
    archive(verdict, opened, deadline, waited, rung, severity, goal, consent, reply, planned, begun,
            retrying, migrating, moved, offender, returning, ticket_closed, released, forced,
            gave_up, held, reported_blocked, cleared, again, hurried, echoed, schedule, routine);
  }
};

inline Release release_of(const Case& work, const Policy& policy) {
  return work.verdict ? response_of(*work.verdict, policy).release : Release::test;
}

/// The controller's state for one node.
struct alignas(cache_line) NodeRecord {
  Case work;
  SharedVerdict queued;
  Time cooldown_until = 0;
  Time probation_until = never;
  std::uint64_t marks = 0;
  std::uint32_t token = 0;  ///< Of the latest command that expects an answer.
  State state = State::healthy;
  bool ticket = false;
  bool removed = false;
  bool operator_cordon = false;
  bool domain_hold = false;
  bool ticket_cordon = false;  ///< The open ticket holds its cordon.
  bool ticket_stands = false;  ///< The open ticket is wanted whatever becomes of the case.

  void fields(auto& archive) {
    archive(work, queued, cooldown_until, probation_until, marks, token, state, ticket, removed,
            operator_cordon, domain_hold, ticket_cordon, ticket_stands);
  }
};

}  // namespace fleet::detail
