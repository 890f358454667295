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

/// Where a rule stands for the subject of one signal.
struct Probe {
  std::uint32_t count = 0;   ///< 0 for a rule that does not count.
  std::uint32_t needed = 0;  ///< Likewise.
  bool holds = true;         ///< The count is reached, and rising if it must be.
  std::vector<Evidence> evidence;
  Time silent_until = 0;        ///< By `report_every`.
  Time standing_since = never;  ///< Of the alert, for a rule with `for`.
};

namespace detail {

/// The last steps of one rule, for a signal that has done its waiting: counts it, and words the
/// verdict. It leaves serial numbers to its caller.
class Judge {
 public:
  Judge(const Policy& policy, Id id, const Fleet& fleet, Id jobs)
      : policy_(&policy),
        fleet_(&fleet),
        rule_(&policy.rules[id]),
        id_(id),
        class_(class_named(policy.classes, rule_->verdict_class)),
        then_(response(class_).then),
        scope_(rule_->count ? std::string_view{rule_->count->per} : "node", fleet),
        counts_(rule_->count.has_value()),
        on_links_(scope_.per() == Scope::Per::link || then_ == Then::blame_link),
        counter_(rule_->count.value_or(Count{}), scope_.expected_buckets(jobs)),
        sole_links_(fleet),
        links_(*rule_, fleet) {}

  [[nodiscard]] Id verdict_class() const { return class_; }
  [[nodiscard]] const Response& response(Id verdict_class) const {
    return verdict_class == no_id ? rule_->response : policy_->classes[verdict_class].response;
  }

  /// Whether it keeps a count for each node or job, which are too many for the processor's cache.
  [[nodiscard]] bool counts_widely() const {
    return counts_ && (scope_.per() == Scope::Per::node || scope_.per() == Scope::Per::job);
  }

  [[gnu::always_inline]] void prefetch(const Signal& signal) const {
    counter_.prefetch(scope_.per() == Scope::Per::job ? signal.job : signal.node);
  }

  /// Counts the signal, and returns whether the rule decides it.
  [[gnu::always_inline]] bool weigh(const Signal& signal, Time now, bool may_decide,
                                    ClassHistory& history, std::vector<Verdict>& out) {
    const PartId link = on_links_ ? sole_links_.of(signal.node) : no_id;
    if (on_links_ && link == no_id) return weigh_on_links(signal, now, may_decide, history, out);
    const Id bucket = scope_.per() == Scope::Per::link ? link : scope_.bucket(signal);
    return count(bucket, signal) && may_decide && decide({signal, now, bucket}, history, out);
  }

  /// When the links that are being gathered get their verdicts.
  [[nodiscard]] Time due() const { return links_.due(); }

  void conclude(std::vector<Verdict>& out) {
    for (LinkBlame::Finding& finding : links_.conclude()) {
      const Time now = finding.verdict.at;
      if (!may_report(finding.verdict.subject, now)) continue;
      const Time echo_ends = after(now, std::min(rule_->report_every, links_.echo()));
      for (const PartId part : finding.excused) {
        Time& until = grown_to(silent_until_, part);
        until = std::max(until, echo_ends);
      }
      out.push_back(std::move(finding.verdict));
    }
  }

  /// The verdict with its class's subject, which is `no_id` if the signal has none to offer.
  [[nodiscard]] Verdict verdict_on(const Signal& signal, Time now, Id verdict_class) const {
    const Case held{signal, now, scope_.find(signal)};
    return word(held, verdict_class, blamed(response(verdict_class).then, signal, held.bucket));
  }

  [[nodiscard]] Probe probe(const Signal& signal) const {
    Probe probe;
    const Id bucket = scope_.find(signal);
    if (rule_->count) {
      counter_.testify(bucket, signal.at, probe);
      probe.needed = rule_->count->at_least;
      probe.holds = counter_.holds(bucket, signal.at);
    }
    const Id topic = topic_of(signal, bucket);
    if (topic < silent_until_.size()) probe.silent_until = silent_until_[topic];
    return probe;
  }

  void passed_test(NodeId node) {
    if (rule_->count && rule_->count->distinct == Distinct::job) forget_counts(node);
  }

