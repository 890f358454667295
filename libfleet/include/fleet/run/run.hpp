#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "fleet/run/closing.hpp"
#include "fleet/run/foresight.hpp"

namespace fleet {
namespace detail {

/// Routes messages between the world, the control plane and the recorder, one round at a time.
class Run {
 public:
  Run(const Scenario& scenario, const Policy& policy, const RunOptions& options)
      : scenario_(scenario),
        options_(options),
        duration_(options.duration ? options.duration : scenario.duration),
        world_(scenario, options.seed.value_or(scenario.seed), duration_.value_or(never)),
        recorder_(world_.ground, policy, options.sinks),
        plane_(scenario, policy, world_),
        recorded_(options.source != nullptr ? options.source->next() : scenario.events) {
    for (const auto& make : scenario.monitors)
      monitors_.push_back(make(scenario, world_.ground.seed));
    for (const Fault& fault : scenario.faults) last_input_ = std::max(last_input_, fault.at);
    for (const Job& job : scenario.jobs) last_input_ = std::max(last_input_, job.at);
    for (const ScriptedOrder& order : scenario.orders)
      last_input_ = std::max(last_input_, order.at);
  }

  Result play() && {
    carry_out(0);
    world_.jobs.arrive();
    bool cut_short = false;
    while (true) {
      const Time wake = plane_.next_wake();
      Time due = std::min(wake, world_.ground.next());
      for (const auto& monitor : monitors_) due = std::min(due, monitor->next_wake());
      const Time now = recorded_.empty() ? due : std::min(due, recorded_[0].at);
      if (now == never || now > world_.ground.horizon) break;
      if (!duration_ && recorded_.empty()) {
        if (wake == never && !world_.ground.busy()) break;
        cut_short = now > after(last_input(), scenario_.play_out);
        if (cut_short) break;
      }
      if (now < due && can_skim(due)) {
        skim(due);
      } else {
        round(now);
      }
      if (++steps_ < 4096) continue;
      steps_ = 0;
      for (Sink* sink : options_.sinks) sink->progress(world_.ground.now);
    }
    const Time played = cut_short
                            ? last_input() + scenario_.play_out
                            : std::max({recorder_.last, world_.ground.last_active, last_input()});
    Result result = close_run(world_, plane_, recorder_, duration_.value_or(played));
    result.cut_short = cut_short;
    return result;
  }

 private:
  [[nodiscard]] Time last_input() const {
    return std::max(last_input_, world_.recordings.last_recorded);
  }

  /// The world moves, then signals reach triage, then the controller has its pass.
  [[gnu::noinline]] void round(Time now) {
    Ground& ground = world_.ground;
    check_progress(now);
    ground.begin_round(now);
    plane_.catch_up(now);
    take_recorded(now);
    world_.advance();
    foresight_.deepen();
    if (ground.foreseen != no_id) foresight_.expect(std::exchange(ground.foreseen, no_id));
    Outbox& out = ground.out;
    for (const auto& monitor : monitors_) {
      if (monitor->next_wake() <= now) monitor->wake(now, world_, out.signals);
    }
    recorder_.record(out, now);

    for (const Answer& answer : out.answers) plane_.answer(now, answer);
    for (const Order& order : out.orders) plane_.obey(order);
    out.answers.clear();
    out.orders.clear();
    if (out.controller_down >= 0) plane_.restart(now, std::exchange(out.controller_down, -1));
    for (Signal& signal : out.signals) {
      signal.at = now;
      observe(signal);
    }
    out.signals.clear();

    plane_.decide(now);
    carry_out(now);
  }

  /// Whether the next recorded signal comes before `due`, and concerns only triage.
  bool can_skim(Time due) {
    if (recorded_.empty()) return false;
    const Signal& signal = recorded_[0];
    return signal.at < due && signal.at >= world_.ground.now &&
           signal.at <= world_.ground.horizon && world_.recordings.leaves_alone(signal);
  }

  /// Most recorded signals are only counted, and need no round of their own.
  [[gnu::flatten]] void skim(Time due) {
    do {
      const Time now = world_.ground.now = recorded_[0].at;
      rounds_now_ = 0;
      observe(recorded_[0]);
      next_recorded();
      if (!plane_.verdicts().empty() || plane_.triage().next_wake() < due) return round(now);
    } while (++steps_ < 4096 && can_skim(due));
  }

  void take_recorded(Time now) {
    for (; !recorded_.empty() && recorded_[0].at <= now; next_recorded()) {
      if (recorded_[0].at < now) throw std::invalid_argument("recorded signals are out of order");
      const Signal* signal = world_.recordings.admit(recorded_[0]);
      if (signal != recorded_.data()) foresight_.learn(recorded_[0].kind);
      if (signal != nullptr) observe(*signal);
    }
  }

  void next_recorded() {
    last_input_ = std::max(last_input_, world_.ground.now);
    recorded_ = recorded_.subspan(1);
    if (recorded_.empty() && options_.source != nullptr) {
      recorded_ = options_.source->next();
      foresight_.begin_batch(recorded_);
    }
    foresight_.read_ahead(recorded_);
  }

  void observe(const Signal& signal) {
    recorder_.signal(signal, world_);
    plane_.observe(signal);
    if (!plane_.verdicts().empty()) foresight_.fetch_subject(plane_.verdicts().back());
  }

  void carry_out(Time now) {
    if (plane_.out.decisions.empty() && plane_.out.commands.empty()) return;
    recorder_.record(plane_.out.decisions);
    world_.execute(plane_.out.commands);
    plane_.out.commands.clear();
    recorder_.record(world_.ground.out, now);
  }

  void check_progress(Time now) {
    if (now < world_.ground.now) throw std::invalid_argument("recorded signals are out of order");
    if (now > world_.ground.now) rounds_now_ = 0;
    if (++rounds_now_ > 10'000 + 100 * std::uint64_t{scenario_.fleet.size()}) {
      throw std::runtime_error(
          "the run loops without time passing: give the actions, tests and tickets of the loop a "
          "duration above zero");
    }
  }

  const Scenario& scenario_;
  const RunOptions& options_;
  const std::optional<Duration> duration_;
  World world_;
  Recorder recorder_;
  ControlPlane plane_;
  Foresight foresight_{world_, plane_, recorder_};
  std::span<const Signal> recorded_;
  std::vector<std::unique_ptr<Monitor>> monitors_;
  Time last_input_ = 0;
  std::uint64_t rounds_now_ = 0;
  std::uint32_t steps_ = 0;  ///< Since the sinks last heard of progress.
};

}  // namespace detail

/// Plays the scenario under the policy. Throws `std::invalid_argument` if the policy names an
/// action or a test that the world lacks, and `std::runtime_error` on a loop in which no time
/// passes.
inline Result run(const Scenario& scenario, const Policy& policy, const RunOptions& options = {}) {
  return detail::Run(scenario, policy, options).play();
}

}  // namespace fleet
