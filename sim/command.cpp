#include "command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <cstdio>

#include "fleet/io/error.hpp"
#include "util/text.hpp"

namespace fleetsim {
namespace {

namespace po = boost::program_options;
using fleet::io::Error;

std::vector<po::option> tokenise(const Command& command, const std::vector<std::string>& words) {
  po::options_description known;
  for (const Option& option : command.options) {
    if (option.value.empty()) {
      known.add_options()(option.name.c_str(), "");
    } else {
      known.add_options()(option.name.c_str(), po::value<std::string>());
    }
  }
  // Guessing would read --seed as --seeds.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(words).options(known).style(style).run().options;
  } catch (const po::unknown_option& unknown) {
    std::vector<std::string> names;
    for (const Option& option : command.options) names.push_back("--" + option.name);
    const std::string typed = unknown.get_option_name();
    throw Error(io::unknown_word("option", typed.substr(0, typed.find('=')), io::words_of(names)));
  } catch (const po::error& error) {
    throw Error(error.what());
  }
}

void check_option(const Option& option, const std::vector<std::string>& values) {
  const io::Location where{"--" + option.name};
  if (values.size() > 1 && !option.repeats) throw Error(where, "given more than once");
  if (option.value.empty()) return;
  const io::Words choices = io::split(option.value, '|');
  for (const std::string& value : values) {
    if (value.empty() || value.starts_with("--")) throw Error(where, "needs " + option.value);
    if (choices.size() > 1 && std::find(choices.begin(), choices.end(), value) == choices.end()) {
      throw Error(where, io::unknown_word("value", value, choices));
    }
  }
}

void check_operands(const Command& command, const std::vector<std::string>& operands) {
  std::size_t least = 0;
  std::size_t most = 0;
  for (const std::string_view word : io::split(command.operands, ' ')) {
    if (word.empty()) continue;
    if (!word.starts_with('[')) ++least;
    most += word.find("...") == std::string_view::npos ? 1 : operands.size();
  }
  const std::string see = fmt::format("; see 'fleetsim {} --help'", command.name);
  if (operands.size() < least) {
    throw Error(fmt::format("{} needs {}{}", command.name, command.operands, see));
  }
  if (operands.size() > most) {
    throw Error(fmt::format("unexpected argument '{}'{}", operands[most], see));
  }
}

}  // namespace

Option output_option(std::string name, std::string help) {
  return {std::move(name), "FILE", std::move(help), false, true};
}

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
  Arguments arguments;
  for (const po::option& token : tokenise(command, words)) {
    const std::string value = token.value.empty() ? "" : token.value.front();
    auto& list = token.string_key.empty() ? arguments.operands : arguments.values[token.string_key];
    list.push_back(value);
  }
  for (const Option& option : command.options) check_option(option, arguments.all(option.name));
  check_operands(command, arguments.operands);
  return arguments;
}

std::string help_text(const Command& command) {
  std::string help = fmt::format("{}\n\nUsage: fleetsim {}{}{}{}\n", command.summary, command.name,
                                 command.operands.empty() ? "" : " ", command.operands,
                                 command.options.empty() ? "" : " [OPTIONS]");
  if (!command.options.empty()) help += "\nOptions:\n";
  for (const Option& option : command.options) {
    help += fmt::format("  {:<28} {}{}\n", fmt::format("--{} {}", option.name, option.value),
                        option.help, option.repeats ? " (repeatable)" : "");
  }
  help += "\nExamples:\n";
  for (const std::string& example : command.examples) help += fmt::format("  {}\n", example);
  return help;
}

void note(std::string_view line) {
  // A failure to report has nowhere to be reported.
  static_cast<void>(std::fputs((io::printable(line) + '\n').c_str(), stderr));
}

void show_notes(const std::vector<std::string>& notes, const std::vector<std::string>& warnings) {
  for (const std::string& line : notes) note(line);
  for (const std::string& line : warnings) note("warning: " + line);
}

}  // namespace fleetsim
