#include "command_options.hpp"
#include "load_options.hpp"
#include "run_output.hpp"

namespace fleetsim {
namespace {

fleet::io::Setup stream_traces(const std::vector<std::string>& paths,
                               const fleet::io::LoadOptions& options) {
  fleet::io::LoadOptions streamed = options;
  streamed.stream = true;
  return load_traces(paths, streamed);
}

}  // namespace

fleet::io::Setup load_traces(const std::vector<std::string>& paths,
                             const fleet::io::LoadOptions& options) {
  for (const std::string& path : paths) {
    if (fleet::io::is_scenario(path)) {
      throw fleet::io::Error({path}, "this is a scenario, not records; use 'fleetsim run'");
    }
  }
  return fleet::io::load_records(paths, options);
}

Command replay_command() {
  return {"replay",
          "TRACE...",
          "Run a policy against recorded failures, with no scenario file",
          {"fleetsim replay traces/synthetic-week.jsonl --nodes 32",
           "fleetsim replay fault_trace.json --nodes 400 --policy as-recorded --summary s.json",
           "journalctl -k -o short-iso | fleetsim replay - --policy mine.yaml"},
          policy_option() + scenario_options() + run_output_options() + record_options(),
          [](const Arguments& arguments) { return run_and_show(arguments, stream_traces); }};
}

}  // namespace fleetsim
