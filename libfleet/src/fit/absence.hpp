#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "fleet/world/scenario.hpp"
#include "ingest/signal_stream.hpp"

// What the recorded fleet did.
namespace fleet::io::fit {

/// How far two sources may disagree on the time of one event.
inline constexpr Duration clock_slack = 5 * minute;

/// A kind of signal: its kind, code and name.
using Alert = std::tuple<SignalKind, std::uint32_t, NameId>;
inline Alert alert_of(const Signal& signal) { return {signal.kind, signal.code, signal.name}; }

struct RecordedStep {
  State state = State::cordoned;
  std::string name;  ///< Its action or test.
  Time from = 0;
  Time until = never;  ///< `never` while it is open.
  bool failed = false;
  bool unmarked = false;  ///< An action or a ticket followed this test, and none is marked failed.
};

/// One stay out of service, from the cordon to the return.
struct Absence {
  Signal record;  ///< Its outage or, if it has none, its first step.
  NodeId node = no_id;
  Time from = 0;
  Time until = never;
  bool planned = false;
  std::vector<RecordedStep> steps;
  bool reenacted = false;       ///< Its steps were worked out from a policy.
  std::optional<Signal> cause;  ///< The signal that led to it.
  std::vector<Signal> signals;  ///< All that tell of the same fault, by time.
  std::optional<bool> job_died;

  /// When the first action, test or ticket began; `never` if its steps do not say.
  [[nodiscard]] Time work_began() const {
    const auto first = std::ranges::find_if(
        steps, [](const RecordedStep& step) { return step.state > State::draining; });
    return first == steps.end() ? never : first->from;
  }
  [[nodiscard]] bool shows_work() const { return work_began() != never; }
  /// When a drain that waited for the node's jobs to end by themselves was over; 0 for none.
  [[nodiscard]] Time jobs_ended() const;
  /// Its own outage, or one that stands for its steps.
  [[nodiscard]] Signal outage() const;
};

/// Joins outages and steps. The result is by node and then by time, and none overlaps another.
std::vector<Absence> read_absences(const SignalStream& records, const Scenario& scenario);

/// Gives each absence its cause, its signals and its job's fate. A signal on which one of the
/// policies acts is the likelier cause.
void find_causes(std::vector<Absence>& absences, const SignalStream& records,
                 const Scenario& scenario, std::span<const Policy> policies);

/// Of things that are by `node` and then by time: the node's, from the first to last until `at`.
template <class Each>
std::span<Each> on_node_from(std::span<Each> all, NodeId node, Time at) {
  const auto first = std::ranges::partition_point(all, [&](const Each& each) {
    return each.node < node || (each.node == node && each.until < at);
  });
  const auto last =
      std::partition_point(first, all.end(), [&](const Each& each) { return each.node == node; });
  return {first, last};
}

}  // namespace fleet::io::fit
