#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "fleet/kernel/assert.hpp"
#include "fleet/kernel/ids.hpp"
#include "fleet/kernel/prefetch.hpp"
#include "fleet/kernel/time.hpp"

namespace fleet::detail {

/// Events by time, then phase, then order of insertion. Those that wait equally long come due in
/// the order they were pushed, so they form a chain, and the heap holds only the first of each.
template <class Payload>
class EventQueue {
 public:
  /// `now` only helps to find the chain.
  void push(Time now, Time at, std::uint8_t phase, const Payload& payload) {
    expects(at != never, "an event has a time");
    const Place place{at, std::uint64_t{phase} << 56U | ++pushed_};
    const Id slot = store({place, no_id, payload});
    const auto wait = static_cast<std::uint64_t>(at - now) + phase;
    Tail& tail = tails_[wait * 0x9e3779b97f4a7c15ULL >> (64U - tail_bits)];
    if (tail.wait == wait && tail.slot != no_id && entries_[tail.slot].precedes(place)) {
      entries_[tail.slot].next = slot;
    } else {
      heap_.push_back({place, slot});
      std::push_heap(heap_.begin(), heap_.end(),
                     [](const Head& a, const Head& b) { return b.place < a.place; });
      next_ = heap_.front().place.at;
    }
    tail = {wait, slot};
  }

  Payload pop() {
    expects(!heap_.empty(), "the queue is not empty");
    const Id slot = heap_.front().slot;
    Entry& entry = entries_[slot];
    if (entry.next == no_id) {
      const Head last = heap_.back();
      heap_.pop_back();
      if (!heap_.empty()) replace_first(last);
    } else {
      const Entry& follower = entries_[entry.next];
      if (follower.next != no_id) prefetch(entries_[follower.next]);
      replace_first({follower.place, entry.next});
    }
    next_ = heap_.empty() ? never : heap_.front().place.at;
    entry.place.at = never;
    entry.next = free_;
    free_ = slot;
    return entry.payload;
  }

  [[nodiscard]] Time next() const { return next_; }
  /// This and `follower` need a queue that is not empty.
  [[nodiscard]] const Payload& first() const { return entries_[heap_.front().slot].payload; }
  /// The event behind the first in its chain, or null.
  [[nodiscard]] const Payload* follower() const {
    const Id slot = entries_[heap_.front().slot].next;
    return slot == no_id ? nullptr : &entries_[slot].payload;
  }

 private:
  static constexpr unsigned tail_bits = 6;

  struct Place {
    Time at;
    std::uint64_t order;

    bool operator<(const Place& other) const {
      return at != other.at ? at < other.at : order < other.order;
    }
  };

  /// A free one is due `never`, and its `next` is the next free one.
  struct Entry {
    Place place;
    Id next;
    Payload payload;

    [[nodiscard]] bool precedes(const Place& later) const { return next == no_id && place < later; }
  };

  struct Head {
    Place place;
    Id slot;
  };

  struct Tail {
    std::uint64_t wait = 0;
    Id slot = no_id;
  };

  Id store(const Entry& entry) {
    if (free_ == no_id) {
      entries_.push_back(entry);
      return static_cast<Id>(entries_.size() - 1);
    }
    const Id slot = free_;
    free_ = entries_[slot].next;
    entries_[slot] = entry;
    return slot;
  }

  void replace_first(const Head& head) {
    std::size_t hole = 0;
    for (std::size_t child = 1; child < heap_.size(); child = 2 * hole + 1) {
      if (child + 1 < heap_.size() && heap_[child + 1].place < heap_[child].place) ++child;
      if (head.place < heap_[child].place) break;
      heap_[hole] = heap_[child];
      hole = child;
    }
    heap_[hole] = head;
  }

  Time next_ = never;
  std::vector<Head> heap_;
  std::vector<Entry> entries_;
  Id free_ = no_id;
  std::uint64_t pushed_ = 0;
  std::array<Tail, 1U << tail_bits> tails_;
};

}  // namespace fleet::detail
