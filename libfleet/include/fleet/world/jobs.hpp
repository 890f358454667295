#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "fleet/world/checkpoints.hpp"
#include "fleet/world/placement.hpp"

namespace fleet::detail {

inline std::vector<Task> tasks_of(const Scenario& scenario) {
  std::vector<const Job*> jobs;
  jobs.reserve(scenario.jobs.size());
  for (const Job& job : scenario.jobs) jobs.push_back(&job);
  std::stable_sort(jobs.begin(), jobs.end(), [](auto* a, auto* b) { return a->at < b->at; });
  std::vector<Task> tasks;
  for (const Job* job : jobs) {
    const bool serves = job->kind == JobKind::serving;
    Task task{job, static_cast<Id>(tasks.size()), serves ? 1 : job->nodes};
    task.gpus = scenario.fleet.size() == 0 ? 0 : task.size * scenario.fleet.group(0).gpus;
    task.store = AnyStore(job->store.value_or(scenario.world.store));
    tasks.insert(tasks.end(), serves ? job->nodes : 1, task);
  }
  return tasks;
}

/// The life of each task: it starts, speeds up and slows down with its nodes, stops and resumes.
class Jobs {
 public:
  explicit Jobs(Ground& ground)
      : tasks(tasks_of(ground.scenario)),
        placement(ground, tasks),
        checkpoints(ground),
        ground_(ground) {}

  /// To be called at the start; it then sets its own timer.
  void arrive() {
    for (; arrived_ < tasks.size() && tasks[arrived_].job->at <= ground_.now; ++arrived_) {
      tasks[arrived_].selector = placement.pool.selector(tasks[arrived_].job->selector);
      placement.enqueue(arrived_);
    }
    if (arrived_ < tasks.size()) ground_.schedule(tasks[arrived_].job->at, {Cue::job_arrival});
    place_waiting();
  }

  void place_waiting() {
    placement.place_waiting([this](Id id) { start(id); });
  }

  /// To be called after any change to a machine. `struck` means that its job has just been killed.
  void machine_changed(NodeId node, bool struck = false) {
    const Machine& machine = ground_.machines[node];
    placement.pool.refresh(node);
    if (machine.task == no_id) return;
    Task& task = tasks[machine.task];
    if (std::count(task.troubled.begin(), task.troubled.end(), node) == 0) {
      task.troubled.push_back(node);
    }
    // A job that keeps crashing on a node moves as soon as it may no longer be put back there.
    const bool must_move =
        machine.silent() ? machine.barred : machine.broken && !machine.schedulable();
    if (must_move || (struck && !machine.silent())) {
      interrupt(machine.task, Outcome::killed, node,
                machine.silent() ? "its node lost its lease" : "a fault on its node");
    } else {
      pace(machine.task);
    }
  }

  /// Stops the task, losing what is unsaved, and starts it again on nodes that can take it.
  void interrupt(Id id, Outcome how, NodeId cause, std::string_view reason,
                 bool elsewhere = false) {
    Task& task = tasks[id];
    checkpoints.flush(task);
    const Progress::Tally tally = task.tally(ground_.now);
    const Duration reached = task.base + tally.done;
    task.books.writing += tally.writing;
    checkpoints.roll_back(task, reached);
    checkpoints.abandon(task);
    Decision& decision = log_task(ground_, Event::job, how, task, cause, reached, task.claim.epoch);
    decision.reason = reason;
    decision.lost_gpu_hours =
        task.gpu_hours(std::max<Duration>(reached - task.store.latest().step, 0));
    ++interruptions;
    ++task.token;
    if (!elsewhere && placement.mend(id)) return start(id);
    placement.release(id);
    placement.enqueue(id);
  }

  /// What it takes to interrupt the node's task, from a depth of 1.
  void prefetch(NodeId node, int depth) const {
    const Machine& machine = ground_.machines[node];
    if (machine.task == no_id) return;
    const Task& task = tasks[machine.task];
    const Vocabulary& names = ground_.scenario.names;
    if (depth == 1) {
      detail::prefetch(task);
    } else if (depth == 2) {
      detail::prefetch(*task.job, task.nodes[0], task.nodes[machine.seat]);
      __builtin_prefetch(task.troubled.data());
    } else {
      detail::prefetch(names.nodes.all()[task.nodes[0]], names.jobs.all()[task.job->id]);
    }
  }

