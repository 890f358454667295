#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/kernel/archive.hpp"
#include "fleet/model/verdict.hpp"
#include "fleet/triage/judge.hpp"
#include "fleet/triage/persistence.hpp"
#include "fleet/triage/rule_index.hpp"
#include "fleet/triage/suppression.hpp"
#include "fleet/triage/thresholds.hpp"

namespace fleet {

/// Turns signals into verdicts by a policy's rules. A rule takes a signal through its steps in
/// this order: match, threshold, `for`, `unless`, count, `report_every`, class.
/// It refers to its arguments, which must outlive it.
class Triage {
 public:
  Triage(const Policy& policy, const Fleet& fleet, const Vocabulary& names, const FleetView& view)
      : policy_(&policy),
        fleet_(&fleet),
        view_(&view),
        index_(policy, fleet, names),
        history_(policy.classes),
        shadow_history_(policy.classes),
        uses_(policy.rules.size()) {
    judges_.reserve(policy.rules.size());
    traits_.reserve(policy.rules.size());
    for (const Rule& rule : policy.rules) {
      const auto id = static_cast<Id>(judges_.size());
      const detail::Judge& judge = judges_.emplace_back(policy, id, fleet, names.jobs.size());
      const bool tracked = rule.lasting > 0 || may_lapse(rule, judge);
      traits_.push_back({tracked, tracked || rule.threshold || rule.unless, rule.shadow});
      if (judge.counts_widely()) wide_rules_.push_back(id);
      if (rule.threshold) gauges_.try_emplace(id, *rule.threshold);
      if (rule.unless) suppressors_.try_emplace(id, *rule.unless, rule.lasting, fleet);
    }
  }

  /// Appends to `out`. Times must never fall. Catches up first on any wake that was missed.
  void observe(const Signal& signal, std::vector<Verdict>& out) {
    if (next_wake_ < signal.at) wake(signal.at - 1, out);
    const std::size_t first = out.size();
    if (signal.clears) {
      for (Id rule = 0; (rule = alerts_.first_rule(signal)) != no_id;) end_alert(rule, signal, out);
      plan_wake();
    } else {
      Signal seen = signal;
      seen.until = never;
      seen.job = detail::job_of(signal, *view_);
      apply_rules(seen, out);
    }
    number(out, first);
  }

  /// An optional hint that this signal is a few calls of `observe` away, so that its counts can be
  /// in the processor's cache by then. It changes no verdict.
  void prefetch(const Signal& signal) const {
    // Asking which rules match would cost a mispredicted branch, which is dearer than the fetch.
    __builtin_prefetch(&fleet_->group_of[signal.node]);
    for (const Id rule : wide_rules_) judges_[rule].prefetch(signal);
  }

  /// `never` when nothing is pending.
  [[nodiscard]] Time next_wake() const { return next_wake_; }

  /// Call it after all the signals of that instant.
  [[gnu::noinline]] void wake(Time now, std::vector<Verdict>& out) {
    const std::size_t first = out.size();
    while (next_wake_ <= now && next_wake_ != never) {
      if (!agenda_.empty() && agenda_.begin()->first.due == next_wake_) {
        const auto next = agenda_.extract(agenda_.begin());
        resume(next.key(), next.mapped(), out);
      } else {
        judges_[gathering_.begin()->second].conclude(out);
        gathering_.erase(gathering_.begin());
      }
      plan_wake();
    }
    number(out, first);
  }

  /// The node forgets its counts of distinct jobs. A job keeps its nodes.
  void passed_test(NodeId node) {
    for (detail::Judge& judge : judges_) judge.passed_test(node);
  }

  /// New hardware: the node forgets its own counts and history.
  void replaced(NodeId node) {
    for (detail::Judge& judge : judges_) judge.replaced(node);
    for (auto& gauge : gauges_) gauge.second.forget(node);
    for (auto& entry : agenda_) entry.second.may_decide &= entry.second.signal.node != node;
    history_.forget(node);
    shadow_history_.forget(node);
    alerts_.forget_lasted(node);
  }

  /// As `Policy::rules`.
  [[nodiscard]] const std::vector<RuleUse>& uses() const { return uses_; }
  [[nodiscard]] std::uint64_t unmatched() const { return unmatched_; }

