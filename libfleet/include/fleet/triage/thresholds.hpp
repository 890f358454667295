#pragma once

#include <cstdint>
#include <map>

#include "fleet/model/rule.hpp"
#include "fleet/triage/alert_key.hpp"

namespace fleet::detail {

/// A rule's `Threshold`, applied to each series by node, GPU and name.
class ThresholdState {
 public:
  enum class Reading : std::uint8_t { unknown, within, past };

  explicit ThresholdState(const Threshold& threshold) : threshold_(&threshold) {}

  Reading read(const Signal& sample) {
    if (!threshold_->rate) return compare(sample.value);
    const auto [found, first] = previous_.try_emplace(AlertKey::of(sample));
    const Sample before = found->second;
    if (!first && sample.at == before.at) return Reading::unknown;
    found->second = {sample.at, sample.value};
    if (first) return Reading::unknown;
    // A counter that falls has restarted from zero.
    const double growth = sample.value < before.value ? sample.value : sample.value - before.value;
    return compare(growth / in_seconds(sample.at - before.at));
  }

  void forget(NodeId node) {
    previous_.erase(previous_.lower_bound({node}), previous_.lower_bound({node + 1}));
  }

  void fields(auto& archive) { archive(previous_); }

 private:
  struct Sample {
    Time at = 0;
    double value = 0;

    void fields(auto& archive) { archive(at, value); }
  };

  /// Two bounds name the values between them if there are any, and else the values outside.
  [[nodiscard]] Reading compare(double value) const {
    const auto& [above, below, rate] = *threshold_;
    const bool high = above && value > *above;
    const bool low = below && value < *below;
    const bool band = above && below && *above < *below;
    return (band ? high && low : high || low) ? Reading::past : Reading::within;
  }

  const Threshold* threshold_;
  std::map<AlertKey, Sample> previous_;
};

}  // namespace fleet::detail
