#include <fmt/core.h>

#include <chrono>

#include "progress.hpp"
#include "shared_options.hpp"
#include "util/colour.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace fleetsim {
namespace {

void note_pace(std::uint64_t storms, std::chrono::duration<double> took) {
  note(fmt::format("{} in {:.1f} s, {} a second", io::counted(storms, "storm"), took.count(),
                   io::grouped(static_cast<double>(storms) / took.count())));
}

Exit run_explore(const Arguments& arguments) {
  study::ExploreOptions options = explore_options_from(arguments);
  if (!arguments.operands.empty()) options.scenario = arguments.operands.front();
  options.keep_on_cancel = true;
  if (arguments.has("out")) {
    study::write_counterexamples({}, options.out);
    io::check_writable(options.out + "/violation.yaml");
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
  const bool colour = io::output_takes_colour();
  io::write_standard_output(arguments.text("format") == "json"
                                ? study::exploration_json(exploration)
                                : study::exploration_text(exploration, options.out, colour));
  pass_on_interrupt();
  return exploration.found.empty() ? Exit::done : Exit::failed;
}

}  // namespace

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
              threads_option(),
          run_explore};
}

}  // namespace fleetsim
