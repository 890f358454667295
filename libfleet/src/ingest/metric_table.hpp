#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "fleet/detect/settings.hpp"
#include "util/text.hpp"

namespace fleet::io {

/// A row of tables/metrics.csv.
struct KnownMetric {
  std::string_view name;
  bool counter = false;
  std::string_view unit;
  MetricLimits limits;
  double busy = 0;
  double idle = 0;
  Words exported_as;
};

/// How many rows at the top of the table are the published method's.
inline constexpr std::size_t published_metrics = 7;

const std::vector<KnownMetric>& known_metrics();
/// By either kind of name, in any letter case, with any `{labels}` or `[unit]`. Null if unknown.
const KnownMetric* known_metric(std::string_view name);
/// Without `{labels}` or `[unit]`.
std::string_view bare_metric_name(std::string_view name);

}  // namespace fleet::io
