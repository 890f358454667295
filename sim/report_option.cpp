#include "report_option.hpp"

namespace fleetsim {

Option report_option() {
  return output_option("report", "Write a page to share: one HTML file that works offline");
}

void write_report(const Arguments& arguments, std::string_view page) {
  arguments.files.write(arguments.text("report"), page);
}

std::string operands_title(const Arguments& arguments) {
  const std::vector<std::string>& paths = arguments.operands;
  const std::string first = paths.front() == "-" ? "standard input" : paths.front();
  return paths.size() == 1 ? first : first + " and " + std::to_string(paths.size() - 1) + " more";
}

}  // namespace fleetsim
