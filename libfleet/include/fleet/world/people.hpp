#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/world/executor.hpp"

namespace fleet::detail {

/// When `effort` of working time has passed since `from`.
inline Time after_working(Time from, Duration effort, const std::vector<Period>& shifts) {
  auto shift = std::partition_point(shifts.begin(), shifts.end(),
                                    [&](const Period& each) { return each.until <= from; });
  for (; shift != shifts.end() && effort != never; ++shift) {
    from = std::max(from, shift->from);
    if (effort <= shift->until - from) break;
    effort -= shift->until - from;
    from = shift->until;
  }
  return after(from, effort);
}

/// The modelled people who work tickets, approve repairs and reset breakers, and the scripted ones.
class Staff {
 public:
  Staff(Ground& ground, Faults& faults, Scripts& scripts)
      : ground_(ground),
        faults_(faults),
        scripts_(scripts),
        people_(ground.physics.people),
        tickets_(ground.machines.size()) {
    const Scenario& scenario = ground.scenario;
    for (Id index = 0; index < scenario.orders.size(); ++index) {
      ground.schedule(scenario.orders[index].at, {Cue::scripted_order, false, index});
    }
    for (const InitialNode& node : scenario.initial.nodes) {
      if (node.until) promised_[node.node] = *node.until;
    }
  }

  void open_ticket(NodeId node) {
    tickets_[node] = {ground_.now};
    put_ticket(node, true);
    reconsider(node);
  }

  void cancel_ticket(NodeId node) {
    promised_.erase(node);
    put_ticket(node, false);
  }

  /// Works out again when the node's ticket, if it has one, will be closed.
  void reconsider(NodeId node) {
    if (!has_ticket(node)) return;
    Ticket& ticket = tickets_[node];
    const Time due = std::max(closing_time(node, ticket.opened), ground_.now);
    if (std::exchange(ticket.due, due) != due) ground_.schedule(due, {Cue::ticket, false, node});
  }

  void prefetch(NodeId node) const { detail::prefetch(tickets_[node]); }

  void ask_approval(const Command& command) {
    ground_.schedule(after_working(ground_.now, people_.approve, people_.shifts),
                     {Cue::approval, false, command.node, command.token, asked_[command.node]++});
  }

  void ask_reset(const Command& command) {
    ground_.schedule(after(ground_.now, people_.reset_breaker),
                     {Cue::breaker_reset, false, static_cast<Id>(guards_.size()), command.token});
    guards_.push_back(command.name);
  }

  bool wake(const Timer& timer) {
    const Id subject = timer.subject;
    if (timer.cue == Cue::ticket) return work_ticket(subject);
    if (timer.cue == Cue::approval) {
      const bool rejects = scripts_.take(subject, &Script::rejected_approvals) ||
                           ground_.draw("reject", subject).of(timer.extra).chance(people_.reject);
      answer(rejects ? Deed::reject : Deed::approve, subject, timer.token);
    } else if (timer.cue == Cue::breaker_reset) {
      answer(Deed::reset_breaker, no_id, timer.token).guard = guards_[subject];
    } else {
      carry_out(ground_.scenario.orders[subject]);
    }
    return true;
  }

 private:
  struct Ticket {
    Time opened = 0;
    Time due = never;
  };

  [[nodiscard]] bool has_ticket(NodeId node) const { return ground_.machines[node].ticket; }

  void put_ticket(NodeId node, bool open) {
    ground_.machines[node].ticket = open;
    faults_.attention_changed(node);
  }

  /// A recorded outage says how long its own repair took; otherwise the world does.
  [[nodiscard]] Time closing_time(NodeId node, Time opened) const {
    const Machine& machine = ground_.machines[node];
    const auto promise = promised_.find(node);
    Time due = promise == promised_.end() ? -1 : promise->second;
    const auto usual = [&](Time from) {
      return after_working(from, ground_.physics.ticket, people_.shifts);
    };
    for (const Id slot : machine.faults) {
      const ActiveFault& fault = faults_.all[slot];
      if (!fault.outage) continue;
      const Time from = std::max(opened, fault.since);
      const Time mended = fault.person_takes ? after(from, *fault.person_takes) : usual(from);
      due = std::max(due, fault.cure == needs_time ? fault.ends : mended);
    }
    if (due >= 0) return due;
    return machine.outage_ended >= machine.attended_since ? ground_.now : usual(opened);
  }

  bool work_ticket(NodeId node) {
    if (!has_ticket(node) || tickets_[node].due != ground_.now) return false;
    const std::vector<Id>& present = ground_.machines[node].faults;
    const bool new_hardware = std::any_of(present.begin(), present.end(), [&](Id slot) {
      return faults_.all[slot].cure == needs_person && faults_.all[slot].unplanned();
    });
    mend(node);
    answer(new_hardware ? Deed::replace : Deed::close_ticket, node, 1);
    return true;
  }

  void mend(NodeId node) {
    cancel_ticket(node);
    faults_.cure(node, needs_person, cured_by_person);
    ground_.machines[node].outage_ended = -1;
  }

  void carry_out(const ScriptedOrder& order) {
    if (order.deed == Deed::replace ||
        (order.deed == Deed::close_ticket && has_ticket(order.node))) {
      mend(order.node);
    }
    if (order.deed == Deed::restart_controller) ground_.out.controller_down = order.down;
    ground_.out.orders.push_back(
        {ground_.now, order.deed, order.node, order.guard, order.backlog, order.by});
  }

  Order& answer(Deed deed, NodeId node, std::uint32_t token) {
    return ground_.out.orders.emplace_back(Order{ground_.now, deed, node, {}, {}, "person", token});
  }

  Ground& ground_;
  Faults& faults_;
  Scripts& scripts_;
  const People& people_;
  std::vector<Ticket> tickets_;  ///< By node; stale where it has none.
  std::map<NodeId, Time> promised_;
  std::map<NodeId, std::uint32_t> asked_;
  std::vector<std::string_view> guards_;
};

}  // namespace fleet::detail