  /// When the task can next leave with nothing lost.
  Time safe_point(Id id, bool ask) {
    Task& task = tasks[id];
    const Job::Checkpoints& habit = task.job->checkpoint;
    const Progress::Tally tally = task.tally(ground_.now);
    if (tally.done == tally.saved || (ask && habit.every == never)) return ground_.now;
    if (ask && habit.on_request) {
      task.progress.checkpoint_now(ground_.now);
      arm(id);
    }
    return task.progress.next_checkpoint(ground_.now);
  }

  [[nodiscard]] bool budget_allows_eviction(Id id) const {
    const Task& task = tasks[id];
    if (task.job->min_available == 0 || !ready(task)) return true;
    std::uint32_t others = 0;
    for (Id other = task.first_sibling; other < tasks.size() && tasks[other].job == task.job;
         ++other) {
      if (other != id && ready(tasks[other])) others += tasks[other].size;
    }
    return others >= task.job->min_available;
  }

  bool wake(const Timer& timer) {
    const Id id = timer.subject;
    Task& task = tasks[id];
    if (timer.token != task.token) return false;
    if (task.progress.finish() <= ground_.now) {
      finish(id);
    } else if (!checkpoints.flush(task)) {
      task.attempt(ground_.now, task.written, 0);
      interrupt(id, Outcome::killed, task.nodes[0], "the store refused its write");
    } else if (task.series.handover <= ground_.now) {
      hand_over(id);
    } else if (task.bug_at <= ground_.now) {
      crash(id);
    } else {
      if (task.progress.cut_written() <= ground_.now) carry_on(task, task.written);
      arm(id);
    }
    return true;
  }

  void write_orphan(Id orphan) {
    const Id id = checkpoints.write_orphan(orphan, tasks);
    if (tasks[id].running()) arm(id);
  }

  std::vector<Task> tasks;
  Placement placement;
  Checkpoints checkpoints;
  std::uint64_t interruptions = 0;
  bool replica_ready = false;  ///< A disruption budget may have room again.

 private:
  [[nodiscard]] bool ready(const Task& task) const {
    return task.running() && task.progress.speed() > 0 && task.progress.restarted() <= ground_.now;
  }

  void start(Id id) {
    Task& task = tasks[id];
    const bool again = task.displaced() && !std::exchange(task.series.between_jobs, false);
    task.enter(Task::Status::running, ground_.now);
    if (!task.displaced()) {
      task.gpus = 0;
      for (const NodeId node : task.nodes) task.gpus += ground_.scenario.fleet.group(node).gpus;
    }
    task.attempt(ground_.now, checkpoints.resume(task), again ? task.job->restart : 0);
    const auto& bug = task.job->bug;
    task.bug_at = bug && task.crashes < bug->times ? after(ground_.now, bug->after) : never;
    log_task(ground_, Event::job, again ? Outcome::resumed : Outcome::started, task, task.nodes[0],
             task.base, task.claim.epoch);
    pace(id);
  }

  /// Goes on from `work` without a restart.
  void carry_on(Task& task, Duration work) const {
    task.books.writing += task.tally(ground_.now).writing;
    task.attempt(ground_.now, work, 0);
  }

