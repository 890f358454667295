#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "fleet/io/load.hpp"
#include "fleet/run/result.hpp"

// Holds scenarios to their `expect:` lines and their goldens.
namespace fleet::io {

/// By policy, then by rule.
using Coverage = std::map<std::string, std::map<std::string, RuleUse>>;

/// Loads the scenario again under a policy, or under its own if the name is empty.
using Reload = std::function<Setup(const std::string& policy)>;
/// Keeps the seed and the settings, but for those of the policy.
Reload reload_from_file(std::string path, LoadOptions options);

/// Watches a run of `setup`, and judges its `expect:` lines.
class ExpectationJudge : public Sink {
 public:
  /// Throws `Error` for a line that no run could ever match.
  ExpectationJudge(const Setup& setup, const Reload& reload);
  ~ExpectationJudge() override;

  void decision(const Decision& decision) override;
  [[nodiscard]] bool wants_verdicts() const override;
  [[nodiscard]] bool wants_signals() const override;
  void signals(std::span<const Signal> signals) override;
  /// Makes the runs that `under:` asks for. Each unmet line or broken invariant gives a text of
  /// whole lines, safe for a terminal, with its place and the expected beside the actual.
  std::vector<std::string> failures(const Result& result, Coverage* coverage = nullptr);

 private:
  class Trial;
  std::vector<std::unique_ptr<Trial>> trials_;  ///< One for each policy, the run's own first.
};

struct CheckOptions {
  LoadOptions load;
  bool update = false;  ///< Rewrite the goldens that differ.
  bool twice = false;   ///< Each scenario must give the same log again.
};

enum class CheckStatus : std::uint8_t {
  passed,
  created,
  updated,
  failed,
  error,  ///< Bad input, or a golden that could not be written.
};

struct CheckResult {
  std::string path;  ///< Of the scenario, or of an orphaned golden.
  CheckStatus status = CheckStatus::passed;
  std::string headline;  ///< What is wrong, in one line.
  std::string detail;    ///< Diffs and unmet expectations; safe for a terminal.
  bool wrote_golden = false;
  double seconds = 0;
  Coverage coverage;
  std::vector<std::string> warnings;  ///< Of its `Setup`.
};

struct CheckPlan {
  std::vector<std::string> scenarios;
  std::vector<std::string> orphans;      ///< Goldens with no scenario.
  std::vector<std::string> passed_over;  ///< Policies and other YAML files.
};

/// Looks through files and folders. Throws `Error` for a path that does not exist.
CheckPlan plan_check(const std::vector<std::string>& paths, const FileSystem& files = {});
std::string golden_path(const std::string& scenario);

CheckResult check_scenario(const std::string& path, const CheckOptions& options = {});
/// Uses every core, and calls `report` on this thread in the plan's order. An orphan fails, and so
/// does a plan with no scenario.
std::vector<CheckResult> check_all(const CheckPlan& plan, const CheckOptions& options,
                                   const std::function<void(const CheckResult&)>& report);

std::string junit_xml(const std::vector<CheckResult>& results);
/// Lists the rules that decided nothing in any of the runs.
std::string coverage_text(const std::vector<CheckResult>& results);

}  // namespace fleet::io
