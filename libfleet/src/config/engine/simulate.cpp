#include "fleet/io/simulate.hpp"

#include "fleet/run/run.hpp"

namespace fleet::io {

Result simulate(const Scenario& scenario, const Policy& policy, const RunOptions& options) {
  return run(scenario, policy, options);
}

}  // namespace fleet::io
