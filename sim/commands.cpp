#include "command.hpp"

namespace fleetsim {

// Each is defined in the file of its name under commands/.
Command detect_command();
Command import_command();
Command policy_command();

const std::vector<Command>& commands() {
  static const std::vector<Command> all{
      import_command(),
      detect_command(),
      policy_command(),
  };
  return all;
}

}  // namespace fleetsim
