#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "fleet/model/signal.hpp"
#include "fleet/world/job.hpp"

namespace fleet {

enum class Phase : std::uint8_t { restarting, computing, checkpointing, stalled };

struct RunningJob {
  const Job* job = nullptr;
  std::span<const NodeId> nodes;
  std::uint64_t epoch = 0;  ///< Rises with each placement.
  Phase phase = Phase::computing;
  double speed = 1;
};

/// The physical state that telemetry is made from.
class WorldView {
 public:
  virtual ~WorldView() = default;
  /// A serving job is listed once for each replica.
  [[nodiscard]] virtual std::vector<RunningJob> running_jobs() const = 0;
  /// The product of the `signature`s of the node's faults.
  [[nodiscard]] virtual double factor(NodeId node, std::string_view metric) const = 0;
  /// Dead or cut off, so that no sample arrives.
  [[nodiscard]] virtual bool silent(NodeId node) const = 0;
};

/// A source of signals that watches the world. It never keeps a run without a duration going.
class Monitor {
 public:
  virtual ~Monitor() = default;
  /// Must rise after each `wake`.
  [[nodiscard]] virtual Time next_wake() const = 0;
  /// The signals' names must already be in the scenario's vocabulary.
  virtual void wake(Time now, const WorldView& world, std::vector<Signal>& signals) = 0;
};

}  // namespace fleet
