#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fleet/world/scheduler/first_fit.hpp"
#include "fleet/world/scheduler/job_sizes.hpp"
#include "fleet/world/scheduler/segments.hpp"

namespace fleet::detail {

/// `FirstFit`, but segments stay inside their domains, and a task that takes part of a node goes to
/// the fullest one that has room.
class Packing final : public Placement {
 public:
  Packing(const Scenario& scenario, const NodeTable& table)
      : fleet_(scenario.fleet), table_(table), whole_(fleet_, table), left_(fleet_.size()) {
    for (const Job& job : scenario.jobs) {
      if (job.segment.nodes == 0) continue;
      segments_.try_emplace(job.segment.within, fleet_, table, job.segment.within);
    }
    if (segments_.empty()) return;
    const auto own = segments_.find(scenario.domain);
    for_spares_ = &(own != segments_.end() ? own : segments_.begin())->second;
  }

  bool update(NodeId node) override {
    for (auto& entry : segments_) entry.second.update(node);
    const bool open = table_.task_count(node) > 0 && table_.schedulable(node);
    const std::uint32_t left = open ? table_.free_gpus(node) : 0;
    const std::uint32_t before = std::exchange(left_[node], left);
    if (left != before) partly_used_.erase({before, node});
    if (left > 0) partly_used_.emplace(left, node);
    return whole_.update(node) || left > before;
  }

  bool pick(const Task& task, std::uint32_t count, std::vector<NodeId>& nodes) override {
    if (Segments* segments = segments_of(task)) return segments->pick(task, count, nodes);
    if (task.gpus_each == 0) return whole_.pick(task, count, nodes);
    shared_.clear();
    for (auto next = partly_used_.lower_bound({task.gpus_each, 0});
         next != partly_used_.end() && shared_.size() < count; ++next) {
      if (may_join(task, next->second)) shared_.push_back(next->second);
    }
    if (!whole_.pick(task, count - static_cast<std::uint32_t>(shared_.size()), nodes)) return false;
    nodes.insert(nodes.begin(), shared_.begin(), shared_.end());
    return true;
  }

  bool replace(const Task& task, std::span<const NodeId> leaving,
               std::vector<NodeId>& nodes) override {
    if (Segments* segments = segments_of(task)) return segments->replace(task, leaving, nodes);
    return Placement::replace(task, leaving, nodes);
  }

  [[nodiscard]] std::uint32_t free_nodes() const override { return whole_.free_nodes(); }
  [[nodiscard]] std::uint32_t free_spares() const override { return whole_.free_spares(); }

  [[nodiscard]] NodeId spare_for(NodeId node, std::span<const NodeId> before) const override {
    return for_spares_ != nullptr && for_spares_->covers(node)
               ? for_spares_->spare_for(node, before)
               : whole_.spare_for(node, before);
  }

 private:
  Segments* segments_of(const Task& task) {
    const Segment& segment = task.job->segment;
    return segment.nodes == 0 ? nullptr : &segments_.at(segment.within);
  }

  [[nodiscard]] bool may_join(const Task& task, NodeId node) const {
    bool open =
        (task.displaced() || !table_.flags(node).spare) && suits(task, node, fleet_, table_);
    table_.for_each_task(node, [&](Id other) { open = open && !task.same_job(other); });
    return open;
  }

  const Fleet& fleet_;
  const NodeTable& table_;
  FirstFit whole_;
  std::map<std::string, Segments> segments_;  ///< By label.
  const Segments* for_spares_ = nullptr;
  std::vector<std::uint32_t> left_;  ///< The free GPUs of each node that is partly used.
  std::set<std::pair<std::uint32_t, NodeId>> partly_used_;
  std::vector<NodeId> shared_;
};

/// The simplest that serves the scenario's jobs.
inline std::unique_ptr<Placement> placement_for(const Scenario& scenario, const NodeTable& table) {
  const auto segmented = [](const Job& job) { return job.segment.nodes > 0; };
  if (shares_nodes(scenario) ||
      std::any_of(scenario.jobs.begin(), scenario.jobs.end(), segmented)) {
    return std::make_unique<Packing>(scenario, table);
  }
  return std::make_unique<FirstFit>(scenario.fleet, table);
}

}  // namespace fleet::detail
