#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "fleet/kernel/time.hpp"

namespace fleet::detail {

/// Events by time, then phase, then order of insertion.
template <class Payload>
class EventQueue {
 public:
  void push(Time at, std::uint8_t phase, const Payload& payload) {
    heap_.push_back({at, std::uint64_t{phase} << 56U | ++pushed_, payload});
    std::push_heap(heap_.begin(), heap_.end(), Later{});
  }

  Payload pop() {
    std::pop_heap(heap_.begin(), heap_.end(), Later{});
    const Payload payload = heap_.back().payload;
    heap_.pop_back();
    return payload;
  }

  [[nodiscard]] Time next() const { return heap_.empty() ? never : heap_.front().at; }

 private:
  struct Entry {
    Time at;
    std::uint64_t order;
    Payload payload;
  };

  struct Later {
    bool operator()(const Entry& a, const Entry& b) const {
      return a.at != b.at ? a.at > b.at : a.order > b.order;
    }
  };

  std::vector<Entry> heap_;
  std::uint64_t pushed_ = 0;
};

}  // namespace fleet::detail
