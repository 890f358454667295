#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "fleet/world/clock.hpp"
#include "fleet/world/scheduler/backfill.hpp"
#include "fleet/world/scheduler/gpu_time.hpp"
#include "fleet/world/scheduler/placement.hpp"
#include "fleet/world/scheduler/recorded.hpp"
#include "fleet/world/truth_log.hpp"

namespace fleet::detail {

/// Queues tasks, displaced ones first and with backfill, and binds them where `Placement` says.
class Allocator {
 public:
  Allocator(std::unique_ptr<Placement> placement, const Scenario& scenario, NodeTable& nodes,
            Tasks& tasks, const Clock& clock, TruthLog& log)
      : placement_(std::move(placement)),
        nodes_(nodes),
        tasks_(tasks),
        clock_(clock),
        log_(log),
        gpu_time_(scenario, nodes) {}

  [[nodiscard]] const Placement& placement() const { return *placement_; }
  /// In the order that they were placed.
  [[nodiscard]] std::vector<Id> running() const {
    std::vector<Id> ids = running_;
    std::sort(ids.begin(), ids.end(),
              [&](Id a, Id b) { return tasks_[a].placed_as < tasks_[b].placed_as; });
    return ids;
  }
  [[nodiscard]] const GpuTime& gpu_time() const { return gpu_time_; }

  void update(NodeId node) {
    may_fit_ |= placement_->update(node);
    gpu_time_.update(node, clock_.now());
  }

  void enqueue(Id id) {
    tasks_[id].enter(Task::Status::waiting, clock_.now());
    may_share_ = may_share_ || tasks_[id].gpus_each > 0 || !recorded_nodes(*tasks_[id].job).empty();
    waiting_.emplace(!tasks_[id].displaced(), id);
    gpu_time_.wait(tasks_[id], tasks_[id].size, clock_.now());
    may_fit_ = true;
  }

  /// Swaps the task's unschedulable nodes for free ones. False if there are too few.
  bool replace_nodes(Id id) {
    Task& task = tasks_[id];
    const auto unfit = [&](NodeId node) { return !nodes_.schedulable(node); };
    leaving_.clear();
    std::copy_if(task.watched.begin(), task.watched.end(), std::back_inserter(leaving_), unfit);
    if (!placement_->replace(task, leaving_, picked_)) return false;
    std::erase_if(task.watched, unfit);
    for (std::size_t index = 0; index < leaving_.size(); ++index) {
      bind(picked_[index], id, unbind(leaving_[index], id));
    }
    return true;
  }

  void release(Id id) {
    Task& task = tasks_[id];
    if (shrunk_.erase(id) > 0) gpu_time_.wait(task, -std::int64_t{task.lacks()}, clock_.now());
    for (const NodeId node : task.nodes) unbind(node, id);
    task.nodes.clear();
    task.watched.clear();
    tasks_[running_[task.running_at] = running_.back()].running_at = task.running_at;
    running_.pop_back();
    may_fit_ |= may_share_;
  }

  /// Frees the nodes of one replica of an elastic task. Its last replica takes that rank.
  void drop_replica(Id id, Id replica) {
    Task& task = tasks_[id];
    const std::uint32_t size = task.job->elastic->replica;
    task.enter(Task::Status::running, clock_.now());
    const std::size_t kept = task.nodes.size() - size;
    for (Id rank = replica * size, last = static_cast<Id>(kept); last < task.nodes.size();
         ++rank, ++last) {
      std::erase(task.watched, task.nodes[rank]);
      unbind(task.nodes[rank], id);
      if (rank != last) nodes_.set_rank(task.nodes[rank] = task.nodes[last], id, rank);
    }
    task.nodes.resize(kept);
    task.joining.erase(replica);
    if (const auto last = task.joining.extract(static_cast<Id>(kept / size)))
      task.joining[replica] = last.mapped();
    want_more(id, size);
  }

  /// Calls `start` for each task that it places, and `grown` for each that gets nodes back.
  void place_waiting(const auto& start, const auto& grown) {
    if (!std::exchange(may_fit_, false)) return;
    for (auto next = shrunk_.begin(); next != shrunk_.end();) {
      const Id id = *next;
      const std::int64_t gained = grow(id);
      next = tasks_[id].lacks() == 0 ? shrunk_.erase(next) : std::next(next);
      if (gained == 0) continue;
      gpu_time_.wait(tasks_[id], -gained, clock_.now());
      grown(id, static_cast<std::uint32_t>(gained));
    }
    const Task* head = nullptr;
    std::optional<Reservation> reservation;
    auto next = waiting_.begin();
    const auto has_room = [&] { return may_share_ || free(true) > 0; };
    for (int looked = 0; next != waiting_.end() && looked < backfill_depth && has_room();) {
      const Id id = next->second;
      Task& task = tasks_[id];
      bool fits = pick(task);
      if (fits && head != nullptr) {
        if (!reservation) reservation.emplace(*head, tasks_, running_, free(head->displaced()));
        fits = reservation->admit(task, clock_.now());
      }
      if (!fits) {
        if (head == nullptr) head = &task;
        ++next;
        ++looked;
        continue;
      }
      expects(picked_.size() == task.least(),
              "a placement picks as many nodes as it was asked for");
      next = waiting_.erase(next);
      gpu_time_.wait(task, -std::int64_t{task.size}, clock_.now());
      add_picked(id);
      if (task.job->elastic) grow(id);
      task.placed_as = ++placements_;
      task.running_at = static_cast<Id>(running_.size());
      running_.push_back(id);
      start(id);
      if (task.lacks() > 0) want_more(id, task.lacks());
    }
  }

