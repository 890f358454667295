#include <cstddef>
#include <stdexcept>
#include <string>

#include "fleet/io/check.hpp"
#include "fleet/io/golden.hpp"
#include "fleet/io/log.hpp"
#include "fleet/io/simulate.hpp"
#include "fleet/io/summary.hpp"
#include "targets.hpp"

namespace fleet::fuzz {
namespace {

struct LongEnough {};

class Impatience : public Sink {
 public:
  void decision(const Decision& /*decision*/) override {
    if (++decisions_ > 2000) throw LongEnough{};
  }
  void progress(Time /*now*/) override { throw LongEnough{}; }

 private:
  std::size_t decisions_ = 0;
};

}  // namespace

void run_briefly(const io::Setup& setup) {
  if (setup.scenario.fleet.size() > 1000 || setup.scenario.events.size() > 10'000) return;
  io::Setup own_policy_only = setup;
  // A line with `under:` would make a run of its own, which nothing could cut short.
  std::erase_if(own_policy_only.expectations, [](const auto& line) { return !line.under.empty(); });
  io::ExpectationJudge judge(own_policy_only,
                             io::reload_from_file(input_file, {.files = only_file("")}));
  const auto discard = [](std::string_view /*lines*/) {};
  const auto text = io::text_log(setup, discard);
  const auto json = io::json_log(setup, discard);
  io::GoldenLog pinned(setup);
  Impatience impatience;
  Result result;
  try {
    result = io::simulate(setup.scenario, setup.policy,
                          {.sinks = {&impatience, &judge, text.get(), json.get(), &pinned}});
  } catch (const LongEnough&) {
    return;
  } catch (const std::runtime_error& error) {
    if (std::string_view(error.what()).starts_with("the run loops")) return;
    throw;
  }
  for (const std::string& line : io::violation_lines(setup, result)) require(false, line);
  text->finish(result);
  json->finish(result);
  judge.failures(result);
  io::summary_lines(setup, result);
  io::summary_json(setup, result);
  const std::string written = pinned.text(result);
  require(io::golden_difference(written, written, "golden").empty(), "a golden matches its run",
          written);
}

}  // namespace fleet::fuzz
