// Every source of records. The content chooses the source, as it does for users.
#include <string>

#include "fleet/io/detect.hpp"
#include "fleet/io/excerpt.hpp"
#include "targets.hpp"
#include "util/calendar.hpp"

namespace fleet::fuzz {
namespace {

/// Answers every question that a file could raise, so that reading goes as far as it can.
io::ImportOptions lenient() {
  return {.node = "host",
          .year = 2025,
          .boot_time = io::default_start,
          .timezone = "Europe/Berlin",
          .skip_bad = true,
          .metrics = {"*"},
          .date_order = io::DateOrder::day_first};
}

void import_and_replay(const io::ImportOptions& options, const io::FileSystem& files) {
  io::Records found = io::read_records({input_file}, options, files);
  if (found.signals.size() > 1000 || found.names.nodes.size() > 1000) return;
  std::string trace;
  for (const Signal& signal : found.signals) {
    io::append_trace_line(trace, signal, found.names, found.absolute);
  }
  const io::Records again = read_back(trace, [&] { return io::parse_records("trace", trace); });
  require(again.signals.size() == found.signals.size(), "an imported trace reads back", trace);

  run_briefly(
      io::load_records({input_file}, {.policy = "fleethealth", .import = options, .files = files}));
  io::keep_window(found, {});
  for (const bool anonymous : {false, true}) {
    if (anonymous) io::anonymise(found);
    const auto written = unless_refused([&] { return io::scenario_of(found, {}, "trace"); });
    if (!written) continue;
    const std::string& text = written->scenario;
    const io::Setup setup = read_back(text, [&] { return io::parse_scenario(text, "scenario"); });
    require(setup.scenario.fleet.size() == found.names.nodes.size(), "a fleet reads back", text);
  }
}

}  // namespace

void records(std::string_view input) {
  import_and_replay(input.size() % 4 == 0 ? io::ImportOptions{} : lenient(), only_file(input));
}

void series(std::string_view input) {
  io::ImportOptions options = lenient();
  options.skip_bad = input.size() % 2 == 0;
  const DetectMethod method = input.size() % 3 == 0 ? DetectMethod::minder : DetectMethod::robust;
  const io::Detection detection = io::detect_in_files(
      {input_file}, options, {.settings = {.method = method, .continuity = second}, .threads = 1},
      only_file(input));
  io::detection_text(detection);
  io::detection_jsonl(detection);
}

}  // namespace fleet::fuzz
