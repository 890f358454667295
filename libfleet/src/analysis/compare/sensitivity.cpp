// Whether the winner or a gate hangs on what the records cannot tell.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "input_runs.hpp"
#include "unknowns.hpp"

namespace fleet::study {
namespace {

/// Of more seeds, only the change from the same ones' usual runs is taken.
constexpr std::uint32_t most_seeds = 10;
constexpr int halvings = 5;

/// The mean figures of each input.
using Means = Sides<std::vector<Summary>>;

class Sensitivity {
 public:
  Sensitivity(Comparison& comparison, std::span<const InputRuns> inputs, const Work& work)
      : found_(comparison), inputs_(inputs), work_(work), usual_(under(io::Outlook::usual)) {}

  void weigh_outlook(io::Outlook outlook) {
    const std::string name(name_of(outlook));
    const std::string holds = fmt::format("the {} outlook holds", name);
    Unknown unknown{name, "the usual outlook holds"};
    const Means means = under(outlook);
    note_sway(means, fmt::format("repairs {} (the {} outlook)",
                                 outlook == io::Outlook::gloomy ? "are slower and cure less"
                                                                : "are faster and cure more",
                                 name));
    if (found_.winner() != Winner::neither && overturns(means)) {
      unknown.candidate_wins_if = leader(means) == Winner::candidate
                                      ? holds
                                      : fmt::format("the {} outlook does not hold", name);
    }
    if (try_gates(means, name, holds) || !unknown.candidate_wins_if.empty()) {
      found_.unknowns.push_back(std::move(unknown));
    }
  }

  /// `questions` has the same one for each input that leaves it open, and null for the others.
  void weigh(const std::vector<const OpenQuestion*>& questions, const OpenQuestion& question) {
    const bool contested = found_.winner() != Winner::neither || question.of_a_signal;
    if (!contested && found_.gates.empty()) return;
    Unknown unknown{question.name, question.text(question.assumed)};
    bool gate_hangs = false;
    for (const double end : {question.low, question.high}) {
      if (end == question.assumed) continue;
      const Means means = supposing(questions, end);
      note_sway(means, question.text(end));
      gate_hangs = try_gates(means, question.name, question.text(end)) || gate_hangs;
      if (!contested || !overturns(means) || !unknown.candidate_wins_if.empty()) continue;
      const bool wins_there = leader(means) == Winner::candidate;
      if (question.unit == OpenQuestion::Unit::yes_or_no) {
        unknown.candidate_wins_if = question.text(wins_there ? end : question.assumed);
        continue;
      }
      unknown.break_even = break_even(questions, question.assumed, end, change(means));
      unknown.candidate_wins_if = question.text(
          *unknown.break_even, wins_there == (end < question.assumed) ? "under " : "over ");
    }
    if (gate_hangs || !unknown.candidate_wins_if.empty())
      found_.unknowns.push_back(std::move(unknown));
  }

 private:
  [[nodiscard]] Means under(io::Outlook outlook) const {
    Means means;
    for (const InputRuns& runs : inputs_) {
      means.baseline.push_back(mean_of(runs.under(outlook).baseline));
      means.candidate.push_back(mean_of(runs.under(outlook).candidate));
    }
    return means;
  }

  [[nodiscard]] Means supposing(const std::vector<const OpenQuestion*>& questions,
                                double amount) const {
    Means means = usual_;
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      if (questions[input] == nullptr) continue;
      const InputRuns& runs = inputs_[input];
      const PairedRun::Worlds worlds = runs.pair.edited(questions[input]->suppose(amount));
      std::vector<Sides<Summary>> played(std::min(runs.seeds, most_seeds));
      parallel_for(played.size(), work_, [&](std::size_t seed, Stop& stop) {
        const Sides<Result> results =
            runs.pair.play(worlds, static_cast<std::uint32_t>(seed), stop, nullptr, false);
        played[seed] = {results.baseline.summary, results.candidate.summary};
      });
      const double weight = 1 / static_cast<double>(played.size());
      for (std::size_t seed = 0; seed < played.size(); ++seed) {
        shift(means.baseline[input], runs.summaries[0].baseline[seed], played[seed].baseline,
              weight);
        shift(means.candidate[input], runs.summaries[0].candidate[seed], played[seed].candidate,
              weight);
      }
    }
    return means;
  }

