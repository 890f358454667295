#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fleet/io/load.hpp"

namespace fleet::io {

/// A time as a person gives it: "02:41" stands for that whole minute.
struct Moment {
  Time at = 0;
  Duration span = 1;
};

/// Reads a time into the run ("80s", "3d 02:41"), a date and time, or a time of day.
Moment parse_moment(const std::string& text, const Setup& setup, Time end, const Location& where);

/// Runs the setup, and tells why the node was taken out of service or why it was not: around the
/// time `at`, or over the whole run if that is empty. The text is safe for a terminal.
std::string explain_node(const Setup& setup, const std::string& node, const std::string& at = "");

}  // namespace fleet::io
