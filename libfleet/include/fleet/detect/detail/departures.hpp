#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "fleet/detect/detail/row.hpp"
#include "fleet/detect/detail/spells.hpp"
#include "fleet/detect/detail/statistics.hpp"
#include "fleet/detect/finding.hpp"

namespace fleet::detail {

/// What both methods ask about a candidate: whether its peers stay apart as long by chance, and
/// when it really left them.
class Departures {
 public:
  /// How often healthy machines leave their peers.
  struct BaseRates {
    Spells candidacies;  ///< Runs of windows as the method's candidate.
    Spells far_samples;  ///< Runs of single samples, which show what is too rare to fill a window.
  };

  Departures(std::size_t peers, const EffectFloor& floor, BaseRates rates)
      : floor_(floor), rates_(std::move(rates)), runs_(peers), first_at_(peers, never) {}

  void push(const Row& row) {
    rates_.candidacies.observe(row.machine_days());
    rates_.far_samples.observe(row.machine_days());
    if (row.reporting < fewest_peers) return;
    if (history_.size() < remembered) history_.emplace_back();
    Past& now = history_[rows_++ % remembered];
    now.at = row.at;
    now.samples.assign(row.samples.begin(), row.samples.end());
    now.centre = row.centre;
    if (rows_ % detector_window == 1) measure_spread(row);
    for (Id peer = 0; peer < runs_.size(); ++peer) {
      const float sample = row.samples[peer];
      if (!is_sample(sample)) continue;
      if (first_at_[peer] == never) first_at_[peer] = row.at;
      Run& run = runs_[peer];
      if (std::abs(sample - row.centre) > far_ && floor_.parts(sample, row.centre)) {
        if (run.length++ == 0) run.from = row.at;
      } else if (run.length > 0) {
        rates_.far_samples.record(peer, std::exchange(run.length, 0), run.from, row.at);
      }
    }
  }

  void record_candidacy(Id peer, std::uint32_t windows, Time from, Time until) {
    rates_.candidacies.record(peer, windows, from, until);
  }

  bool beyond_chance(std::uint32_t windows) {
    // A window stays apart while half of it is, so it takes fewer far samples than windows.
    const double length = windows;
    const double samples = std::max({length / 2 - 2, length - 1.5 * detector_window, 0.5});
    const bool rare_in_windows = rates_.candidacies.exceeded_by(length);
    return rates_.far_samples.exceeded_by(samples) && rare_in_windows;
  }

  /// Moves `since` to the sample from which the machine has mostly been nearer to its level in the
  /// finding than to its peers.
  void date(Finding& finding) const {
    const double offset = finding.value - finding.peers_value;
    int votes = 0;
    int most = 0;
    for (std::size_t age = 1; age <= history_.size(); ++age) {
      const Past& past = history_[(rows_ - age) % remembered];
      const float sample = past.samples[finding.peer];
      if (!is_sample(sample)) continue;
      const bool apart = finding.kind == FindingKind::erratic
                             ? floor_.parts(sample, past.centre)
                             : 2 * (sample - past.centre) * offset > offset * offset;
      votes += apart ? 2 : -3;
      if (most > 0 && votes < most - 3 * int{detector_window}) break;  // An earlier spell.
      if (votes <= most) continue;
      most = votes;
      finding.since = past.at;
    }
    finding.from_first_sample = is_first_sample(finding.peer, finding.since);
  }

  /// Whether `date` can still see well before a moment.
  [[nodiscard]] bool remembers(Time at) const {
    return rows_ <= remembered || history_[(rows_ + dating_age) % remembered].at <= at;
  }
  [[nodiscard]] bool is_first_sample(Id peer, Time at) const { return at <= first_at_[peer]; }
  BaseRates& base_rates() { return rates_; }

  /// The age of a candidacy, in windows, at which its onset is both clear and still remembered.
  static constexpr std::uint32_t dating_age = 32;

 private:
  static constexpr std::size_t remembered = 256;
  static constexpr float far_sigmas = 6;

  struct Past {
    Time at = 0;
    float centre = 0;
    std::vector<float> samples;
  };

  struct Run {
    Time from = 0;
    std::uint32_t length = 0;
  };

  void measure_spread(const Row& row) {
    poll(row, rough_poll, polled_);
    for (float& sample : polled_) sample = std::abs(sample - row.centre);
    far_ = far_sigmas * sigmas_per_deviation * median_of(polled_);
  }

  EffectFloor floor_;
  BaseRates rates_;
  std::vector<Run> runs_;
  std::vector<Time> first_at_;
  std::vector<Past> history_;
  std::size_t rows_ = 0;
  float far_ = 0;
  std::vector<float> polled_;
};

}  // namespace fleet::detail
