#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "fleet/model/verdict.hpp"
#include "fleet/triage/classes.hpp"
#include "fleet/triage/counter.hpp"
#include "fleet/triage/link_blame.hpp"
#include "fleet/triage/scope.hpp"

namespace fleet {

/// A rule's state for the subject of one signal.
struct Probe {
  std::uint32_t count = 0;   ///< 0 for a rule that does not count.
  std::uint32_t needed = 0;  ///< Likewise.
  bool holds = true;         ///< The count is reached, and rising if it must be.
  std::vector<Evidence> evidence;
  Time silent_until = 0;        ///< By `report_every`.
  Time standing_since = never;  ///< Of the alert, for a rule with `for`.
};

namespace detail {

/// The last steps of one rule, for a signal that has passed its filters: counts it and builds the
/// verdict. The caller assigns serial numbers.
class RuleEvaluator {
 public:
  RuleEvaluator(const Policy& policy, Id id, const Fleet& fleet, Id jobs)
      : policy_(&policy),
        fleet_(&fleet),
        rule_(&policy.rules[id]),
        id_(id),
        class_(class_named(policy.classes, rule_->verdict_class)),
        then_(response(class_).then),
        scope_(rule_->count ? std::string_view{rule_->count->per} : "node", fleet),
        counts_(rule_->count.has_value()),
        passes_on_(rule_->passes_on()),
        route_(route()),
        topic_is_bucket_(then_ == Then::page || scope_.per() == per_of_subject(then_)),
        own_bucket_(scope_.per() == Scope::Per::job ? &Signal::job : &Signal::node),
        report_every_(rule_->report_every),
        counter_(rule_->count.value_or(Count{}),
                 std::max(rule_->lasting, rule_->unless ? rule_->unless->within : 0),
                 scope_.expected_buckets(jobs)),
        sole_links_(fleet),
        links_(*rule_, fleet) {}

  [[nodiscard]] bool shadow() const { return rule_->shadow; }
  [[nodiscard]] bool passes_on() const { return passes_on_; }
  [[nodiscard]] bool raises() const { return then_ == Then::signal; }
  [[nodiscard]] Id verdict_class() const { return class_; }
  [[nodiscard]] const Response& response(Id verdict_class) const {
    return verdict_class == no_id ? rule_->response : policy_->classes[verdict_class].response;
  }

  /// For a rule that counts for each node or job.
  [[gnu::always_inline]] void prefetch(const Signal& signal) const {
    const Id bucket = signal.*own_bucket_;
    counter_.prefetch(bucket);
    if (bucket < silent_until_.size()) detail::prefetch(silent_until_[bucket]);
  }

  /// Counts the signal. Returns `no_id` if the count does not hold. Otherwise `decide` must follow
  /// with the result: the bucket, or `SoleLinks::several` if the signal has yet to count on each.
  [[gnu::always_inline]] Id count(const Signal& signal) {
    Id bucket = signal.*own_bucket_;
    if (route_ != Route::own_count) {
      if (route_ != Route::link_count || !sole_links_.listed()) return count_slowly(signal);
      bucket = sole_links_.of(signal.node);
      if (bucket >= SoleLinks::several) return bucket;
    }
    return counter_.add(bucket, signal);
  }

  /// Returns whether the rule decides the signal.
  [[gnu::always_inline]] bool decide(const Signal& signal, Id counted, Time now, bool may_decide,
                                     ClassHistory& history, std::vector<Verdict>& out) {
    if (counted == SoleLinks::several) return count_on_links(signal, now, may_decide, history, out);
    return may_decide && decide({signal, now, counted}, history, out);
  }

  /// When the links that are being gathered get their verdicts.
  [[nodiscard]] Time due() const { return links_.due(); }

