#include <fmt/core.h>

#include "fleet/io/check.hpp"
#include "util/text.hpp"

namespace fleet::io {

std::string junit_xml(const std::vector<CheckResult>& results) {
  std::string cases;
  std::size_t failures = 0;
  std::size_t errors = 0;
  double seconds = 0;
  for (const CheckResult& result : results) {
    seconds += result.seconds;
    cases +=
        fmt::format(R"(    <testcase classname="fleetsim" name="{0}" file="{0}" time="{1:.3f}")",
                    xml_text(result.path), result.seconds);
    std::string inside;
    if (result.status >= CheckStatus::failed) {
      const bool failed = result.status == CheckStatus::failed;
      ++(failed ? failures : errors);
      inside = fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", failed ? "failure" : "error",
                           xml_text(result.headline), xml_text(result.detail));
    }
    if (!result.warnings.empty()) {
      inside += fmt::format("      <system-err>{}</system-err>\n",
                            xml_text(join(words_of(result.warnings), "\n")));
    }
    cases += inside.empty() ? "/>\n" : ">\n" + inside + "    </testcase>\n";
  }
  const std::string totals = fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                                         results.size(), failures, errors, seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n"
      "  <testsuite name=\"fleetsim check\" {0}>\n{1}  </testsuite>\n</testsuites>\n",
      totals, cases);
}

std::string coverage_text(const std::vector<CheckResult>& results) {
  Coverage total;
  for (const CheckResult& result : results) {
    for (const auto& [policy, rules] : result.coverage) {
      for (const auto& [rule, use] : rules) {
        total[policy][rule].matched += use.matched;
        total[policy][rule].decided += use.decided;
      }
    }
  }
  std::string text;
  for (const auto& [policy, rules] : total) {
    std::string idle;
    std::size_t exercised = 0;
    for (const auto& [rule, use] : rules) {
      if (use.decided > 0) {
        ++exercised;
        continue;
      }
      idle += fmt::format("  not exercised: {} ({})\n", printable(rule),
                          use.matched == 0
                              ? "no signal matched it"
                              : "matched " + counted(use.matched, "signal") + " but decided none");
    }
    text += fmt::format("Coverage of {}: {} of {} exercised\n{}", printable(policy), exercised,
                        counted(rules.size(), "rule"), idle);
  }
  return text;
}

}  // namespace fleet::io
