#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

#include "fleet/run/result.hpp"
#include "fleet/study/work.hpp"

namespace fleet::study {

/// Among a run's sinks, it ends the run early once the work has been cancelled.
class Stop : public Sink {
 public:
  void request() { requested_ = true; }
  [[nodiscard]] bool requested() const { return requested_; }
  [[nodiscard]] bool wants_verdicts() const override { return false; }
  void progress(Time /*now*/) override {
    if (requested_) throw Cancelled();
  }

 private:
  std::atomic<bool> requested_ = false;
};

/// Calls `task` once for each index below `count`, starting them in order on other threads.
/// If tasks throw, no more are started and the lowest index's exception is passed on, so that the
/// error does not depend on the threads. Throws `Cancelled` once the tasks under way have ended.
void parallel_for(std::size_t count, const Work& work,
                  const std::function<void(std::size_t index, Stop& stop)>& task);

}  // namespace fleet::study
