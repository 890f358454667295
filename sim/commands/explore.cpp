#include "fleet/study/explore.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <limits>

#include "command.hpp"
#include "fleet/io/detail/files.hpp"
#include "fleet/io/detail/scalars.hpp"
#include "fleet/io/detail/text.hpp"
#include "load_options.hpp"

namespace fleetsim {
namespace {

constexpr std::int64_t most_storms = 1'000'000'000'000;

/// One line that is redrawn on a terminal, and a line every ten seconds elsewhere.
class StormCounter {
 public:
  bool show(std::size_t done, std::size_t total) {
    if (done == total) return true;
    if (terminal_) {
      fmt::print(stderr, "\r{}\x1b[K", line(done, total));
    } else if (seconds() >= next_line_) {
      next_line_ += 10;
      note(line(done, total));
    }
    return true;
  }

  void finish(std::size_t done) const {
    if (terminal_) fmt::print(stderr, "\r\x1b[K");
    note(line(done, done));
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - began_).count();
  }
  [[nodiscard]] std::string line(std::size_t done, std::size_t total) const {
    namespace text = fleet::io::detail;
    const bool bounded = done < total && total < most_storms;
    return fmt::format("{}{} in {:.1f} s, {} a second", text::counted(done, "storm"),
                       bounded ? fmt::format(" ({}%)", 100 * done / total) : "", seconds(),
                       text::grouped(static_cast<double>(done) / seconds()));
  }

  bool terminal_ = isatty(STDERR_FILENO) != 0;
  Clock::time_point began_ = Clock::now();
  double next_line_ = 10;
};

fleet::study::ExploreOptions explore_options_from(const Arguments& arguments) {
  fleet::study::ExploreOptions options{
      .scenario = arguments.operands.empty() ? "" : arguments.operands.front(),
      .policy = arguments.text("policy"),
      .sets = arguments.all("set"),
      .only = arguments.all("only"),
      .waive = arguments.all("waive"),
      .out = arguments.text("out")};
  if (arguments.has("time-limit")) {
    options.time_limit_s = fleet::in_seconds(
        fleet::io::detail::parse_duration(arguments.text("time-limit"), {"--time-limit"}));
    options.seeds = most_storms;
  }
  options.seeds = arguments.integer("seeds", 1, most_storms).value_or(options.seeds);
  options.first_seed =
      arguments.integer("seed", 0, std::numeric_limits<std::int64_t>::max()).value_or(1);
  options.work.threads = static_cast<unsigned>(arguments.integer("threads", 1, 4096).value_or(0));
  return options;
}

Exit run_explore(const Arguments& arguments) {
  namespace study = fleet::study;
  study::ExploreOptions options = explore_options_from(arguments);
  if (arguments.has("out")) {
    study::write_counterexamples({}, options.out);
    fleet::io::detail::check_writable(options.out + "/violation.yaml");
  }
  StormCounter counter;
  options.work.progress = [&](auto done, auto total) { return counter.show(done, total); };
  const study::Exploration exploration = study::explore(options);
  counter.finish(exploration.storms);
  for (const std::string& line : exploration.notes) note(line);
  if (arguments.has("out")) study::write_counterexamples(exploration, options.out);
  fleet::io::detail::write_standard_output(arguments.text("format") == "json"
                                               ? study::exploration_json(exploration)
                                               : study::exploration_text(exploration, options.out));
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
                  {"threads", "N", "Storms side by side (default: one for each core)"},
                  {"format", "text|json", "The form of the report (default text)"},
              },
          run_explore};
}

}  // namespace fleetsim
