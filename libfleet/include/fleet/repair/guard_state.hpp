#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "fleet/repair/case.hpp"
#include "fleet/repair/work_queue.hpp"

namespace fleet::detail {

/// One guard's count and queue for one pool, switch or fleet.
struct GuardScope {
  std::uint32_t limit = 0;
  std::uint32_t count = 0;
  std::uint32_t held = 0;  ///< Nodes in `queue`, and woken ones that have yet to move.
  bool tripped = false;
  Time reset_at = -1;
  Time page_at = never;
  std::set<Priority> queue;
  std::vector<std::pair<Time, NodeId>> entered;  ///< A breaker's window, oldest first.

  void fields(auto& archive) { archive(count, held, tripped, reset_at, page_at, queue, entered); }
};

/// The counts of one cap, gate or breaker.
class GuardState {
 public:
  GuardState(const Guard& guard, const Policy& policy, const Fleet& fleet)
      : spec(guard), partition_(fleet, guard.per), counted_(fleet.size()) {
    for (const std::uint32_t size : partition_.sizes) scopes.push_back({guard.limit.of(size)});
    for (const Rule& rule : policy.rules) {
      covers_rule_.push_back(std::count(guard.rules.begin(), guard.rules.end(), rule.name) > 0);
    }
  }

  [[nodiscard]] Id scope_id(NodeId node) const { return partition_.of(node); }
  void prefetch(NodeId node) const { detail::prefetch(counted_[node]); }
  GuardScope& scope_of(NodeId node) { return scopes[scope_id(node)]; }

  [[nodiscard]] bool has_room(const GuardScope& scope) const {
    if (scope.tripped) return false;
    if (spec.kind == GuardKind::cap) return scope.count < scope.limit;
    return spec.kind == GuardKind::breaker || scope.count <= scope.limit;
  }

  /// Whether this move needs room.
  [[nodiscard]] bool governs(NodeId node, const Case& work, State to) const {
    if (!spec.holds.contains(step_into(to)) || !covers(work)) return false;
    return spec.kind != GuardKind::cap || (counted_[node] == 0 && spec.counts.contains(to));
  }

  /// Brings the count up to date with the node, and returns by how much it changed.
  int recount(NodeId node, const NodeRecord& record, Time now) {
    const bool counts = record.work.open() && !record.removed &&
                        spec.counts.contains(record.state) && covers(record.work);
    const int change = static_cast<int>(counts) - counted_[node];
    if (change == 0) return 0;
    counted_[node] = counts ? 1 : 0;
    GuardScope& scope = scope_of(node);
    if (spec.kind != GuardKind::breaker) {
      expects(change > 0 || scope.count > 0, "a guard counts a node before it uncounts it");
      scope.count += change;
    } else if (counts) {
      std::erase_if(scope.entered, [&](const auto& entry) {
        return entry.second == node || now - entry.first > spec.within;
      });
      scope.entered.emplace_back(now, node);
      scope.count = static_cast<std::uint32_t>(scope.entered.size());
    }
    return change;
  }

  void reset(GuardScope& scope, Time now) const {
    scope.tripped = false;
    scope.reset_at = now;
    if (spec.kind != GuardKind::breaker) return;
    scope.entered.clear();
    scope.count = 0;
  }

  void fields(auto& archive) {
    for (GuardScope& scope : scopes) archive(scope);
    archive(counted_, waited);
  }

  const Guard& spec;
  std::vector<GuardScope> scopes;
  double waited = 0;  ///< Node-microseconds, of the waits that have ended.

 private:
  [[nodiscard]] bool covers(const Case& work) const {
    if (spec.only_automatic && work.consent != Consent::automatic) return false;
    return spec.rules.empty() || (work.verdict && covers_rule_[work.verdict->rule]);
  }

  Scopes partition_;
  std::vector<std::uint8_t> counted_;
  std::vector<bool> covers_rule_;
};

}  // namespace fleet::detail
