#pragma once

#include "command.hpp"
#include "fleet/io/load.hpp"

namespace fleetsim {

/// --policy
Options policy_option();
/// --seed and --set
Options scenario_options();
/// --nodes, --no-infer, --labels and the options of `import`.
Options record_options();

/// From whichever of the options above the command has.
fleet::io::LoadOptions load_options_from(const Arguments& arguments);

/// One scenario, or records that merge into one run.
fleet::io::Setup load_input(const std::vector<std::string>& paths,
                            const fleet::io::LoadOptions& options);

}  // namespace fleetsim
