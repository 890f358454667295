#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "fleet/detect/detail/distances.hpp"
#include "fleet/io/detect.hpp"
#include "support/synthetic_grid.hpp"

namespace fleet::testing {
namespace {

void distance_sums(benchmark::State& state, InstructionSet set) {
  if (detail::usable_set(set) != set) return state.SkipWithError("this processor lacks the set");
  const auto peers = static_cast<std::size_t>(state.range(0));
  const io::MetricGrid grid = synthetic_grid("points", peers, 8);
  detail::Points<8> points;
  for (std::size_t axis = 0; axis < points.size(); ++axis) {
    for (const double value : grid.row(axis)) points[axis].push_back(static_cast<float>(value));
  }
  for ([[maybe_unused]] const auto round : state) {
    benchmark::DoNotOptimize(detail::distance_sums(points, set));
  }
}

/// 15 minutes of 7 metrics at 1 Hz on one thread, with one machine bad on all of them.
void detect_job(benchmark::State& state, DetectMethod method) {
  std::vector<io::MetricGrid> grids;
  for (int metric = 0; metric < 7; ++metric) {
    grids.push_back(synthetic_grid("metric-" + std::to_string(metric),
                                   static_cast<std::size_t>(state.range(0)), 900));
    scale_peer(grids.back(), 7, 0.6, 300, 900);
  }
  for ([[maybe_unused]] const auto round : state) {
    if (io::detect(grids, {{.method = method}, 1}).outliers.size() != grids.size()) {
      return state.SkipWithError("the bad machine was not found, or not alone");
    }
  }
}

void sums_sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(1024)->Arg(10'000)->Unit(benchmark::kMillisecond);
}

void job_sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(1500)->Arg(10'000)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(distance_sums, portable, InstructionSet::portable)->Apply(sums_sizes);
BENCHMARK_CAPTURE(distance_sums, avx2, InstructionSet::avx2)->Apply(sums_sizes);
BENCHMARK_CAPTURE(distance_sums, avx512, InstructionSet::avx512)->Apply(sums_sizes);
BENCHMARK_CAPTURE(detect_job, robust, DetectMethod::robust)->Apply(job_sizes);
BENCHMARK_CAPTURE(detect_job, minder, DetectMethod::minder)->Apply(job_sizes);

}  // namespace
}  // namespace fleet::testing
