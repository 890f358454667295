#include "search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "fleet/detect/detector.hpp"
#include "ingest/metric_table.hpp"

namespace fleet::io {
namespace {

constexpr float no_sample = std::numeric_limits<float>::quiet_NaN();

float as_sample(double value) {
  return std::abs(value) < std::numeric_limits<float>::max() ? static_cast<float>(value)
                                                             : no_sample;
}

/// An exporter's name fixes the unit. A heading such as `nvlink_bandwidth` does not, and a floor in
/// bytes would hide every fault in a column of gigabytes.
MetricLimits limits_of(const MetricGrid& grid, std::vector<Remark>& remarks) {
  const KnownMetric* const known = known_metric(grid.metric);
  if (known == nullptr) return {};
  const std::string name = lower(grid.metric);
  if (name.starts_with("dcgm_") || name.starts_with("node_")) return known->limits;
  const double tiny = std::min(known->limits.negligible, known->limits.high / 100);
  if (std::ranges::any_of(grid.values, [&](double value) { return value > tiny; })) {
    return known->limits;
  }
  if (std::ranges::any_of(grid.values, [](double value) { return value > 0; })) {
    remarks.push_back(
        {fmt::format("too small to be in {}, so taken to be in another unit", known->unit),
         grid.metric});
  }
  return {};
}

/// Cuts out the part of a grid that shows a finding. Findings share the rows' percentiles.
class Bands {
 public:
  explicit Bands(const MetricGrid& grid) : grid_(grid) {}

  std::vector<BandPoint> around(const Finding& finding) {
    const std::size_t since = row_of(finding.since);
    const std::size_t at = row_of(finding.at);
    const std::size_t margin = std::max<std::size_t>(2 * (at - since), 8 * detector_window);
    const std::size_t first = since - std::min(since, margin);
    const std::size_t end = std::min(grid_.times.size(), at + margin + 1);
    const std::size_t stride = (end - first) / most_points + 1;
    std::vector<BandPoint> series;
    for (std::size_t row = first + (at - first) % stride; row < end; row += stride) {
      const auto [place, is_new] = rows_.try_emplace(row);
      if (is_new) place->second = band_of(row);
      series.push_back(place->second);
      series.back().value = as_sample(grid_.row(row)[finding.peer]);
    }
    return series;
  }

 private:
  static constexpr std::size_t most_points = 300;

  [[nodiscard]] std::size_t row_of(Time at) const {
    return std::ranges::lower_bound(grid_.times, at) - grid_.times.begin();
  }

  [[nodiscard]] BandPoint band_of(std::size_t row) const {
    std::vector<float> values;
    for (const double value : grid_.row(row)) {
      if (fleet::detail::is_sample(as_sample(value))) values.push_back(as_sample(value));
    }
    if (values.empty()) return {grid_.times[row], no_sample, no_sample, no_sample, no_sample};
    // At least one is left out at each end, so that the suspect does not stretch a small band.
    const std::size_t tail = std::min((values.size() + 9) / 10, (values.size() - 1) / 2);
    const float low = fleet::detail::select_rank(values, tail);
    const float high = fleet::detail::select_rank(values, values.size() - 1 - tail);
    return {grid_.times[row], no_sample, low, fleet::detail::median_of(values), high};
  }

