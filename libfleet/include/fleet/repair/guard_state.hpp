#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/model/matcher.hpp"
#include "fleet/repair/case.hpp"
#include "fleet/repair/history.hpp"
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
  std::uint32_t unhealthy = 0;                   ///< Kept only where the limit is a share of these.
  bool exempt = false;                           ///< It has too few nodes to be guarded.
  Time cools_until = never;                      ///< A gate that has reopened holds until then.

  void fields(auto& archive) {
    archive(limit, count, held, tripped, reset_at, page_at, queue, entered, unhealthy, exempt,
            cools_until);
  }
};

/// The fleet divided by one label, which all the guards with that `per` share.
struct Partition {
  Partition(const Fleet& fleet, std::string_view label)
      : scopes(fleet, label), groups(fleet.groups.size()) {
    for (NodeId node = 0; node < fleet.size(); ++node) {
      Group& group = groups[fleet.group_of[node]];
      group = {scopes.of(node), group.nodes + (fleet.group(node).absent ? 0 : 1)};
    }
  }

  struct Group {
    Id scope = 0;
    std::uint32_t nodes = 0;
  };

  Scopes scopes;
  std::vector<Group> groups;  ///< As `Fleet::groups`.
};

/// The counts of one cap, gate or breaker.
class GuardState {
 public:
  GuardState(const Guard& guard, const Policy& policy, const Fleet& fleet, const Vocabulary& names,
             const FleetView& view, const Partition& partition)
      : spec(guard),
        policy_(policy),
        view_(view),
        partition_(partition.scopes),
        sizes_(partition_.sizes),
        nodes_(fleet.size()),
        match_(guard.match, policy.xids, fleet, names),
        except_(guard.except, policy.xids, fleet, names),
        plain_(guard.is_plain()),
        asks_jobs_(asks_jobs(guard.match) || asks_jobs(guard.except)),
        steady_(!asks_jobs_ && !guard.only_automatic && guard.of != ShareOf::unhealthy),
        alert_scope_(guard.each_alert ? fleet.size() : 0, no_id) {
    for (Id id = 0; !guard.labels.empty() && id < fleet.groups.size(); ++id) {
      const auto [scope, nodes] = partition.groups[id];
      if (!fits_labels(guard.labels, fleet.groups[id].labels)) sizes_[scope] -= nodes;
    }
    ExpressionTest selected(guard.when, {&policy.xids, &fleet, &names});
    for (NodeId node = 0; !guard.when.empty() && node < fleet.size(); ++node) {
      if (!fits_labels(guard.labels, fleet.group(node).labels) ||
          selected({.node = node}, FleetView{}, {}).holds)
        continue;
      nodes_[node] = outside;
      unselected_.push_back(node);
      if (!fleet.group(node).absent) --sizes_[partition_.of(node)];
    }
    for (Id part = 0; part < sizes_.size(); ++part) add_scope(part);
    if (guard.rules.empty()) return;
    for (const Rule& rule : policy.rules) {
      covers_rule_.push_back(std::count(guard.rules.begin(), guard.rules.end(), rule.name) > 0);
    }
  }

  /// Whether it could ever count or hold a node with these labels. It is asked about no other.
  [[nodiscard]] bool concerns(const Labels& labels) const {
    const auto fits = [&](const Match& match) { return fits_labels(match.labels, labels); };
    return fits_labels(spec.labels, labels) &&
           (spec.match.empty() || spec.of == ShareOf::unhealthy ||
            std::any_of(spec.match.begin(), spec.match.end(), fits));
  }

  [[nodiscard]] Id scope_id(NodeId node) const {
    if (!spec.each_alert) return partition_.of(node);
    return alert_scope_[node] != no_id ? alert_scope_[node] : 0;
  }
  void prefetch(NodeId node) const { detail::prefetch(nodes_[node]); }
  GuardScope& scope_of(NodeId node) { return scopes[scope_id(node)]; }

  [[nodiscard]] bool has_room(const GuardScope& scope) const {
    if (scope.tripped || scope.exempt) return !scope.tripped;
    if (spec.kind == GuardKind::cap) return scope.count < scope.limit;
    return spec.kind == GuardKind::breaker ||
           (scope.count <= scope.limit && scope.count >= spec.lower_limit &&
            scope.cools_until == never);
  }

