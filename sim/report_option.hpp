#pragma once

#include <string>
#include <string_view>

#include "command.hpp"

namespace fleetsim {

Option report_option();
/// Throws before any long work if the report could not be written, or would replace another file
/// of this command.
void check_report_option(const Arguments& arguments);
void write_report(const Arguments& arguments, std::string_view page);

/// "a.csv", or "a.csv and 2 more", as the title of a report.
std::string operands_title(const Arguments& arguments);

}  // namespace fleetsim
