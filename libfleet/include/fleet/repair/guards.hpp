#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "fleet/repair/guard_state.hpp"
#include "fleet/repair/journal.hpp"

namespace fleet::detail {

/// The policy's list of guards. A refused node waits, at no cost, in the queue of the guard that
/// refused it. A freed slot wakes the first waiter, and reconciling that one wakes the next.
class Guards {
 public:
  Guards(const Policy& policy, const Fleet& fleet, const Vocabulary& names, const FleetView& view,
         WorkQueue& work_queue, Journal& journal)
      : fleet_(fleet),
        work_queue_(work_queue),
        journal_(journal),
        holds_(fleet.size()),
        by_group_(fleet.groups.size()) {
    guards_.reserve(policy.guards.size());
    for (const Guard& guard : policy.guards) {
      const Partition& partition =
          partitions_.try_emplace(guard.per, fleet, guard.per).first->second;
      guards_.emplace_back(guard, policy, fleet, names, view, partition);
    }
  }

  /// Those that concern the node, in order, so that a guard for each pool costs no more than one.
  const std::vector<GuardState*>& of(NodeId node) {
    auto& listed = by_group_[fleet_.group_of[node]];
    if (!listed) listed = concerning(fleet_.group(node).labels);
    return *listed;
  }

  /// The first guard that refuses the move, or `no_id`.
  Id refusal(NodeId node, const Case& work, State to) {
    for (GuardState* const each : of(node)) {
      GuardState& guard = *each;
      GuardScope& scope = guard.scope_of(node);
      if (guard.has_room(scope) || !guard.governs(node, work, to)) continue;
      const Id id = id_of(guard);
      // Cases that were already waiting at the last reset do not trip it again.
      if (guard.spec.halts && work.opened >= scope.reset_at) trip(id, guard.scope_id(node), node);
      return id;
    }
    return no_id;
  }

  /// Whether the move must wait for the node's place in the pass: others are queued for it, or a
  /// gate has yet to count the rest of this pass's verdicts.
  bool contested(NodeId node, const Case& work, State to) {
    const std::vector<GuardState*>& guards = of(node);
    return std::any_of(guards.begin(), guards.end(), [&](GuardState* guard) {
      return (guard->spec.kind == GuardKind::gate || guard->scope_of(node).held > 0) &&
             guard->governs(node, work, to);
    });
  }

  /// Whether the case is held by a breaker that has tripped for its alert, but not for this one's.
  [[nodiscard]] bool holds_only_its_alert(NodeId node, const Case& work,
                                          const Verdict& verdict) const {
    return work.held && guards_[holds_[node].guard].spec.each_alert &&
           alert_type(work.verdict->signal) != alert_type(verdict.signal);
  }

  [[gnu::noinline]] void recount(NodeId node, const NodeRecord& record) {
    for (GuardState* guard : of(node)) {
      if (guard->spec.each_alert && record.work.verdict) guard->follow_alert(node, record.work);
      if (!guard->ignores(node, record.state)) recount(*guard, node, record);
    }
  }

  /// As `recount`, where only the node's state has changed.
  void moved(NodeId node, const NodeRecord& record, State from) {
    for (GuardState* guard : of(node)) {
      if (guard->minds(from, record.state)) recount(*guard, node, record);
    }
  }

  /// For a verdict that sets or clears its node's mark as a suspect.
  void suspect(const Verdict& verdict, const NodeRecord& record) {
    for (GuardState* guard : of(verdict.subject)) {
      if (!guard->spec.suspects) continue;
      guard->suspect(verdict);
      recount(*guard, verdict.subject, record);
    }
  }

  void hold(const Priority& priority, Case& work, Id id) {
    Hold& hold = holds_[priority.node];
    GuardScope& scope = guards_[id].scope_of(priority.node);
    if (hold.guard == id) {
      leave_queue(hold, scope);
    } else {
      release(priority.node, work);
      work.held = true;
      hold.guard = id;
      hold.since = journal_.now;
      if (scope.held++ == 0) {
        page_at(id, guards_[id].scope_id(priority.node),
                after(hold.since, guards_[id].spec.page_after));
      }
    }
    hold.priority = priority;
    hold.queued = true;
    scope.queue.insert(priority);
  }

