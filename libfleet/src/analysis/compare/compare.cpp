#include "fleet/study/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "analysis/sentences.hpp"
#include "changes.hpp"
#include "edits.hpp"
#include "fleet/io/prices.hpp"
#include "fleet/io/summary.hpp"
#include "fleet/model/matcher.hpp"
#include "gating.hpp"
#include "input_runs.hpp"
#include "output/money.hpp"
#include "yearly_cost.hpp"

namespace fleet::study {
namespace {

constexpr std::uint32_t usual_seeds = 10;
constexpr std::uint32_t usual_periods = 50;

struct RunSpec {
  InputRuns* runs = nullptr;
  const PairedRun::Worlds* worlds = nullptr;  ///< Null for a resampled period.
  io::Outlook outlook = io::Outlook::usual;
  std::uint32_t seed = 0;
};

void resize(SeedSummaries& summaries, std::size_t size) {
  summaries.baseline.resize(size);
  summaries.candidate.resize(size);
}

Figure usual_judge(const Scores& scores) {
  for (const Figure figure : {Figure::cost, Figure::wasted_gpu_hours}) {
    if (scores[figure].change) return figure;
  }
  return Figure::unavailable_node_hours;
}

/// The options, with the one policy that the inputs have on both sides.
CompareOptions with_own_policy(const std::vector<io::Input>& inputs, CompareOptions options) {
  options.baseline = inputs[0].policy(options.load);
  for (const io::Input& input : inputs) {
    if (input.policy(options.load) == options.baseline) continue;
    throw io::Error(fmt::format("{} and {} have different policies; name one with --policy",
                                inputs[0].name(), input.name()));
  }
  options.candidate = changed_policy(options.load.sets, options.changes, [&](const auto& sets) {
    io::LoadOptions load = options.load;
    load.sets = sets;
    return inputs[0].policy(load);
  });
  std::erase_if(options.load.sets, io::sets_policy);
  return options;
}

class ComparisonRunner {
 public:
  ComparisonRunner(const std::vector<io::Input>& inputs, const CompareOptions& options)
      : options_(options) {
    for (const io::Input& input : inputs) inputs_.push_back({PairedRun(input, options)});
    std::vector<std::string> left_out = found_.warnings = io::unread_files(inputs);
    for (const InputRuns& runs : inputs_) {
      const io::Setup& setup = *runs.pair.setups.baseline;
      add_new(found_.warnings, setup.warnings);
      const io::Setup& other = *runs.pair.setups.candidate;
      add_new(found_.warnings, other.warnings);
      add_new(found_.warnings, io::policy_warnings(other.policy, other.scenario.fleet));
      add_new(left_out, setup.left_out);
      add_new(left_out, other.left_out);
    }
    if (!options.gates.empty()) require_all_records(left_out);
    const Policy& baseline = inputs_[0].pair.setups.baseline->policy;
    const Policy& candidate = inputs_[0].pair.setups.candidate->policy;
    found_.baseline = baseline.name;
    found_.candidate = candidate.name;
    found_.changes = options.changes;
    found_.rules = rule_changes(baseline, candidate);
    const std::uint32_t seeds = options.seeds.value_or(options.load.seed ? 1 : usual_seeds);
    found_.seeds = options.seeds.value_or(1);
    for (InputRuns& runs : inputs_) {
      runs.seeds = runs.pair.may_be_random() ? seeds : 1;
      found_.seeds = std::max(found_.seeds, runs.seeds);
      if (runs.pair.is_recorded()) found_.periods = std::max(usual_periods, seeds);
      runs.matched.resize(found_.rules.size());
      runs.logs.baseline.keeps = runs.logs.candidate.keeps = options.keeps_decisions;
      runs.logs.candidate.wants_alerts = !found_.rules.empty();
    }
  }

