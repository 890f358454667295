#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/world/scheduler/allocator.hpp"
#include "fleet/world/scheduler/checkpoints.hpp"
#include "fleet/world/scheduler/replicas.hpp"
#include "fleet/world/scheduler/series.hpp"
#include "fleet/world/signal_channel.hpp"

namespace fleet::detail {

/// The life of each task: it starts, speeds up and slows down with its nodes, stops and resumes.
class Jobs {
 public:
  Jobs(const Scenario& scenario, std::uint64_t seed, NodeTable& nodes, MakePlacement make_placement,
       Clock& clock, SignalChannel& signals, TruthLog& log)
      : tasks(scenario),
        allocator(make_placement(scenario, nodes), scenario, nodes, tasks, clock, log),
        checkpoints(clock, log),
        scenario_(scenario),
        nodes_(nodes),
        clock_(clock),
        signals_(signals),
        log_(log),
        lengths_(seed, "job length") {}

  /// Queues the tasks that are due, and sets a timer for the next.
  void arrive() {
    for (const Id id : std::exchange(deferred_, {})) allocator.enqueue(id);
    const Id first = tasks.size();
    tasks.advance(clock_.now());
    for (Id id = first; id < tasks.size(); ++id) {
      const Task& task = tasks[id];
      services.arrive(task, clock_.now());
      const auto open = [&](NodeId node) { return can_return_to(node, task, nodes_, tasks); };
      const auto own = recorded_nodes(*task.job);
      if (std::all_of(own.begin(), own.end(), open)) {
        allocator.enqueue(id);
      } else {
        deferred_.push_back(id);
      }
    }
    clock_.schedule(deferred_.empty() ? tasks.next_arrival() : clock_.now(),
                    {TimerKind::job_arrival});
    place_waiting();
  }

  void place_waiting() {
    allocator.place_waiting([this](Id id) { start(id); },
                            [this](Id id, std::uint32_t nodes) { take_back(id, nodes); });
  }

  /// Call it when the node's health or cordon changes. A new fault kills the tasks on `killed`.
  void node_changed(NodeId node, GpuSet killed) {
    allocator.update(node);
    nodes_.for_each_task(node, [&](Id id) {
      std::vector<NodeId>& watched = tasks[id].watched;
      if (std::count(watched.begin(), watched.end(), node) == 0) watched.push_back(node);
      // A task that keeps crashing on a node moves as soon as it cannot be put back there.
      const NodeHealth& health = nodes_.health(node);
      const Damage damage = nodes_.damage(node, id);
      if (health.silent()
              ? health.barred
              : (killed & damage.gpus) != 0 || (damage.broken && !nodes_.schedulable(node))) {
        kill(id, node, health.silent() ? "its node lost its lease" : "a fault on its node");
      } else {
        update_speed(id);
      }
    });
  }

  /// The real node's jobs had ended by now, so where it is cordoned here too they lose nothing.
  void end_recorded_drain(NodeId node) {
    nodes_.for_each_task(node, [&](Id id) {
      Task& task = tasks[id];
      if (task.progress.finish() <= clock_.now()) return finish(id);
      if (!nodes_.flags(node).cordoned) return;
      if (task.job->series) return hand_over(id);
      checkpoints.write(task, task.base + task.tally(clock_.now()).done);
      interrupt(id, Outcome::left, node, "the recorded drain ended");
    });
  }

  /// The task must leave the node, or start afresh on it.
  void interrupt(Id id, Outcome how, NodeId cause, std::string_view reason) {
    if (can_shrink(tasks[id], cause, nodes_, clock_.now())) return shrink(id, how, cause, reason);
    restart(id, how, cause, reason);
  }

  /// Fetches what an interruption of the node's first task reads. `depth` starts at 1.
  void prefetch(NodeId node, int depth) const {
    const Binding& binding = nodes_.first(node);
    if (binding.task == no_id) return;
    const Task& task = tasks[binding.task];
    const Vocabulary& names = scenario_.names;
    if (depth == 1) {
      detail::prefetch(task);
    } else if (depth == 2) {
      detail::prefetch(*task.job, task.nodes[0], task.nodes[binding.rank]);
      __builtin_prefetch(task.watched.data());
    } else {
      detail::prefetch(names.nodes.all()[task.nodes[0]], names.jobs.all()[task.job->id]);
    }
  }

  /// When the task can next leave with nothing lost.
  Time safe_point(Id id, bool ask) {
    Task& task = tasks[id];
    const Job::Checkpoints& checkpoint = task.job->checkpoint;
    const Progress::Tally tally = task.tally(clock_.now());
    if (tally.done == tally.saved || (ask && checkpoint.every == never)) return clock_.now();
    if (ask && checkpoint.on_request) {
      task.progress.checkpoint_now(clock_.now());
      set_timer(id);
    }
    return task.progress.next_checkpoint(clock_.now());
  }

