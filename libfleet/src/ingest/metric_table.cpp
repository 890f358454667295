#include "ingest/metric_table.hpp"

#include <algorithm>

#include "util/files.hpp"
#include "util/scalars.hpp"

namespace fleet::io {
namespace {

std::vector<KnownMetric> read_metric_table() {
  std::vector<KnownMetric> table;
  for (const std::string_view line : split(embedded("tables/metrics.csv").value_or(""), '\n')) {
    if (line.empty() || line.starts_with('#') || line.starts_with("name,")) continue;
    const Words cells = split(line, ',');
    const auto number = [&](std::size_t cell) { return parse_number(cells.at(cell)).value(); };
    Words exported_as = split(cells.at(8), ' ');
    std::erase(exported_as, "");
    table.push_back({cells[0],
                     cells[1] == "counter",
                     cells[2],
                     {number(3), number(4), number(5)},
                     number(6),
                     number(7),
                     exported_as});
  }
  return table;
}

}  // namespace

const std::vector<KnownMetric>& known_metrics() {
  static const std::vector<KnownMetric> table = read_metric_table();
  return table;
}

std::string_view bare_metric_name(std::string_view name) {
  return trim(name.substr(0, name.find_first_of("{[")));
}

const KnownMetric* known_metric(std::string_view name) {
  const std::string wanted = lower(bare_metric_name(name));
  const auto fits = [&](std::string_view other) { return lower(other) == wanted; };
  for (const KnownMetric& metric : known_metrics()) {
    if (fits(metric.name) || std::ranges::any_of(metric.exported_as, fits)) return &metric;
  }
  return nullptr;
}

}  // namespace fleet::io
