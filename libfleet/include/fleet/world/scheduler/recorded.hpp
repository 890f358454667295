#pragma once

#include <algorithm>

#include "fleet/world/scheduler/node_table.hpp"
#include "fleet/world/scheduler/tasks.hpp"

// What a job's record means to the scheduler.
namespace fleet::detail {

/// Whether a kill now is the death that ended the job's record. Slurm ends a job up to
/// SlurmdTimeout, 5 minutes, after its node has failed.
inline bool dies_as_recorded(const Task& task, Time now) {
  return task.job->recorded && !task.job->recorded->survived &&
         task.progress.finish() <= now + 5 * minute;
}

/// A GPU of the node that is known to have failed under a recorded job just now, or none.
inline GpuSet gpu_that_failed(NodeId node, const NodeTable& nodes, const Tasks& tasks, Time now) {
  GpuSet gpus = 0;
  nodes.for_each_task(node, [&](Id id) {
    if (dies_as_recorded(tasks[id], now)) gpus = nodes.binding(node, id).gpus;
  });
  return gpus & -gpus;
}

inline bool really_shared(const Job& job, const Job& other, NodeId node) {
  const auto nodes = recorded_nodes(other);
  return job.at < after(other.at, other.work) && other.at < after(job.at, job.work) &&
         std::count(nodes.begin(), nodes.end(), node) > 0;
}

/// Whether the task can have a node that it really had: it has room, or only those that were there
/// too.
inline bool can_return_to(NodeId node, const Task& task, const NodeTable& nodes,
                          const Tasks& tasks) {
  const NodeTable::Flags flags = nodes.flags(node);
  bool open = nodes.schedulable(node) && (!flags.spare || task.displaced()) &&
              (!flags.probation || task.job->tolerates_probation);
  if (task.gpus_each > 0 && nodes.free_gpus(node) >= task.gpus_each) return open;
  nodes.for_each_task(
      node, [&](Id other) { open = open && really_shared(*task.job, *tasks[other].job, node); });
  return open;
}

}  // namespace fleet::detail
