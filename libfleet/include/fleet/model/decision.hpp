#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "fleet/model/messages.hpp"
#include "fleet/model/state.hpp"
#include "fleet/model/verdict.hpp"

namespace fleet {

/// The kinds of line in a log, with the members of `Decision` that each adds.
enum class Event : std::uint8_t {
  verdict,     ///< `action` is the response; `outcome` is what became of it.
  transition,  ///< `from`, `to`; `action` is the action or the test that begins.
  blocked,     ///< `guard` holds the step `action`; `count` of `limit`.
  page,        ///< From a rule, a `guard` or a drain.
  ticket,      ///< `opened` or `closed`.
  mark,        ///< `action` is the mark; `set` or `cleared`.
  approval,    ///< `requested`, `approved`, `rejected`, `cancelled` or `withdrawn`; `by`.
  guard,       ///< `guard` has `tripped` or been `reset`; `count` of `limit`.
  timeout,     ///< `action` is "drain" or the action that hung.
  migration,   ///< A spare takes the node's place.
  order,       ///< An operator's order, `action`; `acted` or `refused`; `by`.
  outlier,     ///< The signal `verdict->signal`; `set` or `cleared`.
  fault,       ///< Truth. `action` is its name; `began`, `cured`, `ended` or `returned`.
  job,         ///< Truth. From `started` to `finished`; `count` is the step, `limit` the epoch.
  checkpoint,  ///< Truth. `saved`, `stale` or `refused`; `count` is the step, `limit` the epoch.
};

inline constexpr std::array<std::string_view, 15> event_names{
    "verdict", "transition", "blocked", "page",    "ticket", "mark", "approval",  "guard",
    "timeout", "migration",  "order",   "outlier", "fault",  "job",  "checkpoint"};
constexpr const auto& spellings(Event /*tag*/) { return event_names; }

enum class Outcome : std::uint8_t {
  none,
  acted,
  queued,     ///< Kept until the repair under way has ended.
  dropped,    ///< The node already had an open case.
  cooldown,   ///< Dropped, since the node was just repaired.
  duplicate,  ///< Seen before, from a replica or as a request with the same id.
  shadow,
  refused,
  withdrawn,
  opened,
  closed,
  set,
  cleared,
  requested,
  approved,
  rejected,
  cancelled,
  tripped,
  reset,
  retried,  ///< On a transition that repeats work whose test was aborted.
  began,
  cured,
  ended,
  returned,
  started,
  resumed,
  killed,
  evicted,
  left,  ///< Moved off a draining node with nothing lost.
  finished,
  saved,
  stale,       ///< Accepted from a copy of the job that had been replaced.
  repeat,      ///< Dropped, since the repair under way answers it.
  distrusted,  ///< Only ticketed, since its alert is taken to be false.
  scheduled,   ///< On the transition that begins a scheduled test, which is no repair,
  caught,      ///< and on the one that begins the repair of a node that failed it.
};

inline constexpr std::array<std::string_view, 36> outcome_names{
    "",        "acted",     "queued",    "dropped",    "cooldown",  "duplicate",
    "shadow",  "refused",   "withdrawn", "opened",     "closed",    "set",
    "cleared", "requested", "approved",  "rejected",   "cancelled", "tripped",
    "reset",   "retried",   "began",     "cured",      "ended",     "returned",
    "started", "resumed",   "killed",    "evicted",    "left",      "finished",
    "saved",   "stale",     "repeat",    "distrusted", "scheduled", "caught"};
constexpr const auto& spellings(Outcome /*tag*/) { return outcome_names; }

/// The marks that the controller sets by itself.
inline constexpr std::string_view suspect_mark = "suspect";
inline constexpr std::string_view probation_mark = "probation";
inline constexpr std::string_view removed_mark = "removed";
inline constexpr std::string_view operator_cordon_mark = "operator-cordon";
inline constexpr std::string_view domain_hold_mark = "domain-hold";

/// The reason of an eviction that cost nothing, since the job was making no progress.
inline constexpr std::string_view stalled_job = "it was stalled";

/// One line of a log. Its views last as long as the policy and the scenario that were run.
struct Decision {
  Time at = 0;
  Event event = Event::transition;
  Outcome outcome = Outcome::none;
  State from = State::healthy;
  State to = State::healthy;
  About about = About::node;
  Reply reply = Reply::none;  ///< On a transition: how the drain, action or test that it ends went.
  Id subject = no_id;         ///< A node, a job or a part, as `about` says.
  NodeId node = no_id;        ///< The node concerned, even when the subject is not one.
  std::string_view action;
  std::string_view rule;  ///< Of the verdict behind it.
  std::string_view guard;
  std::string_view by;      ///< Who approved or ordered it.
  std::string_view reason;  ///< A short phrase for people. It is never pinned.
  std::int64_t count = 0;
  std::int64_t limit = 0;
  double lost_gpu_hours = 0;               ///< Work that a job lost here.
  std::shared_ptr<const Verdict> verdict;  ///< With its evidence; null where none is behind it.
};

inline std::string_view subject_of(const Decision& decision, const Vocabulary& names,
                                   const Fleet& fleet) {
  switch (decision.about) {
    case About::node:
      return names.nodes[decision.subject];
    case About::job:
      return names.jobs[decision.subject];
    case About::link:
      return fleet.parts[decision.subject].name;
    case About::fleet:
      break;
  }
  return "fleet";
}

/// The words of a decision that goldens pin and the digest covers. Any but `event` may be empty.
struct Canonical {
  Time at = 0;
  std::string_view event;
  std::string_view subject;
  std::string_view from;    ///< A state, or what a verdict blames, or the node of a job's event.
  std::string_view to;      ///< A state, or the outcome.
  std::string_view action;  ///< For an outlier, the metric.
  std::string_view rule;    ///< Or the guard, where one is named.
  std::int64_t step = -1;   ///< Of a job or a checkpoint; negative otherwise.
};

namespace detail {

inline Decision& append(std::vector<Decision>& log, Time at, Event event, Outcome outcome) {
  // A copy is faster than the instruction with which g++ clears so large an object.
  static const Decision blank;
  Decision& decision = log.emplace_back(blank);
  decision.at = at;
  decision.event = event;
  decision.outcome = outcome;
  return decision;
}

/// A `Canonical`, or its like with each word as `spell` gives it for an enum's value or a text,
/// and `spell_node` for a node.
template <class Line>
Line spelled(const Decision& decision, const Vocabulary& names, const Fleet& fleet,
             const auto& spell, const auto& spell_node) {
  const Event event = decision.event;
  Line line{
      decision.at,
      spell(event),
      decision.about == About::node ? spell_node(decision.subject)
                                    : spell(subject_of(decision, names, fleet)),
      spell(std::string_view{}),
      event == Event::transition ? spell(decision.to) : spell(decision.outcome),
      spell(event == Event::outlier ? names.words[decision.verdict->signal.name] : decision.action),
      spell(decision.guard.empty() ? decision.rule : decision.guard),
      -1};
  if (event == Event::transition) {
    line.from = spell(decision.from);
  } else if (event == Event::verdict) {
    line.from = spell(decision.about);
  } else if (event == Event::job || event == Event::checkpoint) {
    line.from = spell_node(decision.node);
    line.step = decision.count;
  }
  return line;
}

}  // namespace detail

inline Canonical canonical(const Decision& decision, const Vocabulary& names, const Fleet& fleet) {
  const auto spell = []<class Word>(Word word) {
    if constexpr (std::is_enum_v<Word>) {
      return name_of(word);
    } else {
      return word;
    }
  };
  return detail::spelled<Canonical>(decision, names, fleet, spell,
                                    [&](NodeId node) { return names.nodes[node]; });
}

}  // namespace fleet