  /// Whether this move needs room.
  bool governs(NodeId node, const Case& work, State to) {
    if (!spec.holds.contains(step_into(to)) || !covers(node, work)) return false;
    // Held in the middle of its repair, a node would keep a slot from the other alerts.
    if (spec.each_alert && work.begun) return false;
    return spec.kind != GuardKind::cap || (!has(node, counted) && spec.counts.contains(to));
  }

  /// Whether a scheduled test would have to wait, or would take a slot that a repair waits for.
  bool crowds_out(NodeId node, const Case& work) {
    const GuardScope& scope = scope_of(node);
    return (scope.tripped && !spec.each_alert) ||
           (covers(node, work) && (scope.held > 0 || !has_room(scope)));
  }

  /// For a verdict that sets or clears the node's mark as a suspect. `recount` must follow.
  void suspect(const Verdict& verdict) {
    put(verdict.subject, suspected, verdict.stage == Stage::suspected && covers(&verdict));
  }

  /// Under `each_alert`, moves the node to the scope of its case's alert. By then no guard holds
  /// it.
  [[gnu::noinline]] void follow_alert(NodeId node, const Case& work) {
    const Id part = partition_.of(node);
    const auto [found, fresh] = alert_scopes_.try_emplace({part, alert_type(work.verdict->signal)},
                                                          static_cast<Id>(scopes.size()));
    if (fresh) add_scope(part);
    if (found->second == alert_scope_[node]) return;
    if (put(node, counted, false) != 0 && !has_window()) --scope_of(node).count;
    alert_scope_[node] = found->second;
  }

  /// Whether a node's move can change the count, if nothing else of its case has changed.
  [[nodiscard]] bool minds(State from, State to) const {
    return !steady_ || spec.counts.contains(from) != spec.counts.contains(to);
  }

  /// Whether `recount` would find nothing to do, as it mostly does for a Healthy node.
  [[nodiscard]] bool ignores(NodeId node, State state) const {
    return steady_ && nodes_[node] == 0 && !spec.counts.contains(state);
  }

  /// Brings the count up to date with the node, and returns by how much it changed.
  int recount(NodeId node, const NodeRecord& record, Time now) {
    const bool in_case =
        record.work.open() && spec.counts.contains(record.state) && covers(node, record.work);
    const bool suspect = has(node, suspected) && !has(node, outside);
    const int change = put(node, counted, (in_case || suspect) && !record.removed);
    if (change == 0) return 0;
    GuardScope& scope = scope_of(node);
    if (!has_window()) {
      expects(change > 0 || scope.count > 0, "a guard counts a node before it uncounts it");
      scope.count += change;
    } else if (change > 0) {
      std::erase_if(scope.entered, [&](const auto& entry) {
        return entry.second == node || now - entry.first > spec.within;
      });
      scope.entered.emplace_back(now, node);
      scope.count = static_cast<std::uint32_t>(scope.entered.size());
    }
    return change;
  }

  /// Likewise for a limit that is a share of the unhealthy nodes. Returns whether those grew.
  bool rescale(NodeId node, const NodeRecord& record) {
    const int change =
        put(node, unhealthy,
            record.work.open() && !record.work.routine && !record.removed && !has(node, outside));
    GuardScope& scope = scope_of(node);
    scope.unhealthy += change;
    scope.limit = spec.limit.of(scope.unhealthy);
    return change > 0;
  }

  void reset(GuardScope& scope, Time now) const {
    scope.tripped = false;
    scope.reset_at = now;
    if (!has_window()) return;
    scope.entered.clear();
    scope.count = 0;
  }

