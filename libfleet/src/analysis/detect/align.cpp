#include "align.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace fleet::io {
namespace {

Duration median_duration(std::vector<Duration>& spans) {
  const auto middle = spans.begin() + static_cast<std::ptrdiff_t>((spans.size() - 1) / 2);
  std::nth_element(spans.begin(), middle, spans.end());
  return *middle;
}

/// Where most samples are lost, the median gap is several intervals. The short gaps show that, by
/// dividing nearly all the others.
Duration interval_of(std::vector<Duration>& gaps) {
  const Duration median = median_duration(gaps);
  const auto decile = gaps.begin() + static_cast<std::ptrdiff_t>(gaps.size() / 10);
  std::nth_element(gaps.begin(), decile, gaps.end());
  const Duration unit = *decile;
  if (median - unit < unit / 2) return median;
  const auto whole = std::ranges::count_if(
      gaps, [&](Duration gap) { return std::min(gap % unit, unit - gap % unit) <= unit / 8; });
  return 10 * static_cast<std::size_t>(whole) >= 9 * gaps.size() ? unit : median;
}

/// The typical machine's typical interval, or 0 if none has one.
Duration sampling_interval(const std::vector<PeerSeries>& series) {
  std::vector<Duration> intervals;
  for (const PeerSeries& one : series) {
    std::vector<Duration> gaps;
    for (std::size_t index = 1; index < one.points.size(); ++index) {
      const Duration gap = one.points[index].at - one.points[index - 1].at;
      if (gap > 0) gaps.push_back(gap);
    }
    if (!gaps.empty()) intervals.push_back(interval_of(gaps));
  }
  return intervals.empty() ? 0 : median_duration(intervals);
}

/// A row gathers the samples of a little less than one interval, so that jitter does not pull in
/// the next round. It bears the time of its last sample, so no finding precedes its evidence.
std::vector<Time> row_times(const std::vector<PeerSeries>& series) {
  std::vector<Time> moments;
  const PeerSeries* previous = nullptr;
  for (const PeerSeries& one : series) {
    const auto at = &PeerSeries::Point::at;
    if (previous != nullptr && std::ranges::equal(one.points, previous->points, {}, at, at))
      continue;
    for (const auto& point : one.points) moments.push_back(point.at);
    previous = &one;
  }
  std::sort(moments.begin(), moments.end());
  const Duration width = sampling_interval(series) / 10 * 9;
  std::vector<Time> rows;
  Time opened = 0;
  for (const Time moment : moments) {
    if (rows.empty() || moment - opened > width) {
      opened = moment;
      rows.emplace_back();
    }
    rows.back() = moment;
  }
  return rows;
}

/// A `gpu` column that says the same of every node, such as its share, names no GPU.
void drop_common_gpu(std::vector<Peer>& peers) {
  const auto differs = [&](const Peer& peer) { return peer.gpu != peers[0].gpu; };
  if (std::ranges::any_of(peers, differs)) return;
  for (Peer& peer : peers) peer.gpu.clear();
}

}  // namespace

void align(std::vector<PeerSeries> series, MetricGrid& grid, std::vector<Remark>& remarks) {
  std::size_t samples = 0;
  for (PeerSeries& one : series) {
    const auto earlier = [](const auto& a, const auto& b) { return a.at < b.at; };
    if (!std::is_sorted(one.points.begin(), one.points.end(), earlier)) {
      std::stable_sort(one.points.begin(), one.points.end(), earlier);
    }
    samples += one.points.size();
    grid.peers.push_back(one.peer);
  }
  drop_common_gpu(grid.peers);
  grid.times = row_times(series);
  const std::size_t cells = grid.times.size() * series.size();
  if (cells > 10'000'000 && cells > 100 * samples) {
    throw Error(
        fmt::format("the machines of '{}' rarely report at the same times, so they are not "
                    "peers; name the column that groups them with --group-by",
                    grid.metric));
  }
  grid.values.assign(cells, std::numeric_limits<double>::quiet_NaN());

  std::size_t merged = 0;
  for (std::size_t peer = 0; peer < series.size(); ++peer) {
    std::size_t row = 0;
    double count = 0;
    for (const auto& [at, value] : series[peer].points) {
      for (; grid.times[row] < at; ++row) count = 0;
      double& cell = grid.values[row * series.size() + peer];
      merged += count > 0 ? 1 : 0;
      count += 1;
      cell = count == 1 ? value : cell + (value - cell) / count;
    }
  }
  // Uneven steps merge a few. Many mean that one machine has several series under one name.
  if (5 * merged > samples) {
    remarks.push_back({"averaged where one machine has several samples at once (see --group-by)",
                       grid.metric, "", true});
  }
}

}  // namespace fleet::io
