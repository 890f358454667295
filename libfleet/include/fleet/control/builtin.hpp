#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/control/control_plane.hpp"
#include "fleet/repair/controller.hpp"
#include "fleet/triage/triage.hpp"

namespace fleet {

/// Runs a `Policy`: triage, wired to the controller.
class BuiltinControlPlane : public ControlPlane {
 public:
  explicit BuiltinControlPlane(const ControlContext& context)
      : context_(context),
        triage_(context.policy, context.fleet, context.names, context.view),
        controller_(context.policy, context.fleet, context.names, context.view) {
    if (context.wants_verdicts) return;
    triage_.keep_no_evidence();
    controller_.attach_no_verdicts();
  }

  void adopt(Time now, const Initial& initial, ControlOutputs& outputs) override {
    call_controller(outputs, [&] { controller_.adopt(now, initial, scratch_); });
  }

  void step(Time now, const ControlInputs& inputs, ControlOutputs& outputs) override {
    detail::expects(now >= now_, "time does not fall");
    now_ = now;
    if (!inputs.answers.empty()) apply(inputs.answers);
    if (!inputs.orders.empty()) apply(inputs.orders, outputs);
    for (const Signal& signal : inputs.signals) triage_.observe(signal, verdicts_);
    if (inputs.partial) return;
    if (triage_.next_wake() <= now) triage_.wake(now, verdicts_);
    if (!verdicts_.empty() || controller_wake_ <= now) reconcile(outputs);
  }

  [[nodiscard]] Time next_wake() const override {
    return verdicts_.empty() ? std::min(triage_.next_wake(), controller_wake_) : now_;
  }

  [[nodiscard]] bool busy() const override {
    return !verdicts_.empty() || triage_.next_wake() != never || controller_.busy();
  }

  [[nodiscard]] std::string save() const override {
    detail::Writer own;
    own(verdicts_, now_);
    detail::Writer parts;
    parts.nested(detail::sealed(std::move(own).bytes()));
    parts.nested(triage_.save());
    parts.nested(controller_.save());
    return std::move(parts).bytes();
  }

  void restore(std::string_view saved) override { load(saved, &Controller::restore); }

  /// As `restore`, for a fleet that has since gained nodes at its end, or whose groups differ.
  void carry_over(std::string_view saved) { load(saved, &Controller::carry_over); }

  /// Another machine takes the id of a removed node.
  void renew(NodeId node) {
    triage_.replaced(node);
    controller_.renew(node);
  }

  /// Another job may then take its id.
  void forget_job(JobId job) { triage_.forget_job(job); }

  [[nodiscard]] ControlReport report(Time now) const override {
    ControlReport report{{}, triage_.uses(), triage_.unmatched(), controller_.waits(now)};
    for (NodeId node = 0; node < context_.fleet.size(); ++node) {
      const std::vector<std::string_view> marks = controller_.marks(node);
      if (marks.empty() && !controller_.has_ticket(node) && !controller_.removed(node)) continue;
      report.nodes.push_back({node,
                              controller_.removed(node),
                              controller_.has_ticket(node),
                              {marks.begin(), marks.end()}});
    }
    return report;
  }

  void prefetch(PrefetchHint hint) const override {
    if (hint.signal == nullptr) return controller_.prefetch(hint.node, hint.depth);
    triage_.prefetch(*hint.signal);
  }

  [[nodiscard]] const Triage& triage() const { return triage_; }
  [[nodiscard]] const Controller& controller() const { return controller_; }
  /// Those of partial steps, which the controller has yet to see.
  [[nodiscard]] const std::vector<Verdict>& pending_verdicts() const { return verdicts_; }

 private:
  void load(std::string_view saved, void (Controller::*load_controller)(std::string_view)) {
    detail::Reader parts(saved);
    detail::Reader own(detail::unsealed(parts.nested()));
    own(verdicts_, now_);
    triage_.restore(parts.nested());
    (controller_.*load_controller)(parts.nested());
    parts.expect_end();
    controller_wake_ = controller_.next_wake();
  }

  [[gnu::noinline]] void apply(std::span<const Answer> answers) {
    for (const Answer& answer : answers) controller_.answer(now_, answer);
    controller_wake_ = controller_.next_wake();
  }

  [[gnu::noinline]] void apply(std::span<const OrderMessage> orders, ControlOutputs& outputs) {
    call_controller(outputs, [&] {
      StringPool& strings = *context_.strings;
      for (const auto& [deed, node, token, by, guard, backlog] : orders) {
        controller_.obey(
            {now_, deed, node, strings.intern(guard), backlog, strings.intern(by), token},
            scratch_);
      }
    });
  }

  [[gnu::noinline]] void reconcile(ControlOutputs& outputs) {
    for (Verdict& verdict : verdicts_) {
      for (std::uint32_t copy = 1; copy < context_.replicas; ++copy) controller_.submit(verdict);
      controller_.submit(std::move(verdict));
    }
    verdicts_.clear();
    if (context_.policy.reconcile_every > 0) {
      controller_.wait_until(now_);  // A tick that passed during downtime is lost.
      controller_wake_ = controller_.next_wake();
      if (controller_wake_ > now_) return;
    }
    call_controller(outputs, [&] { controller_.reconcile(now_, scratch_); });
  }

  /// Routes what `call` makes the controller write into `scratch_`.
  [[gnu::always_inline]] void call_controller(ControlOutputs& outputs, const auto& call) {
    scratch_.decisions.swap(outputs.decisions);  // So that they are appended in place.
    call();
    scratch_.decisions.swap(outputs.decisions);
    for (const auto& [kind, node, token, name, contract] : scratch_.commands) {
      if (kind == CommandKind::uncordon) triage_.returned(node);
      outputs.commands.push_back({kind, node, token,
                                  name.empty() ? std::string() : std::string(name),
                                  contract != nullptr ? *contract : context_.policy.drain});
    }
    for (const NodeId node : scratch_.passed) triage_.passed_test(node);
    for (const NodeId node : scratch_.replaced) triage_.replaced(node);
    scratch_.clear();
    controller_wake_ = controller_.next_wake();
  }

  ControlContext context_;
  Time now_ = 0;
  std::vector<Verdict> verdicts_;
  Triage triage_;
  Controller controller_;
  ControllerOutput scratch_;
  Time controller_wake_ =
      controller_.next_wake();  ///< Cached, since a run asks after every signal.
};

/// The one that runs the context's policy.
inline std::unique_ptr<ControlPlane> make_control_plane(const ControlContext& context) {
  if (context.policy.external) return context.policy.external->start(context);
  return std::make_unique<BuiltinControlPlane>(context);
}

}  // namespace fleet