  void conclude(std::vector<Verdict>& out) {
    for (LinkBlame::Finding& finding : links_.conclude()) {
      const Time now = finding.verdict.at;
      if (!may_report(finding.verdict.subject, now)) continue;
      const Time holdoff_ends = after(now, std::min(report_every_, links_.holdoff()));
      for (const PartId part : finding.explained) {
        Time& until = grown_to(silent_until_, part);
        until = std::max(until, holdoff_ends);
      }
      out.push_back(std::move(finding.verdict));
    }
  }

  /// The verdict with its class's subject, which is `no_id` if the signal has none to offer.
  [[nodiscard]] Verdict verdict_on(const Signal& signal, Time now, Id verdict_class) const {
    const Hit hit{signal, now, scope_.find(signal)};
    return make_verdict(hit, verdict_class,
                        blamed(response(verdict_class).then, signal, hit.bucket));
  }

  [[nodiscard]] Probe probe(const Signal& signal) const {
    Probe probe;
    const Id bucket = scope_.find(signal);
    if (rule_->count) {
      counter_.add_evidence(bucket, signal.at, probe);
      probe.needed = rule_->count->at_least;
      probe.holds = counter_.holds(bucket, signal.at);
    }
    const Id topic = topic_of(signal, bucket);
    if (topic < silent_until_.size()) probe.silent_until = silent_until_[topic];
    return probe;
  }

  void forget_counts(NodeId node) {
    scope_.each_own(node, [&](Id bucket) { counter_.forget(bucket); });
  }

  void replaced(NodeId node) {
    forget_counts(node);
    const auto unsilence = [&](Id topic) {
      if (topic < silent_until_.size()) silent_until_[topic] = 0;
    };
    if (then_ == Then::page) {
      scope_.each_own(node, unsilence);
    } else if (then_ != Then::blame_job && then_ != Then::blame_link) {
      unsilence(node);
    }
  }

  void forget_job(JobId job) {
    const bool per_job = scope_.per() == Scope::Per::job;
    if (per_job) counter_.forget(job);
    const bool silences_jobs = topic_is_bucket_ ? per_job : then_ == Then::blame_job;
    if (silences_jobs && job < silent_until_.size()) silent_until_[job] = 0;
  }

  void keep_no_evidence() { counter_.keeps_evidence = false; }
  void fields(auto& archive) { archive(scope_, counter_, links_, silent_until_); }

 private:
  /// The two common kinds of count have fast paths.
  enum class Route : std::uint8_t { own_count, link_count, other };

  /// A signal for which the rule's conditions hold.
  struct Hit {
    const Signal& signal;
    Time now;
    Id bucket;
  };

  static Scope::Per per_of_subject(Then then) {
    if (then == Then::blame_job) return Scope::Per::job;
    return then == Then::blame_link ? Scope::Per::link : Scope::Per::node;
  }

  [[nodiscard]] Route route() const {
    if (!counts_) return Route::other;
    if (scope_.per() == Scope::Per::link) return Route::link_count;
    const bool own = scope_.per() == Scope::Per::node || scope_.per() == Scope::Per::job;
    return own && then_ != Then::blame_link ? Route::own_count : Route::other;
  }

  [[gnu::noinline]] Id count_slowly(const Signal& signal) {
    const bool per_link = scope_.per() == Scope::Per::link;
    if (!per_link && then_ != Then::blame_link) return count_in(scope_.bucket(signal), signal);
    sole_links_.list();
    const PartId link = sole_links_.of(signal.node);
    if (link == SoleLinks::several || (link == no_id && !per_link)) return SoleLinks::several;
    return count_in(per_link ? link : scope_.bucket(signal), signal);
  }

  Id count_in(Id bucket, const Signal& signal) {
    return counts_ ? counter_.add(bucket, signal) : bucket;
  }

