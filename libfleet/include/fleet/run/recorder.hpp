#pragma once

#include <memory>
#include <vector>

#include "fleet/model/matcher.hpp"
#include "fleet/run/digest.hpp"
#include "fleet/run/invariants.hpp"
#include "fleet/run/ledger.hpp"
#include "fleet/world/scenario.hpp"
#include "fleet/world/truth_log.hpp"

namespace fleet::detail {

/// Passes every decision to the ledger, the invariants, the digest and the caller's sinks.
class Recorder {
 public:
  Recorder(const Scenario& scenario, const Policy& policy, const NodeTable& truth,
           const std::vector<Sink*>& sinks, bool digests)
      : ledger(scenario, truth),
        invariants(policy, scenario.fleet, scenario.initial),
        digest(scenario.names, scenario.fleet),
        scenario_(scenario),
        sinks_(sinks),
        digests_(digests) {
    ledger.start(scenario_.initial);
    for (Sink* sink : sinks) {
      if (sink->wants_signals()) watchers_.push_back(sink);
    }
  }

  void signal(const Signal& signal, const FleetView& view) {
    signals += signal.clears ? 0 : 1;
    last = signal.at;
    if (!watchers_.empty() || signal.kind == SignalKind::outlier) publish(signal, view);
  }

  void prefetch(NodeId node) const {
    ledger.prefetch(node);
    invariants.prefetch(node);
  }

  /// Empties the list.
  void record(std::vector<Decision>& decisions) {
    for (const Decision& decision : decisions) record(decision);
    decisions.clear();
  }

  /// Empties the log.
  void record(TruthLog& log, Time now) {
    record(log.decisions);
    for (const NodeId node : log.changed) ledger.refresh(node, now);
    for (const auto& [invariant, node] : log.violations) invariants.report(now, invariant, node);
    log.changed.clear();
    log.violations.clear();
  }

  Ledger ledger;
  Invariants invariants;
  Digest digest;
  std::uint64_t signals = 0;
  Time last = 0;  ///< Of any signal or decision.

 private:
  [[gnu::noinline]] void publish(const Signal& signal, const FleetView& view) {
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
    if (digests_ && Digest::covers(decision.event)) digest.add(decision);
    for (Sink* sink : sinks_) sink->decision(decision);
  }

  const Scenario& scenario_;
  const std::vector<Sink*>& sinks_;
  bool digests_;
  std::vector<Sink*> watchers_;
};

}  // namespace fleet::detail
