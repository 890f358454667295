#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "fleet/kernel/assert.hpp"
#include "fleet/triage/persistence.hpp"
#include "fleet/triage/rule_evaluator.hpp"
#include "fleet/triage/suppression.hpp"
#include "fleet/triage/thresholds.hpp"

namespace fleet::detail {

/// The steps between a rule's match and its count: threshold, `for` and `unless`. It follows the
/// alerts that those steps and a lapsing verdict depend on.
class Filters {
 public:
  /// A signal whose wait is over.
  struct Released {
    Deadline deadline;
    Waiting waiting;
  };

  Filters(const Policy& policy, const Fleet& fleet, const std::vector<RuleEvaluator>& evaluators)
      : policy_(&policy), evaluators_(evaluators) {
    for (Id id = 0; id < policy.rules.size(); ++id) {
      const Rule& rule = policy.rules[id];
      tracked_.push_back(rule.lasting > 0 || may_lapse(id) ? 1 : 0);
      if (rule.threshold) thresholds_.try_emplace(id, *rule.threshold);
      if (rule.unless) suppressors_.try_emplace(id, *rule.unless, rule.lasting, fleet);
    }
  }

  /// Whether the rule has any of these steps.
  [[nodiscard]] bool has_filter(Id id) const {
    return tracks(id) || policy_->rules[id].threshold || policy_->rules[id].unless;
  }

  /// `has_filter`, by rule.
  [[nodiscard]] std::vector<bool> filtered() const {
    std::vector<bool> filtered(policy_->rules.size());
    for (Id id = 0; id < filtered.size(); ++id) filtered[id] = has_filter(id);
    return filtered;
  }

  [[nodiscard]] bool tracks(Id id) const { return tracked_[id] != 0; }

  /// Whether the signal can be counted at once. One that has to wait is deferred.
  bool admit(Id id, const Signal& signal, std::uint64_t arrival, bool open,
             std::vector<Verdict>& out) {
    const Rule& rule = policy_->rules[id];
    if (rule.threshold) {
      const auto reading = thresholds_.at(id).read(signal);
      if (reading == ThresholdState::Reading::within) end_alert(id, signal, out);
      if (reading != ThresholdState::Reading::past) return false;
    }
    if (!open && !rule.count) return false;
    if (tracks(id)) {
      const auto [alert, fresh] = alerts_.raise(signal, id);
      if (fresh && rule.lasting > 0) {
        alert.lasts = {after(signal.at, rule.lasting), arrival, id};
        defer(alert.lasts, {signal, open, false});
        const bool suspects = open && !rule.shadow && response_of_rule(id).then != Then::ignore;
        if (suspects && !alerts_.suspect(signal.node))
          emit(Stage::suspected, id, signal, signal.at, out);
        alert.suspects = suspects;
      }
      alert.lasted |= rule.lasting == 0;
      if (!alert.lasted) return false;
    }
    if (!rule.unless) return true;
    defer({after(signal.at, rule.unless->within), arrival, id}, {signal, open, true});
    return false;
  }

  void note_neighbour(Id id, const Signal& signal) { suppressors_.find(id)->second.note(signal); }

  void clear(const Signal& signal, std::vector<Verdict>& out) {
    for (Id rule = 0; (rule = alerts_.first_rule(signal)) != no_id;) end_alert(rule, signal, out);
  }

  [[nodiscard]] Time next_due() const {
    return waiting_.empty() ? never : waiting_.begin()->first.due;
  }

  /// Re-evaluates the signal that is due next. Empty if it must wait longer or is suppressed.
  std::optional<Released> resume(std::vector<Verdict>& out) {
    expects(!waiting_.empty(), "a signal is waiting");
    const auto next = waiting_.extract(waiting_.begin());
    const auto [now, arrival, id] = next.key();
    const Waiting& waiting = next.mapped();
    const Signal& signal = waiting.signal;
    const Rule& rule = policy_->rules[id];
    if (!waiting.lasted) {
      Alert& alert = alerts_.raise(signal, id).first;
      alert.lasted = true;
      if (std::exchange(alert.suspects, false)) clear_if_last(id, signal, now, out);
    } else if (response_of_rule(id).lapses && !rule.shadow && alerts_.find(signal, id) == nullptr) {
      return std::nullopt;
    }
    if (rule.unless) {
      const Time due = after(signal.at, rule.unless->within);
      if (due > now) defer({due, arrival, id}, {signal, waiting.may_decide, true});
      if (due > now || suppressors_.at(id).suppresses(signal, now)) return std::nullopt;
    }
    return Released{next.key(), waiting};
  }

