#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "fleet/kernel/hash.hpp"
#include "fleet/kernel/ids.hpp"

namespace fleet::detail {

/// Gives each distinct key a dense id, in order of first appearance. Unlike the library's hash
/// tables it cannot be walked, so no result can depend on its order.
template <std::size_t words>
class KeyIds {
 public:
  using Key = std::array<std::uint64_t, words>;

  /// `no_id` for a key that was never interned.
  [[nodiscard]] Id find(const Key& key) const {
    return slots_.empty() ? no_id : slots_[slot_of(key)].id;
  }

  Id intern(const Key& key) {
    if (2 * std::size_t{size_} >= slots_.size()) grow();
    Slot& slot = slots_[slot_of(key)];
    if (slot.id == no_id) slot = {key, size_++};
    return slot.id;
  }

 private:
  struct Slot {
    Key key{};
    Id id = no_id;

    [[nodiscard]] bool holds(const Key& other) const {
      std::uint64_t differing = 0;
      for (std::size_t word = 0; word < words; ++word) differing |= key[word] ^ other[word];
      return differing == 0;
    }
  };

  [[nodiscard]] std::size_t slot_of(const Key& key) const {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : key) hash = fold(hash, word);
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = fold(hash, 0) & mask;
    while (slots_[index].id != no_id && !slots_[index].holds(key)) index = (index + 1) & mask;
    return index;
  }

  [[gnu::noinline]] void grow() {
    const std::size_t size = slots_.empty() ? 8 : 4 * slots_.size();
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.id != no_id) slots_[slot_of(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_;
  Id size_ = 0;
};

}  // namespace fleet::detail
