#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fleet/control/control_plane.hpp"
#include "fleet/model/decision.hpp"
#include "fleet/run/summary.hpp"

// What goes into a run beside the scenario and the policy, and what comes out.
namespace fleet {

/// Sees a run as it happens. An exception that it throws ends the run.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void decision(const Decision& /*decision*/) {}
  /// Whether it reads `Decision::verdict`. Where no sink does, a run keeps no evidence.
  [[nodiscard]] virtual bool wants_verdicts() const { return true; }
  /// Whether to call `signals`, which costs time on long traces.
  [[nodiscard]] virtual bool wants_signals() const { return false; }
  /// Those that reach triage, clearing ones too, before the decisions that they lead to.
  virtual void signals(std::span<const Signal> /*signals*/) {}
  /// Called every few thousand events, so that a caller can show progress or cancel.
  virtual void progress(Time /*now*/) {}
};

/// Keeps every decision.
class Log : public Sink {
 public:
  void decision(const Decision& decision) override { decisions.push_back(decision); }

  std::vector<Decision> decisions;
};

/// Recorded signals in order of time, for a trace too long to hold. It may add jobs and words to
/// the scenario's vocabulary inside `next`, but no nodes.
class SignalSource {
 public:
  virtual ~SignalSource() = default;
  /// Valid until the next call; empty at the end.
  virtual std::span<const Signal> next() = 0;
};

/// Called at the start of a run, and again for each `restart-controller`.
using MakeControlPlane = std::function<std::unique_ptr<ControlPlane>(const ControlContext&)>;

struct RunOptions {
  std::vector<Sink*> sinks;
  std::optional<std::uint64_t> seed;  ///< In place of the scenario's.
  std::optional<Duration> duration;   ///< Likewise.
  SignalSource* source = nullptr;     ///< In place of the scenario's `events`.
  MakeControlPlane control_plane{};   ///< In place of the built-in one.
  bool digest = true;                 ///< Without it, `Summary::digest` means nothing.
};

struct NodeResult {
  State state = State::healthy;
  bool removed = false;
  bool ticket = false;  ///< One is open.
  bool faulty = false;  ///< The truth: it has a fault of its own.
  /// The name of one whose signal has reached triage since the node's last action; else empty.
  std::string signalled;
  std::vector<std::string> marks;
};

/// A broken invariant, which is a bug in the engine, or an external controller's illegal command.
struct Violation {
  Time at = 0;
  std::string invariant;
  NodeId node = no_id;
};

struct Result {
  Time end = 0;
  bool cut_short = false;  ///< It had no duration, and was still busy when `play_out` ran out.
  Summary summary;
  std::vector<NodeResult> nodes;
  std::vector<RuleUse> rules;                   ///< As `Policy::rules`.
  std::vector<double> guard_wait_node_hours;    ///< As `Policy::guards`.
  std::vector<std::uint64_t> assumption_uses;   ///< As `Inference::assumptions`: faults inferred.
  std::vector<Violation> violations;            ///< The first few.
  std::shared_ptr<const StringPool> strings{};  ///< Keeps another control plane's decisions valid.
};

}  // namespace fleet
