#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "fleet/run/make_result.hpp"
#include "fleet/run/prefetcher.hpp"

namespace fleet {

/// A run that can be stepped. It routes messages between the world, the control plane and the
/// sinks. The scenario, the policy and what the options point to must outlive it. It throws as
/// `run` does, and cannot be used after that.
class Simulation {
 public:
  Simulation(const Scenario& scenario, const Policy& policy, const RunOptions& options = {})
      : scenario_(scenario),
        policy_(policy),
        sinks_(options.sinks),
        source_(options.source),
        duration_(options.duration ? options.duration : scenario.duration),
        world_(scenario, options.seed.value_or(scenario.seed), duration_.value_or(never)),
        recorder_(scenario, policy, world_.scheduler().nodes(), sinks_, options.digest),
        control_({policy, scenario.fleet, scenario.names, world_, scenario.world.replicas, strings_,
                  names_of(scenario.world.actions), names_of(scenario.world.tests),
                  wants_verdicts(options)},
                 options.control_plane) {
    control_.adopt(scenario.initial);
    recorded_ = source_ != nullptr ? source_->next() : scenario.events;
    for (const auto& make : scenario.monitors) {
      monitors_.push_back(make(scenario, options.seed.value_or(scenario.seed)));
    }
    for (const Fault& fault : scenario.faults) last_input_ = std::max(last_input_, fault.at);
    for (const Campaign& each : scenario.campaigns) last_input_ = std::max(last_input_, each.at);
    for (const Job& job : scenario.jobs) last_input_ = std::max(last_input_, last_time(job));
    // The built-in plane's decisions must stay valid as long as the scenario and the policy.
    strings_->borrow(detail::staff_name);
    for (const Guard& guard : policy.guards) strings_->borrow(guard.name);
    for (const ScriptedOrder& order : scenario.orders) {
      last_input_ = std::max(last_input_, order.at);
      strings_->borrow(order.by);
      strings_->borrow(order.guard);
    }
    apply_outputs(0);
    world_.start();
  }
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// The last instant that was played.
  [[nodiscard]] Time now() const { return world_.now(); }
  [[nodiscard]] State state(NodeId node) const { return recorder_.ledger.state(node); }
  /// A restart replaces it, so the reference is valid only until the next step.
  [[nodiscard]] const ControlPlane& control_plane() const { return control_.plane(); }

  /// Plays the next instant at which anything is due. False if the run is over.
  bool step() {
    const Time next = plan().next;
    if (next != never) run_until(next);
    return next != never;
  }

  /// Plays every instant up to and including `limit`, or to the end of the run.
  void run_until(Time limit) {
    limit = std::min(limit, duration_.value_or(never));
    while (true) {
      const auto [next, due] = plan();
      if (next == never || next > limit) return;
      const Time quiet_until = std::min(due - 1, limit);
      if (next < due && can_fast_forward(quiet_until)) {
        fast_forward(quiet_until);
      } else {
        round(next);
      }
      if (++steps_ < progress_every) continue;
      steps_ = 0;
      for (Sink* sink : sinks_) sink->progress(now());
    }
  }

  /// Plays the rest of the run.
  Result finish() {
    run_until(never);
    const Time played = cut_short_ ? last_input() + scenario_.play_out
                                   : std::max({recorder_.last, world_.last_active(), last_input()});
    Result result = detail::make_result(scenario_, policy_, world_, control_.plane(), recorder_,
                                        duration_.value_or(played));
    result.cut_short = cut_short_;
    result.strings = strings_;
    return result;
  }

 private:
  static constexpr std::uint32_t progress_every = 4096;

  struct Plan {
    Time next = never;  ///< Of a timer or a recorded signal; `never` once the run is over.
    Time due = never;   ///< Of a timer.
  };

  /// A caller's own plane may wrap the built-in one, and read its decisions.
  static bool wants_verdicts(const RunOptions& options) {
    return options.control_plane || std::any_of(options.sinks.begin(), options.sinks.end(),
                                                std::mem_fn(&Sink::wants_verdicts));
  }

  [[gnu::always_inline]] Plan plan() {
    const Time wake = control_.next_wake();
    detail::expects(wake >= now(), "the control plane does not wake in the past");
    Time due = std::min(wake, world_.next());
    for (const auto& monitor : monitors_) due = std::min(due, monitor->next_wake());
    const Time next = recorded_.empty() ? due : std::min(due, recorded_[0].at);
    if (duration_) return next > *duration_ ? Plan{} : Plan{next, due};
    if (!recorded_.empty()) return {next, due};
    if (next == never || (!world_.busy() && !control_.busy())) return {};
    cut_short_ = next > after(last_input(), scenario_.play_out);
    return cut_short_ ? Plan{} : Plan{next, due};
  }

