#include <algorithm>
#include <filesystem>
#include <utility>

#include "expectation_check.hpp"
#include "fleet/io/check.hpp"
#include "fleet/io/simulate.hpp"
#include "fleet/io/summary.hpp"
#include "util/text.hpp"

namespace fleet::io {
namespace {

/// A scenario that tunes a policy, or reaches its file by another path, still exercises its rules.
std::string policy_family(const std::string& name) {
  return std::filesystem::path(name.substr(0, name.find(" (edited)"))).lexically_normal().string();
}

}  // namespace

/// The lines that are judged on one run.
class ExpectationJudge::Trial : public Sink {
 public:
  explicit Trial(const Setup& judged) : setup(judged), fields_(judged) {}
  Trial(std::string name, std::unique_ptr<Setup> loaded)
      : under(std::move(name)), setup(*loaded), owned_(std::move(loaded)), fields_(setup) {}

  void add(ExpectationCheck claim) {
    watches_ = watches_ || claim.watches_decisions();
    wants_signals_ = wants_signals_ || claim.watches_signals();
    claims_.push_back(std::move(claim));
  }

  void decision(const Decision& decision) override {
    if (!watches_) return;
    const std::span<const FieldValue> values = fields_.of(decision);
    for (ExpectationCheck& claim : claims_) claim.see(decision, values);
  }

  [[nodiscard]] bool wants_verdicts() const override { return watches_; }
  [[nodiscard]] bool wants_signals() const override { return wants_signals_; }

  void signals(std::span<const Signal> signals) override {
    for (ExpectationCheck& claim : claims_) claim.see(signals);
  }

  void conclude(const Result& result, std::vector<std::string>& failures,
                Coverage* coverage) const {
    for (const std::string& line : violation_lines(setup, result)) {
      failures.push_back(printable(line) + '\n');
    }
    for (const ExpectationCheck& claim : claims_) {
      if (std::string text = claim.failure(result); !text.empty()) {
        failures.push_back(std::move(text));
      }
    }
    for (std::size_t rule = 0; coverage != nullptr && rule < result.rules.size(); ++rule) {
      RuleUse& use = (*coverage)[policy_family(setup.policy.name)][setup.policy.rules[rule].name];
      use.matched += result.rules[rule].matched;
      use.decided += result.rules[rule].decided;
    }
  }

  const std::string under;
  const Setup& setup;

 private:
  std::unique_ptr<Setup> owned_;
  DecisionFields fields_;
  std::vector<ExpectationCheck> claims_;
  bool watches_ = false;
  bool wants_signals_ = false;
};

Reload reload_from_file(std::string path, LoadOptions options) {
  std::erase_if(options.sets, [](const std::string& set) {
    return set.starts_with("policy.") || set.starts_with("policy=");
  });
  return [path = std::move(path), options = std::move(options)](const std::string& policy) {
    LoadOptions changed = options;
    changed.policy = policy;
    changed.given_policy.reset();
    return load_scenario(path, changed);
  };
}

ExpectationJudge::ExpectationJudge(const Setup& setup, const Reload& reload) {
  trials_.push_back(std::make_unique<Trial>(setup));
  const auto trial_for = [&](const Expectation& line) -> Trial& {
    for (const auto& trial : trials_) {
      if (trial->under == line.under) return *trial;
    }
    try {
      auto loaded = std::make_unique<Setup>(reload(line.under));
      return *trials_.emplace_back(std::make_unique<Trial>(line.under, std::move(loaded)));
    } catch (const Error& error) {
      throw Error(line.where, "under: " + (error.where().line == 0 ? error.cause()
                                                                   : std::string(error.what())));
    }
  };
  for (const Expectation& line : setup.expectations) trial_for(line);

  // A line may name a rule that a candidate has dropped: that is a difference, not a slip.
  std::optional<Policy> own;
  const auto others = [&] {
    if (!own) own = reload("").policy;
    std::vector<const Policy*> policies{&*own};
    for (const auto& trial : trials_) policies.push_back(&trial->setup.policy);
    return policies;
  };
  for (const Expectation& line : setup.expectations) {
    Trial& trial = trial_for(line);
    trial.add({line, trial.setup, others});
  }
}

ExpectationJudge::~ExpectationJudge() = default;

void ExpectationJudge::decision(const Decision& decision) { trials_.front()->decision(decision); }

bool ExpectationJudge::wants_verdicts() const { return trials_.front()->wants_verdicts(); }

bool ExpectationJudge::wants_signals() const { return trials_.front()->wants_signals(); }

void ExpectationJudge::signals(std::span<const Signal> signals) {
  trials_.front()->signals(signals);
}

std::vector<std::string> ExpectationJudge::failures(const Result& result, Coverage* coverage) {
  std::vector<std::string> found;
  trials_.front()->conclude(result, found, coverage);
  for (const auto& trial : std::span(trials_).subspan(1)) {
    const Setup& setup = trial->setup;
    trial->conclude(simulate(setup.scenario, setup.policy, {{trial.get()}}), found, coverage);
  }
  return found;
}

}  // namespace fleet::io