  Comparison judge() && {
    play();
    found_.scores = score(total(io::Outlook::usual), total_of_periods());
    for (InputRuns& runs : inputs_) add_input(runs);
    found_.yearly = yearly_cost(found_, io::currency_of(options_.load));
    choose_judge();
    sort_incidents(found_.groups);
    if (std::ranges::none_of(inputs_, &InputRuns::inferred)) found_.outlooks.clear();
    for (OutlookComparison& each : found_.outlooks) {
      each.scores = score(total(each.outlook));
      if (found_.periods == 0) continue;
      // The luck of one period's repairs would pass for the interval that the other figures have.
      for (Difference& difference : each.scores.differences) difference.interval.reset();
    }
    require_known(found_.judged_by, "--judge-by");
    if (!options_.judged_by) withhold_empty_wins();
    apply_gates();
    weigh_unknowns(found_, inputs_, afterwards());
    apply_waivers();
    std::sort(found_.violations.begin(), found_.violations.end());
    return std::move(found_);
  }

 private:
  void play() {
    std::vector<RunSpec> specs;
    std::deque<PairedRun::Worlds> worlds;
    for (InputRuns& runs : inputs_) {
      const Scenario& scenario = runs.pair.setups.baseline->scenario;
      const bool infers =
          scenario.inference.on && !scenario.inference.absences_known && !scenario.events.empty();
      if (infers) found_.outlooks.clear();
      for (std::size_t index = 0; index < (infers ? runs.summaries.size() : 1); ++index) {
        const auto outlook = static_cast<io::Outlook>(index);
        worlds.push_back(index == 0 ? runs.pair.as_loaded() : under(outlook, runs.pair));
        resize(runs.summaries[index], runs.seeds);
        for (std::uint32_t seed = 0; seed < runs.seeds; ++seed) {
          specs.push_back({&runs, &worlds.back(), outlook, seed});
        }
      }
      if (!runs.pair.is_recorded()) continue;
      resize(runs.periods, found_.periods);
      for (std::uint32_t nth = 0; nth < found_.periods; ++nth)
        specs.push_back({&runs, nullptr, {}, nth});
    }
    parallel_for(runs_ = specs.size(), options_.work,
                 [&](std::size_t index, Stop& stop) { play(specs[index], stop); });
  }

  PairedRun::Worlds under(io::Outlook outlook, const PairedRun& pair) {
    OutlookComparison& entry = found_.outlooks.emplace_back(OutlookComparison{outlook});
    return pair.edited([&](Scenario& scenario, const io::Setup& /*source*/) {
      entry.assumes = io::take_outlook(scenario, outlook);
      return false;
    });
  }

  /// For runs whose number is not known ahead. They can still be cancelled.
  [[nodiscard]] Work afterwards() const {
    Work work = options_.work;
    if (work.progress) {
      work.progress = [this](auto /*done*/, auto /*total*/) {
        return options_.work.progress(runs_, runs_);
      };
    }
    return work;
  }

  void play(const RunSpec& spec, Stop& stop) {
    InputRuns& runs = *spec.runs;
    const bool resampled = spec.worlds == nullptr;
    const bool first = !resampled && spec.outlook == io::Outlook::usual && spec.seed == 0;
    Sides<Result> results = runs.pair.play(
        resampled ? runs.pair.resampled(spec.seed) : *spec.worlds, spec.seed, stop,
        first ? &runs.logs : nullptr, !resampled && spec.outlook == io::Outlook::usual);
    SeedSummaries& summaries =
        resampled ? runs.periods : runs.summaries[static_cast<std::size_t>(spec.outlook)];
    summaries.baseline[spec.seed] = results.baseline.summary;
    summaries.candidate[spec.seed] = results.candidate.summary;
    const std::scoped_lock lock(mutex_);
    take_note(spec, *runs.pair.setups.baseline, results.baseline);
    take_note(spec, *runs.pair.setups.candidate, results.candidate);
    if (first) runs.first = std::move(results);
  }

