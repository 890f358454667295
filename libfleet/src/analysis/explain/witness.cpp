#include "witness.hpp"

#include <algorithm>

#include "fleet/io/simulate.hpp"
#include "fleet/triage/triage.hpp"

namespace fleet::io {
namespace {

/// Feeds a triage of its own with what the run's is fed, so that it can ask where each rule stands.
class Witness : public Sink, FleetView {
 public:
  Witness(const Setup& setup, NodeId node, std::vector<NodeEvent>& events)
      : scenario_(setup.scenario),
        node_(node),
        events_(events),
        triage_(setup.policy, scenario_.fleet, scenario_.names, *this) {}

  [[nodiscard]] bool wants_signals() const override { return true; }

  void signals(std::span<const Signal> signals) override {
    for (const Signal& signal : signals) {
      catch_up(signal.at);
      if (signal.node == node_) {
        watch(signal);
      } else {
        triage_.observe(signal, unheard_);
      }
    }
  }

  void decision(const Decision& decision) override {
    if (concerns_node(decision)) events_.emplace_back(decision);
    catch_up(decision.at);
    if (decision.event == Event::transition && decision.from == State::validating &&
        decision.reply == Reply::done) {
      triage_.passed_test(decision.subject);
    } else if (decision.event == Event::order && decision.outcome == Outcome::acted &&
               decision.action == name_of(Deed::replace)) {
      triage_.replaced(decision.subject);
    }
  }

 private:
  [[nodiscard]] const Labels* labels_of(JobId job) const override {
    for (const Job& each : scenario_.jobs) {
      if (each.id == job) return &each.labels;
    }
    return nullptr;
  }

  void catch_up(Time now) {
    if (triage_.next_wake() < now) triage_.wake(now - 1, unheard_);
    unheard_.clear();
  }

  void watch(const Signal& signal) {
    const std::vector<RuleUse> before = triage_.uses();
    triage_.observe(signal, unheard_);
    SeenSignal seen{signal};
    for (Id rule = 0; rule < before.size(); ++rule) {
      const RuleUse& use = triage_.uses()[rule];
      if (use.matched == before[rule].matched) continue;
      const Probe probe = triage_.probe(rule, signal);
      const bool spoke = std::any_of(unheard_.begin(), unheard_.end(),
                                     [&](const Verdict& verdict) { return verdict.rule == rule; });
      seen.rules.push_back({rule, use.decided > before[rule].decided,
                            !spoke && probe.silent_until > signal.at, probe.count, probe.holds});
    }
    events_.emplace_back(std::move(seen));
  }

  [[nodiscard]] bool concerns_node(const Decision& decision) const {
    if (decision.event == Event::checkpoint) return false;
    if (decision.node == node_ || decision.event == Event::guard) return true;
    if (decision.about == About::node) return decision.subject == node_;
    if (decision.event != Event::verdict || !decision.verdict) return false;
    const std::vector<Evidence>& evidence = decision.verdict->evidence;
    return std::any_of(evidence.begin(), evidence.end(),
                       [&](const Evidence& each) { return each.node == node_; });
  }

  const Scenario& scenario_;
  NodeId node_;
  std::vector<NodeEvent>& events_;
  Triage triage_;
  std::vector<Verdict> unheard_;
};

}  // namespace

NodeHistory::NodeHistory(const Setup& setup, NodeId node) {
  Witness witness(setup, node, events);
  result = simulate(setup, {{&witness}});
}

}  // namespace fleet::io