  std::vector<NodeId> drains_to_check;  ///< Cordoned nodes whose tasks have changed.

 private:
  /// How far down the queue backfill looks, as in Slurm's default.
  static constexpr int backfill_depth = 500;

  [[nodiscard]] std::uint32_t free(bool with_spares) const {
    return placement_->free_nodes() + (with_spares ? placement_->free_spares() : 0);
  }

  void add_picked(Id id) {
    std::vector<NodeId>& nodes = tasks_[id].nodes;
    auto rank = static_cast<Id>(nodes.size());
    nodes.resize(rank + picked_.size());
    for (const NodeId node : picked_) bind(node, id, rank++);
  }

  /// Gives an elastic task as many more replicas as fit. Returns their nodes.
  std::uint32_t grow(Id id) {
    Task& task = tasks_[id];
    const std::uint32_t lacked = task.lacks();
    while (task.lacks() > 0 && placement_->pick(task, task.job->elastic->replica, picked_)) {
      task.enter(task.status, clock_.now());
      add_picked(id);
    }
    return lacked - task.lacks();
  }

  void want_more(Id id, std::uint32_t nodes) {
    shrunk_.insert(id);
    gpu_time_.wait(tasks_[id], nodes, clock_.now());
    may_fit_ = true;
  }

  /// Fills `picked_`, with the nodes that the task really had as far as it can have them.
  bool pick(const Task& task) {
    own_.clear();
    std::uint32_t full = 0;  // Of those; the placement may pick the others again.
    for (const NodeId node : recorded_nodes(*task.job)) {
      if (!can_return_to(node, task, nodes_, tasks_)) continue;
      own_.push_back(node);
      if (task.gpus_each == 0 ? nodes_.task_count(node) > 0
                              : nodes_.free_gpus(node) < task.gpus_each)
        ++full;
    }
    if (own_.size() < task.size) {
      if (own_.empty() || task.job->segment.nodes > 0) {
        return placement_->pick(task, task.least(), picked_);
      }
      if (!placement_->pick(task, task.size - full, picked_)) return false;
      const std::set<NodeId> taken(own_.begin(), own_.end());
      for (const NodeId node : picked_) {
        if (own_.size() < task.size && !taken.contains(node)) own_.push_back(node);
      }
    }
    picked_.swap(own_);
    return true;
  }

  void bind(NodeId node, Id id, Id rank) {
    Task& task = tasks_[id];
    if (nodes_.flags(node).cordoned) {
      log_.violations.emplace_back("placement on a cordoned node", node);
    }
    nodes_.bind(node, {id, rank, task.job->stand_in ? no_id : task.job->id,
                       task.gpus_each == 0 ? all_gpus : nodes_.choose_gpus(node, task.gpus_each)});
    task.nodes[rank] = node;
    if (!nodes_.health(node).faults.empty()) {
      task.watched.push_back(node);
      log_.changed.push_back(node);
    }
    update(node);
  }

  /// Returns the rank that the node had.
  Id unbind(NodeId node, Id id) {
    const Id rank = nodes_.unbind(node, id);
    if (nodes_.flags(node).cordoned) drains_to_check.push_back(node);
    if (!nodes_.health(node).faults.empty()) log_.changed.push_back(node);
    update(node);
    return rank;
  }

  std::unique_ptr<Placement> placement_;
  NodeTable& nodes_;
  Tasks& tasks_;
  const Clock& clock_;
  TruthLog& log_;
  GpuTime gpu_time_;
  bool may_fit_ = false;  ///< Room or a task has appeared since the queue was last scanned.
  std::set<std::pair<bool, Id>> waiting_;
  std::vector<Id> running_;  ///< In no order.
  std::uint64_t placements_ = 0;
  std::set<Id> shrunk_;  ///< Elastic tasks that run on fewer nodes than they want.
  std::vector<NodeId> picked_;
  std::vector<NodeId> leaving_;
  std::vector<NodeId> own_;
  bool may_share_ = false;  ///< A task may fit though no node is free.
};

}  // namespace fleet::detail
