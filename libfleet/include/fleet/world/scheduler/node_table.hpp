#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "fleet/kernel/assert.hpp"
#include "fleet/model/fleet.hpp"
#include "fleet/world/node_health.hpp"

namespace fleet::detail {

/// One task's presence on one node.
struct Binding {
  Id task = no_id;
  Id rank = 0;        ///< The node's index among the task's nodes.
  JobId job = no_id;  ///< What the node's signals may be charged to.
};

/// The scheduler's record of each node: its flags, and the tasks that are bound to it.
class NodeTable {
 public:
  struct Flags {
    bool cordoned = false;
    bool probation = false;
    bool spare = false;
  };

  NodeTable(const Fleet& fleet, const std::vector<NodeHealth>& health)
      : health_(health), nodes_(fleet.size()), jobs_(fleet.size(), no_id) {
    for (NodeId node = 0; node < size(); ++node) flags(node).spare = fleet.group(node).spare;
  }

  [[nodiscard]] Id size() const { return static_cast<Id>(nodes_.size()); }
  Flags& flags(NodeId node) { return nodes_[node].flags; }
  [[nodiscard]] const Flags& flags(NodeId node) const { return nodes_[node].flags; }
  [[nodiscard]] const NodeHealth& health(NodeId node) const { return health_[node]; }
  [[nodiscard]] bool schedulable(NodeId node) const {
    return !flags(node).cordoned && !health_[node].barred;
  }

  [[nodiscard]] std::uint32_t task_count(NodeId node) const { return nodes_[node].count; }
  /// The job that the node's signals are charged to: none, unless it runs exactly one task.
  [[nodiscard]] const JobId& job_on(NodeId node) const { return jobs_[node]; }
  /// Its task is `no_id` on an idle node.
  [[nodiscard]] const Binding& first(NodeId node) const { return nodes_[node].first; }

  /// `visit` may unbind the task that it is given.
  void for_each_task(NodeId node, const auto& visit) const {
    if (task_count(node) == 1)
      visit(Id{first(node).task});
    else if (task_count(node) > 1) {
      for (const Binding& binding : std::vector(shared_.at(node))) visit(binding.task);
    }
  }

  void bind(NodeId node, const Binding& binding) {
    Node& entry = nodes_[node];
    if (entry.count++ == 0) {
      entry.first = binding;
    } else {
      shared_.try_emplace(node, 1, entry.first).first->second.push_back(binding);
    }
    jobs_[node] = entry.count == 1 ? binding.job : no_id;
  }

  /// Returns the rank that the node had in the task.
  Id unbind(NodeId node, Id task) {
    Node& entry = nodes_[node];
    if (entry.count > 1) return unbind_shared(node, task);
    expects(entry.first.task == task, "a task leaves only its own nodes");
    entry.count = 0;
    entry.first.task = jobs_[node] = no_id;
    return entry.first.rank;
  }

  void prefetch(NodeId node) const { detail::prefetch(nodes_[node], jobs_[node]); }

 private:
  struct Node {
    Binding first;
    std::uint32_t count = 0;
    Flags flags;
  };

  [[gnu::noinline]] Id unbind_shared(NodeId node, Id task) {
    std::vector<Binding>& all = shared_.at(node);
    const auto found = std::find_if(all.begin(), all.end(),
                                    [&](const Binding& each) { return each.task == task; });
    expects(found != all.end(), "a task leaves only its own nodes");
    const Id rank = found->rank;
    all.erase(found);
    nodes_[node].first = all.front();
    if (--nodes_[node].count == 1) {
      jobs_[node] = first(node).job;
      shared_.erase(node);
    }
    return rank;
  }

  const std::vector<NodeHealth>& health_;
  std::vector<Node> nodes_;
  std::vector<JobId> jobs_;  ///< Apart from `nodes_`, since every signal reads it.
  std::map<NodeId, std::vector<Binding>> shared_;  ///< All bindings of nodes that have several.
};

}  // namespace fleet::detail
