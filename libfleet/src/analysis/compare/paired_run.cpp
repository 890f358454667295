#include "paired_run.hpp"

#include <algorithm>
#include <utility>

#include "changes.hpp"
#include "fit/responses.hpp"
#include "fleet/io/simulate.hpp"
#include "util/text.hpp"

namespace fleet::study {
namespace {

/// Lets several scenarios share one copy of the records.
class SharedEvents : public SignalSource {
 public:
  explicit SharedEvents(std::span<const Signal> events) : events_(events) {}
  std::span<const Signal> next() override { return std::exchange(events_, {}); }

 private:
  std::span<const Signal> events_;
};

bool leaves_to_chance(const Scenario& scenario) {
  const Physics& world = scenario.world;
  double chances =
      world.people.reject + world.delivery.lost + world.delivery.duplicated + world.delivery.late;
  for (const Action& action : world.actions) chances += action.fails + action.hangs;
  for (const Test& test : world.tests) chances += test.aborts + test.false_alarms;
  const auto is_series = [](const Job& job) { return job.series.has_value(); };
  return chances > 0 || std::ranges::any_of(scenario.jobs, is_series) || scenario.inference.on ||
         !scenario.random_faults.empty() || world.has_varying_durations() ||
         std::any_of(scenario.events.begin(), scenario.events.end(), records_outage);
}

}  // namespace

Winner winner_by(Figure figure, double change, const std::optional<Interval>& interval) {
  const Better better = better_when(figure);
  if (better == Better::neither || change == 0) return Winner::neither;
  if (interval && interval->low <= 0 && interval->high >= 0) return Winner::neither;
  return (change < 0) == (better == Better::less) ? Winner::candidate : Winner::baseline;
}

PairedRun::PairedRun(const io::Input& input, const CompareOptions& options)
    : changes(options.changes), input_(input), load_(options.load) {
  std::erase_if(changes, io::sets_policy);
  load_.given_policy = options.candidate;
  Policy candidate = input.policy(load_);
  same_policy = changes.size() == options.changes.size() && options.candidate == options.baseline;
  if (!options.changes.empty())
    candidate.name += " with " + io::join(io::words_of(options.changes), ", ");
  io::watch_metrics(candidate, load_.import.metrics);
  load_.given_policy = options.baseline;
  if (load_.likely_makers.empty()) load_.likely_makers = {input.policy(load_)};
  auto baseline = std::make_shared<io::Setup>(input.load(load_));
  if (changes.empty()) io::check_fit(baseline->scenario, candidate);
  io::require_fleet_size(*baseline);
  std::shared_ptr<io::Setup> other = load_candidate(std::move(candidate), *baseline);
  if (!changes.empty()) {
    Scenario& before = baseline->scenario;
    Scenario& after = other->scenario;
    io::require_fleet_size(*other);
    // A node that has moved in the fleet must keep its luck.
    if (!same_ids(before, after)) before.draws_by_position = after.draws_by_position = false;
    rotations_ = {shared_nodes(before, after, before), shared_nodes(before, after, after)};
  }
  setups = {std::move(baseline), std::move(other)};
}

std::shared_ptr<io::Setup> PairedRun::load_candidate(Policy policy, io::Setup& baseline) {
  const io::fit::Fit* fit = baseline.fit.get();
  const bool shares_fit = fit == nullptr || fit->incidents.all.empty() ||
                          fit->options.plays_back == io::fit::only_follows_outages(policy);
  shares_world_ = shares_fit && changes.empty();
  if (shares_world_) {
    std::vector<Signal> events = std::exchange(baseline.scenario.events, {});
    auto other = std::make_shared<io::Setup>(baseline);
    other->policy = std::move(policy);
    baseline.scenario.events = std::move(events);
    return other;
  }
  io::LoadOptions own = load_;
  std::erase_if(own.sets, io::sets_policy);
  own.given_policy = std::move(policy);
  if (shares_fit) return std::make_shared<io::Setup>(load_changed(input_, own, changes, baseline));
  io::Setup unchanged = input_.load(own);
  return std::make_shared<io::Setup>(
      changes.empty() ? std::move(unchanged) : load_changed(input_, own, changes, unchanged));
}

PairedRun::Worlds PairedRun::as_loaded() const {
  return {{{setups.baseline, &setups.baseline->scenario}, setups.baseline->scenario.events},
          {{setups.candidate, &setups.candidate->scenario}, candidate_source().scenario.events}};
}

PairedRun::Worlds PairedRun::edited(const Edit& edit) const {
  const auto copy = [&](const Scenario& scenario, const io::Setup& source) {
    const auto changed = std::make_shared<Scenario>(scenario);
    const bool own_events = edit(*changed, source);
    return World{changed, own_events ? changed->events : source.scenario.events};
  };
  const World candidate = copy(setups.candidate->scenario, candidate_source());
  return {shares_world_ ? candidate : copy(setups.baseline->scenario, *setups.baseline), candidate};
}

PairedRun::Worlds PairedRun::resampled(std::uint32_t nth) const {
  return edited([this, nth](Scenario& scenario, const io::Setup& source) {
    const bool is_baseline = &source == setups.baseline.get();
    io::fit::resample_period(scenario, source.scenario.events, *source.fit,
                             fleet::detail::Draw(scenario.seed, "period").of(nth),
                             is_baseline ? rotations_.baseline : rotations_.candidate);
    return true;
  });
}

io::Setup PairedRun::reloaded(const std::string& setting, const io::Setup& side) const {
  io::LoadOptions options = load_;
  if (&side != setups.baseline.get())
    options.sets.insert(options.sets.end(), changes.begin(), changes.end());
  options.sets.push_back(setting);
  return input_.load(options);
}

Sides<Result> PairedRun::play(const Worlds& worlds, std::uint32_t nth_seed, Stop& stop,
                              Sides<RunLog>* logs, bool digest) const {
  const auto run = [&](const io::Setup& setup, RunLog* log, std::optional<Duration> duration) {
    const bool is_baseline = &setup == setups.baseline.get();
    const World& world = is_baseline ? worlds.baseline : worlds.candidate;
    SharedEvents events(world.events);
    RunOptions options{{&stop}, setup.scenario.seed + nth_seed, duration, &events, {}, digest};
    if (log != nullptr) {
      log->begin(setup, setups.baseline->scenario.duration.value_or(setups.baseline->last_event));
      options.sinks.push_back(log);
    }
    return setup.only_recorded_nodes
               ? io::simulate_partial_fleet(*world.scenario, setup.policy, options)
               : io::simulate(*world.scenario, setup.policy, options);
  };
  RunLog* const first = logs != nullptr ? &logs->baseline : nullptr;
  RunLog* const other = logs != nullptr ? &logs->candidate : nullptr;
  Sides<Result> results{run(*setups.baseline, first, {}), run(*setups.candidate, other, {})};
  // A policy that leaves a node broken is done sooner, and must not look cheaper for it.
  if (results.baseline.end < results.candidate.end) {
    results.baseline = run(*setups.baseline, first, results.candidate.end);
  } else if (results.candidate.end < results.baseline.end) {
    results.candidate = run(*setups.candidate, other, results.baseline.end);
  }
  return results;
}

bool PairedRun::is_recorded() const {
  return setups.baseline->reads_records && setups.baseline->fit != nullptr &&
         setups.baseline->scenario.monitors.empty();
}

bool PairedRun::makes_signals() const {
  const Scenario& scenario = setups.baseline->scenario;
  return (setups.baseline->fit == nullptr && !scenario.faults.empty()) ||
         !scenario.random_faults.empty() || !scenario.monitors.empty();
}

bool PairedRun::only_plays_back() const {
  const Scenario& scenario = setups.baseline->scenario;
  return !scenario.inference.on && !makes_signals() &&
         std::any_of(scenario.events.begin(), scenario.events.end(), records_outage);
}

bool PairedRun::may_be_random() const {
  return makes_signals() || leaves_to_chance(setups.baseline->scenario) ||
         leaves_to_chance(setups.candidate->scenario);
}

Scores score(const SeedSummaries& seeds, const SeedSummaries& periods) {
  Scores scores{mean_of(seeds.baseline), mean_of(seeds.candidate)};
  scores.identical = seeds.baseline == seeds.candidate;
  const bool resampled = !periods.baseline.empty();
  const SeedSummaries& runs = resampled ? periods : seeds;
  for (const std::vector<Summary>* side : {&runs.baseline, &runs.candidate}) {
    for (const Summary& run : *side) scores.chance = scores.chance || run != side->front();
  }
  for (std::size_t index = 0; index < figure_names.size(); ++index) {
    const auto figure = static_cast<Figure>(index);
    const std::optional<double> before = scores.baseline[figure];
    const std::optional<double> after = scores.candidate[figure];
    if (!before || !after) continue;
    std::vector<double> changes;
    for (std::size_t run = 0; scores.chance && run < runs.baseline.size(); ++run) {
      changes.push_back(runs.candidate[run][figure].value_or(0) -
                        runs.baseline[run][figure].value_or(0));
    }
    const double change = *after - *before;
    const std::optional<Interval> interval =
        resampled && scores.chance ? interval_about(change, changes) : interval_of_mean(changes);
    scores.differences[index] = {change, interval, winner_by(figure, change, interval)};
  }
  return scores;
}

}  // namespace fleet::study
