#include "command.hpp"

namespace fleetsim {

// Each is defined in the file of its name under commands/.

const std::vector<Command>& commands() {
  static const std::vector<Command> all{};
  return all;
}

}  // namespace fleetsim
