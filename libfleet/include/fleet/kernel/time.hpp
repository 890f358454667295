#pragma once

#include <cstdint>
#include <limits>

namespace fleet {

/// Microseconds since the start of the run.
using Time = std::int64_t;
/// A span in microseconds.
using Duration = std::int64_t;

inline constexpr Duration millisecond = 1'000;
inline constexpr Duration second = 1'000 * millisecond;
inline constexpr Duration minute = 60 * second;
inline constexpr Duration hour = 60 * minute;
inline constexpr Duration day = 24 * hour;

/// Later than every time, and longer than every duration.
inline constexpr Time never = std::numeric_limits<Time>::max();
/// The longest span that input may state. Sums of many such spans stay far from overflow.
inline constexpr Duration longest_duration = 1'000 * day * 365;

/// `from + wait`, where `never` absorbs everything.
constexpr Time after(Time from, Duration wait) {
  return from == never || wait >= never - (from > 0 ? from : 0) ? never : from + wait;
}

/// The first multiple of `period` at or after `at`; a period of zero leaves it as it is.
constexpr Time round_up(Time at, Duration period) {
  if (period == 0 || at == never) return at;
  return (at + period - 1) / period * period;
}

constexpr double in_seconds(Duration span) { return static_cast<double>(span) / second; }
constexpr double in_hours(Duration span) { return static_cast<double>(span) / hour; }

}  // namespace fleet
