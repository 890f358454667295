#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <vector>

#include "fleet/world/ground.hpp"

namespace fleet::detail {

/// The nodes that could take work now, as bit sets, so that first fit is a scan of words.
class Pool {
 public:
  using Bits = std::vector<std::uint64_t>;

  struct Want {
    std::uint32_t nodes = 0;
    const Bits* selector = nullptr;
    bool tolerates_probation = false;
    bool takes_spares = false;
    NodeId from = 0;  ///< The search starts here, and wraps around.
  };

  explicit Pool(const Ground& ground)
      : ground_(ground), probation_((ground.machines.size() + 63) / 64) {
    free_.fill(probation_);
    for (NodeId node = 0; node < ground.machines.size(); ++node) refresh(node);
  }

  void refresh(NodeId node) {
    const Machine& machine = ground_.machines[node];
    const bool idle = machine.task == no_id && machine.schedulable();
    for (const bool spare : {false, true}) {
      const int change = put(free_[spare ? 1 : 0], node, idle && machine.spare == spare);
      counts_[spare ? 1 : 0] += change;
      grew = grew || change > 0;
    }
    grew = put(probation_, node, machine.probation) < 0 || grew;
  }

  /// Null for a job that may run anywhere.
  const Bits* selector(const Labels& wanted) {
    if (wanted.empty()) return nullptr;
    const auto [entry, added] = selectors_.try_emplace(wanted, probation_.size());
    for (NodeId node = 0; added && node < ground_.machines.size(); ++node) {
      const Labels& labels = ground_.scenario.fleet.group(node).labels;
      put(entry->second, node,
          std::includes(labels.begin(), labels.end(), wanted.begin(), wanted.end()));
    }
    return &entry->second;
  }

  /// Lists the first nodes that fit, spares last. Returns whether there are enough.
  bool pick(const Want& want, std::vector<NodeId>& nodes) const {
    nodes.clear();
    if (want.nodes > free(want.takes_spares)) return false;
    if (counts_[0] > 0) scan(free_[0], want, nodes);
    if (want.takes_spares) scan(free_[1], want, nodes);
    return nodes.size() == want.nodes;
  }

  [[nodiscard]] std::uint32_t free(bool with_spares) const {
    return counts_[0] + (with_spares ? counts_[1] : 0);
  }
  [[nodiscard]] std::uint32_t free_spares() const { return counts_[1]; }

  [[nodiscard]] NodeId first_spare() const {
    std::vector<NodeId> nodes;
    scan(free_[1], {1, nullptr, true}, nodes);
    return nodes.empty() ? no_id : nodes[0];
  }

  bool grew = false;  ///< Since the scheduler last looked.

 private:
  static int put(Bits& bits, NodeId node, bool on) {
    const std::uint64_t bit = std::uint64_t{1} << (node % 64);
    if (((bits[node / 64] & bit) != 0) == on) return 0;
    bits[node / 64] ^= bit;
    return on ? 1 : -1;
  }

  void scan(const Bits& bits, const Want& want, std::vector<NodeId>& nodes) const {
    const std::size_t words = bits.size();
    const std::uint64_t ahead = ~std::uint64_t{0} << (want.from % 64);
    std::size_t index = want.from / 64;
    for (std::size_t step = 0; step <= words && nodes.size() < want.nodes; ++step, ++index) {
      if (index == words) index = 0;
      std::uint64_t word = bits[index];
      if (word == 0) continue;
      if (step == 0) word &= ahead;
      if (step == words) word &= ~ahead;
      if (want.selector != nullptr) word &= (*want.selector)[index];
      if (!want.tolerates_probation) word &= ~probation_[index];
      for (; word != 0 && nodes.size() < want.nodes; word &= word - 1) {
        nodes.push_back(static_cast<NodeId>(index * 64 + std::countr_zero(word)));
      }
    }
  }

  const Ground& ground_;
  Bits probation_;
  std::array<Bits, 2> free_;  ///< Regular nodes, then spares.
  std::array<std::uint32_t, 2> counts_{};
  std::map<Labels, Bits> selectors_;
};

}  // namespace fleet::detail
