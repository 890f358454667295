#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "fleet/model/fleet.hpp"
#include "fleet/triage/alert_key.hpp"

namespace fleet::detail {

template <class Table>
[[gnu::noinline]] void grow_past(Table& table, Id id, const typename Table::value_type& blank) {
  table.resize(std::size_t{id} + id / 2 + 8, blank);
}

/// The element for `id` of a table that grows on demand, so that an unused one costs nothing.
template <class Table>
auto& grown_to(Table& table, Id id, const typename Table::value_type& blank = {}) {
  if (id >= table.size()) [[unlikely]] {
    grow_past(table, id, blank);
  }
  return table[id];
}

/// The cable or switch that a node is first plugged into, or `no_id`.
inline PartId first_link(const Fleet& fleet, NodeId node) {
  for (const PartId part : fleet.group(node).links) {
    if (fleet.parts[part].kind == PartKind::link) return part;
  }
  return no_id;
}

/// A rule's `per`: sorts signals into buckets that have dense ids.
class Scope {
 public:
  enum class Per : std::uint8_t { node, gpu, alert, job, link, fleet, label };

  Scope(std::string_view per, const Fleet& fleet)
      : fleet_(&fleet), label_(per), per_(per_named(per)) {}

  [[nodiscard]] Per per() const { return per_; }

  /// 0 where there are few, or no telling.
  [[nodiscard]] Id expected_buckets(Id jobs) const {
    if (per_ == Per::node) return fleet_->size();
    return per_ == Per::job ? jobs : 0;
  }

  /// `no_id` for a signal that lacks the value, or a GPU or alert that `bucket` has never seen.
  [[nodiscard]] Id find(const Signal& signal) const {
    switch (per_) {
      case Per::node:
        return signal.node;
      case Per::job:
        return signal.job;
      case Per::link:
        return first_link(*fleet_, signal.node);
      case Per::fleet:
        return 0;
      case Per::gpu:
      case Per::alert:
        return find_own(signal);
      case Per::label:
        break;
    }
    return find_label(signal.node);
  }

  [[gnu::always_inline]] Id bucket(const Signal& signal) {
    if (per_ == Per::node) return signal.node;
    return per_ == Per::job ? signal.job : other_bucket(signal);
  }

  /// Visits the buckets that are the node's alone.
  void each_own(NodeId node, const auto& visit) const {
    if (per_ == Per::node) visit(node);
    if (own_.empty()) return;
    const auto end = own_.lower_bound({node + 1});
    for (auto own = own_.lower_bound({node}); own != end; ++own) visit(own->second);
  }

  void fields(auto& archive) { archive(own_); }

 private:
  static Per per_named(std::string_view per) {
    if (per == "node") return Per::node;
    if (per == "gpu") return Per::gpu;
    if (per == "alert") return Per::alert;
    if (per == "job") return Per::job;
    if (per == "link") return Per::link;
    return per == "fleet" ? Per::fleet : Per::label;
  }

  [[nodiscard]] AlertKey own_key(const Signal& signal) const {
    return per_ == Per::gpu ? AlertKey{signal.node, signal.gpu} : AlertKey::of(signal);
  }

  [[gnu::noinline]] Id other_bucket(const Signal& signal) {
    if (per_ != Per::gpu && per_ != Per::alert) return find(signal);
    return own_.try_emplace(own_key(signal), static_cast<Id>(own_.size())).first->second;
  }

  [[nodiscard]] Id find_own(const Signal& signal) const {
    const auto found = own_.find(own_key(signal));
    return found == own_.end() ? no_id : found->second;
  }

  [[nodiscard]] Id find_label(NodeId node) const {
    if (!labelled_) labelled_.emplace(*fleet_, label_);
    const Id value = labelled_->of_node[node];
    return labelled_->names[value].empty() ? no_id : value;
  }

  const Fleet* fleet_;
  std::string_view label_;
  Per per_;
  std::map<AlertKey, Id> own_;  ///< The buckets of GPUs or of alerts.
  mutable std::optional<Scopes> labelled_;
};

}  // namespace fleet::detail
