#include <doctest/doctest.h>

#include <clocale>
#include <locale>
#include <string>

#include "fleet/io/check.hpp"

namespace {

struct DecimalComma : std::numpunct<char> {
  [[nodiscard]] char do_decimal_point() const override { return ','; }
  [[nodiscard]] char do_thousands_sep() const override { return '.'; }
  [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

/// The command never adopts a locale, but a program that links the library may.
struct AdoptedLocale {
  AdoptedLocale() {
    std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
    static_cast<void>(std::setlocale(LC_ALL, ""));
  }
  ~AdoptedLocale() { std::locale::global(std::locale::classic()); }
};

}  // namespace

TEST_CASE_FIXTURE(AdoptedLocale, "goldens hold under the host's locale") {
  for (const std::string name : {"llama3-54-days", "language/metric-thresholds",
                                 "escalation/working-hours", "escalation/evidence"}) {
    const auto result =
        fleet::io::check_scenario(FLEETSIM_SOURCE_DIR "/scenarios/" + name + ".yaml");
    INFO(name, ": ", result.headline, "\n", result.detail);
    CHECK(result.status == fleet::io::CheckStatus::passed);
  }
}
