#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include "fleet/world/clock.hpp"
#include "fleet/world/occupancy.hpp"
#include "fleet/world/people/ticket_queue.hpp"
#include "fleet/world/shifts.hpp"

namespace fleet::detail {

/// The technicians. Each works on one ticket at a time, and the next shift takes over what is left.
class Crew {
 public:
  Crew(const Scenario& scenario, Clock& clock)
      : clock_(clock), people_(scenario.world.people), waiting_(scenario) {}

  /// A ticket has been opened, or with -1 closed.
  void count_ticket(NodeId node, int change) { waiting_.count_ticket(node, change); }

  /// The node's ticket timer fires when the work is done.
  void request(NodeId node, Time opened, Duration work) {
    waiting_.push({opened, node}, work);
    backlog.add(1, clock_.now());
    dispatch();
  }

  [[nodiscard]] bool has_done(NodeId node, Time opened) const {
    const auto found = working_.find({opened, node});
    return found != working_.end() && found->second <= clock_.now();
  }

  void withdraw(NodeId node, Time opened) {
    backlog.add(waiting_.erase({opened, node}) ? -1 : 0, clock_.now());
    at_work.add(-static_cast<std::int64_t>(working_.erase({opened, node})), clock_.now());
    dispatch();
  }

  /// Brings the work in hand into line with the technicians who are on shift.
  void dispatch() {
    const Time now = clock_.now();
    const auto [technicians, until] = on_shift();
    for (auto newest = working_.end();
         working_.size() > technicians && newest != working_.begin();) {
      if ((--newest)->second <= now) continue;  // Its timer is about to fire.
      waiting_.push(newest->first, newest->second == never ? never : newest->second - now);
      newest = working_.erase(newest);
      move_to_work(-1);
    }
    while (working_.size() < technicians && !waiting_.empty()) {
      const auto [key, work] = waiting_.pop();
      clock_.schedule(working_[key] = after(now, work), {TimerKind::ticket, false, key.second});
      move_to_work(1);
    }
    if ((!waiting_.empty() || !working_.empty()) && std::exchange(change_at_, until) != until) {
      clock_.schedule(until, {TimerKind::shift_change});
    }
  }

  /// Of a crew that has a size.
  [[nodiscard]] double hours_on_shift(Time end) const {
    Occupancy present;
    for (const auto& [from, technicians] : people_.crew) {
      if (from < end) present.add(technicians - present.count(), from);
    }
    return present.hours(end);
  }

  Occupancy backlog;  ///< Tickets that wait for a technician or a part.
  Occupancy at_work;

 private:
  /// How many technicians there are, and until when.
  [[nodiscard]] std::pair<std::size_t, Time> on_shift() const {
    constexpr std::size_t plenty = std::numeric_limits<std::size_t>::max();
    const Time now = clock_.now();
    if (const std::vector<Staffing>& crew = people_.crew; !crew.empty()) {
      const auto next = std::partition_point(
          crew.begin() + 1, crew.end(), [&](const Staffing& each) { return each.from <= now; });
      return {next[-1].technicians, next == crew.end() ? never : next->from};
    }
    const auto shift = first_shift_after(now, people_.shifts);
    if (shift == people_.shifts.end()) return {plenty, never};
    return shift->from <= now ? std::pair{plenty, shift->until}
                              : std::pair{std::size_t{0}, shift->from};
  }

  void move_to_work(int tickets) {
    backlog.add(-tickets, clock_.now());
    at_work.add(tickets, clock_.now());
  }

  Clock& clock_;
  const People& people_;
  TicketQueue waiting_;
  std::map<TicketQueue::Key, Time> working_;  ///< With the time when the work ends.
  Time change_at_ = never;
};

}  // namespace fleet::detail
