#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "fleet/model/label_index.hpp"
#include "fleet/world/occupancy.hpp"
#include "fleet/world/scheduler/job_sizes.hpp"
#include "fleet/world/scheduler/node_table.hpp"

namespace fleet::detail {

/// Adds up where the fleet's GPU-time goes. At any instant a GPU is in at most one account.
class GpuTime {
 public:
  struct Accounts {
    double held = 0;         ///< By a task, whatever the state of the node.
    double unavailable = 0;  ///< Cordoned or down, with no task.
    double awaited = 0;      ///< Idle, while a task that could use it waits for more.
  };

  GpuTime(const Scenario& scenario, const NodeTable& table)
      : table_(table),
        priced_(scenario.prices && !scenario.prices->rates.empty()),
        shared_(shares_nodes(scenario)) {
    const Fleet& fleet = scenario.fleet;
    for (const Job& job : scenario.jobs) selectors_.try_emplace(job.selector);
    LabelIndex labels(fleet);
    std::vector<std::vector<Id>> selected_by(fleet.groups.size());  // Places in `lists`.
    std::vector<std::vector<Id>*> lists;
    for (auto& [wanted, pools] : selectors_) {
      for (const Id group : labels.groups_with(wanted)) {
        selected_by[group].push_back(static_cast<Id>(lists.size()));
      }
      lists.push_back(&pools);
    }
    std::map<std::tuple<std::uint32_t, double, std::vector<Id>>, Id> known;
    std::vector<Id> pool_of_group;
    for (Id id = 0; id < fleet.groups.size(); ++id) {
      const NodeGroup& group = fleet.groups[id];
      const double price = priced_ ? scenario.prices->gpu_hour_of(group) : 0;
      const auto [entry, added] =
          known.try_emplace({group.gpus, price, selected_by[id]}, pools_.size());
      pool_of_group.push_back(entry->second);
      if (!added) continue;
      pools_.push_back({group.gpus, price});
      for (const Id list : selected_by[id]) lists[list]->push_back(entry->second);
    }
    unclaimed_ = pools_;
    nodes_.reserve(fleet.size());
    for (NodeId node = 0; node < fleet.size(); ++node) {
      count(nodes_.emplace_back(look_at(node, pool_of_group[fleet.group_of[node]])), 1);
    }
  }

  /// Call it when the node's tasks, cordon or health change.
  void update(NodeId node, Time now) {
    Node& entry = nodes_[node];
    const Node seen = look_at(node, entry.pool);
    if (seen.use == entry.use && seen.held == entry.held) return;
    advance(now);
    count(entry, -1);
    count(entry = seen, 1);
  }

  /// The task waits for so many more nodes, or fewer.
  void wait(const Task& task, std::int64_t nodes, Time now) {
    advance(now);
    const Queue queue{&selectors_.at(task.job->selector), task.displaced(), task.gpus_each};
    if ((waiting_[queue] += nodes) == 0) waiting_.erase(queue);
  }

  /// In GPU-hours, or in money where nodes have prices of their own.
  [[nodiscard]] Accounts until(Time end, bool in_money = false) const {
    const Accounts total = total_at(end, in_money);
    return {total.held / hour, total.unavailable / hour, total.awaited / hour};
  }
  [[nodiscard]] double idle_spare_hours(Time end) const { return idle_spares_.hours(end); }

  void prefetch(NodeId node) const { detail::prefetch(nodes_[node]); }

 private:
  /// Of the GPUs that no task holds.
  enum class Use : std::uint8_t { none, idle, spare, beside_tasks, unavailable };

  struct Node {
    Id pool = 0;
    std::uint32_t held = 0;
    Use use = Use::idle;
  };

  /// Nodes that have as many GPUs, at one price, and that the same selectors choose.
  struct Pool {
    std::int64_t gpus = 0;  ///< In each node. The counts below are of GPUs too.
    double price = 0;
    std::int64_t held = 0;
    std::int64_t unavailable = 0;
    std::int64_t idle = 0;
    std::int64_t spares = 0;
    std::int64_t beside_tasks = 0;
  };

  /// Waiting tasks that can use the same nodes. Those with the least choice come first.
  struct Queue {
    const std::vector<Id>* pools = nullptr;
    bool takes_spares = false;
    std::uint32_t gpus_each = 0;