  static void shift(Summary& mean, const Summary& from, const Summary& to, double weight) {
    for (std::size_t index = 0; index < figure_names.size(); ++index) {
      const auto figure = static_cast<Figure>(index);
      if (!mean[figure]) continue;
      const double moved = weight * (to[figure].value_or(0) - from[figure].value_or(0));
      mean[figure] = mean[figure].value_or(0) + moved;
    }
  }

  [[nodiscard]] double change(const Means& means) const {
    const Figure figure = found_.judged_by;
    return total_of(means.candidate)[figure].value_or(0) -
           total_of(means.baseline)[figure].value_or(0);
  }

  void note_sway(const Means& means, std::string supposing) {
    const double usual = change(usual_);
    const double widest = found_.sway ? std::abs(found_.sway->change - usual) : 0;
    if (std::abs(change(means) - usual) > std::max(widest, 1e-6 * std::abs(usual))) {
      found_.sway = {std::move(supposing), change(means)};
    }
  }

  [[nodiscard]] Winner leader(const Means& means) const {
    return winner_by(found_.judged_by, change(means));
  }

  [[nodiscard]] bool overturns(const Means& means) const {
    return change(means) * change(usual_) < 0;
  }

  [[nodiscard]] double break_even(const std::vector<const OpenQuestion*>& questions, double near,
                                  double far, double at_far) const {
    double at_near = change(usual_);
    for (int round = 0; round < halvings; ++round) {
      const double middle = (near + far) / 2;
      const double at_middle = change(supposing(questions, middle));
      const bool same_side = at_middle * at_near > 0;
      (same_side ? near : far) = middle;
      (same_side ? at_near : at_far) = at_middle;
    }
    return near + (far - near) * at_near / (at_near - at_far);
  }

  /// Whether any gate that holds as things are assumed would fail.
  bool try_gates(const Means& means, const std::string& name, const std::string& supposed) {
    bool hangs = false;
    for (GateResult& result : found_.gates) {
      const Gate& gate = result.gate;
      const auto fails_on = [&](const Summary& baseline, const Summary& candidate) {
        const double value = gated_value(gate, baseline[gate.figure].value_or(0),
                                         candidate[gate.figure].value_or(0));
        if (trips(gate, value)) result.doubts.push_back({name, supposed, value});
        return trips(gate, value);
      };
      if (result.failed) continue;
      bool fails = fails_on(total_of(means.baseline), total_of(means.candidate));
      for (std::size_t input = 0; !fails && input < inputs_.size(); ++input) {
        fails = fails_on(means.baseline[input], means.candidate[input]);
      }
      hangs = hangs || fails;
    }
    return hangs;
  }

  Comparison& found_;
  std::span<const InputRuns> inputs_;
  const Work& work_;
  const Means usual_;
};

}  // namespace

void weigh_unknowns(Comparison& comparison, std::span<const InputRuns> inputs, const Work& work) {
  if (comparison.unjudged && comparison.gates.empty()) return;
  std::vector<std::vector<OpenQuestion>> all;
  std::map<std::string, std::vector<const OpenQuestion*>> by_name;
  for (const InputRuns& runs : inputs) {
    const bool differs = runs.summaries[0].baseline != runs.summaries[0].candidate;
    all.push_back(differs || !comparison.gates.empty() ? open_questions(runs.pair, runs.inferred)
                                                       : std::vector<OpenQuestion>());
    for (const OpenQuestion& question : all.back()) {
      by_name.try_emplace(question.name, inputs.size()).first->second[all.size() - 1] = &question;
    }
  }
  Sensitivity sensitivity(comparison, inputs, work);
  for (const auto& [name, questions] : by_name) {
    sensitivity.weigh(questions, **std::ranges::find_if(questions, std::identity()));
  }
  for (const OutlookComparison& each : comparison.outlooks) sensitivity.weigh_outlook(each.outlook);
}

}  // namespace fleet::study
