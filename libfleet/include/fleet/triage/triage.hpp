#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/kernel/archive.hpp"
#include "fleet/model/verdict.hpp"
#include "fleet/triage/filters.hpp"
#include "fleet/triage/rule_index.hpp"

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
        evaluators_(make_evaluators(policy, fleet, names)),
        filters_(policy, fleet, evaluators_),
        index_(policy, fleet, names, filters_.filtered()),
        history_(policy.classes),
        shadow_history_(policy.classes),
        uses_(policy.rules.size()) {
    for (const detail::RuleEvaluator& evaluator : evaluators_) {
      if (evaluator.counts_widely()) wide_.push_back(&evaluator);
    }
  }
  Triage(Triage&&) = default;
  Triage& operator=(Triage&&) = default;

  /// Appends to `out`. Times must never fall. Catches up first on any wake that was missed.
  void observe(const Signal& signal, std::vector<Verdict>& out) {
    detail::expects(signal.node < fleet_->size(), "a signal comes from a node of the fleet");
    if (next_wake_ < signal.at) wake(signal.at - 1, out);
    if (signal.clears) return clear(signal, out);
    const JobId job = detail::job_of(signal, *view_);
    if (job == signal.job && signal.until == never) return apply_rules(signal, out);
    Signal seen = signal;
    seen.until = never;
    seen.job = job;
    apply_rules(seen, out);
  }

  /// An optional hint that this signal is a few calls of `observe` away, so that its counts can be
  /// in the processor's cache by then. It changes no verdict.
  [[gnu::always_inline]] void prefetch(const Signal& signal) const {
    detail::prefetch(fleet_->group_of[signal.node]);
    for (const detail::RuleEvaluator* evaluator : wide_) evaluator->prefetch(signal);
  }

  /// `never` when nothing is pending.
  [[nodiscard]] Time next_wake() const { return next_wake_; }

  /// Call it after all the signals of that instant.
  [[gnu::noinline]] void wake(Time now, std::vector<Verdict>& out) {
    while (next_wake_ <= now && next_wake_ != never) {
      const std::size_t first = out.size();
      if (filters_.next_due() != next_wake_) {
        evaluators_[gathering_.begin()->second].conclude(out);
        gathering_.erase(gathering_.begin());
        assign_serials(out, first);
      } else {
        const auto released = filters_.resume(out);
        assign_serials(out, first);
        if (released) resume(*released, out);
      }
      plan_wake();
    }
  }

  /// The node forgets its counts of distinct jobs. A job keeps its nodes.
  void passed_test(NodeId node) {
    for (detail::RuleEvaluator& evaluator : evaluators_) evaluator.passed_test(node);
  }

  /// New hardware: the node forgets its own counts and history.
  void replaced(NodeId node) {
    for (detail::RuleEvaluator& evaluator : evaluators_) evaluator.replaced(node);
    filters_.replaced(node);
    history_.forget(node);
    shadow_history_.forget(node);
  }

  /// As `Policy::rules`.
  [[nodiscard]] const std::vector<RuleUse>& uses() const { return uses_; }
  [[nodiscard]] std::uint64_t unmatched() const { return unmatched_; }

  /// The rule's state for this signal's subject at its time, without counting it.
  [[nodiscard]] Probe probe(Id rule, Signal signal) const {
    detail::expects(rule < evaluators_.size(), "a probe names a rule of the policy");
    signal.job = detail::job_of(signal, *view_);
    Probe probe = evaluators_[rule].probe(signal);
    probe.standing_since = filters_.standing_since(rule, signal);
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
  static std::vector<detail::RuleEvaluator> make_evaluators(const Policy& policy,
                                                            const Fleet& fleet,
                                                            const Vocabulary& names) {
    std::vector<detail::RuleEvaluator> evaluators;
    evaluators.reserve(policy.rules.size());
    for (Id rule = 0; rule < policy.rules.size(); ++rule) {
      evaluators.emplace_back(policy, rule, fleet, names.jobs.size());
    }
    return evaluators;
  }

  static void each_field(auto& self, auto& archive) {
    archive(self.serial_, self.arrivals_, self.unmatched_, self.history_, self.shadow_history_,
            self.filters_, self.gathering_);
    for (auto& use : self.uses_) archive(use);
    for (auto& evaluator : self.evaluators_) archive(evaluator);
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

  void assign_serials(std::vector<Verdict>& out, std::size_t first) {
    for (; first < out.size(); ++first) out[first].serial = ++serial_;
  }

  void plan_wake() {
    next_wake_ =
        std::min(filters_.next_due(), gathering_.empty() ? never : gathering_.begin()->first);
  }

  [[gnu::noinline]] void clear(const Signal& signal, std::vector<Verdict>& out) {
    const std::size_t first = out.size();
    filters_.clear(signal, out);
    assign_serials(out, first);
    plan_wake();
  }

  [[gnu::noinline]] void apply_rules(const Signal& signal, std::vector<Verdict>& out) {
    ++arrivals_;
    bool matched = false;
    bool open = true;
    for (const detail::RuleIndex::Candidate& candidate : index_.candidates(signal)) {
      const Id rule = candidate.rule;
      if (!candidate.direct && !reaches_count(candidate, signal, open, matched, out)) continue;
      matched = true;
      ++uses_[rule].matched;
      const Id counted = evaluators_[rule].count(signal);
      if (counted != no_id && decide(rule, signal, counted, signal.at, open, out)) open = false;
    }
    if (!matched) ++unmatched_;
  }

  /// Takes a signal through the rest of a rule's match, and through its filters.
  [[gnu::noinline]] bool reaches_count(const detail::RuleIndex::Candidate& candidate,
                                       const Signal& signal, bool open, bool& matched,
                                       std::vector<Verdict>& out) {
    const Id rule = candidate.rule;
    if (!candidate.certain && !index_.fits(candidate, signal, *view_)) return false;
    if (candidate.neighbour) {
      filters_.note_neighbour(rule, signal);
      return false;
    }
    if (!filters_.has_filter(rule)) return true;
    const std::size_t first = out.size();
    const bool admitted = filters_.admit(rule, signal, arrivals_, open, out);
    assign_serials(out, first);
    plan_wake();
    if (admitted) return true;
    matched = true;
    ++uses_[rule].matched;
    return false;
  }

  void resume(const detail::Filters::Released& released, std::vector<Verdict>& out) {
    const auto& [now, arrival, rule] = released.deadline;
    const auto& [signal, may_decide, lasted] = released.waiting;
    const Id counted = evaluators_[rule].count(signal);
    if (counted != no_id && decide(rule, signal, counted, now, may_decide, out)) {
      filters_.preempt(released);
    }
  }

  /// Whether the rule closes the signal to later rules.
  [[gnu::noinline, gnu::flatten]] bool decide(Id rule, const Signal& signal, Id counted, Time now,
                                              bool open, std::vector<Verdict>& out) {
    detail::RuleEvaluator& evaluator = evaluators_[rule];
    const bool shadow = evaluator.shadow();
    const std::size_t first = out.size();
    if (!evaluator.decide(signal, counted, now, open, shadow ? shadow_history_ : history_, out)) {
      return false;
    }
    ++uses_[rule].decided;
    if (evaluator.due() != never) await_links(rule);
    if (out.size() == first) return !shadow;
    out.back().serial = ++serial_;
    if (!shadow && filters_.tracks(rule)) filters_.note_if_lapses(out.back());
    return !shadow;
  }

  [[gnu::noinline]] void await_links(Id rule) {
    gathering_.emplace(evaluators_[rule].due(), rule);
    plan_wake();
  }

  const Policy* policy_;
  const Fleet* fleet_;
  const FleetView* view_;
  std::vector<detail::RuleEvaluator> evaluators_;
  std::vector<const detail::RuleEvaluator*> wide_;
  detail::Filters filters_;
  detail::RuleIndex index_;
  detail::ClassHistory history_;
  detail::ClassHistory shadow_history_;
  std::set<std::pair<Time, Id>> gathering_;  ///< Rules with suspect links, by due time.
  std::vector<RuleUse> uses_;
  Time next_wake_ = never;
  std::uint64_t serial_ = 0;
  std::uint64_t arrivals_ = 0;
  std::uint64_t unmatched_ = 0;
};

}  // namespace fleet