    bool operator<(const Queue& other) const {
      if (pools->size() != other.pools->size()) return pools->size() < other.pools->size();
      return std::tie(*pools, takes_spares, gpus_each) <
             std::tie(*other.pools, other.takes_spares, other.gpus_each);
    }
  };

  [[nodiscard]] Node look_at(NodeId node, Id pool) const {
    const auto gpus = static_cast<std::uint32_t>(pools_[pool].gpus);
    const std::uint32_t held =
        table_.task_count(node) == 0 ? 0 : gpus - (shared_ ? table_.free_gpus(node) : 0);
    if (held == gpus) return {pool, held, Use::none};
    if (table_.flags(node).cordoned || table_.health(node).down()) {
      return {pool, held, Use::unavailable};
    }
    if (held > 0) return {pool, held, Use::beside_tasks};
    return {pool, held, table_.flags(node).spare ? Use::spare : Use::idle};
  }

  void count(const Node& node, std::int64_t change) {
    Pool& pool = pools_[node.pool];
    const std::int64_t rest = change * (pool.gpus - node.held);
    pool.held += change * node.held;
    held_ += change * node.held;
    if (node.use == Use::idle) pool.idle += rest;
    if (node.use == Use::beside_tasks) pool.beside_tasks += rest;
    if (node.use == Use::unavailable) {
      pool.unavailable += rest;
      unavailable_ += rest;
    }
    if (node.use != Use::spare) return;
    pool.spares += rest;
    idle_spares_.add(change, since_);
  }

  /// Each waiting task claims idle GPUs, up to its size, and none is claimed twice.
  [[nodiscard]] double awaited(bool in_money) const {
    for (const auto& entry : waiting_) {
      for (const Id id : *entry.first.pools) unclaimed_[id] = pools_[id];
    }
    double total = 0;
    for (const auto& [queue, nodes] : waiting_) {
      const bool whole = queue.gpus_each == 0;
      std::int64_t wanted = whole ? nodes : nodes * queue.gpus_each;
      for (const Id id : *queue.pools) {
        Pool& pool = unclaimed_[id];
        const auto claim = [&](std::int64_t& free) {
          const std::int64_t unit = whole ? pool.gpus : 1;
          const std::int64_t taken = std::min(free / unit, wanted);
          free -= taken * unit;
          wanted -= taken;
          total += static_cast<double>(taken * unit) * (in_money ? pool.price : 1);
        };
        if (!whole) claim(pool.beside_tasks);
        if (queue.takes_spares) claim(pool.spares);
        claim(pool.idle);
      }
    }
    return total;
  }

  [[nodiscard]] Accounts at_prices() const {
    Accounts rate;
    for (const Pool& pool : pools_) {
      rate.held += pool.price * static_cast<double>(pool.held);
      rate.unavailable += pool.price * static_cast<double>(pool.unavailable);
    }
    return rate;
  }

  [[nodiscard]] Accounts total_at(Time now, bool in_money) const {
    Accounts rate = in_money
                        ? at_prices()
                        : Accounts{static_cast<double>(held_), static_cast<double>(unavailable_)};
    if (!waiting_.empty()) rate.awaited = awaited(in_money);
    const auto span = static_cast<double>(now - since_);
    const Accounts& total = in_money ? money_ : time_;
    return {total.held + span * rate.held, total.unavailable + span * rate.unavailable,
            total.awaited + span * rate.awaited};
  }

  void advance(Time now) {
    if (now == since_) return;
    time_ = total_at(now, false);
    if (priced_) money_ = total_at(now, true);
    since_ = now;
  }

  const NodeTable& table_;
  bool priced_;
  bool shared_;                                  ///< Some task takes only part of a node.
  std::map<Labels, std::vector<Id>> selectors_;  ///< The pools that each chooses.
  std::vector<Pool> pools_;
  std::int64_t held_ = 0;                ///< Of all the pools,
  std::int64_t unavailable_ = 0;         ///< and likewise.
  mutable std::vector<Pool> unclaimed_;  ///< Only scratch.
  std::vector<Node> nodes_;
  std::map<Queue, std::int64_t> waiting_;  ///< In nodes.
  Time since_ = 0;
  Accounts time_;   ///< In GPU-microseconds,
  Accounts money_;  ///< and those times their prices.
  Occupancy idle_spares_;
};

}  // namespace fleet::detail
