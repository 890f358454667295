#include "fleet/io/explain.hpp"

#include "shared_options.hpp"
#include "util/files.hpp"

namespace fleetsim {
namespace {

/// One scenario, or records that merge into one run.
io::Setup load_input(const std::vector<std::string>& paths, const io::LoadOptions& options) {
  for (const std::string& path : paths) {
    if (!io::is_scenario(path)) continue;
    if (paths.size() == 1) return io::load_scenario(path, options);
    throw io::Error({path}, "a scenario is a run of its own; give it alone");
  }
  return io::load_records(paths, options);
}

Exit run_explain(const Arguments& arguments) {
  if (!arguments.has("node")) {
    throw io::Error("explain needs --node NAME; see 'fleetsim explain --help'");
  }
  const io::Setup setup = load_input(arguments.operands, load_options_from(arguments));
  show_notes(setup.notes, setup.warnings);
  io::write_standard_output(io::explain_node(setup, arguments.text("node"), arguments.text("at")));
  return Exit::done;
}

}  // namespace

Command explain_command() {
  Options records = record_options();
  std::erase_if(records, [](const Option& option) { return option.name == "node"; });
  return {"explain",
          "INPUT...",
          "Tell why a node was drained, or why it was not",
          {"fleetsim explain scenarios/thor-switch-flap.yaml --node orin-nx-1",
           "fleetsim explain kern.log --node gpu-07 --at 02:41"},
          Options{
              {"node", "NAME", "The node to explain; also the host of records that name none"},
              {"at", "T", "A time: 80s, 02:41, '3d 02:41' or 2025-03-04T02:41"},
          } + policy_option() +
              scenario_options() + records,
          run_explain};
}

}  // namespace fleetsim
