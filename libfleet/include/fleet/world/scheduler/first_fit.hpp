#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "fleet/model/label_index.hpp"
#include "fleet/world/scheduler/placement.hpp"

namespace fleet::detail {

/// Gives each task whole nodes: the first that fit, spares last. Free nodes are bit sets, so a
/// search is a scan of words.
class FirstFit final : public Placement {
 public:
  FirstFit(const Fleet& fleet, const NodeTable& nodes)
      : fleet_(fleet), nodes_(nodes), probation_((nodes.size() + 63) / 64) {
    free_.fill(probation_);
    free_words_.fill(Bits((probation_.size() + 63) / 64));
    for (NodeId node = 0; node < nodes.size(); ++node) FirstFit::update(node);
  }

  [[gnu::flatten]] bool update(NodeId node) override {
    const NodeTable::Flags flags = nodes_.flags(node);
    const bool idle = nodes_.task_count(node) == 0 && nodes_.schedulable(node);
    const bool freed = set_free(flags.spare ? 1 : 0, node, idle);
    set_free(flags.spare ? 0 : 1, node, false);
    return put(probation_, node, flags.probation) < 0 || freed;
  }

  bool pick(const Task& task, std::uint32_t count, std::vector<NodeId>& nodes) override {
    nodes.clear();
    if (count > counts_[0] + (task.displaced() ? counts_[1] : 0)) return false;
    const Want want{count, selector(task), task.job->tolerates_probation, task.search_from};
    if (counts_[0] > 0) scan(0, want, nodes);
    if (task.displaced()) scan(1, want, nodes);
    return nodes.size() == count;
  }

  [[nodiscard]] std::uint32_t free_nodes() const override { return counts_[0]; }
  [[nodiscard]] std::uint32_t free_spares() const override { return counts_[1]; }

  [[nodiscard]] NodeId spare_for(NodeId /*node*/, std::span<const NodeId> before) const override {
    if (counts_[1] <= before.size()) return no_id;
    std::vector<NodeId> nodes;
    scan(1, {static_cast<std::uint32_t>(before.size()) + 1, nullptr, true}, nodes);
    return nodes.back();
  }

 private:
  using Bits = std::vector<std::uint64_t>;

  struct Want {
    std::uint32_t nodes = 0;
    const Bits* selector = nullptr;
    bool tolerates_probation = false;
    NodeId from = 0;  ///< The search starts here, and wraps around.
  };

  /// Null for a job that may run anywhere.
  const Bits* selector(const Task& task) {
    if (task.job->selector.empty() && task.gpus_each == 0) return nullptr;
    if (task.first_sibling >= selector_of_.size()) selector_of_.resize(task.first_sibling + 1);
    const Bits*& cached = selector_of_[task.first_sibling];
    if (cached != nullptr) return cached;
    const std::pair wanted{task.job->selector, task.gpus_each};
    const auto [entry, added] = selectors_.try_emplace(wanted, probation_.size());
    for (const Id group : added ? labels_.groups_with(wanted.first) : std::vector<Id>()) {
      if (fleet_.groups[group].gpus < wanted.second) continue;
      for (const NodeId node : labels_.nodes_of(group)) put(entry->second, node, true);
    }
    return cached = &entry->second;
  }

  static int put(Bits& bits, NodeId node, bool on) {
    const std::uint64_t bit = std::uint64_t{1} << (node % 64);
    if (((bits[node / 64] & bit) != 0) == on) return 0;
    bits[node / 64] ^= bit;
    return on ? 1 : -1;
  }

  /// Returns whether the node has just become free.
  bool set_free(std::size_t set, NodeId node, bool on) {
    const int change = put(free_[set], node, on);
    if (change == 0) return false;
    counts_[set] += change;
    put(free_words_[set], node / 64, free_[set][node / 64] != 0);
    return on;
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
    scan(set, want, want.from, nodes_.size(), nodes);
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

  const Fleet& fleet_;
  const NodeTable& nodes_;
  LabelIndex labels_{fleet_};
  Bits probation_;
  std::array<Bits, 2> free_;        ///< Regular nodes, then spares.
  std::array<Bits, 2> free_words_;  ///< A bit for each word of `free_` that is not zero.
  std::array<std::uint32_t, 2> counts_{};
  std::map<std::pair<Labels, std::uint32_t>, Bits> selectors_;  ///< By labels and least GPUs.
  std::vector<const Bits*> selector_of_;                        ///< By a job's first task.
};

}  // namespace fleet::detail
