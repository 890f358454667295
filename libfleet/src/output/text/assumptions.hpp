#pragma once

#include <string>
#include <vector>

#include "fleet/io/summary.hpp"

namespace fleet::io {

/// As `assumptions_used`, but short enough for a terminal: one sentence for each cure.
std::vector<std::string> brief_assumptions(const Setup& setup, const Result& result);

}  // namespace fleet::io
