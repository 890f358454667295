#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "fleet/fencing/stores.hpp"
#include "fleet/world/scheduler/progress.hpp"

namespace fleet::detail {

/// Where one task's time went, in microseconds.
struct TaskTimes {
  Duration first_wait = 0;
  Duration later_waits = 0;
  Duration placed = 0;
  Duration writing = 0;
  Duration spoiled = 0;
  Duration overwritten = 0;  ///< Saved work that a stale write undid.
  Duration missing = 0;      ///< The share of `placed` that an elastic task had no nodes for.
};

/// A copy of a job on a node that was cut off. It works up to its next checkpoint and waits there.
struct Orphan {
  NodeId node = no_id;
  Id task = no_id;
  Claim claim;
  Duration work = 0;
  Time ready = never;
};

/// What the scheduler places as one: a training job, or one replica of a serving job.
struct Task {
  enum class Status : std::uint8_t { future, waiting, running, finished };

  const Job* job = nullptr;
  Id first_sibling = 0;  ///< The first task of its job.
  std::uint32_t size = 1;
  std::uint32_t gpus = 0;       ///< Of all its nodes.
  std::uint32_t gpus_each = 0;  ///< On each of them; 0 for whole nodes.
  double gpu_price = 0;
  AnyStore store;
  Duration work = never;  ///< In all.
  Duration tail = 0;      ///< Of a recorded job that ended while it would have been writing.

  Status status = Status::future;
  Time status_since = 0;
  std::vector<NodeId> nodes;
  std::vector<NodeId> watched;  ///< Those of `nodes` that may be faulty or unschedulable.
  std::uint32_t token = 0;
  Id running_at = 0;            ///< Its place among the running tasks,
  std::uint64_t placed_as = 0;  ///< and how many placements there had been with its own.
  Claim claim;
  Progress progress;
  Duration base = 0;              ///< The work that this attempt started from.
  Duration written = 0;           ///< The work in the last checkpoint that it wrote.
  std::optional<Duration> clean;  ///< While a node corrupts it: the work that is unspoiled.
  std::optional<Orphan> orphan;   ///< What it leaves behind if it is replaced while cut off.
  bool left_orphan = false;
  bool contested = false;  ///< Another copy has written, so its next write may be refused.
  Time bug_at = never;
  std::uint32_t crashes = 0;
  NodeId search_from = 0;
  TaskTimes times;

  struct Series {
    std::uint32_t jobs = 0;  ///< Whose lengths have been drawn.
    Duration work = 0;       ///< The sum of those lengths.
    Time handover = never;   ///< When the present job ends, if a node waits for that.
    bool between_jobs = false;
  } series;

  Time stalled_until = 0;      ///< Of an elastic task that has lost a replica.
  std::map<Id, Time> joining;  ///< By rank, when the replicas that it has taken back can work.

  /// The nodes that it can start on.
  [[nodiscard]] std::uint32_t least() const {
    return job->elastic ? job->elastic->replica * job->elastic->at_least : size;
  }
  [[nodiscard]] std::uint32_t lacks() const {
    return size - static_cast<std::uint32_t>(nodes.size());
  }
  /// Whether `task` is this one, or another replica of its serving job.
  [[nodiscard]] bool same_job(Id task) const {
    return task >= first_sibling && task - first_sibling < (serves() ? job->nodes : 1);
  }
  [[nodiscard]] bool serves() const { return job->kind == JobKind::serving; }
  [[nodiscard]] bool running() const { return status == Status::running; }
  [[nodiscard]] bool ready(Time now) const {
    return running() && progress.speed() > 0 && progress.restarted() <= now;
  }
  [[nodiscard]] bool displaced() const { return claim.epoch > 0; }

  /// A serving task never has unsaved work.
  [[nodiscard]] Progress::Tally tally(Time now) const {
    Progress::Tally tally = progress.tally(now);
    if (serves()) tally.saved = tally.done;
    return tally;
  }

  /// Starts counting afresh from that much work, at the present speed.
  void attempt(Time now, Duration from, Duration restart) {
    const double speed = progress.speed();
    base = from;
    progress = {{restart, serves() ? never : job->checkpoint.every, job->checkpoint.takes,
                 work == never ? never : std::max<Duration>(work - from, 0), tail},
                now};
    progress.set_speed(now, speed);
  }

  /// With the time spent in its present status.
  [[nodiscard]] TaskTimes times_at(Time now) const {
    TaskTimes total = times;
    const Duration spent = now - status_since;
    if (status == Status::running) total.placed += spent;
    if (status == Status::running && job->elastic) total.missing += spent / size * lacks();
    if (status == Status::waiting) (displaced() ? total.later_waits : total.first_wait) += spent;
    return total;
  }

  void enter(Status next, Time now) {
    times = times_at(now);
    status = next;
    status_since = now;
  }

  /// The work that would survive if the run ended now.
  [[nodiscard]] Duration kept(Time now) const {
    if (running()) return clean.value_or(base + tally(now).done);
    return status == Status::finished ? base : store.latest().step;
  }

  [[nodiscard]] double gpu_hours(Duration span) const { return in_hours(span) * gpus; }
};

}  // namespace fleet::detail
