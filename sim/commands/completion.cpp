// Completion scripts, made from the table of commands.
#include <fmt/core.h>

#include <algorithm>

#include "command.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace fleetsim {
namespace {

/// What to offer for a value or an operand.
struct Offer {
  std::string words;  ///< Separated by spaces.
  bool files = false;
};

std::string preset_words() {
  std::string words;
  for (const io::Preset& preset : io::presets()) words += (words.empty() ? "" : " ") + preset.name;
  return words;
}

Offer offer_for(std::string value) {
  if (value.find('|') != std::string::npos) {
    std::replace(value.begin(), value.end(), '|', ' ');
    return {value};
  }
  if (value == "P") return {preset_words(), true};
  return {"", value.starts_with("FILE") || value == "DIR" || value == "OUT"};
}

Offer operand_offer(const Command& command) {
  std::string first = command.operands.substr(0, command.operands.find(' '));
  std::erase_if(first, [](char letter) { return letter == '[' || letter == ']' || letter == '.'; });
  Offer offer = offer_for(first);
  offer.files = offer.files || (!first.empty() && offer.words.empty()) ||
                command.operands.find(' ') != std::string::npos;
  return offer;
}

/// In single quotes, as all three shells read them.
std::string shell_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + '\'';
}

std::string bash_offer(const Offer& offer) {
  return fmt::format("words={} files={}", shell_quoted(offer.words), offer.files ? "yes" : "no");
}

std::string zsh_action(const Offer& offer) {
  if (offer.words.empty()) return offer.files ? "_files" : " ";
  if (!offer.files) return fmt::format("({})", offer.words);
  return fmt::format("{{compadd {}; _files}}", offer.words);
}

std::string zsh_description(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '[' || letter == ']' || letter == ':') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string fish_offer(const Offer& offer) {
  return (offer.files ? " -F" : " -f") +
         (offer.words.empty() ? "" : " -a " + shell_quoted(offer.words));
}

std::string bash_completion() {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += command.name + ' ';
    std::string flags = "--help";
    for (const Option& option : command.options) {
      flags += " --" + option.name;
      if (option.value.empty()) continue;
      cases += fmt::format("    '{} --{} '*) {} ;;\n", command.name, option.name,
                           bash_offer(offer_for(option.value)));
    }
    cases += fmt::format("    '{0} '*' -'*) {1} ;;\n    '{0} '*) {2} ;;\n", command.name,
                         bash_offer({flags}), bash_offer(operand_offer(command)));
  }
  return fmt::format(R"sh(_fleetsim() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words='' files=no line
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}} $current" in
{}  esac
  if ((COMP_CWORD == 1)); then words='{}--help --version' files=no; fi
  COMPREPLY=()
  while IFS= read -r line; do COMPREPLY+=("$line"); done < <(
    compgen -W "$words" -- "$current"
    if [[ $files == yes ]]; then compgen -f -- "$current"; fi
  )
}}
complete -o filenames -F _fleetsim fleetsim
)sh",
                     cases, names);
}

std::string zsh_completion() {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += fmt::format("    {}\n", shell_quoted(command.name + ':' + command.summary));
    cases += fmt::format("    {}) _arguments '--help[Show options and examples]'", command.name);
    for (const Option& option : command.options) {
      std::string spec = fmt::format("{}--{}[{}]", option.repeats ? "*" : "", option.name,
                                     zsh_description(option.help));
      if (!option.value.empty()) {
        spec += fmt::format(":{}:{}", zsh_description(option.value),
                            zsh_action(offer_for(option.value)));
      }
      cases += " \\\n      " + shell_quoted(spec);
    }
    cases += fmt::format(" \\\n      {} ;;\n",
                         shell_quoted("*:argument:" + zsh_action(operand_offer(command))));
  }
  return fmt::format(R"sh(#compdef fleetsim
_fleetsim() {{
  local -a subcommands=(
{}  )
  if ((CURRENT == 2)); then
    _describe command subcommands
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _fleetsim ]]; then _fleetsim "$@"; else compdef _fleetsim fleetsim; fi
)sh",
                     names, cases);
}

std::string fish_completion() {
  std::string script = "complete -c fleetsim -l help -d 'Show options and examples'\n";
  for (const Command& command : commands()) {
    script += fmt::format("complete -c fleetsim -n __fish_use_subcommand -f -a {} -d {}\n",
                          command.name, shell_quoted(command.summary));
    const std::string start =
        fmt::format("complete -c fleetsim -n '__fish_seen_subcommand_from {}'", command.name);
    script += start + fish_offer(operand_offer(command)) + '\n';
    for (const Option& option : command.options) {
      script += fmt::format("{} -l {}{} -d {}\n", start, option.name,
                            option.value.empty() ? "" : " -r" + fish_offer(offer_for(option.value)),
                            shell_quoted(option.help));
    }
  }
  return script;
}

std::string completion_for(const std::string& shell) {
  if (shell == "bash") return bash_completion();
  if (shell == "zsh") return zsh_completion();
  if (shell == "fish") return fish_completion();
  throw io::Error(io::unknown_word("shell", shell, {"bash", "zsh", "fish"}));
}

}  // namespace

Command completion_command() {
  return {"completion",
          "bash|zsh|fish",
          "Print a script that completes commands and options in a shell",
          {"source <(fleetsim completion bash)",
           "fleetsim completion fish > ~/.config/fish/completions/fleetsim.fish"},
          {},
          [](const Arguments& arguments) {
            io::write_standard_output(completion_for(arguments.operands.front()));
            return Exit::done;
          }};
}

}  // namespace fleetsim
