#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/kernel/names.hpp"

namespace fleet::io::detail {

/// Remembers the number that a text stood for. A text of up to 16 bytes lies in its bucket, so
/// finding it costs one cache line and no branch that is hard to predict. Texts hold no zero byte,
/// and 16 bytes can be read from the start of each.
class TextMemo {
 public:
  /// `no_id` if it was never remembered.
  [[nodiscard]] Id find(std::string_view text) const {
    if (text.size() <= sizeof(Key)) return find(key_of(text));
    const Id index = long_texts_.find(text);
    return index == no_id ? no_id : long_values_[index];
  }

  /// Starts to fetch the memory that `find` will need.
  void expect(std::string_view text) const {
    if (text.size() <= sizeof(Key)) __builtin_prefetch(&buckets_[home_of(key_of(text))]);
  }

  void remember(std::string_view text, Id value) {
    if (find(text) != no_id) return;
    if (text.size() > sizeof(Key)) {
      long_texts_.intern(text);
      long_values_.push_back(value);
      return;
    }
    if (2 * ++count_ > places * buckets_.size()) grow();
    insert(key_of(text), value);
  }

 private:
  static constexpr std::size_t places = 3;

  /// The text, filled up with zeros.
  using Key = std::array<std::uint64_t, 2>;

  /// It fills from the front, and then overflows into the next.
  struct alignas(64) Bucket {
    std::array<Key, places> keys{};
    std::array<Id, places> values{no_id, no_id, no_id};
  };

  static Key key_of(std::string_view text) {
    static constexpr std::array<std::uint64_t, 4> masks{UINT64_MAX, UINT64_MAX, 0, 0};
    Key words{};
    Key mask{};
    std::memcpy(words.data(), text.data(), sizeof words);
    std::memcpy(mask.data(), reinterpret_cast<const char*>(masks.data() + 2) - text.size(),
                sizeof mask);
    return {words[0] & mask[0], words[1] & mask[1]};
  }

  [[nodiscard]] std::size_t home_of(const Key& key) const {
    return fleet::detail::mix(key[0] * 0x9e3779b97f4a7c15ULL + key[1]) & (buckets_.size() - 1);
  }
  [[nodiscard]] std::size_t after(std::size_t index) const {
    return (index + 1) & (buckets_.size() - 1);
  }

  [[nodiscard]] Id find(const Key& key) const {
    for (std::size_t index = home_of(key);; index = after(index)) {
      const Bucket& bucket = buckets_[index];
      // All ones, which is `no_id`, unless the key is there.
      const auto value_at = [&](std::size_t place) {
        const Key& held = bucket.keys[place];
        return bucket.values[place] |
               -static_cast<Id>(((held[0] ^ key[0]) | (held[1] ^ key[1])) != 0);
      };
      const Id value = value_at(0) & value_at(1) & value_at(2);
      // Found, or the bucket has room: as one test, it nearly always holds.
      if ((~value | static_cast<Id>(bucket.values.back() == no_id)) != 0) return value;
    }
  }

  void insert(const Key& key, Id value) {
    std::size_t index = home_of(key);
    while (buckets_[index].values.back() != no_id) index = after(index);
    Bucket& bucket = buckets_[index];
    std::size_t place = 0;
    while (bucket.values[place] != no_id) ++place;
    bucket.keys[place] = key;
    bucket.values[place] = value;
  }

  void grow() {
    for (const Bucket& old : std::exchange(buckets_, std::vector<Bucket>(2 * buckets_.size()))) {
      for (std::size_t place = 0; place < places; ++place) {
        if (old.values[place] != no_id) insert(old.keys[place], old.values[place]);
      }
    }
  }

  std::vector<Bucket> buckets_ = std::vector<Bucket>(16);
  std::size_t count_ = 0;
  Names long_texts_;
  std::vector<Id> long_values_;
};

}  // namespace fleet::io::detail
