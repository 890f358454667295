#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "fleet/kernel/draw.hpp"
#include "fleet/kernel/queue.hpp"
#include "fleet/model/decision.hpp"
#include "fleet/world/scenario.hpp"

namespace fleet::detail {

/// In the order in which those of one instant happen.
enum class Cue : std::uint8_t {
  job_arrival,
  scripted_onset,
  random_onset,
  spread_onset,
  fault_return,
  symptom,
  plugin,
  fault_end,
  lease,
  reminder,
  job,
  orphan_write,
  drain,
  action_done,
  test_done,
  ticket,
  approval,
  breaker_reset,
  scripted_order,
};

struct Timer {
  Cue cue = Cue::job;
  bool background = false;  ///< Does not keep a run without a duration going.
  Id subject = 0;
  std::uint32_t token = 0;  ///< Timers are never cancelled: a changed token makes them stale.
  std::uint32_t extra = 0;
};

/// The truth about one node.
struct alignas(cache_line) Machine {
  std::vector<Id> faults;
  double speed = 1;
  Time attended_since = never;  ///< Since it was cordoned or given a ticket.
  Time outage_ended = -1;       ///< A recorded one, by itself.
  Id task = no_id;
  Id seat = 0;              ///< Its index among the task's nodes.
  bool faulty : 1 = false;  ///< It has a fault of its own.
  bool planned : 1 = false;
  bool broken : 1 = false;
  bool dead : 1 = false;
  bool cut_off : 1 = false;
  bool corrupting : 1 = false;
  bool barred : 1 = false;  ///< By the device plugin, or by the loss of its lease.
  bool cordoned : 1 = false;
  bool ticket : 1 = false;
  bool acting : 1 = false;
  bool probation : 1 = false;
  bool spare : 1 = false;

  [[nodiscard]] bool silent() const { return dead || cut_off; }
  [[nodiscard]] bool down() const { return broken || silent(); }
  [[nodiscard]] bool schedulable() const { return !cordoned && !barred; }
};

/// What the world has to tell since it was last asked.
struct Outbox {
  std::vector<Signal> signals;
  std::vector<Answer> answers;
  std::vector<Order> orders;
  std::vector<Decision> decisions;
  std::vector<NodeId> changed;  ///< Whose faults, or whose job while faulty, have changed.
  std::vector<std::pair<std::string_view, NodeId>> violations;
  Duration controller_down = -1;  ///< A restart was ordered, and takes this long.
};

/// Counts that only the world can make.
struct WorldCounts {
  std::uint64_t faults = 0;
  std::uint64_t planned = 0;
  std::uint64_t missed = 0;
  std::uint64_t set_aside = 0;
  std::uint64_t actions = 0;
  std::uint64_t scratch_wipes = 0;
};

/// The clock, the machines and the outbox, which all the parts of the world share.
class Ground {
 public:
  Ground(const Scenario& input, std::uint64_t run_seed, Time last)
      : scenario(input),
        physics(input.world),
        seed(run_seed),
        horizon(last),
        machines(input.fleet.size()),
        job_on(input.fleet.size(), no_id) {
    for (NodeId node = 0; node < machines.size(); ++node) {
      machines[node].spare = input.fleet.group(node).spare;
    }
  }

  /// What is set for the present instant happens in its next round, after the controller has seen
  /// this one; so a fault of no length is noticed before it ends.
  void schedule(Time at, const Timer& timer) {
    if (at == never || at > horizon) return;
    if (!timer.background) ++foreground_;
    if (at <= now) {
      next_round_.push_back(timer);
    } else {
      timers_.push(now, at, static_cast<std::uint8_t>(timer.cue), timer);
    }
  }

  void deliver_at(Time at, const Signal& signal) {
    if (at == never || at > horizon) return;
    ++foreground_;
    in_transit_.push(now, at, 0, signal);
  }

  [[nodiscard]] Time next() const {
    return unfinished() ? now : std::min(timers_.next(), in_transit_.next());
  }
  [[nodiscard]] bool busy() const { return foreground_ > 0 || unfinished(); }

  void begin_round(Time at) {
    now = at;
    for (const Timer& timer : next_round_) {
      timers_.push(now, now, static_cast<std::uint8_t>(timer.cue), timer);
    }
    next_round_.clear();
  }

  /// `fire` returns whether the timer still meant something.
  template <class Fire>
  void fire_due(Fire fire) {
    for (; in_transit_.next() <= now; --foreground_) {
      out.signals.push_back(in_transit_.pop());
      out.signals.back().at = last_active = now;
    }
    while (timers_.next() <= now) {
      if (const Timer* later = timers_.follower(); later != nullptr && later->cue == Cue::ticket) {
        foreseen = later->subject;
      }
      const Timer timer = timers_.pop();
      if (!timer.background) --foreground_;
      if (fire(timer)) last_active = now;
    }
  }

  /// Sends one of the world's own signals, at the mercy of `Delivery`. False if it is lost.
  bool emit(Signal signal) {
    signal.at = now;
    signal.until = never;
    const Delivery& delivery = physics.delivery;
    if (delivery.lost == 0 && delivery.late == 0 && delivery.duplicated == 0) {
      out.signals.push_back(signal);
      return true;
    }
    const Draw fate =
        draw("delivery", signal.node).of(now).of(pair_key(signal.code, signal.clears));
    if (fate.of(0).chance(delivery.lost)) return false;
    const auto delay = [&](std::uint64_t copy) {
      return now + 1 + static_cast<Duration>(fate.of(copy).below(delivery.late_by + 1));
    };
    if (fate.of(1).chance(delivery.late)) {
      deliver_at(delay(2), signal);
    } else {
      out.signals.push_back(signal);
    }
    if (fate.of(3).chance(delivery.duplicated)) deliver_at(delay(4), signal);
    return true;
  }

  [[nodiscard]] Draw draw(std::string_view purpose, NodeId node) const {
    const Draw draw(seed, purpose);
    return scenario.draws_by_position ? draw.of("position").of(node)
                                      : draw.of(scenario.names.nodes[node]);
  }

  /// The result is valid until the next call.
  Decision& log(Event event, Outcome outcome, NodeId node) {
    Decision& decision = append(out.decisions, now, event, outcome);
    decision.subject = decision.node = node;
    return decision;
  }

  const Scenario& scenario;
  const Physics& physics;
  const std::uint64_t seed;
  const Time horizon;
  Time now = 0;
  Time last_active = 0;
  std::vector<Machine> machines;
  std::vector<JobId> job_on;    ///< By node: the job that a signal from it is charged to.
  std::vector<NodeId> stirred;  ///< Nodes whose drain, if they have one, should be looked at.
  NodeId foreseen = no_id;      ///< A hint: something will soon happen to this node.
  Outbox out;
  WorldCounts counts;

 private:
  /// Whether the present instant needs another round.
  [[nodiscard]] bool unfinished() const {
    return !next_round_.empty() || !out.signals.empty() || !out.answers.empty() ||
           !out.decisions.empty();
  }

  EventQueue<Timer> timers_;
  EventQueue<Signal> in_transit_;
  std::vector<Timer> next_round_;
  std::uint64_t foreground_ = 0;
};

}  // namespace fleet::detail
