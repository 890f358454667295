#pragma once

#include <algorithm>

#include "fleet/world/scheduler/task.hpp"

namespace fleet::detail {

/// Where the time of many tasks went.
struct TaskTotals {
  /// The GPU-time that tasks held, and the part of it whose work did not survive.
  struct Held {
    double all = 0;
    double in_vain = 0;
  };

  /// For a task that has finished, or at the run's `end`.
  void add(const Task& task, Time end) {
    if (task.status == Task::Status::future) return;
    const Duration span = (task.status == Task::Status::finished ? task.status_since : end) -
                          std::max<Time>(task.job->at, 0);
    const Duration work = task.kept(end);
    TaskTimes times = task.times_at(end);
    if (task.running()) {
      const Progress::Tally tally = task.tally(end);
      times.writing += tally.writing;
      times.spoiled += task.base + tally.done - work;
    }
    adds_up =
        adds_up && times.first_wait + times.later_waits + times.placed == span && work <= span;
    wanted += in_hours(span) * task.size;
    kept += in_hours(work) * task.size;
    queued += in_hours(times.first_wait) * task.size;
    lost += task.gpu_hours(std::max<Duration>(span - times.first_wait - times.writing - work, 0));
    spoiled += task.gpu_hours(times.spoiled);
    overwritten += task.gpu_hours(times.overwritten);

    const Duration placed = times.placed - times.missing;
    const Held held{task.gpu_hours(placed), task.gpu_hours(std::max<Duration>(placed - work, 0))};
    time = {time.all + held.all, time.in_vain + held.in_vain};
    money = {money.all + task.gpu_price * held.all, money.in_vain + task.gpu_price * held.in_vain};
  }

  double wanted = 0;  ///< In node-hours, as are the next two.
  double kept = 0;
  double queued = 0;
  double lost = 0;  ///< In GPU-hours, as are the next three.
  double spoiled = 0;
  double overwritten = 0;
  Held time;
  Held money;
  bool adds_up = true;  ///< Every task's times sum to its span.
};

}  // namespace fleet::detail
