#include "load_options.hpp"
#include "run_output.hpp"

namespace fleetsim {
namespace {

fleet::io::Setup load_one_scenario(const std::vector<std::string>& paths,
                                   const fleet::io::LoadOptions& options) {
  const std::string& path = paths.front();
  if (path.ends_with(".jsonl") || path.ends_with(".csv") || path.ends_with(".log")) {
    throw fleet::io::Error({path}, "these are records, not a scenario; use 'fleetsim replay'");
  }
  return fleet::io::load_scenario(path, options);
}

}  // namespace

Command run_command() {
  return {"run",
          "SCENARIO",
          "Run a scenario and print each decision",
          {"fleetsim run scenarios/thor-switch-flap.yaml",
           "fleetsim run incident.yaml --policy default --set policy.budget.max_unavailable=5%",
           "fleetsim run year.yaml --quiet --summary summary.json"},
          policy_option() + scenario_options() + run_output_options(),
          [](const Arguments& arguments) { return run_and_show(arguments, load_one_scenario); }};
}

}  // namespace fleetsim
