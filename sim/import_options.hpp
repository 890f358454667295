#pragma once

#include "command.hpp"
#include "fleet/io/records.hpp"

namespace fleetsim {

/// The options of every command that reads records.
Options import_options();
fleet::io::ImportOptions import_options_from(const Arguments& arguments);

/// The value of an option that holds a date and time, in `--timezone` unless it has an offset.
std::optional<fleet::Time> instant_option(const Arguments& arguments, const std::string& option);

}  // namespace fleetsim
