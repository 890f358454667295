#pragma once

#include <memory>
#include <vector>

#include "fleet/model/matcher.hpp"
#include "fleet/run/digest.hpp"
#include "fleet/run/invariants.hpp"
#include "fleet/run/ledger.hpp"

namespace fleet::detail {

/// Shows every decision to the ledger, the invariants, the digest and the caller's sinks.
class Recorder {
 public:
  Recorder(const Ground& ground, const Policy& policy, const std::vector<Sink*>& sinks)
      : ledger(ground.machines),
        invariants(policy, ground.scenario.fleet, ground.scenario.initial),
        scenario_(ground.scenario),
        sinks_(sinks) {
    ledger.start(scenario_.initial);
    for (Sink* sink : sinks) {
      if (sink->wants_signals()) watchers_.push_back(sink);
    }
  }

  void signal(const Signal& signal, const FleetView& view) {
    signals += signal.clears ? 0 : 1;
    last = signal.at;
    if (!watchers_.empty() || signal.kind == SignalKind::outlier) show(signal, view);
  }

  void prefetch(NodeId node) const {
    detail::prefetch(scenario_.names.nodes.all()[node]);
    ledger.prefetch(node);
    invariants.prefetch(node);
  }

  /// Empties the list.
  void record(std::vector<Decision>& decisions) {
    for (const Decision& decision : decisions) record(decision);
    decisions.clear();
  }

  /// Empties the world's lists of what has happened in truth.
  void record(Outbox& out, Time now) {
    record(out.decisions);
    for (const NodeId node : out.changed) ledger.refresh(node, now);
    for (const auto& [invariant, node] : out.violations) invariants.report(now, invariant, node);
    out.changed.clear();
    out.violations.clear();
  }

  Ledger ledger;
  Invariants invariants;
  Digest digest;
  std::uint64_t signals = 0;
  Time last = 0;  ///< Of any signal or decision.

 private:
  [[gnu::noinline]] void show(const Signal& signal, const FleetView& view) {
    for (Sink* sink : watchers_) {
      Signal seen = signal;
      seen.job = job_of(signal, view);
      sink->signals({&seen, 1});
    }
    if (signal.kind != SignalKind::outlier) return;
    Decision decision{signal.at, Event::outlier, signal.clears ? Outcome::cleared : Outcome::set};
    decision.subject = decision.node = signal.node;
    decision.verdict = std::make_shared<const Verdict>(Verdict{signal.at, 0, signal});
    record(decision);
  }

  [[gnu::flatten, gnu::noinline]] void record(const Decision& decision) {
    last = decision.at;
    ledger.record(decision);
    invariants.check(decision);
    if (Digest::covers(decision.event)) digest.add(decision, scenario_.names, scenario_.fleet);
    for (Sink* sink : sinks_) sink->decision(decision);
  }

  const Scenario& scenario_;
  const std::vector<Sink*>& sinks_;
  std::vector<Sink*> watchers_;
};

}  // namespace fleet::detail
