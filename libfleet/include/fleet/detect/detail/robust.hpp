#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fleet/detect/detail/continuity.hpp"
#include "fleet/detect/detail/plateaus.hpp"
#include "fleet/detect/detail/statistics.hpp"
#include "fleet/detect/detail/window.hpp"

namespace fleet::detail {

/// The default method. It subtracts the peers' median from every sample, which removes whatever
/// the job does to all of them, and judges the residuals in two views. The window catches a large
/// departure at once. A long average catches a lasting one that noise hides in any one window.
/// Every scale is a median, so bad machines neither hide each other nor widen the yardstick.
class RobustMethod {
 public:
  RobustMethod(std::size_t peers, const DetectorSettings& settings, const EffectFloor& floor,
               Plateaus::BaseRates rates)
      : threshold_(static_cast<float>(settings.score_to_pass())),
        floor_(floor),
        residuals_(peers),
        presence_(peers),
        offset_(whole_blocks(peers)),
        distance_(whole_blocks(peers)),
        long_offset_(whole_blocks(peers)),
        drift_(whole_blocks(peers)),
        suspects_(settings.continuity),
        plateaus_(peers, settings, floor, std::move(rates)) {}

  void push(const Row& row, Departures& departures, std::vector<Finding>& news) {
    if (row.reporting < fewest_peers) return;
    const Time at = row.at;
    const Duration step = window_steps_.next(at);
    slide(row.samples, row.centre);
    plateaus_.push(row, [&](Finding stuck) {
      stuck.from_first_sample = departures.is_first_sample(stuck.peer, stuck.since);
      suspects_.convict(stuck, news);
    });
    if (!residuals_.full()) return;
    summarise();
    std::optional<Spreads> spreads;  // Most windows have nobody far enough out to need them.
    for (Id peer = 0; peer < presence_.size(); ++peer) {
      if (!heard(peer) || !floor_.matters(distance_[peer], offset_[peer], level_)) continue;
      if (!spreads) spreads = measure_spreads();
      const float score = score_of(peer, *spreads);
      if (!(score > threshold_)) continue;
      accused_early_ = accused_early_ || is_early();
      suspects_.accuse(evidence(peer, at, score), step, departures, news);
    }
    const auto stands = [this](const Finding& finding) {
      return !heard(finding.peer) || plateaus_.stays_apart(finding.peer, finding.at);
    };
    suspects_.settle(at, step, stands, departures, news);
  }

  Plateaus::BaseRates& base_rates() { return plateaus_.base_rates(); }

  /// Takes from a pass over the whole record how far the peers wander, which its start cannot show.
  /// Returns whether that can change a finding.
  bool learn_from(const RobustMethod& pass) {
    scratch_.assign(pass.drift_.data(), pass.drift_.data() + presence_.size());
    // Below the median, since a fault looks like drift and nearly half may have one.
    early_drift_ = scratch_.empty() ? 0 : select_rank(scratch_, scratch_.size() / 3);
    return pass.accused_early_ && early_drift_ > 0;
  }

 private:
  /// The samples that the long average remembers.
  static constexpr std::size_t memory = 64;
  /// A slow wander takes several such memories to show its range.
  static constexpr std::size_t drift_memory = 4 * memory;
  /// Turns the drift of a series that wanders slowly into about its standard deviation.
  static constexpr float sigmas_per_drift = 2.5F;

  struct Spreads {
    float window;
    float long_centre;
    float long_run;
  };

  [[nodiscard]] bool is_early() const { return residuals_.slides() <= 2 * memory; }

  /// Whether the machine has a sample in each half of the window.
  [[nodiscard]] bool heard(Id peer) const {
    return (presence_[peer] & 0x0FU) != 0 && (presence_[peer] & 0xF0U) != 0;
  }

  /// A short gap repeats the residual. Repeating the value would draw a line that the peers leave.
  /// It shrinks with their level, or a busy job's noise would be a departure from an idle one.
  void slide(std::span<const float> samples, float centre) {
    const float before = std::abs(centres_[residuals_.slides() % detector_window]);
    const float shrink = std::abs(centre) < before ? std::abs(centre) / before : 1;
    residuals_.slide();
    centres_[residuals_.slides() % detector_window] = centre;
    float* const newest = residuals_.row(0);
    const float* const previous = residuals_.row(1);
    for (std::size_t peer = 0; peer < samples.size(); ++peer) {
      const bool present = is_sample(samples[peer]);
      presence_[peer] = static_cast<std::uint8_t>(presence_[peer] << 1U | (present ? 1 : 0));
      const float held = (presence_[peer] & 0x0FU) != 0 ? previous[peer] * shrink : 0;
      newest[peer] = present ? samples[peer] - centre : held;
    }
  }

