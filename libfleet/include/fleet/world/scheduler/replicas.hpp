#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "fleet/world/occupancy.hpp"
#include "fleet/world/scheduler/node_table.hpp"
#include "fleet/world/scheduler/tasks.hpp"

// How many of a job's replicas are at work.
namespace fleet::detail {

/// Of an elastic task.
inline Id replica_on(NodeId node, const Task& task, const NodeTable& nodes) {
  return nodes.binding(node, task.first_sibling).rank / task.job->elastic.value().replica;
}

/// Those of an elastic task, not counting `without`. One on a broken node fails to join.
inline std::uint32_t working_replicas(const Task& task, const NodeTable& nodes, Time now,
                                      Id without = no_id) {
  std::set<Id> out;
  if (without != no_id) out.insert(without);
  for (const NodeId node : task.watched) {
    if (nodes.damage(node, task.first_sibling).broken) out.insert(replica_on(node, task, nodes));
  }
  for (const auto& [replica, at] : task.joining) {
    if (at > now) out.insert(replica);
  }
  return static_cast<std::uint32_t>(task.nodes.size() / task.job->elastic.value().replica -
                                    out.size());
}

/// Whether the task can go on without the replica that is on the node.
inline bool can_shrink(const Task& task, NodeId node, const NodeTable& nodes, Time now) {
  const auto& elastic = task.job->elastic;
  return elastic &&
         working_replicas(task, nodes, now, replica_on(node, task, nodes)) >= elastic->at_least;
}

/// The share of its full speed that an elastic task's replicas give it.
inline double elastic_speed(const Task& task, const NodeTable& nodes, Time now) {
  const Elastic& elastic = task.job->elastic.value();
  const std::uint32_t working = working_replicas(task, nodes, now);
  if (now < task.stalled_until || working < elastic.at_least) return 0;
  return static_cast<double>(working * elastic.replica) / task.size;
}

/// When that next changes by itself.
inline Time next_elastic_change(const Task& task, Time now) {
  Time next = task.stalled_until > now ? task.stalled_until : never;
  for (const auto& [replica, at] : task.joining) next = at > now ? std::min(next, at) : next;
  return next;
}

inline bool budget_allows_eviction(Id id, const Tasks& tasks, Time now) {
  const Task& task = tasks[id];
  if (task.job->min_available == 0 || !task.ready(now)) return true;
  std::uint32_t others = 0;
  for (Id other = task.first_sibling; task.same_job(other); ++other) {
    if (other != id && tasks[other].ready(now)) others += tasks[other].size;
  }
  return others >= task.job->min_available;
}

/// Adds up the time that serving jobs have fewer replicas ready than their `min_available`.
class ServiceLevels {
 public:
  void arrive(const Task& task, Time now) {
    if (!task.serves() || task.job->min_available == 0) return;
    if (services_.try_emplace(task.first_sibling).second) under_.add(1, now);
  }

  /// A job that is `finishing` needs no minimum from then on.
  void update(Id id, const Task& task, bool ready, Time now, bool finishing = false) {
    if (task.job->min_available == 0 || !task.serves()) return;
    Service& service = services_.at(task.first_sibling);
    if (ready) {
      service.ready.insert(id);
    } else {
      service.ready.erase(id);
    }
    service.finished |= finishing;
    const bool under = !service.finished && service.ready.size() < task.job->min_available;
    if (std::exchange(service.under, under) != under) under_.add(under ? 1 : -1, now);
  }

  /// Empty if no job has a minimum.
  [[nodiscard]] std::optional<double> hours_under(Time end) const {
    return services_.empty() ? std::nullopt : std::optional(under_.hours(end));
  }

 private:
  struct Service {
    std::set<Id> ready;
    bool under = true;
    bool finished = false;
  };

  std::map<Id, Service> services_;  ///< By a job's first task.
  Occupancy under_;
};

}  // namespace fleet::detail
