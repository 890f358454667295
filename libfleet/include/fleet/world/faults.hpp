#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/world/jobs.hpp"
#include "fleet/world/symptoms.hpp"

namespace fleet::detail {

/// The faults that exist now: what they do to their machines, and what ends them.
class Faults {
 public:
  Faults(Ground& ground, Jobs& jobs) : symptoms(ground, all), ground_(ground), jobs_(jobs) {}

  /// A fault of this type on this node, ready for `begin`.
  [[nodiscard]] ActiveFault of_type(const FaultType& type, NodeId node, NameId gpu) const {
    return {&type,
            node,
            gpu,
            type.effect,
            type.plugin_knows,
            strength_to_cure(type, ground_.physics),
            after(ground_.now, type.lasts)};
  }

  FaultHandle begin(ActiveFault fault, Outcome how = Outcome::began) {
    fault.luck = ground_.draw("fault", fault.node).of(fault.type->name).of(ground_.now);
    if (free_.empty()) {
      free_.push_back(static_cast<Id>(all.size()));
      all.emplace_back();
    }
    const Id slot = free_.back();
    free_.pop_back();
    fault.generation = all[slot].generation + 1;
    all[slot] = std::move(fault);
    if (how == Outcome::began && all[slot].own()) {
      ++ground_.counts.faults;
      if (!all[slot].unplanned()) ++ground_.counts.planned;
    }
    activate(slot, how);
    return {slot, all[slot].generation};
  }

  /// Null once it has ended.
  ActiveFault* find(const FaultHandle& handle) {
    ActiveFault& fault = all[handle.slot];
    return fault.active && fault.generation == handle.generation ? &fault : nullptr;
  }

  bool wake(const Timer& timer) {
    const Id slot = timer.subject;
    ActiveFault& fault = all[slot];
    if (fault.generation != timer.token) return false;
    switch (timer.cue) {
      case Cue::fault_return:
        dormant_.erase({fault.node, slot});
        if (fault.ends <= ground_.now) {
          free_.push_back(slot);
          return false;
        }
        activate(slot, Outcome::returned);
        break;
      case Cue::symptom:
        symptoms.strike(slot, timer.extra);
        break;
      case Cue::reminder:
        return symptoms.remind(slot);
      case Cue::fault_end:
        end(slot, Outcome::ended, {});
        break;
      case Cue::lease:
        symptoms.show(slot, unreachable());
        [[fallthrough]];
      default:
        fault.bars = true;
        refresh(fault.node);
    }
    return true;
  }

  /// Ends the node's faults that this strength cures. `by` names the action or the person.
  void cure(NodeId node, std::uint32_t strength, std::string_view by) {
    const std::vector<Id>& present = ground_.machines[node].faults;
    for (std::size_t index = present.size(); index-- > 0;) {
      const Id slot = present[index];
      ActiveFault& fault = all[slot];
      const bool by_action = strength < needs_person;
      if (fault.cure > strength || (by_action && fault.chance(fault.type->survives))) continue;
      end(slot, Outcome::cured, by, by_action && fault.chance(fault.type->returns));
    }
    if (strength < needs_person) return;
    // A person also mends what an action has only put off.
    for (auto next = dormant_.lower_bound({node, 0}); next != dormant_.end() && next->first == node;
         ++next) {
      all[next->second].ends = std::min(all[next->second].ends, ground_.now);
    }
  }

  void end(Id slot, Outcome how, std::string_view by, bool returns = false) {
    ActiveFault& fault = all[slot];
    Machine& machine = ground_.machines[fault.node];
    std::erase(machine.faults, slot);
    // The next fault, on any node, then gets memory that is still in the cache.
    if (machine.faults.empty()) machine.faults = std::vector<Id>();
    fault.active = fault.bars = false;
    ++fault.generation;
    if (how == Outcome::ended && fault.unplanned() && !fault.attended) ++ground_.counts.missed;
    if (how == Outcome::ended && fault.outage) machine.outage_ended = ground_.now;
    if (fault.outage) reconsider.push_back(fault.node);
    log(fault, how).by = by;
    symptoms.end(fault);
    refresh(fault.node);
    if (fault.effect == Effect::partition && !machine.cut_off) {
      jobs_.checkpoints.reconnect(fault.node, how == Outcome::ended || by == cured_by_person);
    }
    if (returns) {
      dormant_.emplace(fault.node, slot);
      ground_.schedule(after(ground_.now, fault.type->returns_after),
                       {Cue::fault_return, false, slot, fault.generation});
    } else {
      free_.push_back(slot);
    }
  }