  void summarise() {
    const std::size_t windows = residuals_.slides() - detector_window + 1;
    const float weight = 1 / static_cast<float>(std::min(windows, memory));
    const float drift_weight = 1 / static_cast<float>(std::min(windows, drift_memory));
    auto centres = centres_;
    level_ = median_of(centres);
    long_level_ += (level_ - long_level_) * weight;
    for (std::size_t first = 0; first < offset_.size(); first += block_size) {
      BlockWindow rows = residuals_.block(first);
      const Block offset = window_median(rows);
      const Block jitter = (rows[detector_window - 1] - rows[detector_window - 2]).abs();
      for (Block& row : rows) row = row.abs();
      block_at(&offset_[first]) = offset;
      block_at(&distance_[first]) = window_median(rows);
      auto average = block_at(&long_offset_[first]);
      average += (offset - average) * weight;
      auto drift = block_at(&drift_[first]);
      drift += ((offset - average).abs() - 0.5F * jitter - drift) * drift_weight;
    }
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
      return floor_.matters(std::abs(long_offset_[peer]), long_offset_[peer], long_level_);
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
    if (2 * near > yardstick_.size() && !floor_.matters(highest - lowest, 0, long_level_)) {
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
    // Peers that wander slowly can bunch by luck for a long while, so their past sets a floor.
    const float wander = sigmas_per_drift *
                         std::max(median_among(yardstick_, drift_), is_early() ? early_drift_ : 0);
    const float centre = median_among(yardstick_, long_offset_);
    for (float& offset : scratch_) offset = std::abs(offset - centre);
    const float deviation = median_of(scratch_);
    // A few peers can agree by luck, so claim no more precision than averaging can have given.
    const float least =
        distance / std::sqrt(static_cast<float>(std::min(residuals_.slides(), memory)));
    return {std::max(sigmas_per_deviation * distance, wander), centre,
            std::max(sigmas_per_deviation * std::max(deviation, least), wander)};
  }

  [[nodiscard]] float score_of(Id peer, const Spreads& spreads) const {
    const auto ratio = [](float size, float spread) {
      return size < spread * highest_score ? size / spread : highest_score;
    };
    const float score = ratio(distance_[peer], spreads.window);
    const float now = offset_[peer];
    const float lasting = long_offset_[peer] - spreads.long_centre;
    // The average outlives a spike, so it counts only while the window agrees with it.
    const bool lasts =
        (now > 0) == (lasting > 0) && floor_.matters(std::abs(now), now, level_) &&
        floor_.matters(std::abs(lasting), lasting, long_level_ + spreads.long_centre);
    return lasts ? std::max(score, ratio(std::abs(lasting), spreads.long_run)) : score;
  }

  [[nodiscard]] Finding evidence(Id peer, Time at, float score) const {
    FindingKind kind = offset_[peer] > 0 ? FindingKind::high : FindingKind::low;
    if (2 * std::abs(offset_[peer]) < distance_[peer]) kind = FindingKind::erratic;
    return {peer, kind, at, at, never, score, level_ + offset_[peer], level_};
  }

  float threshold_;
  EffectFloor floor_;
  Steps window_steps_;
  Window residuals_;
  std::array<float, detector_window> centres_{};
  std::vector<std::uint8_t> presence_;  ///< A bit for each sample in the window, the newest lowest.
  std::vector<float> offset_;           ///< The median residual in the window.
  std::vector<float> distance_;         ///< The median size of the residuals in the window.
  std::vector<float> long_offset_;
  /// How far the offset strays from its long average, less half the change from sample to sample.
  /// It is below 0 for plain noise.
  std::vector<float> drift_;
  float early_drift_ = 0;
  bool accused_early_ = false;
  float level_ = 0;
  float long_level_ = 0;
  std::vector<float> scratch_;
  std::vector<Id> yardstick_;  ///< The machines from which the spreads are measured.
  Suspects suspects_;
  Plateaus plateaus_;
};

}  // namespace fleet::detail