  /// Matches the task's speed and soundness to those of its nodes.
  void pace(Id id) {
    Task& task = tasks[id];
    double speed = 1;
    bool corrupt = false;
    NodeId cut_off = no_id;
    std::erase_if(task.troubled, [&](NodeId node) {
      const Machine& machine = ground_.machines[node];
      speed = std::min(speed, machine.down() ? 0 : machine.speed);
      corrupt = corrupt || machine.corrupting;
      if (machine.cut_off && !machine.dead) cut_off = node;
      if (machine.cordoned) ground_.stirred.push_back(node);
      return machine.faults.empty() && machine.schedulable();
    });
    const Progress::Tally tally = task.tally(ground_.now);
    if (cut_off == no_id) {
      task.orphan.reset();
    } else if (!task.orphan && task.progress.next_checkpoint(ground_.now) != never) {
      const Time ready = task.progress.next_checkpoint(ground_.now);
      task.orphan = {cut_off, id, {}, task.base + task.tally(ready).saved, ready};
    }
    if (corrupt && !task.clean) task.clean = task.base + tally.saved;
    if (!corrupt && task.clean) {
      const Duration clean = *task.clean;
      checkpoints.flush(task);
      checkpoints.roll_back(task, task.base + tally.done);
      carry_on(task, clean);
    }
    task.progress.set_speed(ground_.now, speed);
    arm(id);
  }

  /// Sets the task's one timer for the next thing that is not mere arithmetic.
  void arm(Id id) {
    Task& task = tasks[id];
    const Progress& progress = task.progress;
    Time due = std::min({progress.finish(), progress.cut_written(), task.bug_at});
    if (task.job->min_available > 0) {
      if (progress.restarted() > ground_.now) due = std::min(due, progress.restarted());
      replica_ready = replica_ready || ready(task);
    }
    const bool background = due == never;
    if (task.job->checkpoint.log || task.contested) {
      due = std::min(due, progress.next_checkpoint(ground_.now));
    }
    task.series.handover = next_handover(id);
    ground_.schedule(std::min(due, task.series.handover), {Cue::job, background, id, ++task.token});
  }

  /// The next job of a series takes the same nodes, so an end is an event only if one is cordoned.
  Time next_handover(Id id) {
    Task& task = tasks[id];
    const auto cordoned = [&](NodeId node) { return ground_.machines[node].cordoned; };
    if (!task.job->series || std::none_of(task.troubled.begin(), task.troubled.end(), cordoned)) {
      return never;
    }
    const auto shortest = static_cast<double>(task.job->series->shortest);
    const double ratio = static_cast<double>(task.job->series->longest) / shortest;
    const Draw lengths = Draw(ground_.seed, "job length").of(id);
    const Duration reached = std::max<Duration>(task.base + task.tally(ground_.now).done, 1);
    while (task.series.work < reached) {
      const double factor = portable_pow(ratio, lengths.of(task.series.jobs++).uniform());
      task.series.work += static_cast<Duration>(shortest * factor) / second * second;
    }
    return task.progress.reaches(task.series.work - task.base);
  }

  void hand_over(Id id) {
    Task& task = tasks[id];
    checkpoints.write(task, complete(task));
    task.series.between_jobs = true;
    ++task.token;
    if (placement.mend(id)) return start(id);
    placement.release(id);
    placement.enqueue(id);
  }

  void crash(Id id) {
    Task& task = tasks[id];
    Signal signal = task.job->bug->signal;
    signal.node = task.nodes[task.crashes++ % task.size];
    signal.job = task.job->id;
    ground_.emit(signal);
    task.search_from = (task.nodes.back() + 1) % static_cast<NodeId>(ground_.machines.size());
    interrupt(id, Outcome::killed, signal.node, "its own bug", true);
  }

  /// Logs the end of the task's job, and returns the work that is kept.
  Duration complete(Task& task) {
    const Progress::Tally tally = task.tally(ground_.now);
    const Duration reached = task.base + tally.done;
    task.books.writing += tally.writing;
    const Duration spoiled = checkpoints.roll_back(task, reached);
    log_task(ground_, Event::job, Outcome::finished, task, task.nodes[0], reached, task.claim.epoch)
        .lost_gpu_hours = task.gpu_hours(spoiled);
    return reached - spoiled;
  }

  void finish(Id id) {
    Task& task = tasks[id];
    task.base = complete(task);
    task.enter(Task::Status::finished, ground_.now);
    placement.release(id);
  }

  Ground& ground_;
  Id arrived_ = 0;
};

}  // namespace fleet::detail