  const MetricGrid& grid_;
  std::map<std::size_t, BandPoint> rows_;
};

/// Why the grid can convict nobody, if that is so.
std::string obstacle(const MetricGrid& grid, const DetectorSettings& settings) {
  if (grid.peers.size() < fewest_peers) {
    return fmt::format("with fewer than {} machines", fewest_peers);
  }
  if (grid.times.size() < detector_window) {
    return fmt::format("with fewer than {} samples", detector_window);
  }
  const Duration span = grid.times.back() - grid.times[detector_window - 1];
  if (span < settings.continuity) {
    return fmt::format("too short for a window and a continuity of {} (see --continuity)",
                       duration_text(settings.continuity));
  }
  const double highest = std::sqrt(static_cast<double>(grid.peers.size() - 1));
  if (settings.method == DetectMethod::minder && highest <= settings.score_to_pass()) {
    return fmt::format("since a z-score among {} machines is at most {:.2f} and must pass {:g}",
                       grid.peers.size(), highest, settings.score_to_pass());
  }
  std::size_t shared_rows = 0;
  for (std::size_t row = 0; row < grid.times.size() && shared_rows < detector_window; ++row) {
    const auto present = std::ranges::count_if(
        grid.row(row), [](double value) { return fleet::detail::is_sample(as_sample(value)); });
    shared_rows += static_cast<std::size_t>(present) >= fewest_peers ? 1 : 0;
  }
  if (shared_rows < detector_window) return "with too few machines reporting at the same times";
  return {};
}

bool has_sample(const MetricGrid& grid, Id peer) {
  for (std::size_t row = 0; row < grid.times.size(); ++row) {
    if (fleet::detail::is_sample(as_sample(grid.row(row)[peer]))) return true;
  }
  return false;
}

std::vector<Finding> stream(const MetricGrid& grid, Detector& detector) {
  std::vector<Finding> findings;
  std::map<std::pair<Id, Time>, std::size_t> opened;
  std::vector<float> samples(grid.peers.size());
  for (std::size_t row = 0; row < grid.times.size(); ++row) {
    std::ranges::transform(grid.row(row), samples.begin(), as_sample);
    for (const Finding& news : detector.push(grid.times[row], samples)) {
      const auto [place, is_new] = opened.try_emplace({news.peer, news.at}, findings.size());
      if (is_new) findings.emplace_back();
      findings[place->second] = news;
    }
  }
  return findings;
}

/// A second pass judges the start of the record by what the peers do in all of it.
std::vector<Finding> findings_in(const MetricGrid& grid, Detector& detector) {
  std::vector<Finding> findings = stream(grid, detector);
  if (detector.rewind()) findings = stream(grid, detector);
  return findings;
}

/// The machines that, for a whole window of their own samples, report too seldom to be heard in
/// their peers' windows. A bad straggler that reports once a step is one.
std::vector<Id> seldom_reporters(const MetricGrid& grid) {
  std::vector<std::size_t> missed(grid.peers.size());
  std::vector<std::size_t> long_gaps(grid.peers.size());
  std::set<Id> seldom;
  for (std::size_t row = 0; row < grid.times.size(); ++row) {
    const auto values = grid.row(row);
    for (Id peer = 0; peer < values.size(); ++peer) {
      if (std::isnan(values[peer])) {
        ++missed[peer];
        continue;
      }
      long_gaps[peer] = missed[peer] >= detector_window / 2 ? long_gaps[peer] + 1 : 0;
      missed[peer] = 0;
      if (long_gaps[peer] == detector_window) seldom.insert(peer);
    }
  }
  return {seldom.begin(), seldom.end()};
}

MetricGrid rows_reported_by(const MetricGrid& grid, Id peer) {
  MetricGrid rows{grid.metric, grid.group, grid.peers, {}, {}};
  for (std::size_t row = 0; row < grid.times.size(); ++row) {
    const auto values = grid.row(row);
    if (std::isnan(values[peer])) continue;
    rows.times.push_back(grid.times[row]);
    rows.values.insert(rows.values.end(), values.begin(), values.end());
  }
  return rows;
}

/// Compares each seldom reporter again, at only the times when it reports.
void add_findings_at_own_pace(const MetricGrid& grid, const DetectorSettings& settings,
                              const MetricLimits& limits, std::vector<Finding>& findings,
                              std::vector<Remark>& remarks) {
  constexpr std::size_t most_searched = 32;  // Each takes a search of its own.
  const std::vector<Id> seldom = seldom_reporters(grid);
  if (seldom.size() > most_searched) {
    remarks.push_back({fmt::format("not compared on {} that report far less often than their peers",
                                   counted(seldom.size(), "machine")),
                       grid.metric, grid.group, true});
    return;
  }
  for (const Id peer : seldom) {
    Detector detector(grid.peers.size(), settings, limits);
    for (const Finding& found : findings_in(rows_reported_by(grid, peer), detector)) {
      const auto overlaps = [&](const Finding& known) {
        return known.peer == peer && known.kind != FindingKind::silent &&
               known.since <= found.until && found.since <= known.until;
      };
      if (found.peer == peer && std::ranges::none_of(findings, overlaps)) findings.push_back(found);
    }
  }
}

}  // namespace

GridSearch search_grid(const MetricGrid& given, const DetectorSettings& settings) {
  GridSearch search;
  if (const std::string why = obstacle(given, settings); !why.empty()) {
    search.remarks.push_back({"left out, " + why, given.metric, given.group, true});
    return search;
  }
  search.compared = true;
  const std::optional<MetricGrid> rates = as_rates(given);
  if (rates) search.remarks.push_back({"counters, compared as rates per second", given.metric});
  const MetricGrid& grid = rates ? *rates : given;
  const MetricLimits limits = limits_of(grid, search.remarks);
  Detector detector(grid.peers.size(), settings, limits);
  std::vector<Finding> findings = findings_in(grid, detector);
  for (const Id peer : detector.ended()) {
    search.remarks.push_back({"taken to have ended, since many machines stop for good",
                              machine_name(grid.peers[peer]), grid.group, true});
  }
  for (Id peer = 0; peer < grid.peers.size(); ++peer) {
    if (has_sample(grid, peer)) continue;
    search.remarks.push_back(
        {"left out, with no usable value", grid.metric, machine_name(grid.peers[peer]), true});
  }
  if (settings.method == DetectMethod::robust) {
    add_findings_at_own_pace(grid, settings, limits, findings, search.remarks);
  }
  Bands bands(grid);
  for (const Finding& finding : findings) {
    search.outliers.push_back({grid.peers[finding.peer], grid.group, grid.metric, grid.peers.size(),
                               finding, bands.around(finding)});
  }
  return search;
}

}  // namespace fleet::io
