#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "fleet/io/error.hpp"
#include "fleet/io/property.hpp"
#include "fleet/kernel/ids.hpp"
#include "fleet/kernel/time.hpp"
#include "fleet/model/state.hpp"
#include "fleet/run/summary.hpp"

// The `expect:` lines of a scenario.
namespace fleet::io {

/// `>= 2`, `< 0.5`, `3`, `1..4`.
struct Bounds {
  std::optional<double> least;
  std::optional<double> most;
  bool least_excluded = false;
  bool most_excluded = false;
};

/// `final: {"thor-[1-3]": Healthy}`
struct FinalState {
  std::vector<NodeId> nodes;
  State state = State::healthy;
};

/// `happens: {event: transition, node: thor-4, to: Quarantined, before: 70s}`, or `never:`.
struct Occurrence {
  std::map<std::string, std::string> fields;  ///< Keys of the JSON log, with globs for values.
  Time from = 0;                              ///< `at`, `after` and `before`; inclusive.
  Time until = never;
  Bounds times;  ///< At least once unless `times` says otherwise; 0 for `never:`.
};

/// `summary: {goodput: "> 0.9"}`
struct FigureBound {
  Figure figure = Figure::nodes;
  Bounds bounds;
};

struct Expectation {
  Location where;
  std::string text;   ///< As written, on one line.
  std::string under;  ///< A policy to run the scenario under for this line; empty for the run's.
  std::variant<FinalState, Occurrence, FigureBound, PropertyClaim> claim;
  std::string property;  ///< Its name, if it is to hold of any run and not only of this one.
};

}  // namespace fleet::io
