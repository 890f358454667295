#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/io/file_system.hpp"

namespace fleetsim {

namespace io = fleet::io;

enum class Exit : std::uint8_t { done = 0, failed = 1, bad_input = 2 };

struct Option {
  std::string name;
  std::string value;  ///< What help calls its value, or "a|b" for a choice; empty for a switch.
  std::string help;
  bool repeats = false;
  bool output = false;  ///< Its value is a file that the command replaces.
};

Option output_option(std::string name, std::string help);

using Options = std::vector<Option>;
Options operator+(Options first, const Options& second);

struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>> options;
  fleet::io::FileSystem files;

  [[nodiscard]] bool has(const std::string& option) const;
  [[nodiscard]] std::string text(const std::string& option, const std::string& fallback = "") const;
  [[nodiscard]] std::vector<std::string> all(const std::string& option) const;
  [[nodiscard]] std::optional<std::int64_t> integer(const std::string& option, std::int64_t least,
                                                    std::int64_t most) const;
};

struct Command {
  std::string name;
  /// "FILE" takes one, "FILE..." one or more, and brackets make a word optional.
  std::string operands;
  std::string summary;
  std::vector<std::string> examples;
  Options options;
  Exit (*run)(const Arguments&) = nullptr;
};

/// Every subcommand, in the order that help lists them.
const std::vector<Command>& commands();

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words,
                          const fleet::io::FileSystem& files = {});
/// Throws, before any long work, unless each output can be written and would lose nothing. Returns
/// whether any is a file.
bool declare_outputs(const Command& command, const Arguments& arguments);
std::string help_text(const Command& command);

/// Writes a line to standard error, with control characters made visible.
void note(std::string_view line);
void show_notes(const std::vector<std::string>& notes, const std::vector<std::string>& warnings);

}  // namespace fleetsim
