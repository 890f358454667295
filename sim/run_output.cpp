#include "run_output.hpp"

#include "fleet/io/check.hpp"
#include "fleet/io/log.hpp"
#include "fleet/io/report.hpp"
#include "fleet/io/simulate.hpp"
#include "fleet/io/summary.hpp"
#include "load_options.hpp"
#include "report_option.hpp"
#include "util/colour.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace fleetsim {
namespace {

std::unique_ptr<fleet::io::LogWriter> chosen_log(const Arguments& arguments,
                                                 const fleet::io::Setup& setup) {
  if (arguments.has("quiet")) return nullptr;
  if (arguments.text("format") == "jsonl") {
    return io::json_log(setup, io::write_standard_output);
  }
  return io::text_log(setup, io::write_standard_output, io::output_takes_colour());
}

}  // namespace

Options run_output_options() {
  return {
      {"format", "text|jsonl", "The form of the decision log (default text)"},
      output_option("summary", "Write the run's figures as JSON"),
      report_option(),
      {"quiet", "", "Leave out the decision log"},
  };
}

Exit run_and_show(const Arguments& arguments, Loader load) {
  const io::LoadOptions options = load_options_from(arguments);
  const io::Setup setup = load(arguments.operands, options);
  io::ExpectationJudge judge(setup, io::reload_from_file(arguments.operands.front(), options));
  show_notes(setup.notes, setup.warnings);

  fleet::RunOptions run{.sinks = {&judge}};
  const auto log = chosen_log(arguments, setup);
  if (log) run.sinks.push_back(log.get());
  const auto report = arguments.has("report") ? io::run_report(setup) : nullptr;
  if (report) run.sinks.push_back(report.get());
  const fleet::Result result = io::simulate(setup, run);
  if (log) log->finish(result);

  if (arguments.has("summary")) {
    arguments.files.write(arguments.text("summary"), io::summary_json(setup, result));
  }
  if (log) note("");
  for (const std::string& line : io::summary_lines(setup, result)) note(line);
  const std::vector<std::string> failures = judge.failures(result);
  if (report) write_report(arguments, report->page(result, failures));
  for (const std::string& failure : failures) {
    for (const auto line : io::split(io::trim(failure), '\n')) note(line);
  }
  if (failures.empty() && !setup.expectations.empty()) {
    note("  Expected  " + io::counted(setup.expectations.size(), "expectation") + " met");
  }
  return failures.empty() ? Exit::done : Exit::failed;
}

}  // namespace fleetsim
