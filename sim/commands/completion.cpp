#include "completion.hpp"

#include "command.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace fleetsim {
namespace {

std::string completion_for(const std::string& shell) {
  if (shell == "bash") return bash_completion();
  if (shell == "zsh") return zsh_completion();
  if (shell == "fish") return fish_completion();
  throw fleet::io::Error(fleet::io::unknown_word("shell", shell, {"bash", "zsh", "fish"}));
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
            fleet::io::write_standard_output(completion_for(arguments.operands.front()));
            return Exit::done;
          }};
}

}  // namespace fleetsim
