#include <algorithm>
#include <cmath>
#include <limits>

#include "ingest/metric_table.hpp"
#include "search.hpp"

namespace fleet::io {
namespace {

/// Calls `visit(peer, earlier_row, row)` for each two successive samples of each peer.
template <class Visit>
void each_step(const MetricGrid& grid, const Visit& visit) {
  constexpr std::size_t none = std::numeric_limits<std::size_t>::max();
  std::vector<std::size_t> earlier(grid.peers.size(), none);
  for (std::size_t row = 0; row < grid.times.size(); ++row) {
    for (std::size_t peer = 0; peer < earlier.size(); ++peer) {
      if (!std::isfinite(grid.row(row)[peer])) continue;
      if (earlier[peer] != none) visit(peer, earlier[peer], row);
      earlier[peer] = row;
    }
  }
}

/// The name is not enough: exports often hold a counter's rate under the counter's name.
bool is_counter(const MetricGrid& grid) {
  const KnownMetric* const known = known_metric(grid.metric);
  if (known != nullptr && !known->counter) return false;
  std::vector<std::size_t> rises(grid.peers.size());
  std::size_t all_rises = 0;
  std::size_t falls = 0;
  each_step(grid, [&](std::size_t peer, std::size_t earlier, std::size_t row) {
    const double change = grid.row(row)[peer] - grid.row(earlier)[peer];
    rises[peer] += change > 0 ? 1 : 0;
    all_rises += change > 0 ? 1 : 0;
    falls += change < 0 ? 1 : 0;
  });
  const std::string name = lower(bare_metric_name(grid.metric));
  const bool named_so =
      name.ends_with("_total") || name.ends_with("_counter") || (known && name != known->name);
  if (named_so) return all_rises > 4 * falls;
  return all_rises > 20 * falls && 2 * std::ranges::max(rises) >= grid.times.size();
}

}  // namespace

std::optional<MetricGrid> as_rates(const MetricGrid& grid) {
  if (!is_counter(grid)) return std::nullopt;
  MetricGrid rates{grid.metric, grid.group, grid.peers, grid.times, {}};
  rates.values.assign(grid.values.size(), std::numeric_limits<double>::quiet_NaN());
  each_step(grid, [&](std::size_t peer, std::size_t earlier, std::size_t row) {
    const double change = grid.row(row)[peer] - grid.row(earlier)[peer];
    if (change < 0) return;  // A reset, which leaves a gap.
    rates.values[row * grid.peers.size() + peer] =
        change / in_seconds(grid.times[row] - grid.times[earlier]);
  });
  return rates;
}

}  // namespace fleet::io
