#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/kernel/names.hpp"

namespace fleet::io::detail {

/// Remembers the number that a text stood for. A text of up to 16 bytes lies in its slot, so
/// finding it costs one cache line and no call. Texts hold no zero byte, and 16 bytes can be
/// read from the start of each.
class TextMemo {
 public:
  /// `no_id` if it was never remembered.
  [[nodiscard]] Id find(std::string_view text) const {
    if (text.size() <= 16) return slots_[place_of(key_of(text))].value;
    const Id index = long_texts_.find(text);
    return index == no_id ? no_id : long_values_[index];
  }

  /// Starts to fetch the memory that `find` will need.
  void expect(std::string_view text) const {
    if (text.size() <= 16) __builtin_prefetch(&slots_[hash_of(key_of(text)) & (slots_.size() - 1)]);
  }

  void remember(std::string_view text, Id value) {
    if (find(text) != no_id) return;
    if (text.size() > 16) {
      long_texts_.intern(text);
      long_values_.push_back(value);
      return;
    }
    if (2 * ++count_ > slots_.size()) {
      for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (slot.value != no_id) slots_[place_of(slot)] = slot;
      }
    }
    Slot slot = key_of(text);
    slot.value = value;
    slots_[place_of(slot)] = slot;
  }

 private:
  /// The text, filled up with zeros.
  struct Slot {
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
    Id value = no_id;
  };

  // It has no branches, since the length of the next text is hard to predict.
  static Slot key_of(std::string_view text) {
    static constexpr std::array<std::uint64_t, 4> masks{UINT64_MAX, UINT64_MAX, 0, 0};
    std::array<std::uint64_t, 2> words{};
    std::array<std::uint64_t, 2> mask{};
    std::memcpy(words.data(), text.data(), 16);
    std::memcpy(mask.data(), reinterpret_cast<const char*>(masks.data()) + 16 - text.size(), 16);
    return {words[0] & mask[0], words[1] & mask[1]};
  }

  static std::size_t hash_of(const Slot& key) {
    return fleet::detail::mix(key.head * 0x9e3779b97f4a7c15ULL + key.tail);
  }

  [[nodiscard]] std::size_t place_of(const Slot& key) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t place = hash_of(key);; ++place) {
      const Slot& slot = slots_[place & mask];
      const bool same = ((slot.head ^ key.head) | (slot.tail ^ key.tail)) == 0;
      if (same || slot.value == no_id) return place & mask;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::size_t count_ = 0;
  Names long_texts_;
  std::vector<Id> long_values_;
};

}  // namespace fleet::io::detail
