// The whole busy day under fleethealth, from signals in memory.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string_view>
#include <vector>

#include "busy_day.hpp"
#include "fleet/io/log.hpp"
#include "fleet/io/simulate.hpp"
#include "support/tick_case.hpp"

namespace fleet::bench {
namespace {

std::vector<testing::Pinned> engine_decisions(const io::Setup& setup) {
  testing::PinnedLog log(busy_day(), setup.scenario.fleet);
  io::simulate(setup.scenario, setup.policy, {.sinks = {&log}, .digest = false});
  return std::move(log.decisions);
}

void day_engine(benchmark::State& state) {
  const io::Setup setup = testing::setup_of(busy_day());
  for ([[maybe_unused]] const auto round : state) {
    state.counters["decisions"] = static_cast<double>(engine_decisions(setup).size());
  }
}

void day_tick_model(benchmark::State& state) {
  const io::Setup setup = testing::setup_of(busy_day());  // The decisions view its actions' names.
  const std::vector<testing::Pinned> expected = engine_decisions(setup);
  for ([[maybe_unused]] const auto round : state) {
    if (testing::TickModel(busy_day()).run() != expected) {
      return state.SkipWithError("its decisions are not the engine's");
    }
  }
}

void day_logged(benchmark::State& state, bool json) {
  const io::Setup setup = testing::setup_of(busy_day());
  for ([[maybe_unused]] const auto round : state) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
    if (!file) return state.SkipWithError("cannot make a temporary file");
    bool whole = true;
    const io::Write write = [&](std::string_view lines) {
      whole &= std::fwrite(lines.data(), 1, lines.size(), file.get()) == lines.size();
    };
    const auto log = json ? io::json_log(setup, write) : io::text_log(setup, write);
    log->finish(io::simulate(setup.scenario, setup.policy, {.sinks = {log.get()}}));
    if (!whole) return state.SkipWithError("cannot write the log");
    state.counters["bytes"] = static_cast<double>(std::ftell(file.get()));
  }
}

BENCHMARK(day_engine)->Unit(benchmark::kMillisecond);
BENCHMARK(day_tick_model)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(day_logged, text, false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(day_logged, jsonl, true)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace fleet::bench
