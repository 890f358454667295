#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "fleet/detect/detail/pace.hpp"
#include "fleet/detect/detail/row.hpp"
#include "fleet/detect/detail/spells.hpp"
#include "fleet/detect/detail/statistics.hpp"
#include "fleet/detect/finding.hpp"

namespace fleet::detail {

/// Convicts machines that have reported before and now stay silent, for longer than their peers do
/// by chance, while those go on. Leaving is no fault where machines come and go, as pods do, or
/// where many leave together, as a job does.
class Silences {
 public:
  Silences(std::size_t peers, const DetectorSettings& settings)
      : continuity_(settings.continuity), gaps_(peers, settings.false_alarms), peers_(peers) {}

  void push(const Row& row, std::vector<Finding>& news) {
    gaps_.observe(row.machine_days());
    ++rows_;
    // When nearly everyone falls silent, the job has ended or the collector is down.
    const bool peers_go_on = row.reporting >= 2 && 4 * row.reporting >= expected_;
    std::optional<bool> turnover;
    expected_ = row.reporting;
    for (Id id = 0; id < peers_.size(); ++id) {
      Peer& peer = peers_[id];
      if (is_sample(row.samples[id])) {
        hear(id, row.at, news);
        continue;
      }
      if (peer.first_row == 0) continue;
      Silence& silence = peer.silence;
      if (rows_ - peer.last_row <= peer.pace.present()) silence.since = row.at;
      if (silence.judged_at != never) continue;
      ++expected_;
      if (!peers_go_on) continue;
      ++silence.rows;
      silence.lasted += row.step;
      if (silence.lasted < continuity_ || peer.missed() < fewest_missed) continue;
      if (!gaps_.exceeded_by(peer.missed())) continue;
      silence.judged_at = row.at;
      judged_any_ = true;
      if (!turnover) turnover = left_at_.empty() && machines_come_and_go();
      silence.convicted = !*turnover && (left_at_.empty() || left_at_[id] != peer.last_row);
      excused_any_ = excused_any_ || !silence.convicted;
      if (silence.convicted) news.push_back(finding(id, never));
    }
  }

  /// Starts again, knowing the whole record. Returns whether that can change a finding.
  bool rewind() {
    const bool gaps_differ = gaps_.freeze();
    mark_joint_ends();
    const bool turnover = machines_come_and_go();
    left_at_.assign(peers_.size(), 0);
    for (Id id = 0; id < peers_.size(); ++id) {
      const Peer& peer = peers_[id];
      if (!turnover && !peer.ended_jointly) continue;
      if (has_left(peer) && !left_early(peer)) left_at_[id] = peer.last_row;
    }
    bool excuses = !ended().empty();
    for (Peer& peer : peers_) {
      peer = {.pace = peer.pace.rewound()};
      excuses = excuses || peer.pace.rows() > 1;
    }
    rows_ = expected_ = 0;
    return gaps_differ || excused_any_ || (excuses && judged_any_);
  }

  /// After `rewind`, the machines that were taken to have ended and not to have died.
  [[nodiscard]] std::vector<Id> ended() const {
    std::vector<Id> ids;
    for (Id id = 0; id < left_at_.size(); ++id) {
      if (left_at_[id] != 0) ids.push_back(id);
    }
    return ids;
  }

 private:
  /// However far apart the samples are, a lost scrape or two is not a finding.
  static constexpr std::uint32_t fewest_missed = 4;

  struct Silence {
    Time since = 0;
    Duration lasted = 0;
    Time judged_at = never;
    std::uint32_t rows = 0;  ///< In which the peers went on.
    bool convicted = false;
  };

  /// Rows count from 1.
  struct Peer {
    std::size_t first_row = 0;
    std::size_t last_row = 0;
    Silence silence{};
    Pace pace;
    bool ended_jointly = false;

    /// In samples of its own.
    [[nodiscard]] std::uint32_t missed() const { return silence.rows / pace.rows(); }
  };

  void hear(Id id, Time at, std::vector<Finding>& news) {
    Peer& peer = peers_[id];
    if (peer.first_row != 0) peer.pace.note(static_cast<std::uint32_t>(rows_ - peer.last_row));
    if (peer.last_row + 1 != rows_ || peer.first_row == 0) hear_again(id, at, news);
    peer.last_row = rows_;
  }

