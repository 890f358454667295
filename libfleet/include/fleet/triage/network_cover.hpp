#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <tuple>
#include <vector>

#include "fleet/model/fleet.hpp"

// Which parts of the network explain a set of flaps.
namespace fleet::detail {

/// The parts given, then all that `step` (parents or children) leads to from them.
inline std::vector<PartId> reachable(const Fleet& fleet, std::vector<PartId> parts,
                                     std::vector<PartId> Part::*step) {
  std::set<PartId> seen(parts.begin(), parts.end());
  for (std::size_t next = 0; next < parts.size(); ++next) {
    for (const PartId other : fleet.parts[parts[next]].*step) {
      if (seen.insert(other).second) parts.push_back(other);
    }
  }
  return parts;
}

/// Ascending.
inline std::vector<NodeId> nodes_below(const Fleet& fleet, const std::vector<PartId>& parts) {
  std::vector<NodeId> nodes;
  for (const PartId part : parts) {
    nodes.insert(nodes.end(), fleet.parts[part].nodes.begin(), fleet.parts[part].nodes.end());
  }
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

inline bool is_below(const Part& part, NodeId node) {
  return std::binary_search(part.nodes.begin(), part.nodes.end(), node);
}

/// How many of the ascending `nodes` are at or below the part.
inline std::uint32_t count_below(const Part& part, const std::vector<NodeId>& nodes) {
  const bool fewer = nodes.size() < part.nodes.size();
  const std::vector<NodeId>& few = fewer ? nodes : part.nodes;
  const std::vector<NodeId>& many = fewer ? part.nodes : nodes;
  return static_cast<std::uint32_t>(std::count_if(few.begin(), few.end(), [&](NodeId node) {
    return std::binary_search(many.begin(), many.end(), node);
  }));
}

struct RootCause {
  PartId part = no_id;
  std::uint32_t explains = 0;  ///< Flapped nodes that no earlier cause explains.
};

/// Covers the flapped nodes (ascending) with the suspect links and the parts above them. A higher
/// part is a candidate when three quarters of its nodes are on suspect links. The one that explains
/// most is taken first, and of equals the smallest. A part whose flaps are partly explained
/// already needs `at_least` more.
inline std::vector<RootCause> cover(const Fleet& fleet, const std::vector<PartId>& suspects,
                                    std::vector<NodeId> flapped, std::uint32_t at_least) {
  struct Candidate {
    PartId part;
    std::uint32_t needs;
    std::size_t parts_below;
  };
  const std::vector<NodeId> affected = nodes_below(fleet, suspects);
  std::vector<Candidate> candidates;
  std::size_t rank = 0;
  for (const PartId id : reachable(fleet, suspects, &Part::parents)) {
    const Part& part = fleet.parts[id];
    const bool higher = rank++ >= suspects.size();
    if (higher && 4 * std::size_t{count_below(part, affected)} < 3 * part.nodes.size()) continue;
    candidates.push_back({id, std::max(1U, std::min(at_least, count_below(part, flapped))),
                          reachable(fleet, {id}, &Part::children).size()});
  }
  const auto size_of = [&](const Candidate& candidate) {
    return std::tuple(fleet.parts[candidate.part].nodes.size(), candidate.parts_below,
                      candidate.part);
  };
  std::sort(candidates.begin(), candidates.end(),
            [&](const Candidate& a, const Candidate& b) { return size_of(a) < size_of(b); });

  std::vector<RootCause> causes;
  while (true) {
    RootCause best;
    for (const Candidate& candidate : candidates) {
      const std::uint32_t explains = count_below(fleet.parts[candidate.part], flapped);
      if (explains >= candidate.needs && explains > best.explains) {
        best = {candidate.part, explains};
      }
    }
    if (best.part == no_id) return causes;
    causes.push_back(best);
    std::erase_if(flapped, [&](NodeId node) { return is_below(fleet.parts[best.part], node); });
  }
}

}  // namespace fleet::detail
