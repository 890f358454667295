#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "fleet/model/decision.hpp"

namespace fleet::detail {

/// What really happened to faults and jobs. The world only appends, and the run empties it.
struct TruthLog {
  /// The result is valid until the next call.
  Decision& add(Time at, Event event, Outcome outcome, NodeId node) {
    Decision& decision = append(decisions, at, event, outcome);
    decision.subject = decision.node = node;
    return decision;
  }

  std::vector<Decision> decisions;
  std::vector<NodeId> changed;  ///< Nodes whose faults, or whose tasks while faulty, have changed.
  std::vector<std::pair<std::string_view, NodeId>> violations;
};

}  // namespace fleet::detail
