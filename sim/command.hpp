#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/study/options.hpp"

namespace fleetsim {

namespace io = fleet::io;
namespace study = fleet::study;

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

struct Arguments : study::OptionValues {
  std::vector<std::string> operands;

  /// To the file that the option names.
  void write(const std::string& option, std::string_view content) const {
    files.write(text(option), content);
  }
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

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words);
std::string help_text(const Command& command);

/// Writes a line to standard error, with control characters made visible.
void note(std::string_view line);
void show_notes(const std::vector<std::string>& notes, const std::vector<std::string>& warnings);

}  // namespace fleetsim
