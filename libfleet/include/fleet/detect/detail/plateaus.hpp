#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "fleet/detect/detail/row.hpp"
#include "fleet/detect/detail/spells.hpp"
#include "fleet/detect/detail/statistics.hpp"
#include "fleet/detect/finding.hpp"

namespace fleet::detail {

/// Finds the machine that is stuck at one level among peers that switch between several. No one
/// window shows it, since at any moment many healthy peers are at that level too.
class Plateaus {
 public:
  /// The stays below the peers' average, and those above it.
  using BaseRates = std::array<Spells, 2>;

  Plateaus(std::size_t peers, const DetectorSettings& settings, const EffectFloor& floor,
           BaseRates rates)
      : continuity_(settings.continuity),
        threshold_(settings.score_to_pass()),
        floor_(floor),
        rates_(std::move(rates)),
        stays_(peers) {}

  /// Calls `stuck(finding)` for every machine that is.
  template <class Stuck>
  void push(const Row& row, const Stuck& stuck) {
    for (Spells& spells : rates_) spells.observe(row.machine_days());
    // While nobody moves, as in an idle job, standing still says nothing.
    const std::uint32_t counts = std::exchange(anyone_moved_, false) ? 1 : 0;
    const float weight = 1 / static_cast<float>(std::min(++rows_, memory));
    for (Id peer = 0; peer < stays_.size(); ++peer) {
      const float sample = row.samples[peer];
      if (!is_sample(sample)) continue;
      Stay& stay = stays_[peer];
      if (stay.length == 0) stay.average = sample;
      stay.average += (sample - stay.average) * weight;
      if (stay.length == 0 || floor_.parts(sample, stay.level)) {
        move(peer, sample, row.at);
        continue;
      }
      stay.length += counts;
      if (stay.length < suspect_length_) continue;
      if (const auto finding = judge(peer, row.at)) stuck(*finding);
    }
    if (rows_ % detector_window == 1) measure(row);
  }

  /// Whether the machine has been at one level since then, and its peers average another.
  [[nodiscard]] bool stays_apart(Id peer, Time since) const {
    return stays_[peer].from <= since && floor_.parts(stays_[peer].level, usual_level_);
  }

  BaseRates& base_rates() { return rates_; }

 private:
  static constexpr std::size_t memory = 64;
  /// The score of a stay that is just too long for chance: the default threshold.
  static constexpr double score_at_limit = 6;

  struct Stay {
    Time from = 0;
    std::uint32_t length = 0;
    int apart = 0;  ///< How much more often than not the peers have averaged another level.
    float level = 0;
    float average = 0;  ///< Of all the machine's recent samples.
    bool stuck = false;
  };

  Spells& spells_at(float level) { return rates_[level > usual_level_ ? 1 : 0]; }

  void move(Id peer, float sample, Time at) {
    Stay& stay = stays_[peer];
    spells_at(stay.level).record(peer, stay.length, stay.from, at);
    anyone_moved_ = true;
    stay = {at, 1, 0, sample, stay.average};
  }

  std::optional<Finding> judge(Id peer, Time at) {
    Stay& stay = stays_[peer];
    if (!floor_.parts(stay.level, usual_level_) || at - stay.from < continuity_) return {};
    if (stay.apart < 0) return {};
    Spells& spells = spells_at(stay.level);
    if (!stay.stuck && !spells.exceeded_by(stay.length)) return {};
    if (spells.limit() == 0) return {};  // The peers do not switch.
    const double score = score_at_limit * stay.length / spells.limit();
    stay.stuck = stay.stuck || score > threshold_;
    if (!stay.stuck) return {};
    return Finding{.peer = peer,
                   .kind = stay.level > usual_level_ ? FindingKind::high : FindingKind::low,
                   .since = stay.from,
                   .at = at,
                   .score = std::min<double>(score, highest_score),
                   .value = stay.level,
                   .peers_value = usual_level_};
  }

  template <class Field>
  void gather(const Row& row, Field Stay::*field) {
    scratch_.clear();
    for (Id peer = 0; peer < stays_.size(); ++peer) {
      if (!is_sample(row.samples[peer])) continue;
      scratch_.push_back(static_cast<float>(stays_[peer].*field));
    }
  }

  void measure(const Row& row) {
    gather(row, &Stay::average);
    usual_level_ = median_of(scratch_);
    gather(row, &Stay::length);
    const auto usual_length = static_cast<std::size_t>(select_rank(scratch_, scratch_.size() / 2));
    suspect_length_ = std::max(detector_window, 4 * usual_length);
    for (Stay& stay : stays_) stay.apart += floor_.parts(stay.level, usual_level_) ? 1 : -1;
  }

  Duration continuity_;
  double threshold_;
  EffectFloor floor_;
  BaseRates rates_;
  std::vector<Stay> stays_;
  std::size_t rows_ = 0;
  bool anyone_moved_ = false;
  float usual_level_ = 0;
  std::size_t suspect_length_ = detector_window;  ///< Several times the usual stay.
  std::vector<float> scratch_;
};

}  // namespace fleet::detail
