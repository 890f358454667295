#pragma once

#include "fleet/model/policy.hpp"
#include "fleet/run/result.hpp"
#include "fleet/world/scenario.hpp"

namespace fleet::io {

/// `fleet::run`, compiled once, so that callers need not compile the engine.
Result simulate(const Scenario& scenario, const Policy& policy, const RunOptions& options = {});

}  // namespace fleet::io
