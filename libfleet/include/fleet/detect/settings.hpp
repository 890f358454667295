#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "fleet/kernel/enum_names.hpp"
#include "fleet/kernel/time.hpp"

namespace fleet {

enum class DetectMethod : std::uint8_t {
  robust,  ///< Distance from the peers' median, in units of their spread, with a floor on its size.
  minder,  ///< The steps of Minder (NSDI 2025), with a closed-form embedding.
};

inline constexpr std::array<std::string_view, 2> detect_method_names{"robust", "minder"};
constexpr const auto& spellings(DetectMethod /*tag*/) { return detect_method_names; }

/// In order of width. All give the same bits.
enum class InstructionSet : std::uint8_t { portable, avx2, avx512 };

inline constexpr std::array<std::string_view, 3> instruction_set_names{"portable", "avx2",
                                                                       "avx512"};
constexpr const auto& spellings(InstructionSet /*tag*/) { return instruction_set_names; }

/// The samples in a window.
inline constexpr std::size_t detector_window = 8;
/// The samples that a stream needs to show what its peers do by chance.
inline constexpr std::size_t detector_warm_up = 24;
/// Of two machines that differ, neither is the odd one.
inline constexpr std::size_t fewest_peers = 3;

struct DetectorSettings {
  DetectMethod method = DetectMethod::robust;
  /// How long a machine must stay apart, or silent, to be convicted.
  Duration continuity = 4 * minute;
  /// The score that a candidate must pass. Absent: 6 for `robust` and 3 for `minder`.
  std::optional<double> threshold;
  /// For `robust`: the larger of the machine and its peers must exceed the smaller by this share.
  double min_effect = 0.18;
  /// The detector uses the widest set that the processor has, up to this one.
  InstructionSet widest = InstructionSet::avx512;
  /// How many convictions chance alone may bring in 1,000 healthy machine-days of one metric.
  double false_alarms = 1;

  [[nodiscard]] double score_to_pass() const {
    return threshold.value_or(method == DetectMethod::robust ? 6 : 3);
  }
};

/// What is known of a metric, in its own unit. The defaults suit one of which nothing is known.
struct MetricLimits {
  double low = 0;  ///< `minder` scales `low` to 0 and `high` to 1.
  double high = 1;
  double negligible = 0;  ///< `robust` ignores differences up to this, as between idle GPUs.
};

}  // namespace fleet
