#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "fleet/model/domains.hpp"
#include "fleet/world/scenario.hpp"

namespace fleet::detail {

/// The tickets that wait for a technician: oldest first or, under `whole_domain_first`, those of
/// the domain with the fewest open tickets.
class TicketQueue {
 public:
  using Key = std::pair<Time, NodeId>;  ///< When it was opened, and its node.

  explicit TicketQueue(const Scenario& scenario)
      : domains_(scenario.fleet, scenario.world.people.queue == TicketOrder::whole_domain_first
                                     ? scenario.domain
                                     : ""),
        lines_(domains_.size() + 1) {
    lines_.back().open = 1;
  }

  [[nodiscard]] bool empty() const { return heads_.empty(); }

  /// A ticket has been opened, or with -1 closed.
  void count_ticket(NodeId node, int change) {
    if (domains_.of(node) != no_id) edit(node, [&](Line& line) { line.open += change; });
  }

  void push(Key key, Duration work) {
    edit(key.second, [&](Line& line) { line.waiting[key] = work; });
  }

  /// Returns whether it was waiting.
  bool erase(Key key) {
    std::size_t erased = 0;
    edit(key.second, [&](Line& line) { erased = line.waiting.erase(key); });
    return erased > 0;
  }

  /// With the work that is left.
  std::pair<Key, Duration> pop() {
    const Key key = heads_.begin()->second;
    Duration work = 0;
    edit(key.second, [&](Line& line) { work = line.waiting.extract(key).mapped(); });
    return {key, work};
  }

 private:
  struct Line {
    int open = 0;
    std::map<Key, Duration> waiting;
  };

  void edit(NodeId node, const auto& change) {
    Line& line = lines_[std::min(domains_.of(node), domains_.size())];
    if (!line.waiting.empty()) heads_.erase({line.open, line.waiting.begin()->first});
    change(line);
    if (!line.waiting.empty()) heads_.insert({line.open, line.waiting.begin()->first});
  }

  Domains domains_;
  std::vector<Line> lines_;  ///< By domain. In the last, each node is a domain by itself.
  std::set<std::pair<int, Key>> heads_;  ///< The oldest of each line, by the line's open tickets.
};

}  // namespace fleet::detail
