#include "fleet/study/explore.hpp"

#include <fmt/core.h>

#include <chrono>
#include <limits>

#include "command.hpp"
#include "command_options.hpp"
#include "load_options.hpp"
#include "util/colour.hpp"
#include "util/files.hpp"
#include "util/scalars.hpp"
#include "util/text.hpp"
#include "work_options.hpp"

namespace fleetsim {
namespace {

constexpr std::int64_t most_storms = 1'000'000'000'000;

void note_pace(std::uint64_t storms, std::chrono::duration<double> took) {
  note(fmt::format("{} in {:.1f} s, {} a second", io::counted(storms, "storm"), took.count(),
                   io::grouped(static_cast<double>(storms) / took.count())));
}

Exit run_explore(const Arguments& arguments) {
  namespace study = fleet::study;
  study::ExploreOptions options = explore_options_from(arguments);
  if (arguments.has("out")) {
    study::write_counterexamples({}, options.out);
    fleet::io::check_writable(options.out + "/violation.yaml");
  }
  const auto began = std::chrono::steady_clock::now();
  ProgressLine progress;
  options.work = progress.work(arguments);
  catch_interrupts();
  const study::Exploration exploration = study::explore(options);
  progress.wipe();
  note_pace(exploration.storms, std::chrono::steady_clock::now() - began);
  show_notes(exploration.notes, exploration.warnings);
  if (arguments.has("out")) study::write_counterexamples(exploration, options.out, arguments.files);
  const bool colour = fleet::io::output_takes_colour();
  fleet::io::write_standard_output(arguments.text("format") == "json"
                                       ? study::exploration_json(exploration)
                                       : study::exploration_text(exploration, options.out, colour));
  pass_on_interrupt();
  return exploration.found.empty() ? Exit::done : Exit::failed;
}

}  // namespace

fleet::study::ExploreOptions explore_options_from(const Arguments& arguments) {
  fleet::study::ExploreOptions options{
      .scenario = arguments.operands.empty() ? "" : arguments.operands.front(),
      .policy = arguments.text("policy"),
      .sets = arguments.all("set"),
      .only = arguments.all("only"),
      .waive = arguments.all("waive"),
      .out = arguments.text("out"),
      .keep_on_cancel = true,
      .files = arguments.files};
  if (arguments.has("time-limit")) {
    options.time_limit_s = fleet::in_seconds(
        fleet::io::parse_duration(arguments.text("time-limit"), {"--time-limit"}));
    options.seeds = most_storms;
  }
  options.seeds = arguments.integer("seeds", 1, most_storms).value_or(options.seeds);
  options.first_seed =
      arguments.integer("seed", 0, std::numeric_limits<std::int64_t>::max()).value_or(1);
  return options;
}

Command explore_command() {
  return {"explore",
          "[SCENARIO]",
          "Search for the failure that breaks a policy, and shrink it to a scenario",
          {"fleetsim explore --policy fleethealth --out found",
           "fleetsim explore our-fleet.yaml --policy ours.yaml --time-limit 5m",
           "fleetsim explore --set world.store=unfenced --only progress-is-kept"},
          policy_option() +
              Options{
                  {"seeds", "N", "How many storms to try (default 10,000)"},
                  {"seed", "N", "The first seed (default 1)"},
                  {"time-limit", "D", "Begin no storm after this long, such as 30s"},
                  {"out", "DIR", "Write a scenario for each violation here; otherwise print it"},
                  {"set", "KEY=VALUE", "Change a setting, such as world.store=unfenced", true},
                  {"only", "PROPERTY", "Judge only this property", true},
                  {"waive", "PROPERTY", "Do not judge this property", true},
                  {"format", "text|json", "The form of the report (default text)"},
              } +
              work_options(),
          run_explore};
}

}  // namespace fleetsim
