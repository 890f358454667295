#pragma once

#include "fleet/io/load.hpp"
#include "fleet/model/policy.hpp"
#include "fleet/run/result.hpp"
#include "fleet/world/scenario.hpp"

namespace fleet::io {

/// `fleet::run`, compiled once, so that callers need not compile the engine.
Result simulate(const Scenario& scenario, const Policy& policy, const RunOptions& options = {});

/// For a fleet that may be larger than the scenario's. Throws `Error` if a percentage limit holds a
/// node, and leaves the figures that rest on the size unknown.
Result simulate_partial_fleet(const Scenario& scenario, const Policy& policy, RunOptions options);

/// As `run` and `replay` play it: with its streamed trace, and bare records of a fleet of unknown
/// size as a partial fleet.
Result simulate(const Setup& setup, RunOptions options = {});

/// For a study, whose figures of jobs may not be unknown. Throws `Error` if they would be.
void require_fleet_size(const Setup& setup);

}  // namespace fleet::io
