#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "fleet/world/backfill.hpp"

namespace fleet::detail {

/// Which task sits on which nodes: first fit, displaced tasks first, with backfill.
class Placement {
 public:
  Placement(Ground& ground, std::vector<Task>& tasks)
      : pool(ground), ground_(ground), tasks_(tasks) {}

  void enqueue(Id id) {
    tasks_[id].enter(Task::Status::waiting, ground_.now);
    waiting_.emplace(!tasks_[id].displaced(), id);
    pool.grew = true;
  }

  /// Swaps the nodes that can no longer take work for free ones. False if there are too few.
  bool mend(Id id) {
    Task& task = tasks_[id];
    const auto unfit = [&](NodeId node) { return !ground_.machines[node].schedulable(); };
    leaving_.clear();
    std::copy_if(task.troubled.begin(), task.troubled.end(), std::back_inserter(leaving_), unfit);
    if (!pool.pick(want(task, static_cast<std::uint32_t>(leaving_.size())), picked_)) return false;
    std::erase_if(task.troubled, unfit);
    for (std::size_t index = 0; index < leaving_.size(); ++index) {
      const Id seat = ground_.machines[leaving_[index]].seat;
      vacate(leaving_[index]);
      occupy(picked_[index], id, seat);
    }
    return true;
  }

  void release(Id id) {
    Task& task = tasks_[id];
    for (const NodeId node : task.nodes) vacate(node);
    task.nodes.clear();
    task.troubled.clear();
    std::erase(running, id);
  }

  /// Calls `start` for each task that it places.
  template <class Start>
  void place_waiting(Start start) {
    if (!std::exchange(pool.grew, false)) return;
    const Task* head = nullptr;
    std::optional<Reservation> reservation;
    auto next = waiting_.begin();
    for (int looked = 0;
         next != waiting_.end() && looked < backfill_depth && pool.free(true) > 0;) {
      const Id id = next->second;
      Task& task = tasks_[id];
      bool fits = pool.pick(want(task, task.size), picked_);
      if (fits && head != nullptr) {
        if (!reservation) reservation.emplace(*head, tasks_, running, pool.free(head->displaced()));
        fits = reservation->admit(task, ground_.now);
      }
      if (!fits) {
        if (head == nullptr) head = &task;
        ++next;
        ++looked;
        continue;
      }
      next = waiting_.erase(next);
      task.nodes.resize(task.size);
      for (Id seat = 0; seat < task.size; ++seat) occupy(picked_[seat], id, seat);
      running.push_back(id);
      start(id);
    }
  }

  Pool pool;
  std::vector<Id> running;

 private:
  /// How far down the queue backfill looks, as in Slurm's default.
  static constexpr int backfill_depth = 500;

  static Pool::Want want(const Task& task, std::uint32_t nodes) {
    return {nodes, task.selector, task.job->tolerates_probation, task.displaced(),
            task.search_from};
  }

  void occupy(NodeId node, Id id, Id seat) {
    Machine& machine = ground_.machines[node];
    if (machine.cordoned) ground_.out.violations.emplace_back("placement on a cordoned node", node);
    machine.task = id;
    machine.seat = seat;
    ground_.job_on[node] = tasks_[id].job->stand_in ? no_id : tasks_[id].job->id;
    tasks_[id].nodes[seat] = node;
    if (!machine.faults.empty()) {
      tasks_[id].troubled.push_back(node);
      ground_.out.changed.push_back(node);
    }
    pool.refresh(node);
  }

  void vacate(NodeId node) {
    Machine& machine = ground_.machines[node];
    machine.task = ground_.job_on[node] = no_id;
    if (machine.cordoned) ground_.stirred.push_back(node);
    if (!machine.faults.empty()) ground_.out.changed.push_back(node);
    pool.refresh(node);
  }

  Ground& ground_;
  std::vector<Task>& tasks_;
  std::set<std::pair<bool, Id>> waiting_;
  std::vector<NodeId> picked_;
  std::vector<NodeId> leaving_;
};

}  // namespace fleet::detail
