#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "fleet/detect/detail/statistics.hpp"
#include "fleet/detect/finding.hpp"

namespace fleet::detail {

/// Turns candidates into findings. Time as a candidate counts for a case and other time against
/// it, so one quiet window does not acquit a machine that noise half hides.
class Suspects {
 public:
  explicit Suspects(Duration continuity) : continuity_(continuity) {}

  /// Names a candidate of the window that ends at `evidence.at`.
  void accuse(const Finding& evidence, Duration step, std::vector<Finding>& news) {
    const auto [place, is_new] = cases_.try_emplace(evidence.peer);
    Case& open = place->second;
    if (is_new) open.finding.since = evidence.at;
    open.credit += is_new ? 0 : step;
    open.lapse = 0;
    open.accused_at = evidence.at;
    if (open.convicted || open.credit < continuity_) return;
    open.convicted = true;
    const Time since = open.finding.since;
    open.finding = evidence;
    open.finding.since = since;
    news.push_back(open.finding);
  }

  /// Ends the window: weakens every case that gained nothing in it. A conviction stands for as long
  /// as its machine is not `heard`.
  template <class Heard>
  void settle(Time at, Duration step, const Heard& heard, std::vector<Finding>& news) {
    for (auto place = cases_.begin(); place != cases_.end();) {
      Case& open = place->second;
      if (open.accused_at != at && (!open.convicted || heard(place->first))) {
        open.credit -= step;
        open.lapse += step;
      }
      const bool over = open.convicted ? open.lapse > continuity_
                                       : open.credit < 0 || open.lapse > continuity_ / 8;
      if (over && open.convicted) {
        open.finding.until = at;
        news.push_back(open.finding);
      }
      place = over ? cases_.erase(place) : std::next(place);
    }
  }

 private:
  struct Case {
    Finding finding;
    Duration credit = 0;
    Duration lapse = 0;
    Time accused_at = 0;
    bool convicted = false;
  };

  Duration continuity_;
  std::map<Id, Case> cases_;
};

/// Convicts machines that have reported before and now stay silent while their peers go on.
class Silences {
 public:
  Silences(std::size_t peers, Duration continuity) : continuity_(continuity), peers_(peers) {}

  void push(Time at, Duration step, std::span<const float> samples, std::size_t reporting,
            std::vector<Finding>& news) {
    // When nearly everyone falls silent, the job has ended or the collector is down.
    const bool peers_go_on = reporting >= 2 && 4 * reporting >= expected_;
    for (Id id = 0; id < peers_.size(); ++id) {
      Peer& peer = peers_[id];
      if (is_sample(samples[id])) {
        if (peer.convicted_at != never) news.push_back(finding(id, at));
        if (!peer.expected) ++expected_;
        peer = {.expected = true};
      } else if (peer.expected && peers_go_on) {
        if (peer.missed++ == 0) peer.since = at;
        peer.silent_for += step;
        if (peer.silent_for < continuity_ || peer.missed < fewest_missed) continue;
        peer.convicted_at = at;
        peer.expected = false;
        --expected_;
        news.push_back(finding(id, never));
      }
    }
  }

 private:
  /// However far apart the samples are, a lost scrape or two is not a finding.
  static constexpr std::uint32_t fewest_missed = 4;

  struct Peer {
    bool expected = false;
    std::uint32_t missed = 0;
    Duration silent_for = 0;
    Time since = 0;
    Time convicted_at = never;
  };

  [[nodiscard]] Finding finding(Id id, Time until) const {
    return {id, FindingKind::silent, peers_[id].since, peers_[id].convicted_at, until};
  }

  Duration continuity_;
  std::vector<Peer> peers_;
  std::size_t expected_ = 0;
};

}  // namespace fleet::detail
