#include "report_option.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "fleet/io/detail/files.hpp"
#include "load_options.hpp"

namespace fleetsim {

Option report_option() {
  return {"report", "FILE", "Write a page to share: one HTML file that works offline"};
}

void check_report_option(const Arguments& arguments) {
  if (!arguments.has("report")) return;
  check_output_option(arguments, "report");
  const auto place = [](const std::string& path) {
    std::error_code unreadable;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path), unreadable);
  };
  const std::string report = arguments.text("report");
  for (const std::string option : {"summary", "out", "front"}) {
    if (arguments.has(option) && place(arguments.text(option)) == place(report)) {
      throw fleet::io::Error({"--report"},
                             fmt::format("'{}' is also the file of --{}", report, option));
    }
  }
}

void write_report(const Arguments& arguments, std::string_view page) {
  fleet::io::detail::write_file(arguments.text("report"), page);
}

std::string operands_title(const Arguments& arguments) {
  const std::vector<std::string>& paths = arguments.operands;
  const std::string first = paths.front() == "-" ? "standard input" : paths.front();
  return paths.size() == 1 ? first : first + " and " + std::to_string(paths.size() - 1) + " more";
}

}  // namespace fleetsim
