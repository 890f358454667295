#pragma once

#include <optional>
#include <string_view>

#include "fleet/kernel/time.hpp"

namespace fleet::io {

/// What a date says, before anything is assumed.
struct WrittenDate {
  int year = 0;  ///< 0 where it has none.
  int month = 0;
  int day = 0;
  bool either_order = false;  ///< As in 3/4/2025: `month` and `day` may be the other way round.
  std::optional<Duration> clock;
  std::optional<Duration> offset;
  std::string_view zone;
};

std::optional<WrittenDate> parse_written_date(std::string_view text);

}  // namespace fleet::io
