#pragma once

#include <string>

namespace fleet::io::detail {

/// Tells a scenario from a policy or another YAML file beside it. In doubt a file is a scenario, so
/// that a broken one is reported and not passed over.
bool meant_as_scenario(const std::string& path);

}  // namespace fleet::io::detail
