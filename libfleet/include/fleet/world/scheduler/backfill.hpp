#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "fleet/world/scheduler/tasks.hpp"

namespace fleet::detail {

/// The first waiting task's reservation: later ones may start only if they do not delay it.
class Reservation {
 public:
  Reservation(const Task& head, const Tasks& tasks, const std::vector<Id>& running,
              std::uint32_t free) {
    const std::uint32_t needed = head.least();
    if (needed <= free) return;  // It waits for particular nodes, and counting cannot help it.
    std::vector<std::pair<Time, std::uint32_t>> ends;
    for (const Id id : running) {
      const Time finish = tasks[id].progress.finish();
      if (finish != never) ends.emplace_back(finish, tasks[id].size - tasks[id].lacks());
    }
    std::sort(ends.begin(), ends.end());
    for (const auto& [finish, size] : ends) {
      free += size;
      if (free < needed) continue;
      starts_ = finish;
      left_over_ = free - needed;
      return;
    }
  }

  bool admit(const Task& task, Time now) {
    const Job& job = *task.job;
    const Progress alone(
        {task.displaced() ? job.restart : 0, job.checkpoint.every, job.checkpoint.takes,
         task.work == never ? never : task.work - task.written, task.tail},
        now);
    if (alone.finish() <= starts_) return true;
    if (task.size > left_over_) return false;
    left_over_ -= task.size;
    return true;
  }

 private:
  Time starts_ = never;
  std::uint32_t left_over_ = 0;
};

}  // namespace fleet::detail