  bool wake(const Timer& timer) {
    const Id id = timer.subject;
    if (!tasks.exists(id) || timer.token != tasks[id].token) return false;
    Task& task = tasks[id];
    if (task.progress.finish() <= clock_.now()) {
      finish(id);
    } else if (!checkpoints.flush(task)) {
      task.attempt(clock_.now(), task.written, 0);
      restart(id, Outcome::killed, task.nodes[0], "the store refused its write");
    } else if (task.series.handover <= clock_.now()) {
      hand_over(id);
    } else if (task.bug_at <= clock_.now()) {
      crash(id);
    } else {
      if (task.progress.cut_written() <= clock_.now()) continue_from(task, task.written);
      task.job->elastic ? update_speed(id) : set_timer(id);
    }
    return true;
  }

  void write_orphan(Id orphan) {
    const Id id = checkpoints.write_orphan(orphan, tasks);
    if (tasks[id].running()) set_timer(id);
  }

  Tasks tasks;
  Allocator allocator;
  Checkpoints checkpoints;
  ServiceLevels services;
  std::uint64_t interruptions = 0;
  bool replica_ready = false;  ///< A disruption budget may have room again.

 private:
  /// Stops the task, losing what is unsaved, and starts it again on nodes that can take it.
  void restart(Id id, Outcome how, NodeId cause, std::string_view reason, bool elsewhere = false) {
    stop(id, how, cause, reason);
    place_again(id, elsewhere);
  }

  void place_again(Id id, bool elsewhere) {
    if (!elsewhere && allocator.replace_nodes(id)) return start(id);
    tasks[id].enter(Task::Status::waiting, clock_.now());  // While its nodes can be counted.
    allocator.release(id);
    allocator.enqueue(id);
  }

  /// The other replicas hold the job's state, so no work is lost.
  void shrink(Id id, Outcome how, NodeId cause, std::string_view reason) {
    Task& task = tasks[id];
    const Id replica = replica_on(cause, task, nodes_);
    const auto joins = task.joining.find(replica);
    if (joins == task.joining.end() || joins->second <= clock_.now()) {
      task.stalled_until = after(clock_.now(), task.job->elastic->stall);
    }
    log_progress(task, how, cause).reason =
        reason == stalled_job ? reason : "it goes on without that replica";
    ++interruptions;
    allocator.drop_replica(id, replica);
    update_speed(id);
  }

  /// The replicas that an elastic task has just been given join it after a restart of their own.
  void take_back(Id id, std::uint32_t nodes) {
    Task& task = tasks[id];
    const std::uint32_t size = task.job->elastic->replica;
    const auto first = static_cast<Id>(task.nodes.size() - nodes);
    log_progress(task, Outcome::resumed, task.nodes[first]).reason = "it takes a replica back";
    std::erase_if(task.joining, [&](const auto& each) { return each.second <= clock_.now(); });
    for (Id rank = first; rank < task.nodes.size(); rank += size) {
      task.joining[rank / size] = after(clock_.now(), task.job->restart);
    }
    update_speed(id);
  }

  Decision& log_progress(const Task& task, Outcome how, NodeId node) {
    return log_task(log_, clock_.now(), Event::job, how, task, node,
                    task.base + task.tally(clock_.now()).done, task.claim.epoch);
  }

  void stop(Id id, Outcome how, NodeId cause, std::string_view reason) {
    Task& task = tasks[id];
    services.update(id, task, false, clock_.now());
    expects(task.running(), "only a running task is interrupted");
    checkpoints.flush(task);
    const Progress::Tally tally = task.tally(clock_.now());
    const Duration reached = task.base + tally.done;
    task.times.writing += tally.writing;
    // What a spoiled copy writes is worth only what it had before.
    if (task.clean && task.orphan) task.orphan->work = std::min(task.orphan->work, *task.clean);
    checkpoints.roll_back(task, reached);
    checkpoints.abandon(task);
    Decision& decision =
        log_task(log_, clock_.now(), Event::job, how, task, cause, reached, task.claim.epoch);
    decision.reason = reason;
    decision.lost_gpu_hours =
        task.gpu_hours(std::max<Duration>(reached - task.store.latest().step, 0));
    ++interruptions;
    ++task.token;
  }

  void kill(Id id, NodeId cause, std::string_view reason) {
    Task& task = tasks[id];
    if (!dies_as_recorded(task, clock_.now())) {
      if (task.job->recorded && task.progress.finish() <= clock_.now()) return finish(id);
      return interrupt(id, Outcome::killed, cause, reason);
    }
    // Its next run has a record of its own, so this one only pays for the failure and a restart.
    stop(id, Outcome::killed, cause, reason);
    task.base = std::max<Duration>(task.store.latest().step - task.job->restart, 0);
    log_task(log_, clock_.now(), Event::job, Outcome::finished, task, cause, task.base,
             task.claim.epoch)
        .reason = "its record ends with this failure";
    retire(id);
  }

