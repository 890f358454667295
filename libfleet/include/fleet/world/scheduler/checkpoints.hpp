#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "fleet/world/clock.hpp"
#include "fleet/world/scheduler/tasks.hpp"
#include "fleet/world/truth_log.hpp"

namespace fleet::detail {

inline Decision& log_task(TruthLog& log, Time now, Event event, Outcome outcome, const Task& task,
                          NodeId node, Duration work, std::uint64_t epoch) {
  Decision& decision = log.add(now, event, outcome, node);
  decision.about = About::job;
  decision.subject = task.job->id;
  decision.count = work / std::max<Duration>(task.job->step, 1);
  decision.limit = static_cast<std::int64_t>(epoch);
  return decision;
}

/// Writes checkpoints to each task's store, from the task itself and from its orphans.
class Checkpoints {
 public:
  Checkpoints(Clock& clock, TruthLog& log) : clock_(clock), log_(log) {}

  /// Writes the newest checkpoint that `Progress` says is complete. False if it was refused.
  bool flush(Task& task) {
    const Duration saved = task.base + task.tally(clock_.now()).saved;
    return saved <= task.written || write(task, saved);
  }

  /// Goes back to the last unspoiled checkpoint, and returns the work that was spoiled.
  Duration roll_back(Task& task, Duration reached) {
    if (!task.clean) return 0;
    const Duration clean = *std::exchange(task.clean, std::nullopt);
    if (task.written > clean) write(task, clean);
    task.times.spoiled += reached - clean;
    return reached - clean;
  }

  /// Gives the task a new epoch, and returns the work that it resumes from.
  Duration resume(Task& task) {
    // What the last copy only resumed from is not yet safe in a store that checks epochs.
    const bool wrote_itself = task.claim.seen.epoch == task.claim.epoch;
    task.claim = task.store.assign(task.claim.epoch + 1);
    const Duration work = task.claim.seen.step;
    if (work < task.written) {
      task.times.overwritten += task.written - work;
      if (task.store.fences() && wrote_itself) {
        log_.violations.emplace_back("a checkpoint went backwards under a fencing store",
                                     task.nodes[0]);
      }
    }
    task.contested = false;
    return task.written = work;
  }

  void abandon(Task& task) {
    if (!task.orphan) return;
    task.orphan->claim = task.claim;
    task.left_orphan = true;
    if (task.orphan->ready != never) cut_off_.emplace(task.orphan->node, orphans_.size());
    orphans_.push_back(*std::exchange(task.orphan, std::nullopt));
  }

  /// The node's partition has ended. If its orphans `survived`, they go on to write.
  void reconnect(NodeId node, bool survived) {
    const auto [first, last] = cut_off_.equal_range(node);
    for (auto next = first; survived && next != last; ++next) {
      clock_.schedule(orphans_[next->second].ready, {TimerKind::orphan_write, false, next->second});
    }
    cut_off_.erase(first, last);
  }

  /// Returns the task that the orphan was a copy of.
  Id write_orphan(Id id, Tasks& tasks) {
    Orphan& orphan = orphans_[id];
    Task& task = tasks[orphan.task];
    if (task.running()) flush(task);
    const bool accepted = task.store.write(orphan.claim, orphan.work);
    ++(accepted ? stale_writes : refused_writes);
    task.contested = task.contested || accepted;
    log_task(log_, clock_.now(), Event::checkpoint, accepted ? Outcome::stale : Outcome::refused,
             task, orphan.node, orphan.work, orphan.claim.epoch)
        .reason = accepted ? "a replaced copy has written" : "a replaced copy was stopped";
    return orphan.task;
  }

  std::uint64_t stale_writes = 0;
  std::uint64_t refused_writes = 0;

  /// False if the store refused it.
  bool write(Task& task, Duration work) {
    const bool accepted = task.store.write(task.claim, work);
    if (accepted) {
      task.written = work;
      task.contested = false;
    } else {
      ++refused_writes;
    }
    if (!accepted || task.job->checkpoint.log) {
      log_task(log_, clock_.now(), Event::checkpoint, accepted ? Outcome::saved : Outcome::refused,
               task, task.nodes[0], work, task.claim.epoch);
    }
    return accepted;
  }

 private:
  Clock& clock_;
  TruthLog& log_;
  std::vector<Orphan> orphans_;
  std::multimap<NodeId, Id> cut_off_;  ///< Those that still wait for their node, oldest first.
};

}  // namespace fleet::detail
