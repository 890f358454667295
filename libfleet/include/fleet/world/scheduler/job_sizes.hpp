#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "fleet/world/scenario.hpp"
#include "fleet/world/scheduler/recorded.hpp"

namespace fleet::detail {

/// What the job takes of each node: 0 for all of it. The fleet's largest has `most` GPUs.
inline std::uint32_t gpus_each(const Job& job, std::uint32_t most) {
  const std::uint32_t recorded =
      job.recorded ? (job.recorded->gpus + job.nodes - 1) / job.nodes : 0;
  if (most > most_shared_gpus) return 0;
  return job.gpus > 0 ? job.gpus : recorded < most ? recorded : 0;
}

inline std::uint32_t most_gpus(const Fleet& fleet) {
  std::uint32_t most = 0;
  for (const NodeGroup& group : fleet.groups) most = std::max(most, group.gpus);
  return most;
}

inline bool shares_nodes(const Scenario& scenario) {
  const auto shares = [most = most_gpus(scenario.fleet)](const Job& job) {
    return gpus_each(job, most) > 0;
  };
  return std::any_of(scenario.jobs.begin(), scenario.jobs.end(), shares);
}

/// In order of arrival.
inline std::vector<Task> tasks_of(const Scenario& scenario) {
  std::vector<const Job*> jobs;
  jobs.reserve(scenario.jobs.size());
  for (const Job& job : scenario.jobs) jobs.push_back(&job);
  std::stable_sort(jobs.begin(), jobs.end(), [](auto* a, auto* b) { return a->at < b->at; });
  // A recorded job that must move first tries the nodes that no other is going to want.
  NodeId unclaimed = 0;
  for (const Job* job : jobs) {
    for (const NodeId node : recorded_nodes(*job)) unclaimed = std::max(unclaimed, node + 1);
  }
  const std::uint32_t most = most_gpus(scenario.fleet);
  std::vector<Task> tasks;
  tasks.reserve(jobs.size());
  for (const Job* job : jobs) {
    const bool serves = job->kind == JobKind::serving;
    Task task{job, static_cast<Id>(tasks.size()), serves ? 1 : job->nodes};
    task.gpus_each = gpus_each(*job, most);
    if (scenario.fleet.size() > 0) {
      task.gpus = task.size * (task.gpus_each > 0 ? task.gpus_each : scenario.fleet.group(0).gpus);
    }
    task.store = AnyStore(job->store.value_or(scenario.world.store));
    task.work = job->work;
    if (job->recorded) {
      set_recorded_work(task);
      task.search_from = unclaimed % scenario.fleet.size();
    }
    tasks.insert(tasks.end(), serves ? job->nodes : 1, task);
  }
  return tasks;
}

/// Sets the task's GPUs and their price from the nodes that it first gets.
inline void measure(Task& task, const Scenario& scenario) {
  std::uint64_t gpus = 0;
  double price = 0;
  for (const NodeId node : task.nodes) {
    const NodeGroup& group = scenario.fleet.group(node);
    const std::uint32_t taken = task.gpus_each > 0 ? task.gpus_each : group.gpus;
    gpus += taken;
    if (scenario.prices) price += taken * scenario.prices->gpu_hour_of(group);
  }
  task.gpu_price = price / static_cast<double>(gpus);
  task.gpus = static_cast<std::uint32_t>(gpus * task.size / task.nodes.size());
  const auto& record = task.job->recorded;
  if (record && record->gpus > 0) task.gpus = std::min(task.gpus, record->gpus);
}

}  // namespace fleet::detail
