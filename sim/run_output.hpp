#pragma once

#include "command.hpp"
#include "fleet/io/load.hpp"

namespace fleetsim {

/// --format, --summary and --quiet
Options run_output_options();

using Loader = fleet::io::Setup (*)(const std::vector<std::string>&, const fleet::io::LoadOptions&);

/// Loads the operands, runs them, and writes all that the options ask for.
Exit run_and_show(const Arguments& arguments, Loader load);

}  // namespace fleetsim
