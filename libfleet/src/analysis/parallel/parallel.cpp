#include "analysis/parallel.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <map>
#include <mutex>
#include <vector>

#include "util/cores.hpp"

namespace fleet::study {

void parallel_for(std::size_t count, const Work& work,
                  const std::function<void(std::size_t index, Stop& stop)>& task) {
  Stop stop;
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  std::mutex mutex;
  std::map<std::size_t, std::exception_ptr> failures;
  const auto serve = [&] {
    for (std::size_t index = next++; index < count && !stop.requested(); index = next++) {
      try {
        task(index, stop);
        ++done;
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        failures[index] = std::current_exception();
      }
    }
  };
  const auto report = [&] {
    if (work.progress && !work.progress(done, count)) throw Cancelled();
  };
  std::vector<std::future<void>> threads(
      std::min<std::size_t>(count, work.threads == 0 ? io::usable_cores() : work.threads));
  try {
    for (auto& thread : threads) thread = std::async(std::launch::async, serve);
    for (const auto& thread : threads) {
      while (thread.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) report();
    }
  } catch (...) {
    stop.request();  // The futures wait for their threads as they are destroyed.
    throw;
  }
  if (!failures.empty()) std::rethrow_exception(failures.begin()->second);
  report();
}

}  // namespace fleet::study
