#include "trial.hpp"

#include <algorithm>
#include <utility>

#include "analysis/property_watch.hpp"
#include "fleet/io/check.hpp"
#include "fleet/io/simulate.hpp"
#include "fleet/study/work.hpp"
#include "util/text.hpp"

namespace fleet::study {
namespace {

/// Ends a run that is known to loop, since playing out the calm would take a thousand storms' time.
class Looping : public std::exception {};

class Witness : public Sink {
 public:
  Witness(const io::Setup& setup, const Standard& standard, Hearing& hearing)
      : watch(setup.scenario, setup.policy, standard.built_in, standard.settings),
        policy_(setup.policy),
        hearing_(hearing) {}

  void decision(const Decision& decision) override {
    now = decision.at;
    watch.see(decision);
    if (decision.event == Event::transition) {
      hearing_.transitions[static_cast<std::size_t>(decision.from)].insert(decision.to);
      const std::vector<io::Breach>& breaches = watch.so_far();
      if (!breaches.empty() && breaches.back().property == io::Property::no_repair_loop) {
        throw Looping();
      }
    } else if (decision.event == Event::blocked || decision.event == Event::guard) {
      hearing_.guards[find_named(policy_.guards, decision.guard) - policy_.guards.data()] = true;
    } else if (decision.event == Event::verdict) {
      hearing_.rules[decision.verdict->rule] = true;
    }
  }

  io::PropertyWatch watch;
  Time now = 0;

 private:
  const Policy& policy_;
  Hearing& hearing_;
};

void add_breaches(Hearing& hearing, std::vector<io::Breach> breaches) {
  for (io::Breach& breach : breaches) {
    hearing.failures.push_back({std::string(name_of(breach.property)), std::move(breach.cause),
                                std::move(breach.what),
                                judged_at_end(breach.property) ? never : breach.at});
  }
}

void add_engine_bug(Hearing& hearing, const std::string& cause, Time at) {
  Failure failure{std::string(engine_property), cause, "this is a bug in fleetsim", at};
  if (hearing.find(failure) == nullptr) hearing.failures.push_back(std::move(failure));
}

/// The value after "actual:" in an unmet line's report.
std::string actual_of(const std::string& report) {
  constexpr std::string_view label = "\n  actual:";
  const std::size_t from = report.find(label) + label.size();
  return std::string(io::trim(report.substr(from, report.find('\n', from) - from)));
}

}  // namespace

const Failure* Hearing::find(const Failure& like) const {
  const auto found = std::find_if(failures.begin(), failures.end(), [&](const Failure& each) {
    return each.property == like.property && each.cause == like.cause;
  });
  return found == failures.end() ? nullptr : &*found;
}

Hearing Court::hear(Scenario scenario, Sink* stop) {
  setup_.scenario = std::move(scenario);
  Hearing hearing{.rules = std::vector<bool>(setup_.policy.rules.size()),
                  .guards = std::vector<bool>(setup_.policy.guards.size()),
                  .unfit = std::vector<std::string>(standard_.added.size())};
  Witness witness(setup_, standard_, hearing);
  Log log;
  RunOptions options{{&witness}};
  if (stop != nullptr) options.sinks.push_back(stop);
  if (!standard_.added.empty()) options.sinks.push_back(&log);
  Result result;
  try {
    result = io::simulate(setup_.scenario, setup_.policy, options);
  } catch (const Looping&) {
    add_breaches(hearing, witness.watch.so_far());
    return hearing;
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    add_engine_bug(hearing, error.what(), witness.now);
    return hearing;
  }
  add_breaches(hearing, std::move(witness.watch).conclude(result));
  for (const Violation& each : std::exchange(result.violations, {})) {
    add_engine_bug(hearing, each.invariant, each.at);
  }
  for (std::size_t rule = 0; rule < result.rules.size(); ++rule) {
    if (result.rules[rule].decided > 0) hearing.rules[rule] = true;
  }
  for (std::size_t guard = 0; guard < hearing.guards.size(); ++guard) {
    if (result.guard_wait_node_hours[guard] > 0) hearing.guards[guard] = true;
  }
  hear_added(log, result, hearing);
  return hearing;
}

void Court::hear_added(const Log& log, const Result& result, Hearing& hearing) {
  for (std::size_t index = 0; index < standard_.added.size(); ++index) {
    const io::Expectation& line = standard_.added[index];
    const auto* const bound = std::get_if<io::FigureBound>(&line.claim);
    if (bound != nullptr && !result.summary[bound->figure]) continue;
    setup_.expectations = {line};
    try {
      io::ExpectationJudge judge(setup_, [this](const std::string&) { return setup_; });
      for (const Decision& decision : log.decisions) judge.decision(decision);
      for (const std::string& report : judge.failures(result)) {
        hearing.failures.push_back({line.property, line.text, actual_of(report)});
      }
    } catch (const io::Error& error) {
      hearing.unfit[index] = error.cause();
    }
  }
}

}  // namespace fleet::study
