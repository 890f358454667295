#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/run/summary.hpp"

namespace fleet::study {

/// Adds those of `more` that are not there yet.
void add_new(std::vector<std::string>& sentences, const std::vector<std::string>& more);
/// Why the input cannot tell the figure.
std::string unknown_figure(Figure figure, const std::string& input);

/// In one of the styles of `io::ansi`, if `colour`.
std::string painted(bool colour, std::string_view style, const std::string& text);

using Cells = std::vector<std::string>;
/// Aligned lines for a terminal: the first `left` columns to the left, and the rest to the right.
std::string aligned(const std::vector<Cells>& rows, std::size_t left);

}  // namespace fleet::study
