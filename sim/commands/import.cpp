#include "command.hpp"
#include "fleet/io/detail/files.hpp"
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

Exit run_import(const Arguments& arguments) {
  const auto records = fleet::io::read_records(arguments.operands, import_options_from(arguments));
  for (const std::string& line : records.notes) note(line);
  for (const std::string& line : records.assumptions) note("assumed: " + line);
  print_trace(records);
  return Exit::done;
}

}  // namespace

Command import_command() {
  return {"import",
          "FILE...",
          "Turn logs, exports and tables into a trace or a scenario",
          {"fleetsim import /var/log/kern.log --year 2025 > march.jsonl"},
          import_options(),
          run_import};
}

}  // namespace fleetsim
