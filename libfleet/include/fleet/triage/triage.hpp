#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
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
        index_(policy, fleet, names, view, filters_.filtered()),
        history_(policy.classes),
        shadow_history_(policy.classes),
        uses_(policy.rules.size()) {
    for (Id id = 0; id < policy.rules.size(); ++id) {
      const Rule& rule = policy.rules[id];
      if (rule.count || rule.report_every > 0) remembering_.push_back(id);
      if (rule.count && rule.count->distinct == Distinct::job) counting_jobs_.push_back(id);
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
    for (const Id rule : index_.counting_widely(signal.kind)) evaluators_[rule].prefetch(signal);
  }

  /// Call it first. Verdicts then lack their `evidence` and `count`, which only explain them.
  void keep_no_evidence() {
    for (detail::RuleEvaluator& evaluator : evaluators_) evaluator.keep_no_evidence();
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
    for (const Id rule : counting_jobs_) evaluators_[rule].forget_counts(node);
  }

  /// The node is back in service, so what it reports next is no repeat.
  void returned(NodeId node) { filters_.returned(node); }

  /// New hardware: the node forgets its own counts and history.
  void replaced(NodeId node) {
    for (const Id rule : remembering_) evaluators_[rule].replaced(node);
    filters_.replaced(node);
    history_.forget(node);
    shadow_history_.forget(node);
  }

  void forget_job(JobId job) {
    for (const Id rule : remembering_) evaluators_[rule].forget_job(job);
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
    if (saved_shape != shape()) {
      throw std::invalid_argument("saved state is from another policy or release");
    }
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
    writer(detail::archive_layout, policy_->classes.size());
    for (const Rule& rule : policy_->rules) {
      const Count count = rule.count.value_or(Count{});
      writer(rule.name, rule.threshold.has_value(), rule.unless.has_value(), count.distinct,
             count.per, count.at_least, count.burst, count.rising, rule.any_alert);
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

  /// One signal on its way through the rules.
  struct Passage {
    std::uint64_t arrival = 0;
    const Raised* raised = &as_observed;
    bool open = true;       ///< No rule has closed it, so the next may decide.
    bool replaced = false;  ///< No later rule sees it.
    std::uint8_t reach = 0;
  };
  static constexpr Raised as_observed{};

  using Candidate = detail::RuleIndex::Candidate;

  [[gnu::noinline]] void apply_rules(const Signal& signal, std::vector<Verdict>& out) {
    const auto& [usual, for_unmatched] = index_.of(signal);
    Passage passage{++arrivals_};
    pass(usual, signal, passage, out);
    if ((passage.reach & detail::RuleIndex::claimed) != 0) return;
    if (passage.reach == 0) ++unmatched_;
    if (!for_unmatched.empty() && !passage.replaced)
      pass_again(for_unmatched, signal, passage, out);
  }

  [[gnu::always_inline]] void pass(std::span<const Candidate> candidates, const Signal& signal,
                                   Passage& passage, std::vector<Verdict>& out) {
    for (const Candidate& candidate : candidates) {
      const Id rule = candidate.rule;
      if (!candidate.direct && !reaches_count(candidate, signal, passage, out)) continue;
      passage.reach |= candidate.reach;
      ++uses_[rule].matched;
      const Id counted = evaluators_[rule].count(signal);
      // On several links it has yet to count, whether or not it may decide.
      if (counted == no_id || (!passage.open && counted != detail::SoleLinks::several)) continue;
      decide(rule, signal, counted, signal.at, passage, out);
      if (passage.replaced) break;
    }
  }

  [[gnu::noinline]] void pass_again(std::span<const Candidate> candidates, const Signal& signal,
                                    Passage& passage, std::vector<Verdict>& out) {
    pass(candidates, signal, passage, out);
  }

  /// Takes a signal through the rest of a rule's match, and through its filters.
  [[gnu::noinline]] bool reaches_count(const Candidate& candidate, const Signal& signal,
                                       Passage& passage, std::vector<Verdict>& out) {
    const Id rule = candidate.rule;
    if (!candidate.certain && !index_.fits(candidate, signal, passage.raised->words(*policy_))) {
      return false;
    }
    if (candidate.neighbour) {
      filters_.note_neighbour(rule, signal);
      return false;
    }
    if (!filters_.has_filter(rule)) return true;
    const std::size_t first = out.size();
    const bool admitted =
        filters_.admit(rule, {signal, passage.open, false, *passage.raised}, passage.arrival, out);
    assign_serials(out, first);
    plan_wake();
    if (admitted) return true;
    passage.reach |= candidate.reach;
    ++uses_[rule].matched;
    return false;
  }

  void resume(const detail::Filters::Released& released, std::vector<Verdict>& out) {
    const auto& [now, arrival, rule] = released.deadline;
    const auto& [signal, may_decide, lasted, raised] = released.waiting;
    const Id counted = evaluators_[rule].count(signal);
    if (counted == no_id) return;
    Passage passage{arrival, &raised, may_decide};
    decide(rule, signal, counted, now, passage, out);
    if (may_decide && !passage.open) filters_.preempt(released);
  }

  [[gnu::noinline, gnu::flatten]] void decide(Id rule, const Signal& signal, Id counted, Time now,
                                              Passage& passage, std::vector<Verdict>& out) {
    detail::RuleEvaluator& evaluator = evaluators_[rule];
    const bool shadow = evaluator.shadow();
    const std::size_t first = out.size();
    if (!evaluator.decide(signal, counted, now, passage.open, shadow ? shadow_history_ : history_,
                          out)) {
      return;
    }
    ++uses_[rule].decided;
    if (!evaluator.passes_on()) {
      passage.open = false;
      passage.replaced = evaluator.raises() || policy_->rules[rule].hides;
    }
    if (evaluator.due() != never) await_links(rule);
    if (out.size() == first) return;
    out.back().serial = ++serial_;
    out.back().raised = *passage.raised;
    if (shadow) return;
    if (filters_.tracks(rule) || policy_->false_alerts) filters_.note_verdict(out.back());
    if (!evaluator.raises()) return;
    if (passage.replaced) out.pop_back();  // A rewording decides nothing; the copy's verdict does.
    raise(rule, signal, now, *passage.raised, out);
  }

  /// Only later rules see the copy.
  [[gnu::noinline]] void raise(Id by, Signal signal, Time now, Raised raised,
                               std::vector<Verdict>& out) {
    static const Raise no_change;
    const auto& given = policy_->rules[by].raise;
    const Raise& change = given ? *given : no_change;
    signal.at = now;
    raised.apply(by, change, signal);
    Passage passage{++arrivals_, &raised};
    pass_again(index_.look_up(signal, by, raised).usual, signal, passage, out);
  }

  [[gnu::noinline]] void await_links(Id rule) {
    gathering_.emplace(evaluators_[rule].due(), rule);
    plan_wake();
  }

  const Policy* policy_;
  const Fleet* fleet_;
  const FleetView* view_;
  std::vector<detail::RuleEvaluator> evaluators_;
  std::vector<Id> remembering_;    ///< The rules that count, or fall silent after a verdict,
  std::vector<Id> counting_jobs_;  ///< and those that count distinct jobs.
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
