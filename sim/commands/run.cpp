// `run` and `replay`, which differ only in what they load.
#include "fleet/io/log.hpp"
#include "fleet/io/prices.hpp"
#include "fleet/io/report.hpp"
#include "fleet/io/simulate.hpp"
#include "fleet/io/summary.hpp"
#include "fleet/study/replay_summary.hpp"
#include "shared_options.hpp"
#include "util/colour.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace fleetsim {
namespace {

std::unique_ptr<io::LogWriter> chosen_log(const Arguments& arguments, const io::Setup& setup) {
  if (arguments.has("quiet")) return nullptr;
  if (arguments.text("format") == "jsonl") {
    return io::json_log(setup, io::write_standard_output);
  }
  return io::text_log(setup, io::write_standard_output, io::output_takes_colour());
}

Options run_output_options() {
  return {
      {"format", "text|jsonl", "The form of the decision log (default text)"},
      output_option("summary", "Write the run's figures as JSON"),
      report_option(),
      output_option("transcript", "Write what passed to and from exec:COMMAND"),
      {"quiet", "", "Leave out the decision log"},
  };
}

Exit run_and_show(const Arguments& arguments, const io::LoadOptions& options,
                  const io::Setup& setup) {
  io::ExpectationJudge judge(setup, io::reload_from_file(arguments.operands.front(), options));
  show_notes(setup.notes, setup.warnings);

  fleet::RunOptions run{.sinks = {&judge}};
  const auto log = chosen_log(arguments, setup);
  if (log) run.sinks.push_back(log.get());
  const std::string currency = io::currency_of(options);
  const auto report = arguments.has("report") ? study::priced_report(setup, currency) : nullptr;
  if (report) run.sinks.push_back(report.get());
  const auto brief = setup.bare ? std::make_unique<study::ReplaySummary>(setup, currency) : nullptr;
  if (brief) run.sinks.push_back(brief.get());
  run.digest = log || report || arguments.has("summary");
  const fleet::Result result = io::simulate(setup, run);
  if (log) log->finish(result);

  if (arguments.has("summary")) {
    arguments.write("summary", io::summary_json(setup, result));
  }
  if (log) note("");
  for (const std::string& line : brief ? brief->lines(result, arguments.has("details"))
                                       : study::priced_summary(setup, result, currency)) {
    note(line);
  }
  const std::vector<std::string> failures = judge.failures(result);
  if (report)
    arguments.write("report", report->page(result, study::page_alerts(setup, result, failures)));
  for (const std::string& failure : failures) {
    for (const auto line : io::split(io::trim(failure), '\n')) note(line);
  }
  if (failures.empty() && !setup.expectations.empty()) {
    note("  Expected  " + io::counted(setup.expectations.size(), "expectation") + " met");
  }
  return failures.empty() ? Exit::done : Exit::failed;
}

Exit run_scenario(const Arguments& arguments) {
  const io::LoadOptions options = load_options_from(arguments);
  const std::string& path = arguments.operands.front();
  if (path.ends_with(".jsonl") || path.ends_with(".csv") || path.ends_with(".log")) {
    throw io::Error({path}, "these are records, not a scenario; use 'fleetsim replay'");
  }
  return run_and_show(arguments, options, io::load_scenario(path, options));
}

Exit run_replay(const Arguments& arguments) {
  io::LoadOptions options = load_options_from(arguments);
  options.stream = true;
  return run_and_show(arguments, options, study::load_traces(arguments.operands, options));
}

}  // namespace

Command run_command() {
  return {"run",
          "SCENARIO",
          "Run a scenario and print each decision",
          {"fleetsim run scenarios/thor-switch-flap.yaml",
           "fleetsim run incident.yaml --policy default --set policy.budget.max_unavailable=5%",
           "fleetsim run year.yaml --quiet --summary summary.json"},
          policy_option() + scenario_options() + run_output_options(),
          run_scenario};
}

Command replay_command() {
  return {"replay",
          "TRACE...",
          "Run a policy against recorded failures, with no scenario file",
          {"fleetsim replay traces/synthetic-week.jsonl --nodes 32",
           "fleetsim replay fault_trace.json --nodes 400 --policy as-recorded --summary s.json",
           "journalctl -k -o short-iso | fleetsim replay - --policy mine.yaml"},
          policy_option() + scenario_options() + run_output_options() +
              Options{{"details", "", "List every assumption in the readable summary"}} +
              record_options(),
          run_replay};
}

}  // namespace fleetsim
