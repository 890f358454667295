#include "fleet/study/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "analysis/sentences.hpp"
#include "edits.hpp"
#include "fleet/io/summary.hpp"
#include "fleet/model/matcher.hpp"
#include "gating.hpp"

namespace fleet::study {
namespace {

constexpr std::uint32_t usual_seeds = 10;
using SeedSummaries = Sides<std::vector<Summary>>;

/// All the runs of one input.
struct Contest {
  MatchUp match;
  std::uint32_t seeds = 1;
  std::array<SeedSummaries, io::outlook_names.size()> summaries;  ///< Empty where not played.
  Sides<Witness> witnesses;
  Sides<Result> first;
  std::vector<std::uint64_t> matched;  ///< As `Comparison::rules`.

  [[nodiscard]] const SeedSummaries& under(io::Outlook outlook) const {
    const SeedSummaries& own = summaries[static_cast<std::size_t>(outlook)];
    return own.baseline.empty() ? summaries[0] : own;
  }
  [[nodiscard]] bool curable() const {
    return summaries[0].baseline[0][Figure::faults] && !match.only_plays_back();
  }
};

struct Bout {
  Contest* contest = nullptr;
  io::Outlook outlook = io::Outlook::usual;
  std::uint32_t seed = 0;
};

class Referee {
 public:
  Referee(const std::vector<io::Input>& inputs, const CompareOptions& options) : options_(options) {
    for (const io::Input& input : inputs) contests_.push_back({MatchUp(input, options)});
    std::vector<std::string> left_out = found_.warnings = io::unread_files(inputs);
    for (const Contest& contest : contests_) {
      const io::Setup& setup = *contest.match.setups.baseline;
      add_new(found_.warnings, setup.warnings);
      add_new(left_out, setup.left_out);
    }
    if (!options.gates.empty()) require_all_records(left_out);
    const Policy& baseline = contests_[0].match.setups.baseline->policy;
    const Policy& candidate = contests_[0].match.setups.candidate->policy;
    found_.baseline = baseline.name;
    found_.candidate = candidate.name;
    found_.rules = rule_changes(baseline, candidate);
    const std::uint32_t seeds = options.seeds.value_or(options.load.seed ? 1 : usual_seeds);
    found_.seeds = options.seeds.value_or(1);
    for (Contest& contest : contests_) {
      contest.seeds = contest.match.may_be_random() ? seeds : 1;
      found_.seeds = std::max(found_.seeds, contest.seeds);
      contest.matched.resize(found_.rules.size());
      if (found_.rules.empty()) continue;
      contest.witnesses.candidate.wants =
          contest.match.makes_signals() ? Witness::Wants::signals : Witness::Wants::alerts;
    }
  }

  Comparison judge() && {
    play();
    found_.scores = total(io::Outlook::usual);
    found_.judged_by = options_.judged_by.value_or(found_.scores[Figure::lost_gpu_hours].change
                                                       ? Figure::lost_gpu_hours
                                                       : Figure::unavailable_node_hours);
    for (Contest& contest : contests_) add_input(contest);
    sort_incidents(found_.groups);
    if (!inferred_) found_.outlooks.clear();
    for (OutlookComparison& each : found_.outlooks) each.scores = total(each.outlook);
    require_known(found_.judged_by, "--judge-by");
    if (!options_.judged_by) withhold_empty_wins();
    apply_gates();
    std::sort(found_.violations.begin(), found_.violations.end());
    return std::move(found_);
  }

 private:
  void play() {
    std::vector<Bout> bouts;
    for (Contest& contest : contests_) {
      const Scenario& scenario = contest.match.setups.baseline->scenario;
      const bool infers = scenario.inference.on && !scenario.events.empty();
      if (infers) {
        const std::vector<std::string> assumes = contest.match.prepare_outlooks();
        found_.outlooks = {{io::Outlook::hopeful, assumes[0]}, {io::Outlook::gloomy, assumes[1]}};
      }
      for (std::size_t outlook = 0; outlook < (infers ? contest.summaries.size() : 1); ++outlook) {
        contest.summaries[outlook].baseline.resize(contest.seeds);
        contest.summaries[outlook].candidate.resize(contest.seeds);
        for (std::uint32_t seed = 0; seed < contest.seeds; ++seed) {
          bouts.push_back({&contest, static_cast<io::Outlook>(outlook), seed});
        }
      }
    }
    parallel_for(bouts.size(), options_.work,
                 [&](std::size_t index, Stop& stop) { play(bouts[index], stop); });
  }

