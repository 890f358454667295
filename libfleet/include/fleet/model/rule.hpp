#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "fleet/model/match.hpp"

namespace fleet {

enum class Then : std::uint8_t {
  repair,      ///< Cordon, drain and climb the ladder.
  quarantine,  ///< Cordon, drain and hand to a person, with no action tried.
  cordon,      ///< Cordon and open a ticket; jobs keep running.
  ticket,      ///< Open a ticket and leave the node in service.
  mark,        ///< Only set the `mark`.
  page,
  blame_job,
  blame_link,
  ignore,  ///< Counted, and decided: no later rule sees it. Gives no verdict.
};

inline constexpr std::array<std::string_view, 9> then_names{"repair",    "quarantine", "cordon",
                                                            "ticket",    "mark",       "page",
                                                            "blame-job", "blame-link", "ignore"};
constexpr const auto& spellings(Then /*tag*/) { return then_names; }

/// What a verdict asks for. A rule states one, or names a class that does.
struct Response {
  Then then = Then::ignore;
  std::string start;  ///< The rung that a repair starts at; empty for the first.
  std::string mark;   ///< A tag for the node, until a repair, a ticket or a lapse ends.
  std::uint32_t severity = 0;
  std::optional<bool> approval;  ///< Overrides the policy's `approval`.
  bool lapses = false;           ///< Withdrawn if its alert clears before the repair begins.

  bool operator==(const Response&) const = default;
};

/// A named response that several rules share, and that repeats can escalate to another class.
struct VerdictClass {
  std::string name;
  Response response;
  struct Escalate {
    std::string to;           ///< Empty for none.
    std::uint32_t after = 2;  ///< This verdict of the class on one node is the first to escalate.
    Duration within = never;

    bool operator==(const Escalate&) const = default;
  } escalate;

  bool operator==(const VerdictClass&) const = default;
};

enum class Distinct : std::uint8_t { signal, node, job, gpu, whole_day };

inline constexpr std::array<std::string_view, 5> distinct_names{"signal", "node", "job", "gpu",
                                                                "day"};
constexpr const auto& spellings(Distinct /*tag*/) { return distinct_names; }

struct Count {
  Distinct distinct = Distinct::signal;
  std::string per = "node";    ///< `node`, `gpu`, `job`, `link`, `fleet` or a label such as `rack`.
  std::uint32_t at_least = 1;  ///< Only a `rising` count goes on past this.
  Duration within = never;     ///< Includes its ends; a distinct value counts by its latest signal.
  Duration burst = 0;          ///< Signals this close to the one before count as one.
  bool rising = false;  ///< A trend: the window's later half must hold more than the earlier.
  /// For `per: link` below other switches: how long to collect blamed links before naming the
  /// smallest part of the network that explains them all.
  Duration gather = 0;

  bool operator==(const Count&) const = default;
};

/// Turns a metric series into an alert that stands while the series is past the bound.
struct Threshold {
  std::optional<double> above;
  std::optional<double> below;
  bool rate = false;  ///< The series is a counter: test its growth per second.

  bool operator==(const Threshold&) const = default;
};

/// Keeps a rule from holding when another signal is near, before or after. The verdict therefore
/// waits for `within`.
struct Unless {
  Matches match;
  Duration within = 0;
  std::string per = "node";    ///< Where to look, as in `Count`.
  std::uint32_t at_least = 1;  ///< On this many distinct nodes.

  bool operator==(const Unless&) const = default;
};

/// Every rule that matches a signal counts it; the first whose conditions all hold decides.
struct Rule {
  std::string name;
  Matches match;
  Matches except;
  std::optional<Threshold> threshold;
  Duration lasting = 0;  ///< `for`: the alert must stand this long. The node is suspect meanwhile.
  std::optional<Unless> unless;
  std::optional<Count> count;
  Response response;
  std::string verdict_class;  ///< `class`: if given, its response is used.
  /// After a verdict, the rule decides silently about that subject for this long; `never` is once.
  Duration report_every = 0;
  bool shadow = false;  ///< Logs its verdicts, changes nothing, and lets later rules decide.

  bool operator==(const Rule&) const = default;
};

}  // namespace fleet