  void replaced(NodeId node) {
    forget_counts(node);
    const auto speak_again = [&](Id topic) {
      if (topic < silent_until_.size()) silent_until_[topic] = 0;
    };
    if (then_ == Then::page) {
      scope_.each_own(node, speak_again);
    } else if (then_ != Then::blame_job && then_ != Then::blame_link) {
      speak_again(node);
    }
  }

  void fields(auto& archive) { archive(scope_, counter_, links_, silent_until_); }

 private:
  /// A signal for which the rule's conditions hold.
  struct Case {
    const Signal& signal;
    Time now;
    Id bucket;
  };

  [[gnu::always_inline]] bool count(Id bucket, const Signal& signal) {
    return !counts_ || (bucket != no_id && counter_.add(bucket, signal));
  }

  void forget_counts(NodeId node) {
    scope_.each_own(node, [&](Id bucket) { counter_.forget(bucket); });
  }

  /// A flap does not say which of its node's links it was on, so it counts on each.
  [[gnu::noinline]] bool weigh_on_links(const Signal& signal, Time now, bool may_decide,
                                        ClassHistory& history, std::vector<Verdict>& out) {
    const bool per_link = scope_.per() == Scope::Per::link;
    const bool gathers = then_ == Then::blame_link;
    if (gathers) links_.note_flap(signal);
    Id bucket = per_link ? no_id : scope_.bucket(signal);
    bool holds = count(bucket, signal);
    bool decided = false;
    for (const PartId link : fleet_->group(signal.node).links) {
      if (fleet_->parts[link].kind != PartKind::link) continue;
      if (per_link) {
        bucket = link;
        holds = count(link, signal);
      }
      if (!holds || !may_decide) continue;
      const Case held{signal, now, bucket};
      if (gathers) {
        Verdict verdict = word(held, class_, {About::link, link});
        testify(held, verdict);
        links_.accuse(std::move(verdict));
        decided = true;
      } else if (!decided) {
        decided = decide(held, history, out);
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

  /// What `report_every` keeps quiet about. One page covers all that its count does.
  [[nodiscard]] Id topic_of(const Signal& signal, Id bucket) const {
    return then_ == Then::page ? bucket : blamed(then_, signal, bucket).second;
  }

  bool may_report(Id topic, Time now) {
    if (rule_->report_every == 0) return true;
    Time& until = grown_to(silent_until_, topic);
    if (now < until) return false;
    until = after(now, rule_->report_every);
    return true;
  }

  bool decide(const Case& held, ClassHistory& history, std::vector<Verdict>& out) {
    const Id topic = topic_of(held.signal, held.bucket);
    if (topic == no_id) return false;
    if (may_report(topic, held.now)) report(held, history, out);
    return true;
  }

  [[gnu::noinline]] void report(const Case& held, ClassHistory& history,
                                std::vector<Verdict>& out) {
    Id lifted = class_ == no_id ? no_id : history.record(class_, held.signal.node, held.now);
    if (lifted != class_ &&
        blamed(response(lifted).then, held.signal, held.bucket).second == no_id) {
      lifted = class_;
    }
    const Then then = response(lifted).then;
    if (then == Then::ignore) return;
    testify(held, out.emplace_back(word(held, lifted, blamed(then, held.signal, held.bucket))));
  }

  [[nodiscard]] Verdict word(const Case& held, Id verdict_class, std::pair<About, Id> blame) const {
    return {held.now, 0, held.signal, id_, verdict_class, blame.second, 1, blame.first};
  }

  void testify(const Case& held, Verdict& verdict) const {
    if (counts_) counter_.testify(held.bucket, held.signal.at, verdict);
  }

  const Policy* policy_;
  const Fleet* fleet_;
  const Rule* rule_;
  Id id_;
  Id class_;
  Then then_;
  Scope scope_;
  bool counts_;
  bool on_links_;
  Counter counter_;
  SoleLinks sole_links_;
  LinkBlame links_;
  std::vector<Time> silent_until_;  ///< By topic.
};

}  // namespace detail
}  // namespace fleet
