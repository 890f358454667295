#include "command.hpp"
#include "fleet/io/load.hpp"
#include "util/files.hpp"

namespace fleetsim {
namespace {

/// As after `--summary *.log`, where the output's own name was forgotten.
bool looks_like_input(const std::string& path) {
  if (!io::is_file(path)) return false;
  return io::is_scenario(path) ? !io::read_file(path).starts_with("{\n  \"policy\"")
                               : io::holds_records(path);
}

}  // namespace

bool declare_outputs(const Command& command, const Arguments& arguments) {
  bool any = false;
  for (const Option& option : command.options) {
    const std::string path = arguments.text(option.name, "-");
    if (!option.output || fleet::io::is_stream(path)) continue;
    fleet::io::check_writable(path);
    arguments.files.declare_output(path, "--" + option.name);
    for (const std::string& operand : arguments.operands) arguments.files.protect(operand);
    if (looks_like_input(path)) {
      throw fleet::io::Error({"--" + option.name}, "it would overwrite the input " + path +
                                                       "; give the output a name of its own");
    }
    any = true;
  }
  return any;
}

}  // namespace fleetsim
