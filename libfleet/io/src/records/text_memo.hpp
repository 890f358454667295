#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/kernel/names.hpp"

namespace fleet::io::detail {

/// Remembers the number that a text stood for. A text of up to 16 bytes lies in its slot, so
/// finding it costs one cache line and no call.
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
  /// The head and the tail overlap where the text is short.
  struct Slot {
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
    std::uint32_t size = 0;
    Id value = no_id;
  };

  template <class Word>
  static Slot ends_of(std::string_view text) {
    Word head = 0;
    Word tail = 0;
    std::memcpy(&head, text.data(), sizeof head);
    std::memcpy(&tail, text.data() + text.size() - sizeof tail, sizeof tail);
    return {head, tail, static_cast<std::uint32_t>(text.size())};
  }

  static Slot key_of(std::string_view text) {
    if (text.size() >= 8) return ends_of<std::uint64_t>(text);
    if (text.size() >= 4) return ends_of<std::uint32_t>(text);
    if (text.size() >= 2) return ends_of<std::uint16_t>(text);
    return text.empty() ? Slot{} : ends_of<std::uint8_t>(text);
  }

  static std::size_t hash_of(const Slot& key) {
    return fleet::detail::mix(key.head * 0x9e3779b97f4a7c15ULL + key.tail);
  }

  [[nodiscard]] std::size_t place_of(const Slot& key) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t place = hash_of(key);; ++place) {
      const Slot& slot = slots_[place & mask];
      const bool same = slot.head == key.head && slot.tail == key.tail && slot.size == key.size;
      if (same || slot.value == no_id) return place & mask;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::size_t count_ = 0;
  Names long_texts_;
  std::vector<Id> long_values_;
};

}  // namespace fleet::io::detail