  void take_note(const RunSpec& spec, const io::Setup& setup, const Result& result) {
    for (const std::string& line : io::violation_lines(setup, result)) {
      found_.violations.push_back(fmt::format("{} (seed {}, {} outlook)", line,
                                              setup.scenario.seed + spec.seed,
                                              name_of(spec.outlook)));
    }
    if (spec.outlook != io::Outlook::usual || spec.worlds == nullptr) return;
    for (const std::uint64_t uses : result.assumption_uses) spec.runs->inferred |= uses > 0;
    for (std::size_t index = 0; index < found_.rules.size(); ++index) {
      std::uint64_t& most = spec.runs->matched[index];
      most = std::max(most, matched_by(found_.rules[index].name, setup.policy, result));
    }
  }

  /// An input with fewer runs than `count` repeats them.
  [[nodiscard]] SeedSummaries total(std::uint32_t count, const auto& runs_of) const {
    SeedSummaries totals;
    for (std::uint32_t nth = 0; nth < count; ++nth) {
      SeedSummaries inputs;
      for (const InputRuns& runs : inputs_) {
        const SeedSummaries& played = runs_of(runs);
        inputs.baseline.push_back(played.baseline[nth % played.baseline.size()]);
        inputs.candidate.push_back(played.candidate[nth % played.baseline.size()]);
      }
      totals.baseline.push_back(total_of(inputs.baseline));
      totals.candidate.push_back(total_of(inputs.candidate));
    }
    return totals;
  }

  [[nodiscard]] SeedSummaries total(io::Outlook outlook) const {
    return total(
        found_.seeds, [&](const InputRuns& runs) -> auto& { return runs.under(outlook); });
  }

  [[nodiscard]] SeedSummaries total_of_periods() const {
    return total(
        found_.periods, [](const InputRuns& runs) -> auto& {
          return runs.periods.baseline.empty() ? runs.summaries[0] : runs.periods;
        });
  }

  void add_input(InputRuns& runs) {
    const auto& [baseline, candidate] = runs.pair.setups;
    const std::size_t input = found_.inputs.size();
    const Edits edits(candidate->policy, baseline->scenario, found_.rules);
    for (Demotion& demotion : find_demotions(runs.pair, runs.logs, edits)) {
      demotion.input = input;
      found_.demotions.push_back(std::move(demotion));
    }
    for (std::size_t index = 0; index < found_.rules.size(); ++index) {
      found_.rules[index].matched += runs.matched[index];
    }
    add_new(found_.notes, baseline->notes);
    add_new(found_.assumptions, io::assumptions_used(*baseline, runs.first.baseline));
    if (runs.first.baseline.cut_short || runs.first.candidate.cut_short) {
      found_.assumptions.push_back(
          fmt::format("A run of {} was still busy when its time to play out had passed, and both "
                      "were ended there.",
                      baseline->name));
    }
    found_.inputs.push_back(
        {baseline->name,
         score(runs.summaries[0], runs.periods),
         {baseline, std::move(runs.first.baseline), std::move(runs.logs.baseline.decisions)},
         {candidate, std::move(runs.first.candidate), std::move(runs.logs.candidate.decisions)},
         runs.curable(),
         runs.pair.may_be_random()});
    if (runs.pair.is_recorded()) check_baseline(found_.inputs.back(), runs.logs);
    const InputComparison& added = found_.inputs.back();
    Sides<Episodes> episodes{
        std::move(runs.logs.baseline.episodes).finish(added.baseline.result.end),
        std::move(runs.logs.candidate.episodes).finish(added.candidate.result.end)};
    runs.logs = {};
    add_incidents(found_, input, std::move(episodes), edits);
    const Scores& scores = found_.inputs.back().scores;
    for (const Summary* side : {&scores.baseline, &scores.candidate}) {
      const std::string missing = io::missing_costs_text(baseline->scenario, *side);
      if (missing.empty()) continue;
      add_new(found_.warnings, {baseline->name + ": " + missing});
      require_whole_cost(options_.gates, found_.warnings.back());
    }
  }