  /// Later rules that still wait on a signal may count it but not decide it.
  void preempt(const Released& decided) {
    for (Id id = decided.deadline.rule + 1; id < policy_->rules.size(); ++id) {
      const Rule& rule = policy_->rules[id];
      if (!has_filter(id)) continue;
      for (const Duration wait : {rule.lasting, rule.unless ? rule.unless->within : 0}) {
        const auto found =
            waiting_.find({after(decided.waiting.signal.at, wait), decided.deadline.arrival, id});
        if (found != waiting_.end()) found->second.may_decide = false;
      }
    }
  }

  void note_if_lapses(const Verdict& verdict) {
    if (!response_of(verdict, *policy_).lapses) return;
    if (alerts_.find(verdict.signal, verdict.rule) == nullptr) return;
    Alert& alert = alerts_.raise(verdict.signal, verdict.rule).first;
    alert.lapses = true;
    alert.verdict_class = verdict.verdict_class;
  }

  void replaced(NodeId node) {
    for (auto& threshold : thresholds_) threshold.second.forget(node);
    for (auto& entry : waiting_) entry.second.may_decide &= entry.second.signal.node != node;
    alerts_.forget_lasted(node);
  }

  [[nodiscard]] Time standing_since(Id id, const Signal& signal) const {
    const Alert* alert = alerts_.find(signal, id);
    return alert == nullptr ? never : alert->since;
  }

  void fields(auto& archive) {
    archive(alerts_, waiting_);
    for (auto& threshold : thresholds_) archive(threshold.second);
    for (auto& suppressor : suppressors_) archive(suppressor.second);
  }

 private:
  [[nodiscard]] const Response& response_of_rule(Id rule) const {
    return evaluators_[rule].response(evaluators_[rule].verdict_class());
  }

  [[nodiscard]] bool may_lapse(Id rule) const {
    const RuleEvaluator& evaluator = evaluators_[rule];
    Id id = evaluator.verdict_class();
    bool lapses = evaluator.response(id).lapses;
    for (std::size_t lifts = 0; id != no_id && lifts < policy_->classes.size(); ++lifts) {
      lapses |= evaluator.response(id).lapses;
      id = class_named(policy_->classes, policy_->classes[id].escalate.to);
    }
    return lapses && !policy_->rules[rule].shadow;
  }

  void defer(const Deadline& deadline, const Waiting& waiting) {
    if (deadline.due != never) waiting_.emplace(deadline, waiting);
  }

  void end_alert(Id rule, const Signal& end, std::vector<Verdict>& out) {
    const Alert* found = alerts_.find(end, rule);
    if (found == nullptr) return;
    const Alert alert = *found;
    alerts_.end(end, rule);
    waiting_.erase(alert.lasts);
    if (alert.suspects) clear_if_last(rule, end, end.at, out);
    if (!alert.lapses) return;
    Verdict verdict = evaluators_[rule].verdict_on(end, end.at, alert.verdict_class);
    verdict.stage = Stage::withdrawn;
    if (verdict.subject != no_id) out.push_back(std::move(verdict));
  }

  void clear_if_last(Id rule, const Signal& signal, Time now, std::vector<Verdict>& out) {
    if (!alerts_.suspect(signal.node)) emit(Stage::cleared, rule, signal, now, out);
  }

  void emit(Stage stage, Id rule, const Signal& signal, Time now, std::vector<Verdict>& out) {
    const Id verdict_class = evaluators_[rule].verdict_class();
    out.push_back({now, 0, signal, rule, verdict_class, signal.node, 1, About::node, stage, {}});
  }

  const Policy* policy_;
  std::span<const RuleEvaluator> evaluators_;
  std::vector<std::uint8_t> tracked_;  ///< By rule: its alerts are followed until they clear.
  std::map<Id, ThresholdState> thresholds_;
  std::map<Id, Suppressor> suppressors_;
  Alerts alerts_;
  WaitingSignals waiting_;
};

}  // namespace fleet::detail
