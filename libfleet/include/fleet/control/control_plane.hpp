#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/kernel/string_pool.hpp"
#include "fleet/model/control_messages.hpp"
#include "fleet/repair/output.hpp"

namespace fleet {

/// All that a control plane may know of its fleet. The references must outlive it.
struct ControlContext {
  const Policy& policy;
  const Fleet& fleet;
  const Vocabulary& names;
  const FleetView& view;
  std::uint32_t replicas = 1;  ///< Each one submits every verdict.
  /// Holds any text of a decision that is not a literal or part of the policy.
  std::shared_ptr<StringPool> strings = std::make_shared<StringPool>();
  std::vector<std::string> actions{};  ///< That the fleet can run,
  std::vector<std::string> tests{};    ///< and likewise.
  bool wants_verdicts = true;          ///< Anything will read `Decision::verdict`.
};

/// One batch of messages, to be applied in the order of the members. Valid only during `step`.
struct ControlInputs {
  std::span<const Answer> answers;
  std::span<const OrderMessage> orders;
  std::span<const Signal> signals;
  /// More may follow at this instant, so the plane may put off acting. If it does, its `next_wake`
  /// must say so.
  bool partial = false;
};

/// A plane only appends. The caller acts on both lists and clears them.
struct ControlOutputs {
  std::vector<CommandMessage> commands;
  std::vector<Decision> decisions;
};

/// What a run's result takes from its control plane. Any list may be left empty.
struct ControlReport {
  struct Node {
    NodeId node = no_id;
    bool removed = false;
    bool ticket = false;
    std::vector<std::string> marks;
  };

  /// A command that made no sense for its node, and was not carried out.
  struct IllegalCommand {
    Time at = 0;
    NodeId node = no_id;
    std::string what;

    void fields(auto& archive) { archive(at, node, what); }
  };

  std::vector<Node> nodes;     ///< Those with anything to report.
  std::vector<RuleUse> rules;  ///< As `Policy::rules`.
  std::uint64_t unmatched_signals = 0;
  GuardWaits waits;
  std::vector<IllegalCommand> illegal{};
};

/// Memory that a step will soon need: for `signal`, or if that is null, for `node`.
struct PrefetchHint {
  const Signal* signal = nullptr;
  NodeId node = no_id;
  int depth = 0;  ///< How many pointers to follow. A node is hinted at each depth in turn.
};

/// A fleet's health logic as a state machine: messages and the time in, commands and decisions out.
class ControlPlane {
 public:
  virtual ~ControlPlane() = default;

  /// Takes over a fleet that is not all Healthy. Call it first, and not after `restore`.
  virtual void adopt(Time /*now*/, const Initial& /*initial*/, ControlOutputs& /*outputs*/) {}
  /// Call it when a message arrives or `next_wake` comes. `now` must never fall.
  virtual void step(Time now, const ControlInputs& inputs, ControlOutputs& outputs) = 0;
  /// When to step with no input: `never`, or at or after the last step.
  [[nodiscard]] virtual Time next_wake() const = 0;
  /// Whether `next_wake` is for more than routine, and so keeps a run with no duration going.
  [[nodiscard]] virtual bool busy() const { return next_wake() != never; }

  [[nodiscard]] virtual std::string save() const = 0;
  /// For a new plane with the same context. Throws `std::invalid_argument` on bytes it cannot use.
  virtual void restore(std::string_view saved) = 0;

  [[nodiscard]] virtual ControlReport report(Time /*now*/) const { return {}; }
  /// Optional on both sides. It must change no output.
  virtual void prefetch(PrefetchHint /*hint*/) const {}
};

/// Somebody else's logic, where a policy would be: see `Policy::external`.
class ExternalController {
 public:
  virtual ~ExternalController() = default;
  /// Runs may call it side by side.
  [[nodiscard]] virtual std::unique_ptr<ControlPlane> start(
      const ControlContext& context) const = 0;
  /// Changes when the logic does, as far as that can be seen.
  [[nodiscard]] virtual std::string version() const = 0;
};

}  // namespace fleet
