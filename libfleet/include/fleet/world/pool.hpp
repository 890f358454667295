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
    free_words_.fill(Bits((probation_.size() + 63) / 64));
    for (NodeId node = 0; node < ground.machines.size(); ++node) refresh(node);
  }

  void refresh(NodeId node) {
    const Machine& machine = ground_.machines[node];
    const bool idle = machine.task == no_id && machine.schedulable();
    set_free(0, node, idle && !machine.spare);
    set_free(1, node, idle && machine.spare);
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
    if (counts_[0] > 0) scan(0, want, nodes);
    if (want.takes_spares) scan(1, want, nodes);
    return nodes.size() == want.nodes;
  }

  [[nodiscard]] std::uint32_t free(bool with_spares) const {
    return counts_[0] + (with_spares ? counts_[1] : 0);
  }
  [[nodiscard]] std::uint32_t free_spares() const { return counts_[1]; }

  [[nodiscard]] NodeId first_spare() const {
    std::vector<NodeId> nodes;
    scan(1, {1, nullptr, true}, nodes);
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

  void set_free(std::size_t set, NodeId node, bool on) {
    const int change = put(free_[set], node, on);
    if (change == 0) return;
    counts_[set] += change;
    grew = grew || on;
    put(free_words_[set], node / 64, free_[set][node / 64] != 0);
  }

  /// The first word at or after `index` that has a free node; past the last if there is none.
  [[nodiscard]] std::size_t next_word(std::size_t set, std::size_t index) const {
    const Bits& words = free_words_[set];
    for (; index / 64 < words.size(); index = index / 64 * 64 + 64) {
      const std::uint64_t ahead = words[index / 64] >> (index % 64);
      if (ahead != 0) return index + std::countr_zero(ahead);
    }
    return index;
  }

  void scan(std::size_t set, const Want& want, std::vector<NodeId>& nodes) const {
    scan(set, want, want.from, static_cast<NodeId>(ground_.machines.size()), nodes);
    scan(set, want, 0, want.from, nodes);
  }

  void scan(std::size_t set, const Want& want, NodeId from, NodeId until,
            std::vector<NodeId>& nodes) const {
    for (std::size_t index = from / 64; from < until && nodes.size() < want.nodes; ++index) {
      index = next_word(set, index);
      if (index * 64 >= until) return;
      std::uint64_t word = free_[set][index];
      if (index == from / 64) word &= ~std::uint64_t{0} << (from % 64);
      if (index == until / 64) word &= ~(~std::uint64_t{0} << (until % 64));
      if (want.selector != nullptr) word &= (*want.selector)[index];
      if (!want.tolerates_probation) word &= ~probation_[index];
      for (; word != 0 && nodes.size() < want.nodes; word &= word - 1) {
        nodes.push_back(static_cast<NodeId>(index * 64 + std::countr_zero(word)));
      }
    }
  }

  const Ground& ground_;
  Bits probation_;
  std::array<Bits, 2> free_;        ///< Regular nodes, then spares.
  std::array<Bits, 2> free_words_;  ///< A bit for each word of `free_` that is not zero.
  std::array<std::uint32_t, 2> counts_{};
  std::map<Labels, Bits> selectors_;
};

}  // namespace fleet::detail
