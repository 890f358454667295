#include "fleet/study/compare.hpp"

#include "command_options.hpp"
#include "fleet/study/report.hpp"
#include "load_options.hpp"
#include "report_option.hpp"
#include "util/colour.hpp"
#include "util/files.hpp"
#include "work_options.hpp"

namespace fleetsim {
namespace {

/// `sets` have been tried on the baseline, so an error in a setting is put down to a change.
fleet::Policy candidate_from(const Arguments& arguments, std::vector<std::string> sets) {
  for (const std::string& change : arguments.all("change")) sets.push_back(change);
  try {
    return io::load_policy(arguments.text("candidate"), sets, arguments.files);
  } catch (const io::Error& error) {
    const std::string& option = error.where().file;
    if (!arguments.has("change") || !option.starts_with("--set ")) throw;
    throw io::Error({"--change" + option.substr(option.find(' '))}, error.cause());
  }
}

std::string comparison_as(const std::string& format, const fleet::study::Comparison& comparison) {
  if (format == "json") return comparison_json(comparison);
  if (format == "markdown") return comparison_markdown(comparison);
  return comparison_text(comparison, fleet::io::output_takes_colour());
}

Exit run_compare(const Arguments& arguments) {
  namespace study = fleet::study;
  study::CompareOptions options = compare_options_from(arguments);
  ProgressLine progress;
  options.work = progress.work(arguments);
  const study::Comparison comparison =
      study::compare(fleet::io::inputs_at(arguments.operands, options.load), options);
  show_notes(comparison.notes, comparison.warnings);

  fleet::io::write_standard_output(comparison_as(arguments.text("format"), comparison));
  if (arguments.has("report")) write_report(arguments, study::comparison_page(comparison));
  const std::vector<std::string> failures = comparison.failures();
  for (const std::string& line : failures) note(line);
  return failures.empty() ? Exit::done : Exit::failed;
}

}  // namespace

fleet::study::CompareOptions compare_options_from(const Arguments& arguments) {
  for (const std::string side : {"baseline", "candidate"}) {
    if (!arguments.has(side))
      throw io::Error("compare needs --" + side + ", a preset's name or a file");
  }
  fleet::study::CompareOptions options;
  options.load = load_options_from(arguments);
  std::vector<std::string> sets = options.load.sets;
  std::erase_if(sets, [](const std::string& each) { return !io::sets_policy(each); });
  std::erase_if(options.load.sets, io::sets_policy);
  options.baseline = io::load_policy(arguments.text("baseline"), sets, arguments.files);
  options.candidate = candidate_from(arguments, sets);
  if (arguments.has("change")) options.candidate.name += " (edited)";
  if (const auto seeds = arguments.integer("seeds", 1, 100'000)) {
    options.seeds = static_cast<std::uint32_t>(*seeds);
  }
  for (const std::string& gate : arguments.all("fail-if")) {
    options.gates.push_back(fleet::study::parse_gate(gate));
  }
  options.waived = arguments.all("waive");
  if (arguments.has("judge-by")) {
    options.judged_by = fleet::study::figure_named(arguments.text("judge-by"), {"--judge-by"});
  }
  return options;
}

Command compare_command() {
  return {
      "compare",
      "INPUT...",
      "Backtest a policy change: the same faults and seeds under two policies",
      {"fleetsim compare fault_trace.json --nodes 400 --baseline probation --candidate escalation",
       "fleetsim compare scenarios/ --baseline old.yaml --candidate new.yaml --format markdown "
       "--fail-if 'lost_gpu_hours > +5%'"},
      Options{
          {"baseline", "P", "Today's policy: a preset's name or a file"},
          {"candidate", "P", "The policy to try"},
          {"change", "KEY=VALUE", "As --set, for the candidate's policy alone", true},
          {"seeds", "N", "How many seeds (default 10 where there is chance; 1 with --seed)"},
          {"fail-if", "EXPR", "Exit 1 if so: 'lost_gpu_hours > +5%', 'needless_repairs > 0'", true},
          {"waive", "RULE", "Let changed rules of this name or glob go unexercised", true},
          {"judge-by", "FIGURE", "The figure that names the winner (default lost_gpu_hours)"},
          {"format", "text|markdown|json", "The form of the result (default text)"},
          report_option(),
      } + work_options() +
          scenario_options() + record_options(),
      run_compare};
}

}  // namespace fleetsim
