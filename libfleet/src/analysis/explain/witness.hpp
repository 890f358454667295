#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "fleet/io/load.hpp"
#include "fleet/run/result.hpp"

namespace fleet::io {

/// What one rule made of a signal that it matched, at the time it arrived.
struct RuleStanding {
  Id rule = no_id;
  bool decided = false;
  bool silent = false;  ///< It had reported this subject already.
  std::uint32_t count = 0;
  bool count_holds = true;
};

struct SeenSignal {
  Signal signal;
  std::vector<RuleStanding> rules;
};

using NodeEvent = std::variant<SeenSignal, Decision>;

/// Runs the setup and keeps, in order, the signals and decisions that concern one node.
struct NodeHistory {
  NodeHistory(const Setup& setup, NodeId node);

  std::vector<NodeEvent> events;
  Result result;
};

}  // namespace fleet::io
