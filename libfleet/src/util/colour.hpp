#pragma once

#include <string_view>

namespace fleet::io {

namespace ansi {
inline constexpr std::string_view plain = "\x1b[0m";
inline constexpr std::string_view bold = "\x1b[1m";
inline constexpr std::string_view red = "\x1b[31m";
inline constexpr std::string_view green = "\x1b[32m";
inline constexpr std::string_view yellow = "\x1b[33m";
inline constexpr std::string_view blue = "\x1b[34m";
inline constexpr std::string_view magenta = "\x1b[35m";
inline constexpr std::string_view cyan = "\x1b[36m";
}  // namespace ansi

/// Whether standard output is a terminal whose user has not set NO_COLOR.
bool output_takes_colour();

}  // namespace fleet::io
