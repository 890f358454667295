#pragma once

#include <cstdint>
#include <vector>

#include "fleet/kernel/draw.hpp"
#include "fleet/world/clock.hpp"
#include "fleet/world/scenario.hpp"

namespace fleet::detail {

/// Carries the world's signals to the control plane, with the scenario's `Delivery`.
class SignalChannel {
 public:
  SignalChannel(const Scenario& scenario, std::uint64_t seed, const Clock& clock)
      : scenario_(scenario), clock_(clock), draw_(seed, "delivery") {}

  /// False if the signal is lost.
  bool send(Signal signal) {
    const Time now = signal.at = clock_.now();
    signal.until = never;
    const Delivery& delivery = scenario_.world.delivery;
    if (delivery.lost == 0 && delivery.late == 0 && delivery.duplicated == 0) {
      arrived.push_back(signal);
      return true;
    }
    const Draw draw =
        draw_for(scenario_, draw_, signal.node).of(now).of(pair_key(signal.code, signal.clears));
    if (draw.of(0).chance(delivery.lost)) return false;
    const auto delayed = [&](std::uint64_t copy) {
      return now + 1 + static_cast<Duration>(draw.of(copy).below(delivery.late_by + 1));
    };
    if (draw.of(1).chance(delivery.late)) {
      deliver_at(delayed(2), signal);
    } else {
      arrived.push_back(signal);
    }
    if (draw.of(3).chance(delivery.duplicated)) deliver_at(delayed(4), signal);
    return true;
  }

  void deliver_at(Time at, const Signal& signal) {
    if (at != never && at <= clock_.horizon()) in_transit_.push(clock_.now(), at, 0, signal);
  }

  [[nodiscard]] Time next() const { return in_transit_.next(); }
  void deliver_next() { arrived.push_back(in_transit_.pop()); }

  std::vector<Signal> arrived;  ///< The run empties it.

 private:
  const Scenario& scenario_;
  const Clock& clock_;
  Draw draw_;
  EventQueue<Signal> in_transit_;
};

}  // namespace fleet::detail
