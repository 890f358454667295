#include "load_options.hpp"

#include <limits>

#include "import_options.hpp"
#include "util/scalars.hpp"

namespace fleetsim {

Options policy_option() {
  return {{"policy", "P", "A preset's name or a file, in place of the input's policy"}};
}

Options scenario_options() {
  return {
      {"seed", "N", "The seed of every random draw"},
      {"set", "KEY=VALUE", "Change a setting, such as policy.budget.max_unavailable=5%", true},
  };
}

Options record_options() {
  return Options{
             {"nodes", "N", "The size of the fleet, with the nodes that never failed"},
             {"no-infer", "", "Take signals as observations, and infer no faults behind them"},
             {"labels", "FILE",
              "What the labels of outages stand for, ahead of the built-in table"},
             {"world", "FILE", "The site's own repair times and assumptions"},
             {"workload", "W",
              "For records with no jobs: none, a file, or '{fill: 80%, nodes: 64}'"},
             {"scale-to", "N", "Resample the records to a larger, synthetic fleet"},
             {"from", "T", "Start at this date, or this long after the start"},
             {"to", "T", "End at this date, or this long after the start"},
         } +
         import_options();
}

fleet::io::LoadOptions load_options_from(const Arguments& arguments) {
  fleet::io::LoadOptions options;
  options.files = arguments.files;
  options.policy = arguments.text("policy");
  options.sets = arguments.all("set");
  options.seed = arguments.integer("seed", 0, std::numeric_limits<std::int64_t>::max());
  options.import = import_options_from(arguments);
  if (const auto nodes = arguments.integer("nodes", 1, fleet::io::most_nodes)) {
    options.nodes = static_cast<std::uint32_t>(*nodes);
  }
  options.labels = arguments.text("labels");
  options.infer = !arguments.has("no-infer");
  options.world = arguments.text("world");
  options.workload = arguments.text("workload");
  if (const auto nodes = arguments.integer("scale-to", 1, fleet::io::most_nodes)) {
    options.scale_to = static_cast<std::uint32_t>(*nodes);
  }
  options.from = arguments.text("from");
  options.to = arguments.text("to");
  return options;
}

fleet::io::Setup load_input(const std::vector<std::string>& paths,
                            const fleet::io::LoadOptions& options) {
  for (const std::string& path : paths) {
    if (!fleet::io::is_scenario(path)) continue;
    if (paths.size() == 1) return fleet::io::load_scenario(path, options);
    throw fleet::io::Error({path}, "a scenario is a run of its own; give it alone");
  }
  return fleet::io::load_records(paths, options);
}

}  // namespace fleetsim
