#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/fencing/store_kind.hpp"
#include "fleet/model/fleet.hpp"
#include "fleet/model/signal.hpp"

namespace fleet {

enum class JobKind : std::uint8_t {
  training,  ///< All its nodes run together or not at all.
  serving,   ///< `nodes` replicas, each on a node of its own.
};

inline constexpr std::array<std::string_view, 2> job_kind_names{"training", "serving"};
constexpr const auto& spellings(JobKind /*tag*/) { return job_kind_names; }

/// A job that faults wherever it lands. After each crash it is placed on other nodes if it can be.
struct Bug {
  Signal signal;                 ///< The world fills in the time, the node and the job.
  Duration after = 10 * minute;  ///< From each placement; more than 0.
  std::uint32_t times = 10;      ///< Then its owner has fixed it.
};

/// Jobs share only nodes that have at most this many GPUs.
inline constexpr std::uint32_t most_shared_gpus = 64;

/// A job that is made of groups of nodes, each inside one domain.
struct Segment {
  std::uint32_t nodes = 0;  ///< 0 for a job that may run anywhere.
  std::string within;       ///< A label.
};

/// A training job that goes on without a replica which has lost a node.
struct Elastic {
  std::uint32_t replica = 1;   ///< Its nodes.
  std::uint32_t at_least = 1;  ///< With fewer replicas it stops, as any job would.
  Duration stall = 0;          ///< All the others wait this long when one leaves.
};

/// One line of a scenario's `jobs:`.
struct Job {
  JobId id = no_id;
  JobKind kind = JobKind::training;
  Time at = 0;
  std::uint32_t nodes = 1;
  Duration work = never;
  struct Checkpoints {
    Duration every = never;  ///< Of work; more than 0.
    Duration takes = 0;
    bool on_request = true;
    bool log = false;  ///< Log each one. Otherwise they are arithmetic and cost nothing.
  } checkpoint;
  Duration restart = 0;
  Duration step = second;  ///< The work of one step, for the log.
  Duration request = 0;    ///< How long a serving replica takes to finish what is in flight.
  std::optional<Duration> grace;
  std::uint32_t min_available = 0;  ///< Its disruption budget refuses evictions below this.
  bool tolerates_probation = false;
  bool stand_in = false;  ///< It only puts a cost on trouble, so no signal is charged to it.
  std::optional<StoreKind> store;  ///< Overrides the world's.
  std::optional<Bug> bug;
  Labels labels;
  Labels selector;  ///< Labels that its nodes must have.
  /// Makes it a series of jobs, one after another. The logarithm of each one's work is uniform.
  struct Lengths {
    Duration shortest = 2 * hour;
    Duration longest = 3 * day;
  };
  std::optional<Lengths> series;
  /// Makes it one that really ran: from `at`, and for `work`, which includes its checkpoints.
  struct Record {
    std::vector<NodeId> nodes;  ///< Those that it had, where they are known.
    std::uint32_t gpus = 0;     ///< In all; 0 for whole nodes.
    bool survived = false;      ///< It is known not to have died with a node.
  };
  std::optional<Record> recorded;
  std::uint32_t gpus = 0;  ///< On each of its nodes, which it may then share; 0 for whole nodes.
  Segment segment;
  std::optional<Elastic> elastic;
};

/// Empty where no record names them.
inline std::span<const NodeId> recorded_nodes(const Job& job) {
  return job.recorded ? job.recorded->nodes : std::span<const NodeId>();
}

/// The last time that the input states of the job.
inline Time last_time(const Job& job) {
  return job.recorded && job.work != never ? job.at + job.work : job.at;
}

}  // namespace fleet
