#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/world/drains.hpp"
#include "fleet/world/onsets.hpp"
#include "fleet/world/people.hpp"
#include "fleet/world/recordings.hpp"

namespace fleet::detail {

/// Routes timers and commands to the world's parts, and shows the fleet to those who may see it.
class World final : public FleetView, public WorldView {
 public:
  World(const Scenario& scenario, std::uint64_t seed, Time horizon)
      : ground(scenario, seed, horizon),
        jobs(ground),
        faults(ground, jobs),
        recordings(ground, faults),
        scripts_(scenario.world),
        drains_(ground, jobs),
        onsets_(ground, faults),
        executor_(ground, faults, scripts_),
        staff_(ground, faults, scripts_) {
    for (const Job& job : scenario.jobs) {
      if (job.labels.empty()) continue;
      if (job.id >= labels_.size()) labels_.resize(job.id + 1);
      labels_[job.id] = &job.labels;
    }
  }

  /// Plays what is due in this round.
  void advance() {
    reconsider_tickets();
    ground.fire_due([this](const Timer& timer) {
      const bool meant = fire(timer);
      reconsider_tickets();
      return meant;
    });
    settle();
  }

  void execute(std::span<const Command> commands) {
    // Cordons come first, so that no job that has to move lands on a node that is about to go.
    for (const Command& command : commands) {
      if (command.kind != CommandKind::cordon) continue;
      ground.machines[command.node].cordoned = true;
      jobs.placement.pool.refresh(command.node);
    }
    for (const Command& command : commands) execute(command);
    settle();
  }

  /// Each depth fetches what the memory of the one before points to.
  void prefetch(NodeId node, int depth) const {
    recordings.prefetch(node, depth);
    if (depth > 0) return jobs.prefetch(node, depth);
    detail::prefetch(ground.machines[node], ground.job_on[node]);
    drains_.prefetch(node);
    executor_.prefetch(node);
    staff_.prefetch(node);
  }

  [[nodiscard]] JobId job_on(NodeId node) const override { return ground.job_on[node]; }
  [[nodiscard]] const Labels* labels_of(JobId job) const override {
    return job < labels_.size() ? labels_[job] : nullptr;
  }
  [[nodiscard]] std::uint32_t free_spares() const override {
    return jobs.placement.pool.free_spares();
  }
  [[nodiscard]] bool silent(NodeId node) const override { return ground.machines[node].silent(); }

  [[nodiscard]] std::vector<RunningJob> running_jobs() const override {
    std::vector<RunningJob> running;
    for (const Id id : jobs.placement.running) {
      const Task& task = jobs.tasks[id];
      running.push_back({task.job, task.nodes, task.claim.epoch, task.tally(ground.now).phase,
                         task.progress.speed()});
    }
    return running;
  }

  [[nodiscard]] double factor(NodeId node, std::string_view metric) const override {
    double product = 1;
    for (const Id slot : ground.machines[node].faults) {
      for (const auto& [name, by] : faults.all[slot].type->signature) {
        if (name == metric) product *= by;
      }
    }
    return product;
  }

  Ground ground;
  Jobs jobs;
  Faults faults;
  Recordings recordings;

 private:
  bool fire(const Timer& timer) {
    switch (timer.cue) {
      case Cue::job_arrival:
        jobs.arrive();
        return true;
      case Cue::scripted_onset:
      case Cue::random_onset:
      case Cue::spread_onset:
        onsets_.wake(timer);
        return true;
      case Cue::job:
        return jobs.wake(timer);
      case Cue::orphan_write:
        jobs.write_orphan(timer.subject);
        return true;
      case Cue::drain:
        return drains_.wake(timer.subject);
      case Cue::action_done:
      case Cue::test_done:
        return executor_.wake(timer);
      default:
        return timer.cue >= Cue::ticket ? staff_.wake(timer) : faults.wake(timer);
    }
  }

  void execute(const Command& command) {
    const NodeId node = command.node;
    switch (command.kind) {
      case CommandKind::cordon:
      case CommandKind::uncordon:
        return cordon(node, command.kind == CommandKind::cordon);
      case CommandKind::drain:
        return drains_.begin(command);
      case CommandKind::force_drain:
        executor_.stop(node);
        return drains_.force(node);
      case CommandKind::cancel_drain:
        return drains_.cancel(node);
      case CommandKind::take_spare:
        return swap_with_spare(node);
      case CommandKind::act:
        return executor_.act(command);
      case CommandKind::test:
        return executor_.test(command);
      case CommandKind::open_ticket:
        return staff_.open_ticket(node);
      case CommandKind::cancel_ticket:
        return staff_.cancel_ticket(node);
      case CommandKind::ask_approval:
        return staff_.ask_approval(command);
      case CommandKind::ask_reset:
        return staff_.ask_reset(command);
      case CommandKind::begin_probation:
      case CommandKind::end_probation:
        ground.machines[node].probation = command.kind == CommandKind::begin_probation;
        return jobs.placement.pool.refresh(node);
    }
  }

  void cordon(NodeId node, bool on) {
    ground.machines[node].cordoned = on;
    faults.attention_changed(node);
    jobs.machine_changed(node);
    if (on) return;
    executor_.stop(node);
    faults.symptoms.back_in_service(node);
  }

  /// The spare joins the fleet, and the node will be a spare when it returns.
  void swap_with_spare(NodeId node) {
    const NodeId spare = jobs.placement.pool.first_spare();
    if (spare == no_id) return;
    ground.machines[spare].spare = false;
    ground.machines[node].spare = true;
    jobs.placement.pool.refresh(spare);
  }

  void reconsider_tickets() {
    for (const NodeId node : faults.reconsider) staff_.reconsider(node);
    faults.reconsider.clear();
  }

  void settle() {
    if (jobs.tasks.empty()) return;
    do {
      jobs.place_waiting();
    } while (drains_.review());
  }

  Scripts scripts_;
  Drains drains_;
  Onsets onsets_;
  Executor executor_;
  Staff staff_;
  std::vector<const Labels*> labels_;
};

}  // namespace fleet::detail
