#pragma once

#include <algorithm>
#include <cstdint>

#include "fleet/world/scenario.hpp"
#include "fleet/world/scheduler/task.hpp"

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
