#include "command.hpp"

namespace fleetsim {

// Each is defined in the file of its name under commands/.
Command import_command();

const std::vector<Command>& commands() {
  static const std::vector<Command> all{
      import_command(),
  };
  return all;
}

}  // namespace fleetsim
