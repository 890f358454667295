#pragma once

#include <algorithm>
#include <cstddef>

namespace fleet::detail {

inline constexpr std::size_t cache_line = 64;

/// Starts to bring the objects into the processor's cache. A large fleet's state is mostly outside
/// it, and fetches that start together cost little more than one.
template <class... Objects>
[[gnu::always_inline]] inline void prefetch(const Objects&... objects) {
  const auto fetch = []<class Object>(const Object& object) {
    const auto* const first = reinterpret_cast<const char*>(&object);
    for (std::size_t offset = 0; offset < sizeof(Object); offset += cache_line) {
      __builtin_prefetch(first + offset);
    }
    constexpr bool may_straddle = alignof(Object) < std::min(sizeof(Object), cache_line);
    if (may_straddle) __builtin_prefetch(first + sizeof(Object) - 1);
    asm volatile("");  // Or g++ drops the calls of a function that only prefetches.
  };
  (fetch(objects), ...);
}

/// At depth 0 the list itself, and at depth 1 its ends, which only the list can say where to find.
template <class List>
[[gnu::always_inline]] inline void prefetch_list(const List& list, int depth) {
  if (depth == 0) prefetch(list);
  if (depth == 1 && !list.empty()) prefetch(list.front(), list.back());
}

}  // namespace fleet::detail
