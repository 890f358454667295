#pragma once

#include <optional>
#include <string>
#include <vector>

namespace fleetsim {

struct Finished {
  bool succeeded = false;
  std::string output;
};

/// Runs a program from PATH, with no shell, and `input` as its standard input. It shares our
/// standard error. Empty if there is no such program.
std::optional<Finished> run_program(std::vector<std::string> words,
                                    const std::string& input = "/dev/null");

}  // namespace fleetsim
