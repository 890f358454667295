#include "ingest/incident_columns.hpp"
#include "ingest/logs/kernel_events.hpp"
#include "ingest/reading/written_date.hpp"

namespace fleet::io {
namespace {

constexpr std::string_view message_columns = "message msg line raw log";

/// A cell holds a bare message, or a whole line of a log with its host and sender.
LogLine line_in(std::string_view cell) {
  take_prefix(cell, "kernel: ");
  const LogLine line = split_log_line(cell);
  // A PCI address looks like a time of day.
  const bool bare = line.clock == LogLine::Clock::wall && !parse_written_date(line.stamp);
  return bare ? LogLine{.message = cell} : line;
}

/// Kernel messages as a log store exports them, one a row. As incidents, each would be an outage.
class KernelTableSource final : public Source {
 public:
  [[nodiscard]] std::string_view format() const override { return "table of kernel messages"; }

  [[nodiscard]] bool recognises(const Preview& preview) const override {
    return preview.has_column("at", time_columns) &&
           preview.has_column("message", message_columns) &&
           !preview.has_column("until", end_columns) &&
           !preview.has_column("duration", length_columns) && !preview.has_column("kind", "kind") &&
           !preview.has_column("name", alert_columns) &&
           !preview.has_column("code", code_columns) &&
           !preview.has_column("name", "reason cause description") &&
           has_text(preview.text, "NVRM: ");
  }

  void read(Reading& reading, Collector& collector) override {
    logs_.push_back(collector.word(reading.input.name()));
    Table table(reading);
    const Column at = table.required("at", time_columns);
    const Column node = table.column("node", node_columns);
    const Column message = table.required("message", message_columns);
    KernelEvents events(reading, collector);
    table.each_row([&] {
      const std::string plain = without_styling(table[message]);
      LogLine line = line_in(plain);
      if (!table[node].empty()) line.host = table[node];
      return events.take(line, [&] { return table.time(at); });
    });
  }

  void amend(Collector& collector) override { drop_echoes_of_xid_79(collector, logs_); }

 private:
  std::vector<NameId> logs_;
};

}  // namespace

std::unique_ptr<Source> kernel_table_source() { return std::make_unique<KernelTableSource>(); }

}  // namespace fleet::io