  /// Whether a test of this power finds anything wrong.
  bool caught(NodeId node, double catches) {
    bool found = false;
    for (const Id slot : ground_.machines[node].faults) {
      ActiveFault& fault = all[slot];
      found |= fault.own() && fault.chance(catches * (1 - fault.type->slips));
    }
    return found;
  }

  /// To be called when the node's cordon or ticket has come or gone.
  void attention_changed(NodeId node) {
    Machine& machine = ground_.machines[node];
    const bool attended = machine.cordoned || machine.ticket;
    machine.attended_since = attended ? std::min(machine.attended_since, ground_.now) : never;
    for (const Id slot : machine.faults) all[slot].attended |= attended;
  }

  /// Applies a change to the node's faults. `struck` kills its job.
  void refresh(NodeId node, bool struck = false) {
    assess(ground_.machines[node], all);
    ground_.out.changed.push_back(node);
    jobs_.machine_changed(node, struck);
  }

  /// Those that are still there on a node that nobody is attending to.
  [[nodiscard]] std::uint64_t overlooked() const {
    return std::count_if(all.begin(), all.end(), [&](const ActiveFault& fault) {
      return fault.active && fault.unplanned() &&
             ground_.machines[fault.node].attended_since == never;
    });
  }

  std::vector<ActiveFault> all;
  Symptoms symptoms;
  std::vector<NodeId> reconsider;  ///< Nodes whose recorded outages, and so tickets, have changed.

 private:
  void activate(Id slot, Outcome how) {
    ActiveFault& fault = all[slot];
    Machine& machine = ground_.machines[fault.node];
    const Physics& physics = ground_.physics;
    const auto schedule = [&](Time at, Cue cue) {
      ground_.schedule(at, {cue, false, slot, fault.generation});
    };
    fault.active = true;
    fault.since = ground_.now;
    fault.attended = machine.attended_since != never;
    machine.faults.push_back(slot);
    if (fault.outage) reconsider.push_back(fault.node);
    log(fault, how);
    symptoms.begin(slot);
    schedule(fault.ends, Cue::fault_end);

    const bool kills = fault.effect == Effect::kills;
    if (fault.silences()) {
      const Time last_beat =
          ground_.now - (physics.heartbeat > 0 ? ground_.now % physics.heartbeat : 0);
      schedule(after(last_beat, physics.lease), Cue::lease);
    } else if (fault.outage || (fault.plugin_knows && kills && physics.plugin != never)) {
      fault.bars = true;  // The job's own restart takes longer than the plugin does.
    } else if (fault.plugin_knows) {
      schedule(after(ground_.now, physics.plugin), Cue::plugin);
    }
    refresh(fault.node, kills);
  }

  Decision& log(const ActiveFault& fault, Outcome how) {
    Decision& decision = ground_.log(Event::fault, how, fault.node);
    decision.action = fault.type->name;
    decision.reason = fault.own() ? name_of(fault.effect) : name_of(fault.type->origin);
    return decision;
  }

  [[nodiscard]] Signal unreachable() const {
    Signal signal;
    signal.kind = SignalKind::condition;
    signal.name = ground_.scenario.names.words.find(unreachable_alert);
    return signal;
  }

  Ground& ground_;
  Jobs& jobs_;
  std::vector<Id> free_;
  std::set<std::pair<NodeId, Id>> dormant_;  ///< Cured for now, and due to return.
};

}  // namespace fleet::detail
