// freeze SCENARIO POLICY OUT: writes the loaded run to OUT, and prints how it ends in this build.
// Prints nothing for a scenario that cannot be frozen.
#include <cstdio>

#include "../frozen.hpp"
#include "fleet/io/load.hpp"
#include "fleet/io/simulate.hpp"
#include "util/files.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): it fails the test.
  using namespace fleet;
  if (argc != 4) return 2;
  io::Setup setup = io::load_scenario(argv[1], {.policy = argv[2]});
  if (!setup.scenario.monitors.empty()) return 0;
  testing::Carrier<fleet::detail::Writer> carry;
  carry(setup.scenario);
  carry(setup.policy);
  io::write_file(argv[3], std::move(carry.archive).bytes());
  std::puts(testing::exact_text(io::simulate(setup.scenario, setup.policy).summary).c_str());
}
