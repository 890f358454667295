#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fleet/detect/detail/continuity.hpp"
#include "fleet/detect/detail/statistics.hpp"
#include "fleet/detect/detail/window.hpp"

namespace fleet::detail {

/// The default method. It subtracts the peers' median from every sample, which removes whatever
/// the job does to all of them, and judges the residuals in two views. The window catches a large
/// departure at once. A long average catches a lasting one that noise hides in any one window.
/// Every scale is a median, so bad machines neither hide each other nor widen the yardstick.
class RobustMethod {
 public:
  RobustMethod(std::size_t peers, const DetectorSettings& settings, const MetricLimits& limits)
      : threshold_(static_cast<float>(settings.score_to_pass())),
        min_effect_(static_cast<float>(settings.min_effect)),
        negligible_(static_cast<float>(limits.negligible)),
        residuals_(peers),
        presence_(peers),
        offset_(whole_blocks(peers)),
        distance_(whole_blocks(peers)),
        long_offset_(whole_blocks(peers)),
        suspects_(settings.continuity),
        silences_(peers, settings.continuity) {}

  void push(Time at, std::span<const float> samples, std::vector<Finding>& news) {
    scratch_.resize(samples.size());
    scratch_.erase(std::copy_if(samples.begin(), samples.end(), scratch_.begin(),
                                [](float sample) { return is_sample(sample); }),
                   scratch_.end());
    silences_.push(at, sample_steps_.next(at), samples, scratch_.size(), news);
    if (scratch_.size() < fewest_peers) return;
    const Duration step = window_steps_.next(at);
    slide(samples, median_of(scratch_));
    if (!residuals_.full()) return;
    summarise();
    std::optional<Spreads> spreads;  // Most windows have nobody far enough out to need them.
    for (Id peer = 0; peer < presence_.size(); ++peer) {
      if (!heard(peer) || !matters(distance_[peer], offset_[peer], level_)) continue;
      if (!spreads) spreads = measure_spreads();
      const float score = score_of(peer, *spreads);
      if (score > threshold_) suspects_.accuse(evidence(peer, at, score), step, news);
    }
    suspects_.settle(
        at, step, [this](Id peer) { return heard(peer); }, news);
  }

 private:
  /// The samples that the long average remembers.
  static constexpr std::size_t memory = 64;
  /// Turns a median absolute deviation into a normal distribution's standard deviation.
  static constexpr float sigmas_per_deviation = 1.4826F;
  /// Peers that agree exactly would make every score infinite.
  static constexpr float highest_score = 1000;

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

  struct Spreads {
    float window;
    float long_centre;
    float long_run;
  };

  /// Whether the machine has a sample in each half of the window.
  [[nodiscard]] bool heard(Id peer) const {
    return (presence_[peer] & 0x0FU) != 0 && (presence_[peer] & 0xF0U) != 0;
  }

  /// A short gap repeats the residual. Repeating the value would draw a line that the peers leave.
  void slide(std::span<const float> samples, float centre) {
    residuals_.slide();
    centres_[residuals_.slides() % detector_window] = centre;
    float* const newest = residuals_.row(0);
    const float* const previous = residuals_.row(1);
    for (std::size_t peer = 0; peer < samples.size(); ++peer) {
      const bool present = is_sample(samples[peer]);
      presence_[peer] = static_cast<std::uint8_t>(presence_[peer] << 1U | (present ? 1 : 0));
      const float held = (presence_[peer] & 0x0FU) != 0 ? previous[peer] : 0;
      newest[peer] = present ? samples[peer] - centre : held;
    }
  }

  void summarise() {
    const std::size_t windows = residuals_.slides() - detector_window + 1;
    const float weight = 1 / static_cast<float>(std::min(windows, memory));
    auto centres = centres_;
    level_ = median_of(centres);
    long_level_ += (level_ - long_level_) * weight;
    for (std::size_t first = 0; first < offset_.size(); first += block_size) {
      BlockWindow rows = residuals_.block(first);
      const Block offset = window_median(rows);
      for (Block& row : rows) row = row.abs();
      block_at(&offset_[first]) = offset;
      block_at(&distance_[first]) = window_median(rows);
      auto average = block_at(&long_offset_[first]);
      average += (offset - average) * weight;
    }
  }

