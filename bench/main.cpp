// Takes Google Benchmark's options, or one of these:
//   --write-day FOLDER                  saves the busy day for other models
//   --print-trace NODES SIGNALS DAYS    prints a trace for `fleetsim replay`
//   --simdjson FILE                     times simdjson on a trace
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <string>
#include <string_view>

#include "busy_day.hpp"
#include "long_trace.hpp"
#include "support/tick_case.hpp"
#include "util/files.hpp"

namespace fleet::bench {
namespace {

void write_busy_day(const std::string& folder) {
  std::string trace;
  for (const Signal& signal : busy_day().signals) {
    trace += fmt::format(R"({{"at":{},"node":"n{}","kind":"{}")", signal.at / second, signal.node,
                         name_of(signal.kind));
    trace += signal.job == no_id ? "}\n" : fmt::format(",\"job\":\"job{}\"}}\n", signal.job);
  }
  io::write_file(folder + "/day.jsonl", trace);
  io::write_file(folder + "/day.yaml",
                 testing::scenario_text(busy_day(), R"( "traces": ["day.jsonl"],)"));
}

}  // namespace
}  // namespace fleet::bench

int main(int argc, char** argv) try {
  if (argc == 3 && std::string_view{argv[1]} == "--write-day") {
    fleet::bench::write_busy_day(argv[2]);
    return 0;
  }
  if (argc == 5 && std::string_view{argv[1]} == "--print-trace") {
    fleet::bench::print_long_trace(std::stoull(argv[2]), std::stoull(argv[3]),
                                   std::stoull(argv[4]));
    return 0;
  }
  if (argc == 3 && std::string_view{argv[1]} == "--simdjson") {
    fleet::bench::print_simdjson_time(argv[2]);
    return 0;
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
