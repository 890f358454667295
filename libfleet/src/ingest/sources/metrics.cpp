#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "ingest/incident_columns.hpp"
#include "ingest/logs/kernel_message.hpp"
#include "ingest/reading/series_labels.hpp"

namespace fleet::io {
namespace {

constexpr std::string_view xid_gauge = "DCGM_FI_DEV_XID_ERRORS";

/// Prometheus queries and tables of samples. The Xid gauge gives Xids; others, if asked for,
/// metrics.
class MetricsSource final : public Source {
 public:
  [[nodiscard]] std::string_view format() const override { return "metrics"; }

  [[nodiscard]] bool recognises(const Preview& preview) const override {
    if (preview.json) {
      return preview.has_key("resultType") || preview.has_key("metric") ||
             preview.has_key("errorType");
    }
    if (preview.has_column("metric", "metric metricname") && preview.has_column("value", "value"))
      return true;
    if (preview.table.find(plain_key(xid_gauge)) != no_column) return true;
    for (const std::string& metric : preview.options.metrics) {
      if (preview.table.named(metric) != no_column) return true;
    }
    const bool timed = preview.has_column("at", std::string(time_columns) + " step iteration");
    return (timed || !preview.options.header.empty()) && !describes_incidents(preview) &&
           has_measurements(preview);
  }

  void read(Reading& reading, Collector& collector) override {
    const auto job = reading.options.columns.find("job");
    SeriesQuery query{reading.options.metrics,
                      {"uuid", job == reading.options.columns.end() ? "hpc_job" : job->second}};
    query.metrics.emplace_back(xid_gauge);
    std::string metric;
    bool is_gauge = false;
    bool counts_seconds = false;
    read_series(reading, query, [&](const Sample& sample) {
      if (sample.metric.empty()) throw Error("the sample names no metric");
      if (sample.metric != metric) {
        metric = sample.metric;
        is_gauge = lower(metric) == lower(xid_gauge);
      }
      Signal signal =
          collector.signal(reading, {sample.at, sample.absolute}, sample.node, SignalKind::metric);
      if (!sample.absolute && !std::exchange(counts_seconds, true))
        collector.assume_seconds(reading);
      signal.gpu = collector.word(gpu_name(sample.gpu));
      if (!sample.labels[1].empty())
        signal.job = collector.records.names.jobs.intern(sample.labels[1]);
      if (is_gauge) {
        add_gauge_sample(signal, sample);
        return;
      }
      signal.name = collector.word(metric);
      signal.value = sample.value;
      collector.add(signal);
    });
  }

  void finish(Collector& collector) override {
    std::size_t older = 0;
    for (auto& [gpu, samples] : gauges_) {
      sort_by_time(samples);
      if (samples.front().code != 0) ++older;
      add_changes(samples, collector);
    }
    if (older == 0) return;
    collector.assume(
        fmt::format("the Xid that the gauge of {} already shows at its first sample is "
                    "older than the records, and gives no signal",
                    counted(older, "GPU")));
  }

 private:
  /// Whether the opening rows hold numbers beside their time, node and id.
  static bool has_measurements(const Preview& preview) {
    if (preview.table.header.empty()) return false;
    const TableLayout& layout = preview.table;
    const std::set<Column> others{layout.find(preview.options, "at", time_columns),
                                  layout.find(preview.options, "node", node_columns),
                                  layout.find(gpu_columns), layout.find("id")};
    const std::vector<Holds> columns = survey_columns(preview.text, layout);
    for (Column column = 0; column < columns.size(); ++column) {
      if (columns[column] == Holds::numbers && !others.contains(column)) return true;
    }
    return false;
  }

  void add_gauge_sample(Signal signal, const Sample& sample) {
    if (sample.value < 0 || sample.value >= 1e9 || sample.value != std::floor(sample.value)) {
      throw Error(
          fmt::format("{} is no Xid; export the gauge itself, not a mean or a rate", sample.value));
    }
    signal.kind = SignalKind::xid;
    signal.code = static_cast<std::uint32_t>(sample.value);
    // Labels such as the pod split one GPU into several series.
    const std::string_view uuid = sample.labels[0];
    gauges_[uuid.empty() ? fmt::format("{} {}", signal.node, sample.gpu) : std::string(uuid)]
        .push_back(signal);
  }

  /// A stale series may overlap its successor, so an instant can hold several codes.
  static void add_changes(const std::vector<Signal>& samples, Collector& collector) {
    std::set<std::uint32_t> before;
    std::set<std::uint32_t> now;
    for (std::size_t index = 0; index < samples.size(); ++index) {
      const Signal& sample = samples[index];
      if (index > 0 && sample.at != samples[index - 1].at) before = std::exchange(now, {});
      const bool fresh = now.insert(sample.code).second && !before.contains(sample.code);
      if (fresh && sample.code != 0 && !before.empty()) collector.add(sample);
    }
  }

  std::map<std::string, std::vector<Signal>> gauges_;
};

}  // namespace

std::unique_ptr<Source> metrics_source() { return std::make_unique<MetricsSource>(); }

}  // namespace fleet::io
