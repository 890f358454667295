#pragma once

#include "command.hpp"
#include "fleet/io/records.hpp"

namespace fleetsim {

/// The options of every command that reads records.
Options import_options();
fleet::io::ImportOptions import_options_from(const Arguments& arguments);

}  // namespace fleetsim
