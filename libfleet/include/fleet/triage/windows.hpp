#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "fleet/model/verdict.hpp"
#include "fleet/triage/scope.hpp"

// Two ways to keep, for each bucket, the latest signal of each distinct value, oldest first.
namespace fleet::detail {

/// A signal as a count remembers it. A blank one is older than any window.
struct Sighting {
  Evidence seen{std::numeric_limits<Time>::min()};
  std::uint64_t value = std::numeric_limits<std::uint64_t>::max();  ///< What makes it distinct.

  void fields(auto& archive) { archive(seen, value); }
};

using Sightings = std::span<const Sighting>;

/// Those at or after `from`.
inline Sightings since(Sightings all, Time from) {
  while (!all.empty() && all.front().seen.at < from) all = all.subspan(1);
  return all;
}

/// For a count that needs only a few: each bucket is a shift register of that length, so adding to
/// it takes no allocation and no branch that is hard to predict.
class ShortWindows {
 public:
  static constexpr std::uint32_t longest = 8;

  /// `expected` is a guess at the number of buckets, which saves moving the table as it grows.
  ShortWindows(std::size_t length, Id expected) : length_(length), expected_(expected) {}

  [[gnu::always_inline]] std::span<Sighting> operator[](Id bucket) {
    if (bucket >= buckets_) [[unlikely]] {
      grow(bucket);
    }
    return {all_.data() + bucket * length_, length_};
  }

  [[gnu::always_inline]] static void push(std::span<Sighting> window, const Evidence& seen,
                                          std::uint64_t value) {
    Sighting* slot = window.data();
    for (Sighting& old : window) slot = old.value == value ? &old : slot;
    // Swapping through a carried entry keeps this from becoming a call to memmove.
    Sighting carried{seen, value};
    for (Sighting* next = &window.back(); next != slot; --next) std::swap(*next, carried);
    *slot = carried;
  }

  [[nodiscard]] Sightings entries(Id bucket) const {
    return bucket < buckets_ ? Sightings{all_.data() + bucket * length_, length_} : Sightings{};
  }

  /// Takes any id, without a branch on it.
  [[gnu::always_inline]] void prefetch(Id bucket) const {
    if (buckets_ == 0) return;
    const Sighting* first = all_.data() + std::min(bucket, buckets_ - 1) * length_;
    __builtin_prefetch(first);
    __builtin_prefetch(first + length_ / 2);
    __builtin_prefetch(&first[length_ - 1].value);
  }

  void clear(Id bucket) {
    if (bucket < buckets_) std::fill_n((*this)[bucket].begin(), length_, Sighting{});
  }

  void fields(auto& archive) {
    archive(all_);
    buckets_ = static_cast<Id>(all_.size() / length_);
  }

 private:
  [[gnu::noinline]] void grow(Id bucket) {
    all_.reserve(expected_ * length_);
    buckets_ = bucket + bucket / 4 + 8;
    if (bucket < expected_) buckets_ = std::min(buckets_, expected_);
    all_.resize(buckets_ * length_);
  }

  std::size_t length_;
  Id expected_;
  Id buckets_ = 0;
  std::vector<Sighting> all_;
};

/// For any count: each bucket is a queue.
class LongWindows {
 public:
  /// Drops what is older than `from`, and the oldest beyond `limit`.
  void push(Id bucket, const Sighting& entry, bool repeats, Time from, std::size_t limit) {
    auto& [queue, first] = grown_to(windows_, bucket);
    if (repeats) {
      const auto same = [&](const Sighting& old) { return old.value == entry.value; };
      queue.erase(std::remove_if(queue.begin() + first, queue.end(), same), queue.end());
    }
    queue.push_back(entry);
    const std::size_t kept = std::min(limit, since(entries(bucket), from).size());
    first = std::ssize(queue) - static_cast<std::ptrdiff_t>(kept);
    if (2 * kept < queue.size())
      queue.erase(queue.begin(), queue.begin() + std::exchange(first, 0));
  }

  /// Null for an empty bucket.
  Sighting* newest(Id bucket) {
    return entries(bucket).empty() ? nullptr : &windows_[bucket].queue.back();
  }

  [[nodiscard]] Sightings entries(Id bucket) const {
    if (bucket >= windows_.size()) return {};
    return Sightings{windows_[bucket].queue}.subspan(windows_[bucket].first);
  }

  void clear(Id bucket) {
    if (bucket < windows_.size()) windows_[bucket] = {};
  }

  void sweep(Time from) {
    for (Id bucket = 0; bucket < windows_.size(); ++bucket) {
      if (since(entries(bucket), from).empty()) clear(bucket);
    }
  }

  [[nodiscard]] std::size_t buckets() const { return windows_.size(); }
  void fields(auto& archive) { archive(windows_); }

 private:
  struct Window {
    std::vector<Sighting> queue;
    std::ptrdiff_t first = 0;

    void fields(auto& archive) { archive(queue, first); }
  };

  std::vector<Window> windows_;
};

}  // namespace fleet::detail
