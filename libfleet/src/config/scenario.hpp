#pragma once

#include <string>
#include <vector>

#include "config/policy.hpp"
#include "fleet/io/load.hpp"

namespace fleet::io::config {

/// Loads the scenario in `root`, and gives its policy as written. It is left to the caller to check
/// whether that fits the world.
Setup read_setup(Value root, const std::string& name, const LoadOptions& options,
                 PolicyTree& policy);

/// A sentence for each list that goes on after the scenario's `duration`.
std::vector<std::string> past_the_end(const std::string& name, const Scenario& scenario,
                                      Time last_event);

}  // namespace fleet::io::config