  /// A flap does not say which of its node's links it was on, so it counts on each.
  [[gnu::noinline]] bool count_on_links(const Signal& signal, Time now, bool may_decide,
                                        ClassHistory& history, std::vector<Verdict>& out) {
    const bool per_link = scope_.per() == Scope::Per::link;
    const bool gathers = then_ == Then::blame_link;
    if (gathers) links_.note_flap(signal);
    Id bucket = per_link ? no_id : scope_.bucket(signal);
    bool holds = count_in(bucket, signal) != no_id;
    bool decided = false;
    for (const PartId link : fleet_->group(signal.node).links) {
      if (fleet_->parts[link].kind != PartKind::link) continue;
      if (per_link) {
        bucket = link;
        holds = count_in(link, signal) != no_id;
      }
      if (!holds || !may_decide) continue;
      const Hit hit{signal, now, bucket};
      if (gathers) {
        Verdict verdict = make_verdict(hit, class_, {About::link, link});
        add_evidence(hit, verdict);
        links_.add_suspect(std::move(verdict));
        decided = true;
      } else if (!decided) {
        decided = decide(hit, history, out);
      }
    }
    return decided;
  }

  [[nodiscard]] std::pair<About, Id> blamed(Then then, const Signal& signal, Id bucket) const {
    if (then == Then::blame_job) return {About::job, signal.job};
    if (then == Then::blame_link) {
      const bool per_link = scope_.per() == Scope::Per::link;
      return {About::link, per_link ? bucket : first_link(*fleet_, signal.node)};
    }
    if (then == Then::page && scope_.per() == Scope::Per::fleet) return {About::fleet, 0};
    return {About::node, signal.node};
  }

  /// The key that `report_every` silences. For a page, it is the count's whole bucket.
  [[nodiscard]] Id topic_of(const Signal& signal, Id bucket) const {
    return topic_is_bucket_ ? bucket : blamed(then_, signal, bucket).second;
  }

  [[gnu::always_inline]] bool may_report(Id topic, Time now) {
    if (report_every_ == 0) return true;
    Time& until = grown_to(silent_until_, topic);
    if (now < until) return false;
    until = after(now, report_every_);
    return true;
  }

  [[gnu::always_inline]] bool decide(const Hit& hit, ClassHistory& history,
                                     std::vector<Verdict>& out) {
    const Id topic = topic_of(hit.signal, hit.bucket);
    if (topic == no_id) return false;
    if (may_report(topic, hit.now)) report(hit, history, out);
    return true;
  }

  [[gnu::noinline, gnu::flatten]] void report(const Hit& hit, ClassHistory& history,
                                              std::vector<Verdict>& out) {
    Id lifted = class_ == no_id ? no_id : history.record(class_, hit.signal.node, hit.now);
    if (lifted != class_ && blamed(response(lifted).then, hit.signal, hit.bucket).second == no_id) {
      lifted = class_;
    }
    const Then then = response(lifted).then;
    if (then == Then::ignore) return;
    out.push_back(make_verdict(hit, lifted, blamed(then, hit.signal, hit.bucket)));
    add_evidence(hit, out.back());
  }

  [[nodiscard]] Verdict make_verdict(const Hit& hit, Id verdict_class,
                                     std::pair<About, Id> blame) const {
    return {hit.now, 0, hit.signal, id_, verdict_class, blame.second, 1, blame.first};
  }

  void add_evidence(const Hit& hit, Verdict& verdict) const {
    if (counts_ && counter_.keeps_evidence)
      counter_.add_evidence(hit.bucket, hit.signal.at, verdict);
  }

  const Policy* policy_;
  const Fleet* fleet_;
  const Rule* rule_;
  Id id_;
  Id class_;
  Then then_;
  Scope scope_;
  bool counts_;
  bool passes_on_;
  Route route_;
  bool topic_is_bucket_;
  Id Signal::*own_bucket_;  ///< Of a count for each node or job.
  Duration report_every_;
  Counter counter_;
  SoleLinks sole_links_;
  LinkBlame links_;
  std::vector<Time> silent_until_;  ///< By topic.
};

}  // namespace detail
}  // namespace fleet
