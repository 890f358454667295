#pragma once

#include "command.hpp"
#include "fleet/io/records.hpp"

namespace fleetsim {

/// The options of every command that reads records.
Options import_options();
fleet::io::ImportOptions import_options_from(const Arguments& arguments);

/// An option's date, in `--timezone` unless it has an offset; or else its time from the start.
std::optional<fleet::Time> time_option(const Arguments& arguments, const std::string& option,
                                       bool absolute);

}  // namespace fleetsim
