#pragma once

#include <cstdint>
#include <vector>

#include "fleet/model/decision.hpp"
#include "fleet/model/messages.hpp"

namespace fleet {

/// The controller's output. It only appends; the caller acts on it and clears it.
struct ControllerOutput {
  std::vector<Command> commands;
  std::vector<Decision> decisions;
  std::vector<NodeId> passed;    ///< For `Triage::passed_test`.
  std::vector<NodeId> replaced;  ///< For `Triage::replaced`.

  void clear() {
    commands.clear();
    decisions.clear();
    passed.clear();
    replaced.clear();
  }
};

/// How long guards have kept nodes waiting.
struct GuardWaits {
  std::vector<double> node_hours;  ///< As `Policy::guards`.
  Duration longest = 0;            ///< Of one case.
  std::uint64_t cases = 0;         ///< That waited at all.
};

}  // namespace fleet
