#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "fleet/detect/detail/departures.hpp"
#include "fleet/detect/detail/embedding.hpp"
#include "fleet/detect/detail/farthest.hpp"
#include "fleet/detect/detail/statistics.hpp"
#include "fleet/detect/finding.hpp"

namespace fleet::detail {

/// The published steps, with the verdicts of computing every distance. A window's z-score is
/// quadratic, but it matters only if the same machine leads for the whole continuity. So windows
/// that the bounds cannot settle are put aside, and most are dropped when the lead changes.
class MinderMethod {
 public:
  MinderMethod(std::size_t peers, const DetectorSettings& settings, const MetricLimits& limits)
      : continuity_(settings.continuity),
        threshold_(settings.score_to_pass()),
        set_(usable_set(settings.widest)),
        low_(static_cast<float>(limits.low)),
        range_(static_cast<float>(limits.high - limits.low)),
        window_(peers),
        sampled_at_(peers, never) {}

  void push(const Row& row, Departures& departures, std::vector<Finding>& news) {
    const Time at = row.at;
    slide(at, row.samples);
    if (!window_.full() || members_.size() < fewest_peers) return;
    embed_members();
    const std::size_t point = farthest_.find(points_, set_);
    const Id leader = farthest_.all_alike() ? no_id : members_[point];
    if (leader != leader_) {
      unsettled_.clear();
      break_run(never, at, news);
      if (leader_ != no_id) departures.record_candidacy(leader_, led_, leads_since_, at);
      led_ = 0;
      leads_since_ = at;
    }
    leader_ = leader;
    if (leader == no_id) return;

    ++led_;
    if (since_ == never) since_ = at;
    if (!unsettled_.empty() && unsettled_.back().next == never) unsettled_.back().next = at;
    if (!farthest_.surely_passes(threshold_)) unsettled_.push_back({never, point, points_});
    if (open_ || due(at) || unsettled_.size() >= most_unsettled) settle(at, news);
    if (open_) return;
    if (led_ == Departures::dating_age) departures.date(onset_ = evidence(at, point));
    if (due(at) && departures.beyond_chance(led_)) convict(at, point, departures, news);
  }

 private:
  /// Bounds the memory that a long continuity takes.
  static constexpr std::size_t most_unsettled = 256;

  struct Unsettled {
    Time next;  ///< The end of the following window, where the run restarts if this one fails.
    std::size_t point;
    Embeddings points;
  };

  /// A gap holds the last sample until the next one comes and claims the slots nearer to it. A
  /// machine with no sample in the window is left out, or it would become a flat line.
  void slide(Time at, std::span<const float> samples) {
    window_.slide();
    std::copy_backward(times_.begin(), times_.end() - 1, times_.end());
    times_[0] = at;
    float* const newest = window_.row(0);
    const float* const previous = window_.row(1);
    members_.clear();
    for (Id peer = 0; peer < samples.size(); ++peer) {
      const float scaled = (samples[peer] - low_) / range_;
      if (!is_sample(scaled)) {
        newest[peer] = previous[peer];
        const Time oldest = times_[std::min(detector_window, window_.slides()) - 1];
        if (sampled_at_[peer] != never && sampled_at_[peer] >= oldest) members_.push_back(peer);
        continue;
      }
      newest[peer] = scaled;
      const Time last = std::exchange(sampled_at_[peer], at);
      members_.push_back(peer);
      for (std::size_t age = 1; age < std::min(detector_window, window_.slides()); ++age) {
        if (last != never && times_[age] - last <= at - times_[age]) break;
        window_.row(age)[peer] = scaled;
      }
    }
  }

  void embed_members() {
    embed(window_, sampled_at_.size(), points_);
    if (members_.size() == sampled_at_.size()) return;
    for (auto& axis : points_) {
      for (std::size_t point = 0; point < members_.size(); ++point) {
        axis[point] = axis[members_[point]];
      }
      axis.resize(members_.size());
    }
  }

  [[nodiscard]] bool due(Time at) const { return since_ != never && at - since_ >= continuity_; }

  /// Newest first, because a failure makes every earlier window irrelevant.
  void settle(Time at, std::vector<Finding>& news) {
    const auto failed = std::find_if(unsettled_.rbegin(), unsettled_.rend(), [&](const auto& one) {
      return exact_z_score(one.points, one.point, set_) <= threshold_;
    });
    if (failed != unsettled_.rend()) break_run(failed->next, at, news);
    unsettled_.clear();
  }

  void break_run(Time restart, Time at, std::vector<Finding>& news) {
    since_ = restart;
    if (!open_) return;
    open_->until = at;
    news.push_back(*open_);
    open_.reset();
  }

  [[nodiscard]] Finding evidence(Time at, std::size_t point) const {
    const auto level = [&](float coefficient) {
      return coefficient * cosine_basis[0][0] * range_ + low_;
    };
    std::vector<float> levels = points_[0];
    const float value = level(levels[point]);
    const float peers_value = level(median_of(levels));
    return {.peer = leader_,
            .kind = value > peers_value ? FindingKind::high : FindingKind::low,
            .since = since_,
            .at = at,
            .value = value,
            .peers_value = peers_value};
  }

  void convict(Time at, std::size_t point, const Departures& departures,
               std::vector<Finding>& news) {
    open_ = evidence(at, point);
    open_->score = exact_z_score(points_, point, set_);
    // A machine can lead for long before it departs, and then the early date is not the onset.
    if (led_ > Departures::dating_age && !departures.remembers(since_)) {
      open_->since = since_ == leads_since_ ? onset_.since : since_;
      open_->from_first_sample = departures.is_first_sample(leader_, open_->since);
    } else {
      departures.date(*open_);
    }
    news.push_back(*open_);
  }

  Duration continuity_;
  double threshold_;
  InstructionSet set_;
  float low_;
  float range_;
  Window window_;
  std::array<Time, detector_window> times_{};  ///< By age.
  std::vector<Time> sampled_at_;
  std::vector<Id> members_;  ///< The machines that have a sample in the window, in order.
  Embeddings points_;
  Farthest<embedding_size> farthest_;
  Id leader_ = no_id;
  std::uint32_t led_ = 0;  ///< For how many windows.
  Time leads_since_ = 0;
  Finding onset_;
  Time since_ = never;
  std::vector<Unsettled> unsettled_;
  std::optional<Finding> open_;
};

}  // namespace fleet::detail