  /// The floor on the size of the effect. It is a ratio of the larger level to the smaller, so that
  /// twice the latency and half the throughput weigh the same.
  [[nodiscard]] bool matters(float size, float offset, float level) const {
    return size > negligible_ &&
           size > min_effect_ * std::min(std::abs(level), std::abs(level + offset));
  }

  float median_among(const std::vector<Id>& peers, const std::vector<float>& values) {
    scratch_.resize(peers.size());
    std::transform(peers.begin(), peers.end(), scratch_.begin(),
                   [&](Id peer) { return values[peer]; });
    return median_of(scratch_);
  }

  /// Two bad machines of five would stretch even a median deviation to the healthy ones' range. So
  /// if a majority agree with each other to within the floor, the rest are left out.
  void narrow_yardstick() {
    const auto far = [this](Id peer) {
      return matters(std::abs(long_offset_[peer]), long_offset_[peer], long_level_);
    };
    std::size_t near = 0;
    float lowest = 0;
    float highest = 0;
    for (const Id peer : yardstick_) {
      if (far(peer)) continue;
      ++near;
      lowest = std::min(lowest, long_offset_[peer]);
      highest = std::max(highest, long_offset_[peer]);
    }
    if (2 * near > yardstick_.size() && !matters(highest - lowest, 0, long_level_)) {
      std::erase_if(yardstick_, far);
    }
  }

  Spreads measure_spreads() {
    yardstick_.clear();
    for (Id peer = 0; peer < presence_.size(); ++peer) {
      if (heard(peer)) yardstick_.push_back(peer);
    }
    const float distance = median_among(yardstick_, distance_);
    narrow_yardstick();
    const float centre = median_among(yardstick_, long_offset_);
    for (float& offset : scratch_) offset = std::abs(offset - centre);
    const float deviation = median_of(scratch_);
    // A few peers can agree by luck, so claim no more precision than averaging can have given.
    const float least =
        distance / std::sqrt(static_cast<float>(std::min(residuals_.slides(), memory)));
    return {sigmas_per_deviation * distance, centre,
            sigmas_per_deviation * std::max(deviation, least)};
  }

  [[nodiscard]] float score_of(Id peer, const Spreads& spreads) const {
    const auto ratio = [](float size, float spread) {
      return size < spread * highest_score ? size / spread : highest_score;
    };
    const float score = ratio(distance_[peer], spreads.window);
    const float now = offset_[peer];
    const float lasting = long_offset_[peer] - spreads.long_centre;
    // The average outlives a spike, so it counts only while the window agrees with it.
    const bool lasts = (now > 0) == (lasting > 0) && matters(std::abs(now), now, level_) &&
                       matters(std::abs(lasting), lasting, long_level_ + spreads.long_centre);
    return lasts ? std::max(score, ratio(std::abs(lasting), spreads.long_run)) : score;
  }

  [[nodiscard]] Finding evidence(Id peer, Time at, float score) const {
    FindingKind kind = offset_[peer] > 0 ? FindingKind::high : FindingKind::low;
    if (2 * std::abs(offset_[peer]) < distance_[peer]) kind = FindingKind::erratic;
    return {peer, kind, at, at, never, score, level_ + offset_[peer], level_};
  }

  float threshold_;
  float min_effect_;
  float negligible_;
  Steps sample_steps_;
  Steps window_steps_;
  Window residuals_;
  std::array<float, detector_window> centres_{};
  std::vector<std::uint8_t> presence_;  ///< A bit for each sample in the window, the newest lowest.
  std::vector<float> offset_;           ///< The median residual in the window.
  std::vector<float> distance_;         ///< The median size of the residuals in the window.
  std::vector<float> long_offset_;
  float level_ = 0;
  float long_level_ = 0;
  std::vector<float> scratch_;
  std::vector<Id> yardstick_;  ///< The machines from which the spreads are measured.
  Suspects suspects_;
  Silences silences_;
};

}  // namespace fleet::detail