  [[nodiscard]] Time last_input() const {
    return std::max(last_input_, world_.inference().last_recorded);
  }

  /// The world moves, the control plane steps, and the world executes its commands.
  [[gnu::noinline]] void round(Time at) {
    check_progress(at);
    world_.begin_round(at);
    control_.catch_up(at);
    take_recorded(at);
    prefetcher_.after_advance(world_.advance());
    std::vector<Signal>& signals = world_.signals();
    for (const auto& monitor : monitors_) {
      if (monitor->next_wake() <= at) monitor->wake(at, world_, signals);
    }
    recorder_.record(world_.log, at);
    for (Signal& signal : signals) {
      signal.at = at;
      recorder_.signal(signal, world_);
    }

    auto& [orders, restart] = world_.orders();
    if (restart) {
      control_.step(at, {world_.answers, orders, {}, true});
      control_.restart(at, *std::exchange(restart, std::nullopt));
      control_.step(at, {{}, {}, signals});
    } else {
      control_.step(at, {world_.answers, orders, signals});
    }
    world_.answers.clear();
    orders.clear();
    signals.clear();
    apply_outputs(at);
  }

  /// Whether the next recorded signal comes by `limit`, and means nothing to the world.
  bool can_fast_forward(Time limit) {
    return !recorded_.empty() && recorded_[0].at <= limit && recorded_[0].at >= now() &&
           world_.ignores(recorded_[0]);
  }

  /// Most recorded signals are only counted, and need no round. No timer is due by `limit`.
  [[gnu::flatten]] void fast_forward(Time limit) {
    rounds_now_ = 0;
    do {
      const Time at = recorded_[0].at;
      world_.skip_to(at);
      deliver(recorded_[0]);
      const bool wakes = control_.next_wake() <= limit || control_.has_output();
      if (wakes) prefetcher_.before_verdict(recorded_[0]);
      next_recorded();
      if (wakes) return round(at);
    } while (++steps_ < progress_every && can_fast_forward(limit));
  }

  void take_recorded(Time at) {
    for (; !recorded_.empty() && recorded_[0].at <= at; next_recorded()) {
      if (recorded_[0].at < at) throw std::invalid_argument("recorded signals are out of order");
      const Signal* signal = world_.admit(recorded_[0]);
      if (signal != recorded_.data()) prefetcher_.note_fault_kind(recorded_[0].kind);
      if (signal == nullptr) continue;
      deliver(*signal);
      if (signal == recorded_.data() && control_.next_wake() <= at)
        prefetcher_.before_verdict(*signal);
    }
  }

  /// One at a time, since the next may kill the job that this one is charged to.
  void deliver(const Signal& recorded) {
    recorder_.signal(recorded, world_);
    control_.step(now(), {{}, {}, {&recorded, 1}, true});
  }

  void next_recorded() {
    last_input_ = std::max(last_input_, now());
    recorded_ = recorded_.subspan(1);
    if (recorded_.empty() && source_ != nullptr) {
      recorded_ = source_->next();
      prefetcher_.begin_batch(recorded_);
    }
    prefetcher_.read_ahead(recorded_);
  }

  void apply_outputs(Time at) {
    if (!control_.has_output()) return;
    control_.check_decisions(at);
    recorder_.record(control_.out.decisions);
    world_.execute(control_.out.commands);
    control_.out.commands.clear();
    recorder_.record(world_.log, at);
  }

  void check_progress(Time at) {
    if (at < now()) throw std::invalid_argument("recorded signals are out of order");
    if (at > now()) rounds_now_ = 0;
    if (++rounds_now_ > 10'000 + 100 * std::uint64_t{scenario_.fleet.size()}) {
      throw std::runtime_error(
          "the run loops without time passing: give the actions, tests and tickets of the loop a "
          "duration above zero");
    }
  }

  const Scenario& scenario_;
  const Policy& policy_;
  const std::vector<Sink*> sinks_;
  SignalSource* const source_;
  const std::optional<Duration> duration_;
  const std::shared_ptr<StringPool> strings_ = std::make_shared<StringPool>();
  detail::World world_;
  detail::Recorder recorder_;
  detail::Supervisor control_;
  detail::Prefetcher prefetcher_{scenario_.names, world_, control_, recorder_};
  std::span<const Signal> recorded_;
  std::vector<std::unique_ptr<Monitor>> monitors_;
  Time last_input_ = 0;
  std::uint64_t rounds_now_ = 0;
  std::uint32_t steps_ = 0;  ///< Since the sinks last heard of progress.
  bool cut_short_ = false;
};

}  // namespace fleet