  /// For state that was saved with other nodes in the fleet.
  void fit_to(const Fleet& fleet) {
    nodes_.resize(fleet.size());
    steady_ = false;  // A node's labels may have changed in the middle of its case.
    for (NodeId node = 0; node < fleet.size(); ++node) put(node, outside, false);
    for (const NodeId node : unselected_) put(node, outside, true);
    if (spec.each_alert) alert_scope_.resize(fleet.size(), no_id);
    scopes.resize(spec.each_alert ? std::max<std::size_t>(scopes.size(), 1) : sizes_.size());
    for (NodeId node = 0; node < fleet.size(); ++node) {
      if (nodes_[node] == 0 || concerns(fleet.group(node).labels)) continue;
      if (put(node, counted, false) != 0 && !has_window()) --scope_of(node).count;
      scope_of(node).unhealthy += put(node, unhealthy, false);
    }
    for (const auto& [key, scope] : alert_scopes_) set_limit(scopes[scope], key.first);
    for (Id part = 0; !spec.each_alert && part < scopes.size(); ++part)
      set_limit(scopes[part], part);
  }

  void forget(NodeId node) { put(node, suspected, false); }

  void fields(auto& archive) {
    archive(scopes, nodes_, steady_, waited, alert_scope_, alert_scopes_);
  }

  const Guard& spec;
  std::vector<GuardScope> scopes;  ///< By the value of `per`, and then by alert as each appears.
  double waited = 0;               ///< Node-microseconds, of the waits that have ended.

 private:
  enum Flag : std::uint8_t { counted = 1, suspected = 2, unhealthy = 4, outside = 8 };

  [[nodiscard]] bool has(NodeId node, Flag flag) const { return (nodes_[node] & flag) != 0; }

  /// Returns by how much the flag changed.
  int put(NodeId node, Flag flag, bool on) {
    if (has(node, flag) == on) return 0;
    nodes_[node] ^= flag;
    return on ? 1 : -1;
  }

  [[nodiscard]] bool has_window() const {
    return spec.kind == GuardKind::breaker && !spec.standing;
  }

  void add_scope(Id part) { set_limit(scopes.emplace_back(), part); }

  void set_limit(GuardScope& scope, Id part) const {
    const std::uint32_t size = sizes_[part];
    scope.limit = spec.limit.of(spec.of == ShareOf::nodes ? size : scope.unhealthy);
    scope.exempt = size < spec.min_nodes;
  }

  bool covers(NodeId node, const Case& work) {
    if (spec.each_alert && !work.verdict) return false;
    // Gates and breakers take what they count for a sign of trouble.
    if (work.routine && spec.kind != GuardKind::cap) return false;
    if (plain_) return true;
    if (spec.only_automatic && work.consent != Consent::automatic) return false;
    return !has(node, outside) && covers(work.verdict.get());
  }

  [[gnu::noinline]] bool covers(const Verdict* verdict) {
    if (verdict == nullptr) return spec.rules.empty() && spec.match.empty();
    if (!spec.rules.empty() && !covers_rule_[verdict->rule]) return false;
    // One verdict is asked about at each step of its repair.
    if (std::exchange(matched_, verdict->serial) == verdict->serial && !asks_jobs_) return matches_;
    const Rewording words = verdict->raised.words(policy_);
    return matches_ = (spec.match.empty() || match_(verdict->signal, view_, words)) &&
                      !except_(verdict->signal, view_, words);
  }

  /// Then the answer may change with what runs on the node.
  static bool asks_jobs(const Matches& matches) {
    return std::any_of(matches.begin(), matches.end(), [](const Match& match) {
      return !match.job.empty() || !match.job_labels.empty() || !match.when.empty();
    });
  }

  const Policy& policy_;
  const FleetView& view_;
  const Scopes& partition_;
  std::vector<std::uint32_t> sizes_;  ///< Of the nodes that it selects.
  std::vector<std::uint8_t> nodes_;   ///< Their flags.
  std::vector<NodeId> unselected_;
  std::vector<bool> covers_rule_;
  Matcher match_;
  Matcher except_;
  bool plain_;
  bool asks_jobs_;
  bool steady_;  ///< While a case stays the same, only the node's state decides whether it counts.
  bool matches_ = false;
  std::uint64_t matched_ = 0;    ///< The serial of the verdict that `matches_` is of.
  std::vector<Id> alert_scope_;  ///< By node, under `each_alert`.
  std::map<std::pair<Id, std::uint64_t>, Id> alert_scopes_;
};

}  // namespace fleet::detail
