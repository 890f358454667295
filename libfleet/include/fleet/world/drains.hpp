#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "fleet/world/jobs.hpp"

namespace fleet::detail {

/// Gets jobs off nodes under a drain contract, and answers when a node is empty.
class Drains {
 public:
  Drains(Ground& ground, Jobs& jobs)
      : ground_(ground), jobs_(jobs), drains_(ground.machines.size()) {}

  void begin(const Command& command) {
    const Time earliest = after(ground_.now, ground_.physics.drain);
    drains_[command.node] = {command.contract, command.token, earliest};
    // The controller's other commands of this pass must land before the job picks its next nodes.
    look_at(command.node, ground_.machines[command.node].task == no_id ? earliest : ground_.now);
  }

  void force(NodeId node) {
    drains_[node].forced = true;
    look_at(node, ground_.now);
  }

  void prefetch(NodeId node) const { detail::prefetch(drains_[node]); }

  void cancel(NodeId node) { drains_[node] = {}; }

  bool wake(NodeId node) {
    if (drains_[node].look != ground_.now) return false;
    drains_[node].look = never;
    check(node);
    return true;
  }

  /// Looks again at the drains that something has disturbed. Returns whether there were any.
  bool review() {
    if (std::exchange(jobs_.replica_ready, false)) {
      ground_.stirred.insert(ground_.stirred.end(), refused_.begin(), refused_.end());
      refused_.clear();
    }
    if (ground_.stirred.empty()) return false;
    checking_.clear();
    checking_.swap(ground_.stirred);
    for (const NodeId node : checking_) check(node);
    return true;
  }

 private:
  struct Drain {
    const DrainContract* contract = nullptr;  ///< Null when no answer is owed.
    std::uint32_t token = 0;
    Time earliest = 0;
    Time asked = never;  ///< When the job was told to leave.
    Time look = never;
    bool forced = false;
  };

  void look_at(NodeId node, Time at) {
    if (std::exchange(drains_[node].look, at) != at)
      ground_.schedule(at, {Cue::drain, false, node});
  }

  void check(NodeId node) {
    Drain& drain = drains_[node];
    const Machine& machine = ground_.machines[node];
    if (machine.task != no_id && (drain.contract != nullptr || drain.forced)) {
      clear_out(node, machine.task);
    }
    if (machine.task != no_id || drain.contract == nullptr) return;
    if (ground_.now < drain.earliest) return look_at(node, drain.earliest);
    ground_.out.answers.push_back({node, drain.token, Reply::done});
    drain = {};
  }

  void clear_out(NodeId node, Id id) {
    Drain& drain = drains_[node];
    const Task& task = jobs_.tasks[id];
    if (drain.forced) return jobs_.interrupt(id, Outcome::evicted, node, "by force");
    if (task.progress.speed() == 0)
      return jobs_.interrupt(id, Outcome::evicted, node, "it was stalled");
    const DrainContract& contract = *drain.contract;
    if (contract.wait == DrainWait::idle) {
      // The end of a job in a series does not by itself keep a run going.
      if (task.series.handover != never) look_at(node, task.series.handover);
      return;
    }
    if (!jobs_.budget_allows_eviction(id)) {
      refused_.insert(node);
      return;
    }
    if (contract.wait == DrainWait::none)
      return jobs_.interrupt(id, Outcome::evicted, node, "at once");

    drain.asked = std::min(drain.asked, ground_.now);
    const Duration grace = std::min(task.job->grace.value_or(contract.grace), contract.max_grace);
    const Time deadline = after(drain.asked, grace);
    const Time safe = task.serves() ? after(drain.asked, task.job->request)
                                    : jobs_.safe_point(id, contract.wait == DrainWait::checkpoint);
    const Progress::Tally tally = task.tally(ground_.now);
    if (safe <= ground_.now && tally.done == tally.saved) {
      jobs_.interrupt(id, Outcome::left, node, "at a safe point");
    } else if (safe <= ground_.now || deadline <= ground_.now) {
      jobs_.interrupt(id, Outcome::evicted, node,
                      safe <= ground_.now ? "it takes no checkpoints" : "its grace ran out");
    } else {
      look_at(node, std::min(safe, deadline));
    }
  }

  Ground& ground_;
  Jobs& jobs_;
  std::vector<Drain> drains_;
  std::vector<NodeId> checking_;
  std::set<NodeId> refused_;  ///< By a disruption budget.
};

}  // namespace fleet::detail
