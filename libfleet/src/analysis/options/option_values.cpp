#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "fleet/study/options.hpp"
#include "util/files.hpp"
#include "util/scalars.hpp"

namespace fleet::study {
namespace {

/// As after `--summary *.log`, where the output's own name was forgotten.
bool looks_like_input(const std::string& path, const std::vector<std::string>& alike) {
  if (!io::is_file(path) || std::filesystem::is_empty(path) || io::is_result(path)) return false;
  const auto ending = [](const std::string& file) {
    return std::filesystem::path(file).extension();
  };
  const auto shares_ending = [&](const std::string& input) {
    return ending(input) == ending(path);
  };
  return io::is_scenario(path) || path.ends_with(".golden") || io::holds_records(path) ||
         (!ending(path).empty() && std::ranges::any_of(alike, shares_ending));
}

}  // namespace

std::vector<std::string> OptionValues::all(const std::string& option) const {
  return has(option) ? values.at(option) : std::vector<std::string>{};
}

std::string OptionValues::text(const std::string& option, const std::string& fallback) const {
  const std::vector<std::string> given = all(option);
  if (given.empty()) return fallback;
  if (given.size() > 1) throw io::Error({"--" + option}, "given more than once");
  if (given[0].empty()) throw io::Error({"--" + option}, "needs a value");
  return given[0];
}

std::optional<std::int64_t> OptionValues::integer(const std::string& option, std::int64_t least,
                                                  std::int64_t most) const {
  if (!has(option)) return std::nullopt;
  const auto number = io::parse_integer(text(option));
  if (number && *number >= least && *number <= most) return number;
  throw io::Error({"--" + option}, fmt::format("'{}' is not a whole number from {} to {}",
                                               text(option), least, most));
}

std::optional<std::uint32_t> OptionValues::nodes(const std::string& option) const {
  return integer(option, 1, io::most_nodes);
}

unsigned OptionValues::threads() const {
  return static_cast<unsigned>(integer("threads", 1, 1024).value_or(0));
}

bool OptionValues::declare_output(const std::string& option,
                                  const std::vector<std::string>& inputs) const {
  const std::string path = text(option, "-");
  if (io::is_stream(path)) return false;
  io::check_writable(path);
  files.declare_output(path, "--" + option);
  for (const std::string& input : inputs) files.protect(input);
  // A sweep's own tables end as tables of records do.
  const bool table = option == "out" || option == "front";
  if (looks_like_input(path, table ? std::vector<std::string>{} : inputs)) {
    throw io::Error({"--" + option},
                    "it would overwrite the input " + path + "; give the output a name of its own");
  }
  return true;
}

}  // namespace fleet::study
