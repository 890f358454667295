#pragma once

#include <string>
#include <string_view>

#include "command.hpp"

namespace fleetsim {

Option report_option();
void write_report(const Arguments& arguments, std::string_view page);

/// "a.csv", or "a.csv and 2 more", as the title of a report.
std::string operands_title(const Arguments& arguments);

}  // namespace fleetsim
