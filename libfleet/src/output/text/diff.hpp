#pragma once

#include <string>

#include "util/text.hpp"

namespace fleet::io {

/// The hunks of a unified diff, safe for a terminal. It stops, and says so, after a few screens:
/// once two runs part, all that follows tends to differ.
std::string diff_hunks(const Words& before, const Words& after);

}  // namespace fleet::io
