// The period that is played: `--from`, `--to` and `duration`.
#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "config/scenario.hpp"
#include "util/calendar.hpp"

namespace fleet::io::config {
namespace {

struct Cut {
  Time from = 0;
  Time to = never;

  [[nodiscard]] Time moved(Time at) const {
    return at == never ? never : std::max<Time>(at - from, 0);
  }

  /// Keeps what begins in the period, and what `lasts_into` it.
  template <class Timed>
  void apply(std::vector<Timed>& all, const auto& lasts_into) const {
    std::size_t kept = 0;
    for (Timed& each : all) {
      if (each.at >= to || (each.at < from && !lasts_into(each))) continue;
      each.at = moved(each.at);
      std::swap(all[kept++], each);
    }
    all.resize(kept);
  }
};

Time last_scripted(const Scenario& scenario) {
  Time last = last_recorded(scenario.events);
  for (const Fault& fault : scenario.faults) last = std::max(last, fault.at);
  for (const Job& job : scenario.jobs) last = std::max(last, job.at);
  return last;
}

void apply_cut(const Cut& cut, Draft& draft) {
  Scenario& scenario = draft.scenario;
  keep_period(scenario.events, cut.from, cut.to);
  for (Signal& signal : scenario.events) {
    signal.at = cut.moved(signal.at);
    signal.until = cut.moved(signal.until);
  }
  cut.apply(scenario.faults, [](const Fault&) { return false; });
  cut.apply(scenario.orders, [](const ScriptedOrder&) { return false; });
  cut.apply(scenario.jobs, [&](Job& job) {
    job.work = work_left(job.work, job.at + draft.queued[job.id], cut.from);
    return job.work > 0;
  });
  for (RandomFault& fault : scenario.random_faults) {
    fault.from = cut.moved(fault.from);
    fault.until = cut.moved(fault.until);
  }
  if (cut.from != 0) scenario.initial = {};
  if (cut.to != never) scenario.duration = cut.to - cut.from;
}

}  // namespace

Time last_recorded(const std::vector<Signal>& events) {
  Time last = 0;
  for (const Signal& signal : events) {
    last = std::max(last, signal.until == never ? signal.at : signal.until);
  }
  return last;
}

std::vector<std::string> past_the_end(const Setup& setup) {
  const Scenario& scenario = setup.scenario;
  std::vector<std::string> sentences;
  if (!scenario.duration) return sentences;
  // It gives a time and no count, since only the outline of a streamed trace is at hand.
  const auto check = [&](std::string_view what, const auto& all, const auto& time_of) {
    Time last = 0;
    for (const auto& each : all) last = std::max(last, std::invoke(time_of, each));
    if (last <= *scenario.duration) return;
    sentences.push_back(fmt::format("{} ends at {}, before its last {}, at {}", setup.name,
                                    duration_text(*scenario.duration), what, duration_text(last)));
  };
  check("event", scenario.events, &Signal::at);
  check("fault", scenario.faults,
        [](const Fault& fault) { return fault.at + (fault.nodes.size() > 1 ? fault.spread : 0); });
  check("random faults begin", scenario.random_faults, &RandomFault::from);
  check("job", scenario.jobs, &Job::at);
  check("operator line", scenario.orders, &ScriptedOrder::at);
  return sentences;
}

void cut_period(Draft& draft) {
  const LoadOptions& options = draft.options;
  if (options.from.empty() && options.to.empty()) return;
  Setup& setup = draft.setup;
  Scenario& scenario = draft.scenario;
  const auto words = [&](Time at) {
    return setup.dated ? instant_text(setup.start + at) : duration_text(at);
  };
  const auto bound = [&](const std::string& text, const std::string& option) {
    return period_bound(text, option, setup.timezone,
                        setup.dated ? std::optional(setup.start) : std::nullopt);
  };
  Cut cut{0, scenario.duration.value_or(never)};
  const Time end = scenario.duration ? *scenario.duration : last_scripted(scenario);
  if (!options.from.empty()) cut.from = bound(options.from, "--from");
  if (!options.to.empty()) cut.to = std::min(cut.to, bound(options.to, "--to"));
  if (cut.from > end) throw Error({"--from"}, fmt::format("{} ends at {}", setup.name, words(end)));
  if (cut.to <= std::max<Time>(cut.from, 0)) {
    throw Error({"--to"}, "the period must end after " + words(std::max<Time>(cut.from, 0)));
  }
  if (cut.from < -day || (cut.to != never && cut.to > end + day)) {
    setup.warnings.push_back(
        fmt::format("{} runs from {} to {}; the rest of the period counts as quiet", setup.name,
                    words(0), words(end)));
  }
  setup.assumptions.push_back(fmt::format(
      "Only the period from {} to {} is played.{}", words(cut.from),
      cut.to == never ? "the end" : words(cut.to),
      cut.from > 0 ? " Alerts and outages that are open at its start begin then, and the policy "
                     "starts with no history."
                   : ""));
  apply_cut(cut, draft);
  setup.start += cut.from;
  setup.expectations.clear();
}

}  // namespace fleet::io::config
