#include <algorithm>

#include "ingest/trace/trace_lines.hpp"
#include "ingest/trace/trace_parts.hpp"

namespace fleet::io {
namespace {

/// The project's own events, as JSON Lines, a JSON array or a table.
class TraceSource final : public Source {
 public:
  [[nodiscard]] std::string_view format() const override { return "trace"; }

  [[nodiscard]] bool recognises(const Preview& preview) const override {
    if (preview.json) return is_trace_json(preview);
    const TableLayout& table = preview.table;
    if (table.find("at") == no_column || table.find("kind") == no_column) return false;
    for (const auto& [field, column] : preview.options.columns) {
      if (table.named(column) != no_column) return false;
    }
    // A column that is no key, nor a slip for a missing one, makes it a table of incidents.
    Words missing = words_of(trace_keys);
    std::erase_if(missing, [&](std::string_view key) { return table.find(key) != no_column; });
    return std::all_of(table.header.begin(), table.header.end(), [&](const std::string& name) {
      return name.empty() || enum_named<TraceKey>(plain_key(name)) || is_slip(lower(name), missing);
    });
  }

  void read(Reading& reading, Collector& collector) override {
    const Preview preview(reading);
    collector.may_spill = true;
    if (is_trace_lines(preview)) {
      if (!read_in_parts(reading, collector)) {
        for (TraceLines lines(reading, collector); lines.read_some();) {
        }
      }
    } else if (preview.json) {
      each_json_record(reading, "events", [&](const Json& event) {
        add_trace_event(event, reading, collector);
        return line_used;
      });
    } else {
      read_table(reading, collector);
    }
    collector.may_spill = false;
  }

 private:
  static bool is_slip(const std::string& name, const Words& keys) {
    return std::any_of(keys.begin(), keys.end(), [&](std::string_view key) {
      return key[0] == name[0] && name.size() <= key.size() + 1 &&
             has_text(unknown_word("", name, {key}), "did you mean");
    });
  }

  static void read_table(Reading& reading, Collector& collector) {
    Table table(reading);
    std::vector<std::pair<Column, TraceKey>> columns;
    EnumSet<TraceKey> seen;
    for (Column column = 0; column < table.header().size(); ++column) {
      const std::string& name = table.header()[column];
      if (name.empty()) continue;
      const auto key = enum_named<TraceKey>(plain_key(name));
      if (!key) throw Error(reading.where(), unknown_word("column", name, words_of(trace_keys)));
      if (seen.contains(*key)) throw Error(reading.where(), "duplicate column '" + name + "'");
      seen.insert(*key);
      columns.emplace_back(column, *key);
    }
    table.each_row([&] {
      using enum TraceKey;
      constexpr EnumSet<TraceKey> numbers{at, until, code, value};
      TraceFields fields;
      for (const auto& [column, key] : columns) {
        fields[key] = numbers.contains(key) ? table.with_decimal_point(column) : table[column];
        if (numbers.contains(key) && is_missing(fields[key])) fields[key] = {};
      }
      add_trace_event(fields, reading, collector);
      return line_used;
    });
  }
};

}  // namespace

std::unique_ptr<Source> trace_source() { return std::make_unique<TraceSource>(); }

}  // namespace fleet::io
