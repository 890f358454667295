#include <fmt/core.h>

#include "catalog.hpp"
#include "command.hpp"
#include "fleet/io/detail/files.hpp"
#include "fleet/io/detail/text.hpp"

namespace fleetsim {
namespace {

std::string catalog_listing(const std::vector<CatalogEntry>& catalog) {
  std::string listing;
  for (const CatalogEntry& entry : catalog) {
    const std::string source =
        entry.url.empty() ? "get it from " + entry.home : "fleetsim fetch " + entry.name;
    listing += fleet::io::detail::printable(entry.name) + '\n';
    for (const std::string& line : {entry.about, entry.credit, entry.licence, source}) {
      if (!line.empty()) listing += "  " + fleet::io::detail::printable(line) + '\n';
    }
  }
  return listing;
}

Exit run_fetch(const Arguments& arguments) {
  namespace detail = fleet::io::detail;
  const std::vector<CatalogEntry> catalog = read_catalog(arguments.text("catalog"));
  if (arguments.operands.empty()) {
    detail::write_standard_output(catalog_listing(catalog));
    return Exit::done;
  }
  detail::Words names;
  for (const CatalogEntry& entry : catalog) {
    names.emplace_back(entry.name);
    if (entry.name != arguments.operands.front()) continue;
    const std::string path = download(entry, arguments.text("out"));
    detail::write_standard_output(detail::printable(path) + '\n');
    note("The SHA-256 matches.");
    if (!entry.credit.empty()) note(fmt::format("Credit: {} ({})", entry.credit, entry.licence));
    if (!entry.replay.empty()) note(fmt::format("Try: fleetsim replay {} {}", path, entry.replay));
    return Exit::done;
  }
  throw fleet::io::Error(detail::unknown_word("trace", arguments.operands.front(), names));
}

}  // namespace

Command fetch_command() {
  return {"fetch",
          "[NAME]",
          "List public traces, or download one and check its SHA-256",
          {"fleetsim fetch", "fleetsim fetch infinitehbd --out traces/downloads"},
          {
              {"out", "DIR", "The folder to save in (default: the current one)"},
              {"catalog", "FILE", "A catalog of your own, in place of the built-in one"},
          },
          run_fetch};
}

}  // namespace fleetsim