  void choose_judge() {
    const auto one_sided = [](const YearlyCost::Part& part) {
      return !part.change() && part.baseline.value_or(0) + part.candidate.value_or(0) > 0;
    };
    if (found_.yearly && std::ranges::any_of(found_.yearly->parts, one_sided)) {
      const std::string why =
          "one side's cost has a part that the other's lacks, so they cannot be compared";
      if (options_.judged_by == Figure::cost) throw io::Error({"--judge-by"}, why);
      found_.warnings.push_back(why);
      found_.yearly.reset();
      found_.scores.differences[static_cast<std::size_t>(Figure::cost)] = {};
    }
    found_.judged_by = options_.judged_by.value_or(usual_judge(found_.scores));
  }

  /// Where a repair can cure nothing, the policy that does least would always win.
  void withhold_empty_wins() {
    const auto withhold = [&](Scores& scores) {
      scores.differences[static_cast<std::size_t>(found_.judged_by)].winner = Winner::neither;
    };
    const auto empty_under = [&](io::Outlook outlook) {
      return std::none_of(inputs_.begin(), inputs_.end(), [&](const InputRuns& runs) {
        const SeedSummaries& played = runs.under(outlook);
        return runs.curable() && played.baseline != played.candidate;
      });
    };
    found_.unjudged = !found_.scores.identical && empty_under(io::Outlook::usual);
    if (found_.unjudged) withhold(found_.scores);
    for (OutlookComparison& each : found_.outlooks) {
      if (empty_under(each.outlook)) withhold(each.scores);
    }
    for (InputComparison& input : found_.inputs) {
      if (!input.curable) withhold(input.scores);
    }
  }

  void require_known(Figure figure, const std::string& option) const {
    for (const InputComparison& input : found_.inputs) {
      if (!input.scores[figure].change)
        throw io::Error({option}, unknown_figure(figure, input.name));
    }
  }

  void apply_gates() {
    if (!options_.gates.empty()) require_signals(found_);
    for (const Gate& gate : options_.gates) {
      require_known(gate.figure, fmt::format("--fail-if '{}'", gate.text));
      found_.gates.push_back(test_gate(gate, found_));
    }
  }

  void apply_waivers() {
    const auto waive = [](auto& all, const std::string& glob) {
      bool used = false;
      for (auto& each : all) {
        if (fleet::detail::glob_match(glob, each.name)) each.waived = used = true;
      }
      return used;
    };
    for (const std::string& glob : options_.waived) {
      const bool of_a_rule = waive(found_.rules, glob);
      if (!waive(found_.unknowns, glob) && !of_a_rule) {
        found_.warnings.push_back(
            fmt::format("--waive {} fits no changed rule, and no assumption in doubt", glob));
      }
    }
    for (const Unknown& unknown : found_.unknowns) {
      if (unknown.waived) continue;
      if (!unknown.candidate_wins_if.empty()) {
        found_.scores.differences[static_cast<std::size_t>(found_.judged_by)].winner =
            Winner::neither;
      }
      for (GateResult& gate : found_.gates) {
        gate.failed |=
            std::ranges::count(gate.doubts, unknown.name, &GateResult::Doubt::unknown) > 0;
      }
    }
  }

  const CompareOptions& options_;
  std::vector<InputRuns> inputs_;
  Comparison found_;
  std::size_t runs_ = 0;
  std::mutex mutex_;
};

}  // namespace

Comparison compare(const std::vector<io::Input>& inputs, const CompareOptions& options) {
  if (inputs.empty()) throw io::Error("a comparison needs an input");
  if (options.seeds == 0U) throw io::Error("a comparison needs a seed or more");
  if (options.judged_by && better_when(*options.judged_by) == Better::neither) {
    throw io::Error({"--judge-by"}, fmt::format("neither more nor fewer {} is better",
                                                name_of(*options.judged_by)));
  }
  if (options.judged_by) require_prices(*options.judged_by, options.load.prices, {"--judge-by"});
  for (const Gate& gate : options.gates) {
    require_prices(gate.figure, options.load.prices, {fmt::format("--fail-if '{}'", gate.text)});
  }
  if (!options.own_policy) return ComparisonRunner(inputs, options).judge();
  return ComparisonRunner(inputs, with_own_policy(inputs, options)).judge();
}

}  // namespace fleet::study