  void start(Id id) {
    Task& task = tasks[id];
    const bool again = task.displaced() && !std::exchange(task.series.between_jobs, false);
    task.enter(Task::Status::running, clock_.now());
    if (!task.displaced()) measure(task, scenario_);
    task.stalled_until = 0;
    task.joining.clear();
    task.attempt(clock_.now(), checkpoints.resume(task), again ? task.job->restart : 0);
    const auto& bug = task.job->bug;
    task.bug_at = bug && task.crashes < bug->times ? after(clock_.now(), bug->after) : never;
    log_task(log_, clock_.now(), Event::job, again ? Outcome::resumed : Outcome::started, task,
             task.nodes[0], task.base, task.claim.epoch);
    update_speed(id);
  }

  /// Continues from `work` without a restart.
  void continue_from(Task& task, Duration work) const {
    task.times.writing += task.tally(clock_.now()).writing;
    task.attempt(clock_.now(), work, 0);
  }

  /// Sets the task's speed, and whether its work is spoiled, from the health of its nodes.
  void update_speed(Id id) {
    Task& task = tasks[id];
    double speed = 1;
    bool corrupt = false;
    NodeId cut_off = no_id;
    std::erase_if(task.watched, [&](NodeId node) {
      const NodeHealth& health = nodes_.health(node);
      const Damage damage = nodes_.damage(node, id);
      const bool stops = health.silent() || (damage.broken && !task.job->elastic);
      speed = std::min(speed, stops ? 0 : damage.speed);
      corrupt = corrupt || damage.corrupting;
      if (health.cut_off && !health.dead) cut_off = node;
      if (nodes_.flags(node).cordoned) allocator.drains_to_check.push_back(node);
      return health.faults.empty() && nodes_.schedulable(node);
    });
    if (task.job->elastic) speed *= elastic_speed(task, nodes_, clock_.now());
    const Progress::Tally tally = task.tally(clock_.now());
    if (cut_off == no_id) {
      task.orphan.reset();
    } else if (!task.orphan && task.progress.next_checkpoint(clock_.now()) != never) {
      const Time ready = task.progress.next_checkpoint(clock_.now());
      task.orphan = {cut_off, id, {}, task.base + task.tally(ready).saved, ready};
    }
    if (corrupt && !task.clean) task.clean = task.base + tally.saved;
    if (!corrupt && task.clean) {
      const Duration clean = *task.clean;
      checkpoints.flush(task);
      checkpoints.roll_back(task, task.base + tally.done);
      continue_from(task, clean);
    }
    task.progress.set_speed(clock_.now(), speed);
    set_timer(id);
  }

  /// Sets the task's one timer for the next event that `Progress` cannot just compute.
  void set_timer(Id id) {
    Task& task = tasks[id];
    const Progress& progress = task.progress;
    Time due = std::min({progress.finish(), progress.cut_written(), task.bug_at});
    if (task.job->min_available > 0) {
      if (progress.restarted() > clock_.now()) due = std::min(due, progress.restarted());
      replica_ready = replica_ready || task.ready(clock_.now());
      services.update(id, task, task.ready(clock_.now()), clock_.now());
    }
    if (task.job->elastic) due = std::min(due, next_elastic_change(task, clock_.now()));
    const bool background = due == never;
    if (task.job->checkpoint.log || task.contested) {
      due = std::min(due, progress.next_checkpoint(clock_.now()));
    }
    task.series.handover = next_handover(task, nodes_, lengths_, clock_.now());
    clock_.schedule(std::min(due, task.series.handover),
                    {TimerKind::job, background, id, ++task.token});
  }

  void hand_over(Id id) {
    Task& task = tasks[id];
    checkpoints.write(task, complete(task));
    task.series.between_jobs = true;
    ++task.token;
    place_again(id, false);
  }

  void crash(Id id) {
    Task& task = tasks[id];
    Signal signal = task.job->bug->signal;
    signal.node = task.nodes[task.crashes++ % task.nodes.size()];
    signal.job = task.job->id;
    signals_.send(signal);
    task.search_from = (task.nodes.back() + 1) % nodes_.size();
    restart(id, Outcome::killed, signal.node, "its own bug", true);
  }

  /// Logs the end of the task's job, and returns the work that is kept.
  Duration complete(Task& task) {
    const Progress::Tally tally = task.tally(clock_.now());
    const Duration reached = task.base + tally.done;
    task.times.writing += tally.writing;
    const Duration spoiled = checkpoints.roll_back(task, reached);
    log_task(log_, clock_.now(), Event::job, Outcome::finished, task, task.nodes[0], reached,
             task.claim.epoch)
        .lost_gpu_hours = task.gpu_hours(spoiled);
    return reached - spoiled;
  }

  void finish(Id id) {
    tasks[id].base = complete(tasks[id]);
    retire(id);
  }

  void retire(Id id) {
    ++tasks[id].token;
    services.update(id, tasks[id], false, clock_.now(), true);
    tasks[id].enter(Task::Status::finished, clock_.now());
    allocator.release(id);
    tasks.note_finished(id);
  }

  const Scenario& scenario_;
  const NodeTable& nodes_;
  Clock& clock_;
  SignalChannel& signals_;
  TruthLog& log_;
  Draw lengths_;
  /// Recorded jobs that wait one round, since what holds their nodes may end in this instant.
  std::vector<Id> deferred_;
};

}  // namespace fleet::detail
