#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "fleet/detect/detail/statistics.hpp"
#include "fleet/detect/settings.hpp"

namespace fleet::detail {

/// Turns a median absolute deviation into a normal distribution's standard deviation.
inline constexpr float sigmas_per_deviation = 1.4826F;
/// Peers that agree exactly would make every score infinite.
inline constexpr float highest_score = 1000;

/// One sample of every machine.
struct Row {
  Time at = 0;
  Duration step = 0;
  std::span<const float> samples;
  std::size_t reporting = 0;
  float centre = 0;  ///< The median, if there are enough peers.

  [[nodiscard]] double machine_days() const {
    return static_cast<double>(reporting) * static_cast<double>(step) / static_cast<double>(day);
  }
};

/// So many machines give a centre or a spread that is good enough to tell chance by.
inline constexpr std::size_t rough_poll = 64;

/// Copies up to `most` of the row's samples, evenly spaced.
inline void poll(const Row& row, std::size_t most, std::vector<float>& polled) {
  const std::size_t stride = (row.reporting + most - 1) / most;
  polled.resize(row.samples.size());
  std::size_t count = 0;
  for (std::size_t peer = 0; peer < row.samples.size(); ++peer) {
    if (!is_sample(row.samples[peer])) continue;
    polled[count++] = row.samples[peer];
    peer += stride - 1;
  }
  polled.resize(count);
}

/// The time between samples, capped so that a hole in the record counts as evidence of nothing.
class Steps {
 public:
  Duration next(Time at) {
    const Duration gap = latest_ == never ? 0 : at - latest_;
    const Duration step = previous_gap_ == 0 ? gap : std::min(gap, 2 * previous_gap_);
    latest_ = at;
    previous_gap_ = gap;
    return step;
  }

 private:
  Time latest_ = never;
  Duration previous_gap_ = 0;
};

/// The floor on the size of an effect. It is a ratio of the larger level to the smaller, so that
/// twice the latency and half the throughput weigh the same.
class EffectFloor {
 public:
  EffectFloor(const DetectorSettings& settings, const MetricLimits& limits)
      : min_effect_(static_cast<float>(settings.min_effect)),
        negligible_(static_cast<float>(limits.negligible)) {}

  [[nodiscard]] bool matters(float size, float offset, float level) const {
    return size >
           std::max(negligible_, min_effect_ * std::min(std::abs(level), std::abs(level + offset)));
  }
  [[nodiscard]] bool parts(float value, float level) const {
    return matters(std::abs(value - level), value - level, level);
  }

 private:
  float min_effect_;
  float negligible_;
};

}  // namespace fleet::detail
