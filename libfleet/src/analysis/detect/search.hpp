#pragma once

#include <optional>
#include <vector>

#include "fleet/io/detect.hpp"
#include "remarks.hpp"

namespace fleet::io {

struct GridSearch {
  std::vector<Outlier> outliers;
  std::vector<Remark> remarks;
  bool compared = false;
};

/// Streams one well-formed grid through a detector.
GridSearch search_grid(const MetricGrid& given, const DetectorSettings& settings);

/// The grid as rates per second, if its name and its numbers say that it is a counter.
std::optional<MetricGrid> as_rates(const MetricGrid& grid);

}  // namespace fleet::io
