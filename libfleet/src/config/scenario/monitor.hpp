#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/detect/finding.hpp"
#include "fleet/detect/settings.hpp"
#include "fleet/world/scenario.hpp"

namespace fleet::io {

/// A scenario's `telemetry.synthetic`. The defaults are those of format version 1.
struct SyntheticTelemetry {
  std::vector<std::string> metrics;
  Duration every = 10 * second;
  double noise = 0.03;      ///< The standard deviation of a sample, as a share of its level.
  double variation = 0.03;  ///< The most by which a node's lasting level differs from the usual.
  double gaps = 0.01;       ///< The share of samples that are lost.
};

/// The `source` of the detector's signals.
inline constexpr std::string_view detector_source = "detector";

/// Samples the running jobs and signals their outliers. Adds the words that it needs to `words`.
Scenario::MakeMonitor telemetry_monitor(const SyntheticTelemetry& telemetry,
                                        const DetectorSettings& settings, Names& words);

/// A finding as triage sees it: `value` is the score and `detail` the kind. The caller adds the
/// node.
Signal outlier_signal(const Finding& finding, std::string_view metric, const Names& words);
/// Adds the words that `outlier_signal` looks up.
void add_outlier_words(std::string_view metric, Names& words);

}  // namespace fleet::io
