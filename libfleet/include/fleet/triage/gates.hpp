#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "fleet/triage/judge.hpp"
#include "fleet/triage/persistence.hpp"
#include "fleet/triage/suppression.hpp"
#include "fleet/triage/thresholds.hpp"

namespace fleet::detail {

/// The steps between a rule's match and its count: threshold, `for` and `unless`. It follows the
/// alerts that those steps and a lapsing verdict depend on.
class Gates {
 public:
  /// A signal that has done its waiting.
  struct Through {
    Appointment appointment;
    Waiting waiting;
  };

  Gates(const Policy& policy, const Fleet& fleet, const std::vector<Judge>& judges)
      : policy_(&policy), judges_(judges) {
    for (Id id = 0; id < policy.rules.size(); ++id) {
      const Rule& rule = policy.rules[id];
      tracked_.push_back(rule.lasting > 0 || may_lapse(id) ? 1 : 0);
      if (rule.threshold) gauges_.try_emplace(id, *rule.threshold);
      if (rule.unless) suppressors_.try_emplace(id, *rule.unless, rule.lasting, fleet);
    }
  }

  /// Whether the rule has any of these steps.
  [[nodiscard]] bool stand_before(Id id) const {
    return tracks(id) || policy_->rules[id].threshold || policy_->rules[id].unless;
  }

  /// `stand_before`, by rule.
  [[nodiscard]] std::vector<bool> gated() const {
    std::vector<bool> gated(policy_->rules.size());
    for (Id id = 0; id < gated.size(); ++id) gated[id] = stand_before(id);
    return gated;
  }

  [[nodiscard]] bool tracks(Id id) const { return tracked_[id] != 0; }

  /// Whether the signal can be weighed at once. If it has to wait, it goes on the agenda.
  bool admit(Id id, const Signal& signal, std::uint64_t arrival, bool open,
             std::vector<Verdict>& out) {
    const Rule& rule = policy_->rules[id];
    if (rule.threshold) {
      const auto reading = gauges_.at(id).read(signal);
      if (reading == Gauge::Reading::within) end_alert(id, signal, out);
      if (reading != Gauge::Reading::past) return false;
    }
    if (!open && !rule.count) return false;
    if (tracks(id)) {
      const auto [alert, fresh] = alerts_.raise(signal, id);
      if (fresh && rule.lasting > 0) {
        alert.lasts = {after(signal.at, rule.lasting), arrival, id};
        book(alert.lasts, {signal, open, false});
        const bool suspects = open && !rule.shadow && response_of_rule(id).then != Then::ignore;
        if (suspects && !alerts_.suspect(signal.node))
          tell(Stage::suspected, id, signal, signal.at, out);
        alert.suspects = suspects;
      }
      alert.lasted |= rule.lasting == 0;
      if (!alert.lasted) return false;
    }
    if (!rule.unless) return true;
    book({after(signal.at, rule.unless->within), arrival, id}, {signal, open, true});
    return false;
  }

  void note_neighbour(Id id, const Signal& signal) { suppressors_.find(id)->second.note(signal); }

  void clear(const Signal& signal, std::vector<Verdict>& out) {
    for (Id rule = 0; (rule = alerts_.first_rule(signal)) != no_id;) end_alert(rule, signal, out);
  }

  [[nodiscard]] Time next_due() const {
    return agenda_.empty() ? never : agenda_.begin()->first.due;
  }

  /// Looks again at the signal that is due next. Empty if it waits on, or has been excused.
  std::optional<Through> resume(std::vector<Verdict>& out) {
    const auto next = agenda_.extract(agenda_.begin());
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
      if (due > now) book({due, arrival, id}, {signal, waiting.may_decide, true});
      if (due > now || suppressors_.at(id).suppresses(signal, now)) return std::nullopt;
    }
    return Through{next.key(), waiting};
  }

  /// Later rules that still wait on a signal no longer decide it.
  void overrule(const Through& decided) {
    for (Id id = decided.appointment.rule + 1; id < policy_->rules.size(); ++id) {
      const Rule& rule = policy_->rules[id];
      if (!stand_before(id)) continue;
      for (const Duration wait : {rule.lasting, rule.unless ? rule.unless->within : 0}) {
        const auto found =
            agenda_.find({after(decided.waiting.signal.at, wait), decided.appointment.arrival, id});
        if (found != agenda_.end()) found->second.may_decide = false;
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
    for (auto& gauge : gauges_) gauge.second.forget(node);
    for (auto& entry : agenda_) entry.second.may_decide &= entry.second.signal.node != node;
    alerts_.forget_lasted(node);
  }

  [[nodiscard]] Time standing_since(Id id, const Signal& signal) const {
    const Alert* alert = alerts_.find(signal, id);
    return alert == nullptr ? never : alert->since;
  }

  void fields(auto& archive) {
    archive(alerts_, agenda_);
    for (auto& gauge : gauges_) archive(gauge.second);
    for (auto& suppressor : suppressors_) archive(suppressor.second);
  }

 private:
  [[nodiscard]] const Response& response_of_rule(Id rule) const {
    return judges_[rule].response(judges_[rule].verdict_class());
  }

  [[nodiscard]] bool may_lapse(Id rule) const {
    const Judge& judge = judges_[rule];
    Id id = judge.verdict_class();
    bool lapses = judge.response(id).lapses;
    for (std::size_t lifts = 0; id != no_id && lifts < policy_->classes.size(); ++lifts) {
      lapses |= judge.response(id).lapses;
      id = class_named(policy_->classes, policy_->classes[id].escalate.to);
    }
    return lapses && !policy_->rules[rule].shadow;
  }

  void book(const Appointment& appointment, const Waiting& waiting) {
    if (appointment.due != never) agenda_.emplace(appointment, waiting);
  }

  void end_alert(Id rule, const Signal& end, std::vector<Verdict>& out) {
    const Alert* found = alerts_.find(end, rule);
    if (found == nullptr) return;
    const Alert alert = *found;
    alerts_.end(end, rule);
    agenda_.erase(alert.lasts);
    if (alert.suspects) clear_if_last(rule, end, end.at, out);
    if (!alert.lapses) return;
    Verdict verdict = judges_[rule].verdict_on(end, end.at, alert.verdict_class);
    verdict.stage = Stage::withdrawn;
    if (verdict.subject != no_id) out.push_back(std::move(verdict));
  }

  void clear_if_last(Id rule, const Signal& signal, Time now, std::vector<Verdict>& out) {
    if (!alerts_.suspect(signal.node)) tell(Stage::cleared, rule, signal, now, out);
  }

  void tell(Stage stage, Id rule, const Signal& signal, Time now, std::vector<Verdict>& out) {
    const Id verdict_class = judges_[rule].verdict_class();
    out.push_back({now, 0, signal, rule, verdict_class, signal.node, 1, About::node, stage, {}});
  }

  const Policy* policy_;
  std::span<const Judge> judges_;
  std::vector<std::uint8_t> tracked_;  ///< By rule: its alerts are followed until they clear.
  std::map<Id, Gauge> gauges_;
  std::map<Id, Suppressor> suppressors_;
  Alerts alerts_;
  Agenda agenda_;
};

}  // namespace fleet::detail
