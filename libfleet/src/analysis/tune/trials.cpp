#include "trials.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/compare/changes.hpp"
#include "analysis/compare/unknowns.hpp"
#include "fleet/io/simulate.hpp"
#include "fleet/io/summary.hpp"
#include "fleet/study/explore.hpp"

namespace fleet::study {
namespace {

/// Past the most periods and seeds that a comparison takes.
constexpr std::uint32_t first_sample = 1'000'000;

Result run_on(const io::Setup& setup, const Scenario& scenario, const Policy& policy,
              const RunOptions& options) {
  Result result = setup.only_recorded_nodes ? io::simulate_partial_fleet(scenario, policy, options)
                                            : io::simulate(scenario, policy, options);
  if (result.violations.empty()) return result;
  throw std::logic_error(io::violation_lines(setup, result).front());
}

RunOptions options_for(const TuneTask& task, const Scenario& scenario, Sink& stop) {
  return {{&stop}, scenario.seed + first_sample + task.nth, task.duration, nullptr, {}, false};
}

void add_outlooks(std::vector<Supposition>& all) {
  for (const io::Outlook outlook : {io::Outlook::hopeful, io::Outlook::gloomy}) {
    const std::string name(name_of(outlook));
    all.push_back({name, fmt::format("the {} outlook holds", name),
                   [outlook](Scenario& scenario, const io::Setup& /*source*/) {
                     io::take_outlook(scenario, outlook);
                     return false;
                   }});
  }
}

}  // namespace

Trials::Trials(std::vector<io::Input> all, const TuneOptions& options)
    : inputs(std::move(all)), candidates(options.load), load_(options.load) {
  std::erase_if(load_.sets, io::sets_policy);
  load_.policy.clear();
  // The records were made under one policy, whichever is tried on them.
  if (load_.likely_makers.empty()) load_.likely_makers = {candidates.policy({})};
}

std::shared_ptr<const io::Setup> Trials::setup(std::size_t input, const EditList& edits) {
  const EditList changes = world_edits(edits);
  const auto recorded = changes.empty() ? nullptr : setup(input);
  const std::scoped_lock lock(loading_);
  std::shared_ptr<const io::Setup>& kept = setups_[{input, changes}];
  if (kept != nullptr) return kept;
  io::LoadOptions options = load_;
  options.given_policy = candidates.policy({});
  const io::Input& source = inputs.at(input);
  io::Setup loaded =
      changes.empty() ? source.load(options) : load_changed(source, options, changes, *recorded);
  io::require_fleet_size(loaded);
  return kept = std::make_shared<const io::Setup>(std::move(loaded));
}

CompareOptions Trials::comparing(const EditList& edits) {
  return {.baseline = candidates.policy({}),
          .candidate = candidates.policy(edits),
          .load = load_,
          .changes = world_edits(edits)};
}

Result Trials::play_original(std::size_t input, std::vector<Sink*> sinks) {
  const auto source = setup(input);
  return run_on(*source, source->scenario, source->policy,
                {std::move(sinks), source->scenario.seed + first_sample});
}

TuneAnswer Trials::play(const TuneTask& task, Sink& stop) {
  if (task.kind == TuneTask::Kind::storms) return {.violations = storm(task, stop)};
  return task.kind == TuneTask::Kind::sample ? sample(task, stop) : suppose(task, stop);
}

TuneAnswer Trials::sample(const TuneTask& task, Sink& stop) {
  const auto source = setup(task.input);
  const Scenario& original = source->scenario;
  const bool recorded = source->reads_records && source->fit && original.monitors.empty();
  TuneAnswer answer;
  std::shared_ptr<const io::Setup> loaded;
  Scenario period;
  for (const EditList& edits : task.candidates) {
    const auto own = setup(task.input, edits);
    if (std::exchange(loaded, own) != own && recorded) {
      period = own->scenario;
      io::fit::resample_period(
          period, own->scenario.events, *own->fit,
          fleet::detail::Draw(original.seed, "period").of(first_sample + task.nth),
          shared_nodes(original, period, period));
    }
    answer.figures.push_back(run_on(*own, recorded ? period : own->scenario,
                                    candidates.policy(edits), options_for(task, original, stop))
                                 .summary);
  }
  return answer;
}

TuneAnswer Trials::suppose(const TuneTask& task, Sink& stop) {
  const auto open = doubts(task.input, task.candidates.at(0), task.candidates.at(1));
  const PairedRun& pair = open->pair;
  const auto supposed = [&](const io::Setup& source) {
    Scenario scenario = source.scenario;
    open->suppositions.at(task.which).edit(scenario, source);
    return scenario;
  };
  const Scenario before = supposed(*pair.setups.baseline);
  const Scenario after = pair.changes.empty() ? before : supposed(*pair.setups.candidate);
  TuneAnswer answer;
  for (const EditList& edits : task.candidates) {
    answer.figures.push_back(run_on(*pair.setups.baseline,
                                    edits == task.candidates[1] ? after : before,
                                    candidates.policy(edits), options_for(task, before, stop))
                                 .summary);
  }
  return answer;
}

std::vector<std::string> Trials::storm(const TuneTask& task, Sink& stop) {
  const auto go_on = [&](auto /*done*/, auto /*total*/) {
    stop.progress(0);
    return true;
  };
  const Exploration exploration = explore({.given_policy = candidates.policy(task.candidates.at(0)),
                                           .sets = steps_of_world(),
                                           .first_seed = task.nth,
                                           .seeds = task.which,
                                           .work = {1, go_on},
                                           .shrinks = false});
  std::vector<std::string> violations;
  violations.reserve(exploration.found.size());
  for (const Counterexample& each : exploration.found) {
    violations.push_back(each.property + ": " + each.cause);
  }
  return violations;
}

/// A policy may name actions and tests that only its site has.
std::vector<std::string> Trials::steps_of_world() {
  const Physics usual;
  const auto source = setup(0);
  std::vector<std::string> sets;
  for (const Action& action : source->scenario.world.actions) {
    if (find_named(usual.actions, action.name) != nullptr) continue;
    sets.push_back(fmt::format("world.actions.{}={{takes: {}, strength: {}, keeps_scratch: {}}}",
                               path_step(action.name), io::duration_text(action.takes.at(0.5)),
                               action.strength, action.keeps_scratch));
  }
  for (const Test& test : source->scenario.world.tests) {
    if (find_named(usual.tests, test.name) != nullptr) continue;
    sets.push_back(fmt::format("world.tests.{}={{takes: {}, catches: {}}}", path_step(test.name),
                               io::duration_text(test.takes.at(0.5)), test.catches));
  }
  return sets;
}

std::shared_ptr<const Doubts> Trials::doubts(std::size_t input, const EditList& before,
                                             const EditList& after) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(step_, {before, after}) != std::pair(before, after)) doubts_.clear();
  if (const auto found = doubts_.find(input); found != doubts_.end()) return found->second;
  CompareOptions options = comparing(after);
  options.baseline = candidates.policy(before);
  for (const std::string& change : world_edits(before)) {
    options.load.sets.push_back(change);
    std::erase(options.changes, change);
  }
  const auto open = std::make_shared<Doubts>(Doubts{PairedRun(inputs.at(input), options)});
  const bool inferred = std::ranges::any_of(play_original(input, {}).assumption_uses,
                                            [](std::uint64_t uses) { return uses > 0; });
  for (const OpenQuestion& question : open_questions(open->pair, inferred)) {
    for (const double end : {question.low, question.high}) {
      if (end == question.assumed) continue;
      open->suppositions.push_back({question.name, question.text(end), question.suppose(end)});
    }
  }
  if (inferred && !setup(input)->scenario.inference.absences_known) {
    add_outlooks(open->suppositions);
  }
  return doubts_[input] = open;
}

TuneWorker::TuneWorker(const std::vector<io::Input>& inputs, const TuneOptions& options)
    : trials_(std::make_shared<Trials>(inputs, options)) {}

TuneAnswer TuneWorker::play(const TuneTask& task, Sink& stop) const {
  return trials_->play(task, stop);
}

}  // namespace fleet::study
