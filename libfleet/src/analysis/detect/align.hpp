#pragma once

#include <vector>

#include "fleet/io/detect.hpp"
#include "remarks.hpp"

namespace fleet::io {

/// One machine's samples of one metric, in any order.
struct PeerSeries {
  struct Point {
    Time at;
    double value;
  };

  Peer peer;
  std::vector<Point> points;
};

/// Fills the peers, times and values of `grid`, lining up samples that were taken at about the same
/// time. Several of one machine in one row are averaged.
void align(std::vector<PeerSeries> series, MetricGrid& grid, std::vector<Remark>& remarks);

}  // namespace fleet::io