  void release(NodeId node, Case& work) {
    if (!std::exchange(work.held, false)) return;
    Hold& hold = holds_[node];
    const Id id = std::exchange(hold.guard, no_id);
    expects(id != no_id, "a held node has a guard");
    GuardState& guard = guards_[id];
    GuardScope& scope = guard.scope_of(node);
    const Duration wait = journal_.now - hold.since;
    guard.waited += static_cast<double>(wait);
    if (work.waited == 0 && wait > 0) ++cases_held_;
    work.waited += wait;
    longest_wait_ = std::max(longest_wait_, work.waited);
    leave_queue(hold, scope);
    if (--scope.held == 0) page_at(id, guard.scope_id(node), never);
    wake_next_waiter(guard, scope);
  }

  [[gnu::noinline]] void trip(Id id, Id scope_id, NodeId cause) {
    GuardScope& scope = guards_[id].scopes[scope_id];
    if (std::exchange(scope.tripped, true)) return;
    log(Event::guard, Outcome::tripped, id, scope, "halted until a person resets it").node = cause;
    log(Event::page, Outcome::none, id, scope, "a guard has tripped").node = cause;
    journal_.send(CommandKind::ask_reset, no_id, scope_id + 1, guards_[id].spec.name);
  }

  /// Returns the nodes that it was holding.
  std::vector<NodeId> reset(Id id, GuardScope& scope, std::string_view by) {
    guards_[id].reset(scope, journal_.now);
    log(Event::guard, Outcome::reset, id, scope, "no longer halted").by = by;
    std::vector<NodeId> backlog;
    for (const Priority& priority : scope.queue) backlog.push_back(priority.node);
    wake_next_waiter(guards_[id], scope);
    return backlog;
  }

  [[nodiscard]] Time next_page() const { return pages_.empty() ? never : pages_.begin()->first; }

  [[nodiscard]] Time next_due() const {
    return std::min(next_page(), cooldowns_.empty() ? never : cooldowns_.begin()->first);
  }

  void end_due_cooldowns() {
    while (!cooldowns_.empty() && cooldowns_.begin()->first <= journal_.now) {
      const auto [id, scope_id] = cooldowns_.begin()->second;
      set_timer(cooldowns_, &GuardScope::cools_until, id, scope_id, never);
      wake_next_waiter(guards_[id], guards_[id].scopes[scope_id]);
    }
  }

  void send_due_pages() {
    while (next_page() <= journal_.now) {
      const auto [id, scope_id] = pages_.begin()->second;
      page_at(id, scope_id, never);
      log(Event::page, Outcome::none, id, guards_[id].scopes[scope_id],
          "repairs have waited too long on a guard");
    }
  }

  void describe(Decision& decision, Id id, const GuardScope& scope) const {
    decision.guard = guards_[id].spec.name;
    decision.count = scope.count;
    decision.limit = scope.limit;
  }

  void prefetch(NodeId node) const {
    detail::prefetch(holds_[node]);
    const auto& listed = by_group_[fleet_.group_of[node]];
    if (!listed) return;
    for (const GuardState* guard : *listed) guard->prefetch(node);
  }

  [[nodiscard]] Id size() const { return static_cast<Id>(guards_.size()); }
  GuardState& operator[](Id id) { return guards_[id]; }

  /// With the waits that are still going on at `now`.
  [[nodiscard]] GuardWaits waits(Time now, const std::vector<NodeRecord>& records) const {
    GuardWaits waits{{}, longest_wait_, cases_held_};
    for (const GuardState& guard : guards_) waits.node_hours.push_back(guard.waited);
    for (NodeId node = 0; node < holds_.size(); ++node) {
      const Hold& hold = holds_[node];
      if (hold.guard == no_id || now == hold.since) continue;
      waits.node_hours[hold.guard] += static_cast<double>(now - hold.since);
      waits.longest = std::max(waits.longest, records[node].work.waited + now - hold.since);
      if (records[node].work.waited == 0) ++waits.cases;
    }
    for (double& total : waits.node_hours) total /= hour;
    return waits;
  }

