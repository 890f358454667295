#pragma once

#include <string>

namespace fleetsim {

// Completion scripts, made from the table of commands.
std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

}  // namespace fleetsim
