#include <fmt/core.h>

#include "command.hpp"
#include "fleet/io/detail/files.hpp"
#include "fleet/io/detail/scalars.hpp"
#include "fleet/io/detail/text.hpp"
#include "fleet/io/excerpt.hpp"
#include "import_options.hpp"

namespace fleetsim {
namespace {

void print_trace(const fleet::io::Records& records) {
  std::string lines;
  for (const fleet::Signal& signal : records.signals) {
    fleet::io::append_trace_line(lines, signal, records.names, records.absolute);
    if (lines.size() < 65536) continue;
    fleet::io::detail::write_standard_output(lines);
    lines.clear();
  }
  fleet::io::detail::write_standard_output(lines);
}

void pad_fleet(fleet::Names& nodes, const Arguments& arguments) {
  const auto size = arguments.integer("nodes", nodes.size(), fleet::io::detail::most_nodes);
  for (int number = 1; nodes.size() < size.value_or(0); ++number)
    nodes.intern(fmt::format("unseen-{}", number));
}

void write_scenario(const fleet::io::Records& records, const fleet::io::Window& window,
                    const std::string& path) {
  const std::string trace = path + ".jsonl";
  const auto files = fleet::io::scenario_of(records, window, trace.substr(trace.rfind('/') + 1));
  if (!files.trace.empty()) fleet::io::detail::write_file(trace, files.trace);
  fleet::io::detail::write_file(path, files.scenario);
  note(fmt::format("wrote {}{}; run it with: fleetsim run {}", path,
                   files.trace.empty() ? "" : " and " + trace, path));
}

Exit run_import(const Arguments& arguments) {
  using fleet::io::detail::counted;
  if (arguments.has("scenario")) {
    fleet::io::detail::check_writable(arguments.text("scenario"));
  } else if (arguments.has("nodes")) {
    throw fleet::io::Error({"--nodes"}, "a trace has no fleet; it goes with --scenario");
  }
  auto records = fleet::io::read_records(arguments.operands, import_options_from(arguments));
  const fleet::io::Window window{time_option(arguments, "from", records.absolute),
                                 time_option(arguments, "to", records.absolute)};
  if (window.to && window.to < window.from) throw fleet::io::Error({"--to"}, "it is before --from");
  for (const std::string& line : records.notes) note(line);
  for (const std::string& line : records.assumptions) note("assumed: " + line);
  if (window.from || window.to) fleet::io::keep_window(records, window);
  note(fmt::format("found {}, {}, {} and {}", counted(records.signals.size(), "signal"),
                   counted(records.names.nodes.size(), "node"), counted(records.jobs.size(), "job"),
                   counted(records.topology.size(), "uplink")));
  pad_fleet(records.names.nodes, arguments);
  if (arguments.has("anonymise")) fleet::io::anonymise(records);
  if (arguments.has("scenario")) {
    write_scenario(records, window, arguments.text("scenario"));
  } else {
    print_trace(records);
  }
  return Exit::done;
}

}  // namespace

Command import_command() {
  const Options own{
      {"from", "T", "Keep only what happened, or still stood, from this time on"},
      {"to", "T", "Keep only what happened up to this time"},
      {"scenario", "OUT", "Write a runnable scenario in place of a trace"},
      {"nodes", "N", "Pad the scenario's fleet to this size"},
      {"anonymise", "", "Number nodes, jobs and switches, and drop free text"},
  };
  return {
      "import",
      "FILE...",
      "Turn logs, exports and tables into a trace or a scenario",
      {"fleetsim import /var/log/kern.log --year 2025 > march.jsonl",
       "fleetsim import logs/ --from 2025-03-04T18:00 --to 2025-03-05T06:00 --scenario night.yaml"},
      import_options() + own,
      run_import};
}

}  // namespace fleetsim
