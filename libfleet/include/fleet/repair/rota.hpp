#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "fleet/kernel/ids.hpp"
#include "fleet/kernel/prefetch.hpp"
#include "fleet/kernel/queue.hpp"
#include "fleet/kernel/time.hpp"

namespace fleet::detail {

/// A node's place in a pass, and in a guard's queue.
struct Turn {
  std::int64_t tier = -1;
  Time age = 0;
  NodeId node = 0;

  [[gnu::always_inline]] bool operator<(const Turn& other) const {
    if (tier != other.tier) return tier < other.tier;
    return age != other.age ? age < other.age : node < other.node;
  }
  bool operator>(const Turn& other) const { return other < *this; }
  void fields(auto& archive) { archive(tier, age, node); }
};

/// Makes the controller behave as if each pass visited every node in turn, while visiting only
/// those that have a reason to move.
class Rota {
 public:
  explicit Rota(Id nodes) : entries_(nodes) {}

  /// Visits the node in this pass if its turn is still to come, and otherwise in the next.
  void visit(const Turn& turn) {
    Entry& entry = entries_[turn.node];
    if (in_pass() && cursor_ < turn) {
      if (std::exchange(entry.in_this_pass, true)) return;
      pass_.push_back(turn);
      std::push_heap(pass_.begin(), pass_.end(), std::greater<>{});
    } else {
      visit_next_pass(turn.node);
    }
  }

  void visit_next_pass(NodeId node) {
    if (!std::exchange(entries_[node].in_next_pass, true)) next_.push_back(node);
  }

  /// Replaces the node's one alarm. A later time costs nothing until the earlier one comes up.
  void set_alarm(NodeId node, Time at) {
    Entry& entry = entries_[node];
    entry.alarm = at;
    if (at >= entry.queued) return;
    entry.queued = at;
    alarms_.push(now_, at, 0, node);
  }

  template <class TurnOf>
  void begin_pass(Time now, TurnOf turn_of) {
    for (now_ = now; next_alarm() <= now; drop_stale_alarms()) {
      const NodeId node = alarms_.first();
      entries_[node].alarm = never;
      visit_next_pass(node);
    }
    for (const NodeId node : next_) {
      entries_[node].in_next_pass = false;
      entries_[node].in_this_pass = true;
      pass_.push_back(turn_of(node));
    }
    next_.clear();
    if (pass_.size() > 1) std::make_heap(pass_.begin(), pass_.end(), std::greater<>{});
  }

  /// `no_id` ends the pass.
  NodeId next_visit() {
    if (pass_.empty()) {
      cursor_ = {};
      drop_stale_alarms();
      return no_id;
    }
    std::pop_heap(pass_.begin(), pass_.end(), std::greater<>{});
    cursor_ = pass_.back();
    pass_.pop_back();
    entries_[cursor_.node].in_this_pass = false;
    return cursor_.node;
  }

  void prefetch(NodeId node) const { detail::prefetch(entries_[node]); }

  /// Before every turn, outside a pass.
  [[nodiscard]] const Turn& cursor() const { return cursor_; }
  [[nodiscard]] bool has_visits() const { return !next_.empty(); }
  [[nodiscard]] Time next_alarm() const { return alarms_.next(); }

  void fields(auto& archive) { archive(entries_, next_); }

  /// To be called once its fields have been read.
  void restored() {
    alarms_ = {};
    for (NodeId node = 0; node < entries_.size(); ++node) {
      entries_[node].queued = never;
      set_alarm(node, entries_[node].alarm);
    }
  }

 private:
  struct Entry {
    Time alarm = never;
    Time queued = never;
    bool in_this_pass = false;
    bool in_next_pass = false;

    void fields(auto& archive) { archive(alarm, in_next_pass); }
  };

  [[nodiscard]] bool in_pass() const { return cursor_.tier >= 0; }

  void drop_stale_alarms() {
    while (alarms_.next() != never) {
      const Time at = alarms_.next();
      const NodeId node = alarms_.first();
      Entry& entry = entries_[node];
      if (at == entry.alarm) return;
      alarms_.pop();
      if (at != entry.queued) continue;
      entry.queued = never;
      set_alarm(node, entry.alarm);
    }
  }

  std::vector<Entry> entries_;
  std::vector<Turn> pass_;
  std::vector<NodeId> next_;
  EventQueue<NodeId> alarms_;
  Time now_ = 0;
  Turn cursor_;
};

}  // namespace fleet::detail
