#pragma once

#include <vector>

#include "fleet/world/scheduler/drains.hpp"

namespace fleet::detail {

/// The cluster's scheduler. It owns the tasks, cordons and drains, and only reads node health.
class Scheduler {
 public:
  Scheduler(const Scenario& scenario, const std::vector<NodeHealth>& health, Clock& clock,
            SignalChannel& signals, TruthLog& log, std::vector<Answer>& answers,
            MakePlacement make_placement)
      : nodes_(scenario.fleet, health),
        tasks_(tasks_of(scenario)),
        allocator_(make_placement(scenario.fleet, nodes_), nodes_, tasks_, clock, log),
        jobs_(scenario, nodes_, tasks_, allocator_, clock, signals, log),
        drains_(scenario.world, nodes_, jobs_, clock, answers) {}

  [[nodiscard]] const NodeTable& nodes() const { return nodes_; }
  [[nodiscard]] const Allocator& allocator() const { return allocator_; }
  [[nodiscard]] const Jobs& jobs() const { return jobs_; }

  /// Returns whether the timer was still current.
  bool wake(const Timer& timer) {
    if (timer.kind == TimerKind::job) return jobs_.wake(timer);
    if (timer.kind == TimerKind::drain) return drains_.wake(timer.subject);
    if (timer.kind == TimerKind::orphan_write) {
      jobs_.write_orphan(timer.subject);
    } else {
      jobs_.arrive();
    }
    return true;
  }

  /// Places waiting tasks and advances drains, until neither frees anything for the other.
  void settle() {
    if (tasks_.empty()) return;
    do {
      jobs_.place_waiting();
    } while (drains_.recheck());
  }

  /// Affects only placement. Running tasks learn of it through `node_changed`.
  void set_flag(NodeId node, bool NodeTable::Flags::*flag, bool on) {
    nodes_.flags(node).*flag = on;
    allocator_.update(node);
  }

  /// The spare joins the fleet, and the node will be a spare when it returns.
  void swap_with_spare(NodeId node) {
    const NodeId spare = allocator_.placement().next_spare();
    if (spare == no_id) return;
    nodes_.flags(node).spare = true;
    set_flag(spare, &NodeTable::Flags::spare, false);
  }

  void node_changed(NodeId node, bool killed) { jobs_.node_changed(node, killed); }
  void reconnect(NodeId node, bool survived) { jobs_.checkpoints.reconnect(node, survived); }
  void drain(const CommandMessage& command) { drains_.begin(command); }
  void force_drain(NodeId node) { drains_.force(node); }
  void cancel_drain(NodeId node) { drains_.cancel(node); }

  void prefetch(NodeId node, int depth) const {
    if (depth > 0) return jobs_.prefetch(node, depth);
    nodes_.prefetch(node);
    drains_.prefetch(node);
  }

 private:
  NodeTable nodes_;
  std::vector<Task> tasks_;
  Allocator allocator_;
  Jobs jobs_;
  Drains drains_;
};

}  // namespace fleet::detail
