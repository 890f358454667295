#include "util/calendar.hpp"

#include <cctz/time_zone.h>
#include <fmt/core.h>

#include <chrono>

#include "util/scalars.hpp"

namespace fleet::io {
namespace {

using MicrosecondPoint = cctz::time_point<std::chrono::microseconds>;

MicrosecondPoint as_point(Time instant) {
  return MicrosecondPoint(std::chrono::microseconds(instant));
}

std::optional<cctz::time_zone> find_zone(const std::string& zone) {
  if (zone.empty() || zone == "UTC" || zone == "Z") return cctz::utc_time_zone();
  if (zone.size() == 6 && (zone[0] == '+' || zone[0] == '-') && zone[3] == ':') {
    const auto hours = parse_integer(zone.substr(1, 2));
    const auto minutes = parse_integer(zone.substr(4));
    if (!hours || !minutes || *hours < 0 || *hours > 23 || *minutes < 0 || *minutes > 59) {
      return std::nullopt;
    }
    const std::chrono::minutes offset(*hours * 60 + *minutes);
    return cctz::fixed_time_zone(zone[0] == '-' ? -offset : offset);
  }
  // cctz would also open any path, and "localtime" differs between machines.
  if (zone[0] == '/' || zone.find_first_of(".:") != std::string::npos || zone == "localtime") {
    return std::nullopt;
  }
  cctz::time_zone found;
  return cctz::load_time_zone(zone, &found) ? std::optional(found) : std::nullopt;
}

cctz::time_zone zone_named(const std::string& zone, const Location& where = {}) {
  if (const auto found = find_zone(zone)) return *found;
  throw Error(where, fmt::format("unknown time zone '{}' (write a name such as Europe/Berlin, an "
                                 "offset such as +01:00, or UTC)",
                                 zone));
}

}  // namespace

void check_zone(const std::string& zone, const Location& where) { zone_named(zone, where); }

std::string instant_text(Time instant) {
  return cctz::format("%Y-%m-%dT%H:%M:%E*SZ", as_point(instant), cctz::utc_time_zone());
}

std::string local_text(Time instant, const std::string& zone, const std::string& pattern) {
  return cctz::format(pattern, as_point(instant), zone_named(zone));
}

Duration utc_offset(Time instant, const std::string& zone) {
  return zone_named(zone).lookup(as_point(instant)).offset * second;
}

}  // namespace fleet::io
