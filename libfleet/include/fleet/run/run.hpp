#pragma once

#include "fleet/run/simulation.hpp"

namespace fleet {

/// Plays the scenario under the policy. Throws `std::invalid_argument` if the policy names an
/// action or a test that the world lacks, and `std::runtime_error` on a loop in which no time
/// passes.
inline Result run(const Scenario& scenario, const Policy& policy, const RunOptions& options = {}) {
  return Simulation(scenario, policy, options).finish();
}

}  // namespace fleet
