#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "fleet/repair/controller.hpp"
#include "fleet/triage/triage.hpp"
#include "fleet/world/scenario.hpp"

namespace fleet::detail {

/// Triage and the controller, wired to each other as one process that can be restarted.
class ControlPlane {
 public:
  ControlPlane(const Scenario& scenario, const Policy& policy, const FleetView& view)
      : scenario_(scenario), policy_(policy), view_(view) {
    boot();
    controller_->adopt(0, scenario.initial, out);
  }

  void observe(const Signal& signal) {
    if (signal.at < back_at_) return missed_signals_.push_back(signal);
    triage_->observe(signal, verdicts_);
  }

  /// Those that `decide` has yet to hand to the controller.
  [[nodiscard]] const std::vector<Verdict>& verdicts() const { return verdicts_; }

  void answer(Time now, const Answer& answer) {
    if (now < back_at_) return missed_answers_.push_back(answer);
    controller_->answer(now, answer);
  }

  void obey(const Order& order) {
    if (order.at < back_at_) return missed_orders_.push_back(order);
    controller_->obey(order, out);
    feed_back();
  }

  /// Keeps nothing but the saved bytes. What arrives while it is down is handled when it is back.
  void restart(Time now, Duration down) {
    hand_over();
    const std::string triage = triage_->save();
    const std::string controller = controller_->save();
    boot();
    triage_->restore(triage);
    controller_->restore(controller);
    if (down > 0) back_at_ = std::max(back_at_, after(now, down));
  }

  /// To be called first in each round.
  void catch_up(Time now) {
    if (back_at_ == 0 || now < back_at_) return;
    back_at_ = 0;
    for (const Answer& each : std::exchange(missed_answers_, {})) answer(now, each);
    for (Order& order : std::exchange(missed_orders_, {})) {
      order.at = now;
      obey(order);
    }
    for (Signal& signal : std::exchange(missed_signals_, {})) {
      signal.at = now;
      observe(signal);
    }
  }

  /// To be called after the round's signals.
  void decide(Time now) {
    if (now < back_at_) return;
    if (triage_->next_wake() <= now) triage_->wake(now, verdicts_);
    hand_over();
    if (controller_->next_wake() > now) return;
    // After a stop, a controller on a timer still waits for its next tick.
    if (round_up(now, policy_.reconcile_every) != now) return controller_->wait_until(now);
    controller_->reconcile(now, out);
    feed_back();
  }

  [[nodiscard]] Time next_wake() const {
    return back_at_ > 0 ? back_at_ : std::min(triage_->next_wake(), controller_->next_wake());
  }

  [[nodiscard]] const Triage& triage() const { return *triage_; }
  [[nodiscard]] const Controller& controller() const { return *controller_; }

  ControllerOutput out;

 private:
  void boot() {
    triage_ = std::make_unique<Triage>(policy_, scenario_.fleet, scenario_.names, view_);
    controller_ = std::make_unique<Controller>(policy_, scenario_.fleet, scenario_.names, view_);
  }

  void hand_over() {
    for (Verdict& verdict : verdicts_) {
      for (std::uint32_t replica = 1; replica < scenario_.world.replicas; ++replica) {
        controller_->submit(verdict);
      }
      controller_->submit(std::move(verdict));
    }
    verdicts_.clear();
  }

  void feed_back() {
    for (const NodeId node : out.passed) triage_->passed_test(node);
    for (const NodeId node : out.replaced) triage_->replaced(node);
    out.passed.clear();
    out.replaced.clear();
  }

  const Scenario& scenario_;
  const Policy& policy_;
  const FleetView& view_;
  std::unique_ptr<Triage> triage_;
  std::unique_ptr<Controller> controller_;
  std::vector<Verdict> verdicts_;
  Time back_at_ = 0;
  std::vector<Signal> missed_signals_;
  std::vector<Answer> missed_answers_;
  std::vector<Order> missed_orders_;
};

}  // namespace fleet::detail
