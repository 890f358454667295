#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/io/error.hpp"
#include "fleet/kernel/time.hpp"

// Parsers of whole strings that ignore the locale.
namespace fleet::io {

struct DurationUnit {
  std::string_view suffix;
  Duration size;
};

inline constexpr std::array<DurationUnit, 6> duration_units{
    {{"d", day}, {"h", hour}, {"m", minute}, {"s", second}, {"ms", millisecond}, {"us", 1}}};

std::optional<std::int64_t> parse_integer(std::string_view text);
/// Finite numbers only.
std::optional<double> parse_number(std::string_view text);
/// A non-negative decimal such as "3.8955" or "1e3", times `unit`, to the nearest whole number.
std::optional<std::int64_t> parse_scaled(std::string_view text, std::int64_t unit);
/// "110s", "1.5h", "1h30m", "0". Throws with the cause and the likely spelling.
Duration parse_duration(std::string_view text, const Location& where);

inline constexpr std::size_t most_nodes = 1'000'000;

/// Expands a Slurm host list such as "gpu-[01-04,9],login".
std::vector<std::string> expand_hosts(std::string_view list, const Location& where);

}  // namespace fleet::io
