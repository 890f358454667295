#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cstdlib>
#include <string>

#include "fleet/kernel/draw.hpp"
#include "fleet/study/compare.hpp"
#include "fleet/study/evaluator.hpp"
#include "fleet/study/sweep.hpp"

namespace fleet::testing {
namespace {

/// A synthetic year of 600 outages on 400 nodes, read from text as a trace would be.
io::Input year_of_outages() {
  std::string csv = "at,until,node,kind,name\n";
  for (std::uint64_t index = 0; index < 600; ++index) {
    const detail::Draw luck = detail::Draw(1, "outage").of(index);
    const std::uint64_t at = index * 52'560;
    csv += fmt::format("{},{},n{},outage,{}\n", at, at + luck.of("lasts").below(500'000),
                       luck.of("node").below(400), index % 3 == 0 ? "GPU lost" : "Unknown");
  }
  return io::Input::records("year.csv", io::parse_records("year.csv", csv));
}

/// 1,000 runs on this many threads.
void sweep_year(benchmark::State& state) {
  const study::SweepOptions options{{.policy = "probation", .nodes = 400},
                                    {study::parse_axis("policy.budget.max_unavailable=1%..10%")},
                                    100};
  for ([[maybe_unused]] const auto round : state) {
    const study::Sweep sweep({year_of_outages()}, options);
    benchmark::DoNotOptimize(sweep.run(sweep.shard(), {static_cast<unsigned>(state.range(0))}));
  }
}

/// The runs of the sweep of the recorded year in ratios.py, for their figures alone.
void recorded_years_lean(benchmark::State& state) {
  const char* const data = std::getenv("FLEETSIM_DATA");
  if (data == nullptr) return state.SkipWithError("FLEETSIM_DATA is not set");
  for ([[maybe_unused]] const auto round : state) {
    study::Evaluator year(
        io::Input::record_files({fmt::format("{}/infinitehbd/fault_trace.json", data)}),
        {.nodes = 400});
    for (int budget = 1; budget <= 10; ++budget) {
      const auto resolved =
          year.resolve({fmt::format("policy.budget.max_unavailable={}%", budget)});
      for (std::uint64_t seed = 1; seed <= 100; ++seed) {
        benchmark::DoNotOptimize(resolved.run({.seed = seed, .digest = false}));
      }
    }
  }
}

void compare_year(benchmark::State& state) {
  const study::CompareOptions options{
      io::load_policy("probation"), io::load_policy("escalation"), {.nodes = 400}};
  for ([[maybe_unused]] const auto round : state) {
    benchmark::DoNotOptimize(comparison_text(study::compare({year_of_outages()}, options)));
  }
}

BENCHMARK(sweep_year)->Arg(1)->Arg(2)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(recorded_years_lean)->Unit(benchmark::kMillisecond);
BENCHMARK(compare_year)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace fleet::testing