  void play(const Bout& bout, Stop& stop) {
    Contest& contest = *bout.contest;
    const bool first = bout.outlook == io::Outlook::usual && bout.seed == 0;
    Sides<Result> results =
        contest.match.play(bout.outlook, bout.seed, stop, first ? &contest.witnesses : nullptr);
    SeedSummaries& summaries = contest.summaries[static_cast<std::size_t>(bout.outlook)];
    summaries.baseline[bout.seed] = results.baseline.summary;
    summaries.candidate[bout.seed] = results.candidate.summary;
    const std::scoped_lock lock(mutex_);
    take_note(bout, *contest.match.setups.baseline, results.baseline);
    take_note(bout, *contest.match.setups.candidate, results.candidate);
    if (first) contest.first = std::move(results);
  }

  void take_note(const Bout& bout, const io::Setup& setup, const Result& result) {
    for (const std::string& line : io::violation_lines(setup, result)) {
      found_.violations.push_back(fmt::format("{} (seed {}, {} outlook)", line,
                                              setup.scenario.seed + bout.seed,
                                              name_of(bout.outlook)));
    }
    if (bout.outlook != io::Outlook::usual) return;
    for (const std::uint64_t uses : result.assumption_uses) inferred_ = inferred_ || uses > 0;
    for (std::size_t index = 0; index < found_.rules.size(); ++index) {
      std::uint64_t& most = bout.contest->matched[index];
      most = std::max(most, matched_by(found_.rules[index].name, setup.policy, result));
    }
  }

  [[nodiscard]] Scores total(io::Outlook outlook) const {
    SeedSummaries totals;
    for (std::uint32_t seed = 0; seed < found_.seeds; ++seed) {
      SeedSummaries inputs;
      for (const Contest& contest : contests_) {
        const SeedSummaries& played = contest.under(outlook);
        inputs.baseline.push_back(played.baseline[seed % contest.seeds]);
        inputs.candidate.push_back(played.candidate[seed % contest.seeds]);
      }
      totals.baseline.push_back(total_of(inputs.baseline));
      totals.candidate.push_back(total_of(inputs.candidate));
    }
    return score(totals);
  }

  void add_input(Contest& contest) {
    const auto& [baseline, candidate] = contest.match.setups;
    const std::size_t input = found_.inputs.size();
    const Edits edits(*candidate, found_.rules);
    for (Demotion& demotion : find_demotions(contest.match, contest.witnesses, edits)) {
      demotion.input = input;
      found_.demotions.push_back(std::move(demotion));
    }
    for (std::size_t index = 0; index < found_.rules.size(); ++index) {
      found_.rules[index].matched += contest.matched[index];
    }
    add_new(found_.notes, baseline->notes);
    add_new(found_.assumptions, io::assumptions_used(*baseline, contest.first.baseline));
    if (contest.first.baseline.cut_short || contest.first.candidate.cut_short) {
      found_.assumptions.push_back(
          fmt::format("A run of {} was still busy when its time to play out had passed, and both "
                      "were ended there.",
                      baseline->name));
    }
    found_.inputs.push_back({baseline->name,
                             score(contest.summaries[0]),
                             {baseline, std::move(contest.first.baseline),
                              std::move(contest.witnesses.baseline.decisions)},
                             {candidate, std::move(contest.first.candidate),
                              std::move(contest.witnesses.candidate.decisions)},
                             contest.curable(),
                             contest.match.may_be_random()});
    add_incidents(found_, input, edits);
  }

  /// Where a repair can cure nothing, the policy that does least would always win.
  void withhold_empty_wins() {
    const auto withhold = [&](Scores& scores) {
      scores.differences[static_cast<std::size_t>(found_.judged_by)].winner = Winner::neither;
    };
    const auto empty_under = [&](io::Outlook outlook) {
      return std::none_of(contests_.begin(), contests_.end(), [&](const Contest& contest) {
        const SeedSummaries& played = contest.under(outlook);
        return contest.curable() && played.baseline != played.candidate;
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
    for (const std::string& glob : options_.waived) {
      bool used = false;
      for (RuleChange& rule : found_.rules) {
        if (!fleet::detail::glob_match(glob, rule.name)) continue;
        rule.waived = used = true;
      }
      if (!used) found_.warnings.push_back(fmt::format("--waive {} fits no changed rule", glob));
    }
  }

  const CompareOptions& options_;
  std::vector<Contest> contests_;
  Comparison found_;
  bool inferred_ = false;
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
  return Referee(inputs, options).judge();
}

}  // namespace fleet::study
