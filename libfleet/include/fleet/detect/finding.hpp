#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "fleet/kernel/enum_names.hpp"
#include "fleet/kernel/ids.hpp"
#include "fleet/kernel/time.hpp"

namespace fleet {

enum class FindingKind : std::uint8_t {
  high,
  low,
  erratic,  ///< Far from its peers, on both sides of them.
  silent,   ///< It stopped reporting and its peers did not.
};

inline constexpr std::array<std::string_view, 4> finding_kind_names{"high", "low", "erratic",
                                                                    "silent"};
constexpr const auto& spellings(FindingKind /*tag*/) { return finding_kind_names; }

/// One spell that one machine spent away from its peers. The numbers are those at conviction, and
/// are 0 for a silent machine.
struct Finding {
  Id peer = no_id;  ///< The machine's position among the samples.
  FindingKind kind = FindingKind::high;
  Time since = 0;      ///< The first sample of the spell.
  Time at = 0;         ///< When it was convicted.
  Time until = never;  ///< When it was cleared.
  double score = 0;
  double value = 0;        ///< Its level in the window.
  double peers_value = 0;  ///< Its peers' level.
  /// It was apart from its first sample, so the true onset may be earlier than `since`.
  bool from_first_sample = false;

  bool operator==(const Finding&) const = default;
};

}  // namespace fleet
