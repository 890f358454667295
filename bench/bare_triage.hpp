#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "support/tick_model.hpp"

namespace fleet::bench {

/// The four rules of `fleethealth`, hard-coded over flat arrays: the least that triage could cost.
/// It keeps no evidence.
class BareTriage {
 public:
  struct Blame {
    Time at;
    About about;
    Id subject;
  };

  explicit BareTriage(const testing::TickCase& input)
      : link_of_(input.link_of.data()),
        nodes_of_job_(input.jobs),
        jobs_of_node_(input.link_of.size()),
        links_(input.link_of.back() + 1) {}

  void observe(const Signal& signal, std::vector<Blame>& out) {
    if (signal.kind == SignalKind::app_fault) {
      Three& nodes = nodes_of_job_[signal.job];
      const bool known_bad = nodes.size == 3;
      const bool bad_job = nodes.add(signal.node);
      const bool bad_node = jobs_of_node_[signal.node].add(signal.job);
      if (bad_job && !known_bad) out.push_back({signal.at, About::job, signal.job});
      if (!bad_job && bad_node) out.push_back({signal.at, About::node, signal.node});
    } else if (signal.kind == SignalKind::link_flap) {
      const Id link = link_of_[signal.node];
      if (links_[link].flap(signal)) out.push_back({signal.at, About::link, link});
    } else if (signal.kind == SignalKind::memory_ecc || signal.kind == SignalKind::off_bus) {
      out.push_back({signal.at, About::node, signal.node});
    }
  }

 private:
  /// Counts distinct ids as far as three.
  struct Three {
    std::array<Id, 3> ids{no_id, no_id, no_id};
    std::uint32_t size = 0;

    bool add(Id id) {
      if (size < 3 && ids[0] != id && ids[1] != id) ids[size++] = id;
      return size == 3;
    }
  };

  /// The last three nodes to flap, latest first.
  struct Link {
    std::array<NodeId, 3> nodes{no_id, no_id, no_id};
    bool blamed = false;
    std::array<Time, 3> times{};

    bool flap(const Signal& signal) {
      if (blamed) return false;
      for (int slot = nodes[0] == signal.node   ? 0
                      : nodes[1] == signal.node ? 1
                                                : 2;
           slot > 0; --slot) {
        nodes[slot] = nodes[slot - 1];
        times[slot] = times[slot - 1];
      }
      nodes[0] = signal.node;
      times[0] = signal.at;
      blamed = nodes[2] != no_id && signal.at - times[2] <= 5 * second;
      return blamed;
    }
  };

  const Id* link_of_;
  std::vector<Three> nodes_of_job_;
  std::vector<Three> jobs_of_node_;
  std::vector<Link> links_;
};

}  // namespace fleet::bench
