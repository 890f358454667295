#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "fleet/world/scheduler/job_sizes.hpp"
#include "fleet/world/scheduler/task_totals.hpp"

namespace fleet::detail {

/// The tasks, by order of arrival. Each exists only from its arrival to its end, since a record
/// may have millions of jobs.
class Tasks {
 public:
  explicit Tasks(const Scenario& scenario)
      : scenario_(scenario), most_gpus_(most_gpus(scenario.fleet)) {
    jobs_.reserve(scenario.jobs.size());
    for (const Job& job : scenario.jobs) {
      jobs_.push_back(&job);
      for (const NodeId node : recorded_nodes(job)) unclaimed_ = std::max(unclaimed_, node + 1);
    }
    std::stable_sort(jobs_.begin(), jobs_.end(), [](auto* a, auto* b) { return a->at < b->at; });
  }

  /// Whether the run has no jobs at all.
  [[nodiscard]] bool empty() const { return jobs_.empty(); }
  /// How many have arrived.
  [[nodiscard]] Id size() const { return static_cast<Id>(all_.size()); }
  [[nodiscard]] bool exists(Id id) const { return all_[id] != nullptr; }
  Task& operator[](Id id) { return *all_[id]; }
  const Task& operator[](Id id) const { return *all_[id]; }

  [[nodiscard]] Time next_arrival() const {
    return arrived_ < jobs_.size() ? jobs_[arrived_]->at : never;
  }

  /// Adds those of the jobs that have come by `now`, and drops those that have finished.
  void advance(Time now) {
    for (const Id id : finished_) {
      dropped_.add(*all_[id], now);
      all_[id].reset();
    }
    finished_.clear();
    for (; next_arrival() <= now; ++arrived_) add(*jobs_[arrived_]);
  }

  void note_finished(Id id) {
    // A replica is still asked about by its siblings, and a store still written to by an orphan.
    if (!all_[id]->serves() && !all_[id]->left_orphan) finished_.push_back(id);
  }

  [[nodiscard]] TaskTotals totals(Time end) const {
    TaskTotals totals = dropped_;
    for (const auto& task : all_) {
      if (task) totals.add(*task, end);
    }
    return totals;
  }

 private:
  void add(const Job& job) {
    const Fleet& fleet = scenario_.fleet;
    const bool serves = job.kind == JobKind::serving;
    Task task{&job, size(), serves ? 1 : job.nodes};
    task.gpus_each = gpus_each(job, most_gpus_);
    if (fleet.size() > 0) {
      task.gpus = task.size * (task.gpus_each > 0 ? task.gpus_each : fleet.group(0).gpus);
    }
    task.store = AnyStore(job.store.value_or(scenario_.world.store));
    task.work = job.work;
    if (job.recorded) {
      set_recorded_work(task);
      task.search_from = unclaimed_ % fleet.size();
    }
    for (std::uint32_t left = serves ? job.nodes : 1; left > 0; --left) {
      all_.push_back(std::make_unique<Task>(task));
    }
  }

  /// Takes the checkpoints out of the recorded run time, so that undisturbed it lasts just as long.
  static void set_recorded_work(Task& task) {
    const Job::Checkpoints& checkpoint = task.job->checkpoint;
    const Duration lasted = task.job->work;
    if (lasted == never || checkpoint.every == never) return;
    const Duration cycle = checkpoint.every + checkpoint.takes;
    const Duration cycles = (lasted - 1) / cycle;
    task.tail = std::max<Duration>(lasted - cycles * cycle - checkpoint.every, 0);
    task.work = lasted - cycles * checkpoint.takes - task.tail;
  }

  const Scenario& scenario_;
  std::uint32_t most_gpus_;
  /// A recorded job that must move first tries the nodes from here, which no other is going to
  /// want.
  NodeId unclaimed_ = 0;
  std::vector<const Job*> jobs_;
  std::size_t arrived_ = 0;
  std::vector<std::unique_ptr<Task>> all_;  ///< Null once dropped.
  std::vector<Id> finished_;
  TaskTotals dropped_;
};

}  // namespace fleet::detail