  void hear_again(Id id, Time at, std::vector<Finding>& news) {
    Peer& peer = peers_[id];
    if (peer.first_row == 0) peer.first_row = rows_;
    if (peer.silence.convicted) news.push_back(finding(id, at));
    gaps_.record(id, peer.missed(), peer.silence.since, at);
    peer.silence = {};
  }

  [[nodiscard]] std::size_t longest_gap() const {
    return static_cast<std::size_t>(std::clamp<double>(gaps_.limit(), fewest_missed - 1, 1e9));
  }
  [[nodiscard]] bool came_late(const Peer& peer) const {
    return peer.first_row != 0 && (peer.first_row - 1) / peer.pace.rows() > longest_gap();
  }
  [[nodiscard]] bool has_left(const Peer& peer) const {
    return peer.first_row != 0 && (rows_ - peer.last_row) / peer.pace.rows() > longest_gap();
  }
  /// More than a rack's share, or than faults are likely to take.
  [[nodiscard]] bool is_large_share(std::size_t some) const { return 3 * some > peers_.size(); }

  /// Finds the large groups that stop for good in quick succession. One that was silent for long
  /// enough to be convicted before the next stopped is no part of them: it may be why they did.
  void mark_joint_ends() {
    std::vector<Peer*> stopped;
    for (Peer& peer : peers_) {
      if (peer.first_row != 0 && rows_ - peer.last_row >= peer.pace.rows())
        stopped.push_back(&peer);
    }
    std::stable_sort(stopped.begin(), stopped.end(),
                     [](const Peer* a, const Peer* b) { return a->last_row < b->last_row; });
    const auto within = [&](std::uint32_t waits, const Peer* early, const Peer* late) {
      return (late->last_row - early->last_row) / waits / early->pace.rows() <= longest_gap() ||
             (late->silence.since - early->silence.since) / waits < continuity_;
    };
    for (std::size_t first = 0, end = 1; first < stopped.size(); first = end++) {
      while (end < stopped.size() && within(1, stopped[end - 1], stopped[end])) ++end;
      // A longer procession is turnover.
      if (!is_large_share(end - first) || !within(4, stopped[first], stopped[end - 1])) continue;
      for (; first < end; ++first) stopped[first]->ended_jointly = true;
    }
  }

  [[nodiscard]] bool machines_come_and_go() const {
    std::vector<std::pair<Time, Time>> moves;
    const auto add = [&](std::size_t row) { moves.emplace_back(row, row + fewest_missed); };
    std::size_t movers = 0;
    std::size_t leavers = 0;
    bool any_came = false;
    for (const Peer& peer : peers_) {
      const bool left = has_left(peer) && !peer.ended_jointly;
      if (came_late(peer)) add(peer.first_row);
      if (left) add(peer.last_row);
      movers += came_late(peer) || left ? 1 : 0;
      leavers += left ? 1 : 0;
      any_came = any_came || came_late(peer);
    }
    if (!any_came && !is_large_share(leavers)) return false;
    return leavers >= 2 && is_common(movers, peers_.size()) && recurs(moves);
  }

  /// Whether the others that left all lasted about equally long, and this one far less. Those that
  /// were there from the start have an unknown age, so they are compared only with each other.
  [[nodiscard]] bool left_early(const Peer& suspect) const {
    const auto life = [](const Peer& peer) { return peer.last_row - peer.first_row; };
    std::size_t others = 0;
    std::size_t shortest = rows_;
    std::size_t longest = 0;
    for (const Peer& peer : peers_) {
      if (&peer == &suspect || !has_left(peer) || came_late(peer) != came_late(suspect)) continue;
      if (life(peer) <= life(suspect)) return false;
      ++others;
      shortest = std::min(shortest, life(peer));
      longest = std::max(longest, life(peer));
    }
    return others >= 10 && shortest - life(suspect) > 2 * (longest - shortest + longest_gap());
  }

  [[nodiscard]] Finding finding(Id id, Time until) const {
    const Silence& silence = peers_[id].silence;
    return {id, FindingKind::silent, silence.since, silence.judged_at, until};
  }

  Duration continuity_;
  Spells gaps_;
  std::vector<Peer> peers_;
  std::vector<std::size_t> left_at_;  ///< Known in hindsight: the last row of each that just ended.
  std::size_t rows_ = 0;
  std::size_t expected_ = 0;
  bool judged_any_ = false;
  bool excused_any_ = false;
};

}  // namespace fleet::detail