  /// Where the rule stands for this signal's subject at its time, without counting it.
  [[nodiscard]] Probe probe(Id rule, Signal signal) const {
    signal.job = detail::job_of(signal, *view_);
    Probe probe = judges_[rule].probe(signal);
    if (const detail::Alert* alert = alerts_.find(signal, rule))
      probe.standing_since = alert->since;
    return probe;
  }

  [[nodiscard]] std::string save() const {
    detail::Writer writer;
    writer(shape());
    each_field(*this, writer);
    return detail::sealed(std::move(writer).bytes());
  }

  /// For a fresh `Triage` with the same arguments. Throws `std::invalid_argument` on bytes that
  /// are damaged or from other rules.
  void restore(std::string_view bytes) {
    detail::Reader reader(detail::unsealed(bytes));
    std::uint64_t saved_shape = 0;
    reader(saved_shape);
    if (saved_shape != shape()) throw std::invalid_argument("saved state is from another policy");
    each_field(*this, reader);
    reader.expect_end();
    plan_wake();
  }

 private:
  struct Traits {
    bool tracked;  ///< Its alerts are followed until they clear.
    bool gated;    ///< It has a step between match and count.
    bool shadow;
  };

  static void each_field(auto& self, auto& archive) {
    archive(self.serial_, self.arrivals_, self.unmatched_, self.history_, self.shadow_history_,
            self.alerts_, self.agenda_, self.gathering_);
    for (auto& use : self.uses_) archive(use);
    for (auto& judge : self.judges_) archive(judge);
    for (auto& gauge : self.gauges_) archive(gauge.second);
    for (auto& suppressor : self.suppressors_) archive(suppressor.second);
  }

  /// A hash of what the layout of the saved state depends on.
  [[nodiscard]] std::uint64_t shape() const {
    detail::Writer writer;
    writer(policy_->classes.size());
    for (const Rule& rule : policy_->rules) {
      const Count count = rule.count.value_or(Count{});
      writer(rule.name, rule.threshold.has_value(), rule.unless.has_value(), count.distinct,
             count.per, count.at_least, count.burst, count.rising);
    }
    return detail::hash_text(std::move(writer).bytes());
  }

  [[nodiscard]] bool may_lapse(const Rule& rule, const detail::Judge& judge) const {
    Id id = judge.verdict_class();
    bool lapses = judge.response(id).lapses;
    for (std::size_t lifts = 0; id != no_id && lifts < policy_->classes.size(); ++lifts) {
      lapses |= judge.response(id).lapses;
      id = detail::class_named(policy_->classes, policy_->classes[id].escalate.to);
    }
    return lapses && !rule.shadow;
  }

  void number(std::vector<Verdict>& out, std::size_t first) {
    for (; first < out.size(); ++first) out[first].serial = ++serial_;
  }

  void plan_wake() {
    next_wake_ = std::min(agenda_.empty() ? never : agenda_.begin()->first.due,
                          gathering_.empty() ? never : gathering_.begin()->first);
  }

  [[gnu::always_inline]] void apply_rules(const Signal& signal, std::vector<Verdict>& out) {
    ++arrivals_;
    bool matched = false;
    bool open = true;
    for (const detail::RuleIndex::Candidate& candidate : index_.candidates(signal)) {
      if (!candidate.certain && !index_.fits(candidate, signal, *view_)) continue;
      const Id rule = candidate.rule;
      if (candidate.neighbour) {
        suppressors_.at(rule).note(signal);
        continue;
      }
      matched = true;
      ++uses_[rule].matched;
      if (traits_[rule].gated && !passes_gates(rule, signal, open, out)) continue;
      if (weigh(rule, signal, signal.at, open, out)) open = false;
    }
    if (!matched) ++unmatched_;
  }

