#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <variant>
#include <vector>

#include "fleet/detect/detail/minder.hpp"
#include "fleet/detect/detail/robust.hpp"
#include "fleet/detect/finding.hpp"
#include "fleet/detect/settings.hpp"

namespace fleet {

/// Watches one metric of machines that should move alike. It needs no training, and its memory does
/// not grow with the stream. This header includes Eigen.
class Detector {
 public:
  explicit Detector(std::size_t peers, const DetectorSettings& settings = {},
                    const MetricLimits& limits = {})
      : peers_(peers), method_(method_for(peers, settings, limits)) {}

  /// Takes one sample of every machine, with NaN for those that gave none. Returns the findings
  /// that open now, and once more, with `until` set, those that close now.
  /// Throws `std::invalid_argument` if the count is wrong or time does not advance.
  std::vector<Finding> push(Time at, std::span<const float> samples) {
    if (samples.size() != peers_) throw std::invalid_argument("expected one sample of each peer");
    if (latest_ != never && at <= latest_) throw std::invalid_argument("time must advance");
    latest_ = at;
    std::vector<Finding> news;
    std::visit([&](auto& method) { method.push(at, samples, news); }, method_);
    return news;
  }

 private:
  using Method = std::variant<detail::RobustMethod, detail::MinderMethod>;

  static Method method_for(std::size_t peers, const DetectorSettings& settings,
                           const MetricLimits& limits) {
    if (!(limits.high > limits.low)) throw std::invalid_argument("limits must span a range");
    if (settings.method == DetectMethod::minder) {
      return detail::MinderMethod(peers, settings, limits);
    }
    return detail::RobustMethod(peers, settings, limits);
  }

  std::size_t peers_;
  Time latest_ = never;
  Method method_;
};

}  // namespace fleet
