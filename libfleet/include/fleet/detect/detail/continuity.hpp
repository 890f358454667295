#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "fleet/detect/detail/departures.hpp"
#include "fleet/detect/finding.hpp"

namespace fleet::detail {

/// Turns candidates into findings. Time as a candidate counts for a case and other time against
/// it, so one quiet window does not acquit a machine that noise half hides.
class Suspects {
 public:
  explicit Suspects(Duration continuity) : continuity_(continuity) {}

  /// Names a candidate of the window that ends at `evidence.at`.
  void accuse(const Finding& evidence, Duration step, Departures& departures,
              std::vector<Finding>& news) {
    Case& open = case_of(evidence);
    open.credit += open.windows++ == 0 ? 0 : step;
    if (open.convicted) return;
    open.convicted = open.credit >= continuity_ && departures.beyond_chance(open.windows);
    if (open.windows <= Departures::dating_age) {
      open.finding = evidence;
      if (open.convicted || open.windows == Departures::dating_age) departures.date(open.finding);
    }
    if (!open.convicted) return;
    const Finding dated = std::exchange(open.finding, evidence);
    open.finding.since = dated.since;
    open.finding.from_first_sample = dated.from_first_sample;
    news.push_back(open.finding);
  }

  /// Takes a finding that needs no more proof, unless its machine stands convicted.
  void convict(const Finding& finding, std::vector<Finding>& news) {
    Case& open = case_of(finding);
    if (std::exchange(open.convicted, true)) return;
    open.finding = finding;
    news.push_back(finding);
  }

  /// Ends the window: weakens every case that gained nothing in it. A conviction stands for as long
  /// as `stands(finding)`.
  template <class Stands>
  void settle(Time at, Duration step, const Stands& stands, Departures& departures,
              std::vector<Finding>& news) {
    for (auto place = cases_.begin(); place != cases_.end();) {
      Case& open = place->second;
      if (open.accused_at != at && (!open.convicted || !stands(open.finding))) {
        open.credit -= step;
        open.lapse += step;
      }
      const bool over = open.convicted ? open.lapse > continuity_
                                       : open.credit < 0 || open.lapse > continuity_ / 8;
      if (over && open.convicted) {
        open.finding.until = at;
        news.push_back(open.finding);
      }
      if (over) departures.record_candidacy(place->first, open.windows, open.opened_at, at);
      place = over ? cases_.erase(place) : std::next(place);
    }
  }

 private:
  struct Case {
    Finding finding;
    Duration credit = 0;
    Duration lapse = 0;
    Time opened_at = 0;
    Time accused_at = 0;
    std::uint32_t windows = 0;  ///< In which it was a candidate.
    bool convicted = false;
  };

  Case& case_of(const Finding& evidence) {
    const auto [place, is_new] = cases_.try_emplace(evidence.peer);
    Case& open = place->second;
    if (is_new) open.opened_at = evidence.at;
    open.lapse = 0;
    open.accused_at = evidence.at;
    return open;
  }

  Duration continuity_;
  std::map<Id, Case> cases_;
};

}  // namespace fleet::detail