  /// For state that was saved with other nodes in the fleet.
  void fit_to(const Fleet& fleet) {
    holds_.resize(fleet.size());
    for (GuardState& guard : guards_) {
      guard.fit_to(fleet);
      for (GuardScope& scope : guard.scopes) wake_next_waiter(guard, scope);
    }
  }

  /// For a node that no guard counts or holds.
  void forget(NodeId node) {
    for (GuardState& guard : guards_) guard.forget(node);
  }

  void fields(auto& archive) {
    for (GuardState& guard : guards_) archive(guard);
    archive(holds_, pages_, cooldowns_, longest_wait_, cases_held_);
  }

 private:
  struct Hold {
    Id guard = no_id;
    bool queued = false;  ///< False once it has been woken.
    Time since = 0;
    Priority priority;

    void fields(auto& archive) { archive(guard, queued, since, priority); }
  };

  [[nodiscard]] Id id_of(const GuardState& guard) const {
    return static_cast<Id>(&guard - guards_.data());
  }

  [[gnu::noinline]] std::vector<GuardState*> concerning(const Labels& labels) {
    std::vector<GuardState*> list;
    for (GuardState& guard : guards_) {
      if (guard.concerns(labels)) list.push_back(&guard);
    }
    return list;
  }

  [[gnu::noinline, gnu::flatten]] void recount(GuardState& guard, NodeId node,
                                               const NodeRecord& record) {
    const Guard& spec = guard.spec;
    const bool limit_grew = spec.of == ShareOf::unhealthy && guard.rescale(node, record);
    const int change = guard.recount(node, record, journal_.now);
    if (change == 0 && !limit_grew) return;
    GuardScope& scope = guard.scope_of(node);
    if (spec.kind == GuardKind::breaker) {
      if (change > 0 && scope.count >= scope.limit && !scope.exempt) {
        trip(id_of(guard), guard.scope_id(node), node);
      }
      return;
    }
    if (spec.cooldown > 0 && change < 0 && scope.count == scope.limit) {
      set_timer(cooldowns_, &GuardScope::cools_until, id_of(guard), guard.scope_id(node),
                after(journal_.now, spec.cooldown));
    }
    if (change < 0 || limit_grew || spec.lower_limit > 0) wake_next_waiter(guard, scope);
  }

  static void leave_queue(Hold& hold, GuardScope& scope) {
    if (std::exchange(hold.queued, false)) scope.queue.erase(hold.priority);
  }

  [[gnu::noinline]] void wake_next_waiter(const GuardState& guard, GuardScope& scope) {
    if (scope.queue.empty() || !guard.has_room(scope)) return;
    auto next = scope.queue.upper_bound(work_queue_.cursor());
    if (next == scope.queue.end()) next = scope.queue.begin();
    work_queue_.add(*next);
    holds_[next->node].queued = false;
    scope.queue.erase(next);
  }

  /// By time, guard and scope.
  using Timers = std::set<std::pair<Time, std::pair<Id, Id>>>;

  [[gnu::noinline]] void set_timer(Timers& timers, Time GuardScope::*timer, Id id, Id scope_id,
                                   Time at) {
    const Time earlier = std::exchange(guards_[id].scopes[scope_id].*timer, at);
    if (earlier != never) timers.erase({earlier, {id, scope_id}});
    if (at != never) timers.insert({at, {id, scope_id}});
  }

  void page_at(Id id, Id scope_id, Time at) {
    set_timer(pages_, &GuardScope::page_at, id, scope_id, at);
  }

  Decision& log(Event event, Outcome outcome, Id id, const GuardScope& scope,
                std::string_view reason) {
    Decision& decision = journal_.log(event, outcome, no_id, nullptr, reason);
    describe(decision, id, scope);
    return decision;
  }

  const Fleet& fleet_;
  WorkQueue& work_queue_;
  Journal& journal_;
  std::map<std::string, Partition> partitions_;  ///< By label.
  std::vector<GuardState> guards_;
  std::vector<Hold> holds_;
  std::vector<std::optional<std::vector<GuardState*>>> by_group_;  ///< Listed when first needed.
  Timers pages_;
  Timers cooldowns_;
  Duration longest_wait_ = 0;
  std::uint64_t cases_held_ = 0;
};

}  // namespace fleet::detail
