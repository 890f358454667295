#pragma once

#include <string>

#include "fleet/io/error.hpp"
#include "fleet/kernel/time.hpp"

// An absolute time is microseconds since 1970. A zone is an IANA name, "UTC" or "+01:00".
namespace fleet::io {

/// Monday 2024-01-01, when a run starts if nothing says otherwise.
inline constexpr Time default_start = 1'704'067'200 * second;

void check_zone(const std::string& zone, const Location& where);
/// RFC 3339 in UTC.
std::string instant_text(Time instant);
/// In `zone`, by a strftime pattern.
std::string local_text(Time instant, const std::string& zone, const std::string& pattern);
/// What to add to UTC to get the zone's wall clock at that instant.
Duration utc_offset(Time instant, const std::string& zone);

}  // namespace fleet::io
