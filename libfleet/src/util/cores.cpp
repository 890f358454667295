#include "util/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>

namespace fleet::io {

unsigned usable_cores() {
#ifdef __linux__
  // A Slurm step or a container is given fewer cores than the machine has.
  cpu_set_t allowed{};
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return static_cast<unsigned>(CPU_COUNT(&allowed));
  }
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace fleet::io
