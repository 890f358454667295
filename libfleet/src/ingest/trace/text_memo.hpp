#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/kernel/names.hpp"
#include "fleet/kernel/prefetch.hpp"

namespace fleet::io {

/// Remembers the number that a text stood for. A text of up to 16 bytes lies in its bucket, so
/// finding it costs one cache line and no branch that is hard to predict. Texts hold no zero byte,
/// and 16 bytes can be read from the start of each.
class TextMemo {
 public:
  /// A text, ready to be looked up.
  struct Probe {
    std::string_view text;
    std::array<std::uint64_t, 2> key{};  ///< Its first bytes, filled up with zeros.
    std::uint64_t hash = 0;
  };

  static Probe probe(std::string_view text) {
    static constexpr std::array<std::uint64_t, 4> masks{UINT64_MAX, UINT64_MAX, 0, 0};
    const char* const mask =
        reinterpret_cast<const char*>(masks.data() + 2) - std::min(text.size(), sizeof(Key));
    const Key key{word_at(text.data()) & word_at(mask),
                  word_at(text.data() + 8) & word_at(mask + 8)};
    return {text, key, hash_of(key)};
  }

  /// Starts to fetch the memory that `find` will need.
  void expect(const Probe& probe) const { fleet::detail::prefetch(buckets_[probe.hash >> shift_]); }

  /// `no_id` if it was never remembered.
  [[nodiscard]] Id find(const Probe& probe) const {
    if (probe.text.size() > sizeof(Key)) return find_long(probe.text);
    for (std::size_t index = probe.hash >> shift_;; index = after(index)) {
      const Bucket& bucket = buckets_[index];
      // All ones, which is `no_id`, unless the key is there.
      const auto value_at = [&](std::size_t place) {
        const Key& held = bucket.keys[place];
        return bucket.values[place] |
               -static_cast<Id>(((held[0] ^ probe.key[0]) | (held[1] ^ probe.key[1])) != 0);
      };
      const Id value = value_at(0) & value_at(1) & value_at(2);
      // Found, or the bucket has room: as one test, it nearly always holds.
      if ((~value | static_cast<Id>(bucket.values.back() == no_id)) != 0) return value;
    }
  }

  void remember(std::string_view text, Id value) {
    const Probe fresh = probe(text);
    if (find(fresh) != no_id) return;
    if (text.size() > sizeof(Key)) {
      long_texts_.intern(text);
      long_values_.push_back(value);
      return;
    }
    if (2 * ++count_ > places * buckets_.size()) grow();
    insert(fresh.key, value);
  }

 private:
  static constexpr std::size_t places = 3;

  using Key = decltype(Probe::key);

  /// It fills from the front, and then overflows into the next.
  struct alignas(64) Bucket {
    std::array<Key, places> keys{};
    std::array<Id, places> values{no_id, no_id, no_id};
  };

  static std::uint64_t word_at(const char* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  /// Only its high bits are well mixed.
  static std::uint64_t hash_of(const Key& key) {
    const std::uint64_t bits = key[0] * 0x9e3779b97f4a7c15ULL + key[1] * 0x94d049bb133111ebULL;
    return (bits ^ bits >> 32U) * 0xbf58476d1ce4e5b9ULL;
  }

  [[nodiscard]] std::size_t after(std::size_t index) const {
    return (index + 1) & (buckets_.size() - 1);
  }

  [[nodiscard, gnu::noinline]] Id find_long(std::string_view text) const {
    const Id index = long_texts_.find(text);
    return index == no_id ? no_id : long_values_[index];
  }

  void insert(const Key& key, Id value) {
    std::size_t index = hash_of(key) >> shift_;
    while (buckets_[index].values.back() != no_id) index = after(index);
    Bucket& bucket = buckets_[index];
    std::size_t place = 0;
    while (bucket.values[place] != no_id) ++place;
    bucket.keys[place] = key;
    bucket.values[place] = value;
  }

  void grow() {
    --shift_;
    for (const Bucket& old : std::exchange(buckets_, std::vector<Bucket>(2 * buckets_.size()))) {
      for (std::size_t place = 0; place < places; ++place) {
        if (old.values[place] != no_id) insert(old.keys[place], old.values[place]);
      }
    }
  }

  std::vector<Bucket> buckets_ = std::vector<Bucket>(16);
  unsigned shift_ = 60;  ///< Takes a hash to its bucket.
  std::size_t count_ = 0;
  Names long_texts_;
  std::vector<Id> long_values_;
};

}  // namespace fleet::io
