#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <set>

#include "fleet/io/simulate.hpp"
#include "fleet/kernel/draw.hpp"
#include "support/tick_case.hpp"

namespace fleet::testing {
namespace {

Signal random_signal(const detail::Draw& draw, const TickCase& input, Duration grain) {
  using enum SignalKind;
  constexpr std::array kinds{app_fault, app_fault, app_fault,  link_flap, link_flap,
                             link_flap, xid,       memory_ecc, off_bus};
  constexpr std::array<std::uint32_t, 7> codes{13, 31, 43, 45, 48, 79, 95};
  Signal signal;
  signal.at = static_cast<Time>(draw.of("at").below(input.duration * second / grain + 1)) * grain;
  signal.node = static_cast<NodeId>(draw.of("node").below(input.link_of.size()));
  signal.kind = kinds[draw.of("kind").below(kinds.size())];
  if (signal.kind == xid) signal.code = codes[draw.of("code").below(codes.size())];
  if (signal.kind == xid || signal.kind == app_fault) {
    signal.job = static_cast<JobId>(draw.of("job").below(input.jobs));
  }
  return signal;
}

TickCase random_case(std::uint64_t seed) {
  const detail::Draw draw(seed, "tick case");
  std::uint64_t turn = 0;
  const auto pick = [&](int low, int high) {
    return low + static_cast<int>(draw.of(++turn).below(high - low + 1));
  };
  TickCase input;
  const int links = pick(1, 4);
  for (int left = pick(1, 30); left > 0; --left) {
    input.link_of.push_back(pick(1, links));
    input.failed_tests.push_back(pick(0, 4) == 0 ? pick(1, 4) : 0);
  }
  input.percent = pick(0, 2) == 0;
  input.budget = input.percent ? pick(1, 60) : pick(1, 5);
  input.drain = pick(0, 2) == 0 ? 0 : pick(1, 8);
  for (int& takes : input.actions) takes = pick(0, 5);
  input.test = pick(0, 5);
  input.duration = pick(20, 200);
  input.jobs = pick(1, 40);
  const Duration grain = std::array<Duration, 4>{1, second / 4, second, 5 * second}[pick(0, 3)];
  for (int left = pick(0, 200); left > 0; --left) {
    input.signals.push_back(random_signal(draw.of(++turn), input, grain));
  }
  std::stable_sort(input.signals.begin(), input.signals.end(),
                   [](const Signal& a, const Signal& b) { return a.at < b.at; });
  return input;
}

std::string line_at(const std::vector<Pinned>& log, std::size_t index) {
  if (index == log.size()) return "the end";
  const Pinned& line = log[index];
  return fmt::format("{} {} {} {} {} {} {}", in_seconds(line.at), name_of(line.event),
                     name_of(line.about), line.subject, name_of(line.from), name_of(line.to),
                     line.action);
}

}  // namespace

TEST_CASE("the engine decides as the tick model does") {
  std::set<std::tuple<Event, About, State, State>> kinds_seen;
  for (std::uint64_t seed = 1; seed <= 500; ++seed) {
    const TickCase input = random_case(seed);
    const io::Setup setup = setup_of(input);
    PinnedLog log(input, setup.scenario.fleet);
    const Result result = io::simulate(setup.scenario, setup.policy, {.sinks = {&log}});
    const std::vector<Pinned> expected = TickModel(input).run();

    const auto differs =
        std::mismatch(expected.begin(), expected.end(), log.decisions.begin(), log.decisions.end());
    const auto index = static_cast<std::size_t>(differs.first - expected.begin());
    INFO("seed ", seed, ", decision ", index + 1, " of\n", scenario_text(input));
    REQUIRE(line_at(log.decisions, index) == line_at(expected, index));
    REQUIRE(result.violations.empty());
    for (const Pinned& line : expected) {
      kinds_seen.emplace(line.event, line.about, line.from, line.to);
    }
  }
  // Seven transitions, two verdicts and `blocked`: the cases reach all that the policy can do.
  CHECK(kinds_seen.size() == 10);
}

}  // namespace fleet::testing
