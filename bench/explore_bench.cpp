// Storms a second under `default`: built, run and judged, on one thread and on all cores.
#include <benchmark/benchmark.h>

#include "fleet/study/explore.hpp"

namespace {

void explore_default(benchmark::State& state) {
  fleet::study::ExploreOptions options{.seeds = 10'000};
  options.work.threads = static_cast<unsigned>(state.range(0));
  std::uint64_t storms = 0;
  while (state.KeepRunning()) {
    options.first_seed = 1 + storms;
    storms += fleet::study::explore(options).storms;
  }
  state.counters["storms"] = {static_cast<double>(storms), benchmark::Counter::kIsRate};
}
BENCHMARK(explore_default)
    ->ArgName("threads")
    ->Arg(1)
    ->Arg(0)
    ->MeasureProcessCPUTime()
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
