#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <utility>
#include <variant>
#include <vector>

#include "fleet/detect/detail/minder.hpp"
#include "fleet/detect/detail/robust.hpp"
#include "fleet/detect/detail/silences.hpp"
#include "fleet/detect/finding.hpp"
#include "fleet/detect/settings.hpp"

namespace fleet {

/// Watches one metric of machines that should move alike. It needs no training: it learns from the
/// stream what the peers do by chance. Its memory does not grow with the stream. This header
/// includes Eigen.
class Detector {
 public:
  explicit Detector(std::size_t peers, const DetectorSettings& settings = {},
                    const MetricLimits& limits = {})
      : peers_(peers),
        settings_(settings),
        limits_(limits),
        silences_(peers, settings),
        departures_(peers, {settings, limits}, {no_spells(), no_spells()}),
        method_(new_method({no_spells(), no_spells()})) {}

  /// Takes one sample of every machine, with NaN for those that gave none. Returns the findings
  /// that open now, and once more, with `until` set, those that close now.
  /// Throws `std::invalid_argument` if the count is wrong or time does not advance.
  std::vector<Finding> push(Time at, std::span<const float> samples) {
    if (samples.size() != peers_) throw std::invalid_argument("expected one sample of each peer");
    if (latest_ != never && at <= latest_) throw std::invalid_argument("time must advance");
    latest_ = at;
    std::vector<Finding> news;
    const auto reporting = std::count_if(samples.begin(), samples.end(),
                                         [](float sample) { return detail::is_sample(sample); });
    detail::Row row{at, steps_.next(at), samples, static_cast<std::size_t>(reporting)};
    if (row.reporting >= fewest_peers) {
      const bool exact = settings_.method == DetectMethod::robust;
      detail::poll(row, exact ? peers_ : detail::rough_poll, polled_);
      row.centre = detail::median_of(polled_);
    }
    silences_.push(row, news);
    departures_.push(row);
    std::visit([&](auto& method) { method.push(row, departures_, news); }, method_);
    return news;
  }

  /// For a record that is complete: goes back to its start, and keeps what the whole of it showed
  /// that the peers do by chance. Returns false if pushing it again would give the same findings.
  bool rewind() {
    bool differs = silences_.rewind();
    const auto freeze = [&](detail::Spells& spells) {
      differs = spells.freeze() || differs;
      return std::move(spells);
    };
    auto& [candidacies, far_samples] = departures_.base_rates();
    departures_ = {peers_, {settings_, limits_}, {freeze(candidacies), freeze(far_samples)}};
    auto* const robust = std::get_if<detail::RobustMethod>(&method_);
    Method next =
        robust != nullptr
            ? new_method({freeze(robust->base_rates()[0]), freeze(robust->base_rates()[1])})
            : detail::MinderMethod(peers_, settings_, limits_);
    if (robust != nullptr && std::get<detail::RobustMethod>(next).learn_from(*robust))
      differs = true;
    method_ = std::move(next);
    latest_ = never;
    steps_ = {};
    return differs;
  }

  /// After `rewind`, the machines that stopped for good and were taken to have ended.
  [[nodiscard]] std::vector<Id> ended() const { return silences_.ended(); }

 private:
  using Method = std::variant<detail::RobustMethod, detail::MinderMethod>;

  [[nodiscard]] detail::Spells no_spells() const { return {peers_, settings_.false_alarms}; }

  [[nodiscard]] Method new_method(detail::Plateaus::BaseRates stays) const {
    if (!(limits_.high > limits_.low)) throw std::invalid_argument("limits must span a range");
    if (settings_.method == DetectMethod::minder) {
      return detail::MinderMethod(peers_, settings_, limits_);
    }
    return detail::RobustMethod(peers_, settings_, {settings_, limits_}, std::move(stays));
  }

  std::size_t peers_;
  DetectorSettings settings_;
  MetricLimits limits_;
  Time latest_ = never;
  detail::Steps steps_;
  std::vector<float> polled_;
  detail::Silences silences_;
  detail::Departures departures_;
  Method method_;
};

}  // namespace fleet
