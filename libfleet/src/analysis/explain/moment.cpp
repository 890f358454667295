#include <fmt/core.h>

#include <algorithm>

#include "fleet/io/explain.hpp"
#include "ingest/time_reader.hpp"
#include "util/calendar.hpp"
#include "util/scalars.hpp"
#include "util/text.hpp"

namespace fleet::io {
namespace {

/// "02:41" or "02:41:07", from midnight.
std::optional<Moment> read_clock_time(std::string_view text) {
  const Words parts = split(text, ':');
  if (parts.size() < 2 || parts.size() > 3) return std::nullopt;
  Moment moment{0, day};
  for (const std::string_view part : parts) {
    const std::int64_t range = moment.span == day ? 24 : 60;
    const auto number = parse_integer(part);
    if (!number || *number < 0 || *number >= range) return std::nullopt;
    moment.span /= range;
    moment.at += *number * moment.span;
  }
  return moment;
}

Moment only_such_time(Moment clock, const std::string& text, const Setup& setup, Time end,
                      const Location& where) {
  const Time wall = setup.start + utc_offset(setup.start, setup.timezone);
  Time at = clock.at - (wall % day + day) % day;
  if (at + clock.span <= 0) at += day;
  at -= setup.start + utc_offset(setup.start + at, setup.timezone) - wall;
  if (at + day > end) return {at, clock.span};
  const std::string first_day = setup.dated
                                    ? local_text(setup.start + at, setup.timezone, "%Y-%m-%d")
                                    : fmt::format("{}d", at / day);
  throw Error(where, fmt::format("the run passes {0} more than once; add the day, as in '{1} {0}'",
                                 text, first_day));
}

}  // namespace

Moment parse_moment(const std::string& text, const Setup& setup, Time end, const Location& where) {
  if (const auto seconds = parse_scaled(text, second)) return {*seconds, second};
  if (const auto clock = read_clock_time(text))
    return only_such_time(*clock, text, setup, end, where);
  if (const auto instant = parse_instant(text, setup.timezone)) {
    const std::size_t colon = text.find(':');
    const Duration span = colon == std::string::npos ? day : minute;
    const bool has_seconds = span == minute && text.find(':', colon + 1) == colon + 3;
    return {*instant - setup.start, has_seconds ? second : span};
  }
  if (const std::size_t space = text.find(' '); space != std::string::npos) {
    if (const auto clock = read_clock_time(text.substr(space + 1))) {
      return {parse_duration(text.substr(0, space), where) + clock->at, clock->span};
    }
  }
  if (text.find_first_of(":-") != std::string::npos) {
    throw Error(where, fmt::format("'{}' is not a time such as 80s, 02:41, '3d 02:41' or "
                                   "2025-03-04T02:41",
                                   text));
  }
  const bool to_the_minute = text.ends_with('m');
  return {parse_duration(text, where), to_the_minute ? minute : second};
}

}  // namespace fleet::io
