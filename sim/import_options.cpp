#include "import_options.hpp"

#include <algorithm>

#include "ingest/time_reader.hpp"
#include "util/calendar.hpp"
#include "util/scalars.hpp"
#include "util/text.hpp"

namespace fleetsim {
namespace {

std::vector<std::string> listed_in(const Arguments& arguments, const std::string& option) {
  std::vector<std::string> items;
  for (const std::string& list : arguments.all(option)) {
    for (const std::string_view item : fleet::io::split(list, ',')) {
      items.emplace_back(fleet::io::trim(item));
    }
  }
  return items;
}

std::map<std::string, std::string> mapped_columns(const Arguments& arguments) {
  const fleet::io::Words fields{"at",  "node",   "until", "kind",     "name",  "code", "job",
                                "gpu", "metric", "value", "duration", "nodes", "gpus", "link"};
  std::map<std::string, std::string> columns;
  for (const std::string& entry : arguments.all("map")) {
    const std::size_t equals = entry.find('=');
    if (equals == std::string::npos || equals + 1 == entry.size()) {
      throw fleet::io::Error({"--map"}, "'" + entry + "' is not FIELD=COLUMN");
    }
    const std::string field = entry.substr(0, equals);
    if (std::find(fields.begin(), fields.end(), field) == fields.end()) {
      throw fleet::io::Error({"--map"}, fleet::io::unknown_word("field", field, fields));
    }
    if (!columns.emplace(field, entry.substr(equals + 1)).second) {
      throw fleet::io::Error({"--map"}, "'" + field + "' is given more than once");
    }
  }
  return columns;
}

std::optional<fleet::Time> boot_time_from(const Arguments& arguments, const std::string& zone) {
  if (!arguments.has("boot-time")) return std::nullopt;
  const std::string text = arguments.text("boot-time");
  try {
    const auto stamp = fleet::io::TimeReader({.timezone = zone}, "").read(text);
    if (stamp.absolute) return stamp.at;
  } catch (const fleet::io::Error&) {  // NOLINT(bugprone-empty-catch): one message serves all.
  }
  throw fleet::io::Error({"--boot-time"},
                         "'" + text + "' is not a time such as 2025-03-04T10:00:00Z");
}

}  // namespace

Options import_options() {
  return {
      {"node", "NAME", "The host of records that name none"},
      {"year", "Y", "The year of the first line, where lines have none"},
      {"boot-time", "T", "When the host booted, for times in seconds since boot"},
      {"timezone", "Z", "The zone of times that have none (default UTC)"},
      {"date-order", "dmy|mdy", "How to read a date such as 3/4/2025"},
      {"map", "FIELD=COLUMN", "The column for at, node, until, kind, name, code, job...", true},
      {"columns", "A,B", "The columns of a table that has no header row"},
      {"metrics", "A,B", "The metrics to read, by name or glob", true},
      {"series", "NAME", "The name of metric series that have none"},
      {"outage-length", "D", "How long incidents last in a table without ends (default 1d)"},
      {"short-hosts", "", "Drop the domain from host names"},
      {"skip-bad", "", "Pass over bad records, and count them"},
      {"exclude", "NAME", "Leave out the files that fit this name or glob", true},
  };
}

fleet::io::ImportOptions import_options_from(const Arguments& arguments) {
  using fleet::io::DateOrder;
  fleet::io::ImportOptions options;
  options.node = arguments.text("node");
  if (const auto year = arguments.integer("year", 1970, 2968))
    options.year = static_cast<int>(*year);
  options.timezone = arguments.text("timezone", options.timezone);
  fleet::io::check_zone(options.timezone, {"--timezone"});
  options.boot_time = boot_time_from(arguments, options.timezone);
  if (arguments.has("date-order")) {
    options.date_order =
        arguments.text("date-order") == "dmy" ? DateOrder::day_first : DateOrder::month_first;
  }
  options.columns = mapped_columns(arguments);
  options.header = listed_in(arguments, "columns");
  options.metrics = listed_in(arguments, "metrics");
  options.series = arguments.text("series", options.series);
  if (arguments.has("outage-length")) {
    options.outage_length =
        fleet::io::parse_duration(arguments.text("outage-length"), {"--outage-length"});
  }
  options.short_hosts = arguments.has("short-hosts");
  options.skip_bad = arguments.has("skip-bad");
  options.exclude = arguments.all("exclude");
  return options;
}

}  // namespace fleetsim
