#include <array>

#include "ingest/incident_columns.hpp"

namespace fleet::io {
namespace {

constexpr std::string_view leaf_columns =
    "link switch leaf leafswitch tor asw accessswitch block rack";
constexpr std::array<std::string_view, 2> upper_tier_columns{
    "core coreswitch superspine dsw", "spine spineswitch psw aggregation agg pod"};

/// A row per node, with a column per tier of switches.
class TopologyTableSource final : public Source {
 public:
  [[nodiscard]] std::string_view format() const override { return "topology"; }

  [[nodiscard]] bool recognises(const Preview& preview) const override {
    return preview.has_column("link", leaf_columns) && !preview.has_column("at", time_columns) &&
           preview.has_column("node", node_columns);
  }

  void read(Reading& reading, Collector& collector) override {
    Table table(reading);
    const Column node = table.required("node", node_columns);
    const Column leaf = table.required("link", leaf_columns);
    std::vector<Column> tiers;
    for (const std::string_view names : upper_tier_columns) {
      if (table.layout().find(names) != leaf) tiers.push_back(table.layout().find(names));
    }
    tiers.push_back(leaf);
    table.each_row([&]() -> Outcome {
      if (table[node].empty()) throw Error("the row names no host");
      if (table[leaf].empty()) return "without a switch";
      // A name may repeat under different parents, so a switch is its whole path.
      std::string path;
      for (const Column tier : tiers) {
        if (table[tier].empty()) continue;
        const std::string parent = path;
        path.append(parent.empty() ? "" : "/").append(table[tier]);
        if (!parent.empty()) collector.link({path, parent, false});
      }
      for (const std::string& host : hosts_in(table[node])) {
        const NodeId id = collector.node(reading, host);
        collector.link({std::string(collector.records.names.nodes[id]), path, true});
      }
      return line_used;
    });
  }
};

}  // namespace

std::unique_ptr<Source> topology_table_source() { return std::make_unique<TopologyTableSource>(); }

}  // namespace fleet::io