  /// Whether the signal can be weighed at once. If it has to wait, it goes on the agenda.
  [[gnu::noinline]] bool passes_gates(Id id, const Signal& signal, bool open,
                                      std::vector<Verdict>& out) {
    const Rule& rule = policy_->rules[id];
    if (rule.threshold) {
      const auto reading = gauges_.at(id).read(signal);
      if (reading == detail::Gauge::Reading::within) end_alert(id, signal, out);
      if (reading != detail::Gauge::Reading::past) return false;
    }
    if (!open && !rule.count) return false;
    if (traits_[id].tracked) {
      const auto [alert, fresh] = alerts_.raise(signal, id);
      if (fresh && rule.lasting > 0) {
        alert.lasts = {after(signal.at, rule.lasting), arrivals_, id};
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
    book({after(signal.at, rule.unless->within), arrivals_, id}, {signal, open, true});
    return false;
  }

  [[nodiscard]] const Response& response_of_rule(Id rule) const {
    return judges_[rule].response(judges_[rule].verdict_class());
  }

  void book(const detail::Appointment& appointment, const detail::Waiting& waiting) {
    if (appointment.due == never) return;
    agenda_.emplace(appointment, waiting);
    plan_wake();
  }

  void resume(const detail::Appointment& appointment, const detail::Waiting& waiting,
              std::vector<Verdict>& out) {
    const auto [now, arrival, id] = appointment;
    const Signal& signal = waiting.signal;
    const Rule& rule = policy_->rules[id];
    if (!waiting.lasted) {
      detail::Alert& alert = alerts_.raise(signal, id).first;
      alert.lasted = true;
      if (std::exchange(alert.suspects, false)) clear_if_last(id, signal, now, out);
    } else if (response_of_rule(id).lapses && !rule.shadow && alerts_.find(signal, id) == nullptr) {
      return;
    }
    if (rule.unless) {
      const Time due = after(signal.at, rule.unless->within);
      if (due > now) return book({due, arrival, id}, {signal, waiting.may_decide, true});
      if (suppressors_.at(id).suppresses(signal, now)) return;
    }
    if (weigh(id, signal, now, waiting.may_decide, out)) overrule(appointment, signal);
  }

  /// Later rules that still wait on a signal no longer decide it.
  void overrule(const detail::Appointment& decided, const Signal& signal) {
    for (Id id = decided.rule + 1; id < judges_.size(); ++id) {
      const Rule& rule = policy_->rules[id];
      if (!traits_[id].gated) continue;
      for (const Duration wait : {rule.lasting, rule.unless ? rule.unless->within : 0}) {
        const auto found = agenda_.find({after(signal.at, wait), decided.arrival, id});
        if (found != agenda_.end()) found->second.may_decide = false;
      }
    }
  }

  /// Whether the rule closes the signal to later rules.
  [[gnu::always_inline]] bool weigh(Id rule, const Signal& signal, Time now, bool open,
                                    std::vector<Verdict>& out) {
    const Traits traits = traits_[rule];
    detail::Judge& judge = judges_[rule];
    const std::size_t first = out.size();
    if (!judge.weigh(signal, now, open, traits.shadow ? shadow_history_ : history_, out)) {
      return false;
    }
    ++uses_[rule].decided;
    if (judge.due() != never) await_links(rule);
    if (traits.tracked && !traits.shadow && out.size() > first) note_if_lapses(out.back());
    return !traits.shadow;
  }

  [[gnu::noinline]] void await_links(Id rule) {
    gathering_.emplace(judges_[rule].due(), rule);
    plan_wake();
  }

  [[gnu::noinline]] void note_if_lapses(const Verdict& verdict) {
    if (!response_of(verdict, *policy_).lapses) return;
    if (alerts_.find(verdict.signal, verdict.rule) == nullptr) return;
    detail::Alert& alert = alerts_.raise(verdict.signal, verdict.rule).first;
    alert.lapses = true;
    alert.verdict_class = verdict.verdict_class;
  }

  void end_alert(Id rule, const Signal& end, std::vector<Verdict>& out) {
    const detail::Alert* found = alerts_.find(end, rule);
    if (found == nullptr) return;
    const detail::Alert alert = *found;
    alerts_.end(end, rule);
    agenda_.erase(alert.lasts);
    plan_wake();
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
  const Fleet* fleet_;
  const FleetView* view_;
  detail::RuleIndex index_;
  std::vector<Traits> traits_;
  std::vector<detail::Judge> judges_;
  std::vector<Id> wide_rules_;
  std::map<Id, detail::Gauge> gauges_;
  std::map<Id, detail::Suppressor> suppressors_;
  detail::ClassHistory history_;
  detail::ClassHistory shadow_history_;
  detail::Alerts alerts_;
  detail::Agenda agenda_;
  std::set<std::pair<Time, Id>> gathering_;  ///< Rules that have accused links, by when they blame.
  std::vector<RuleUse> uses_;
  Time next_wake_ = never;
  std::uint64_t serial_ = 0;
  std::uint64_t arrivals_ = 0;
  std::uint64_t unmatched_ = 0;
};

}  // namespace fleet
