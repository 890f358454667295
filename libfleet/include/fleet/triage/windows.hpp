#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "fleet/kernel/prefetch.hpp"
#include "fleet/model/verdict.hpp"
#include "fleet/triage/scope.hpp"

// Three ways to keep, for each bucket, the latest signal of each distinct value. The first two take
// no allocation and no branch that is hard to predict.
namespace fleet::detail {

/// Older than any window.
inline constexpr Time blank_time = std::numeric_limits<Time>::min();

/// What `Evidence` adds to a time. It is kept apart, so that a count alone touches less memory.
struct Provenance {
  NodeId node = no_id;
  JobId job = no_id;
  NameId file = no_id;
  std::uint32_t line = 0;

  static Provenance of(const Signal& signal) {
    return {signal.node, signal.job, signal.file, signal.line};
  }
  [[nodiscard]] Evidence at(Time time) const { return {time, node, job, file, line}; }
  void fields(auto& archive) { archive(node, job, file, line); }
};

/// For a count in which a signal can repeat only the newest: each bucket is a ring of times.
class RingWindows {
 public:
  static constexpr std::uint32_t longest = 16;

  explicit RingWindows(std::uint32_t length) : length_(length) {}

  [[nodiscard]] Id buckets() const { return static_cast<Id>(heads_.size()); }

  void resize(Id buckets, bool with_provenance) {
    heads_.resize(buckets);
    times_.resize(first(buckets), blank_time);
    if (with_provenance) provenance_.resize(times_.size());
  }

  [[nodiscard]] Time newest(Id bucket) const { return times_[first(bucket) + heads_[bucket]]; }

  /// It takes the place of the newest if it `repeats` it, and else of the oldest. Returns the time
  /// that is then the oldest.
  [[gnu::always_inline]] Time push(Id bucket, Time at, const Signal& signal, bool repeats) {
    const std::size_t start = first(bucket);
    const std::uint32_t head = wrap(heads_[bucket] + (repeats ? 0U : 1U));
    times_[start + head] = at;
    if (!provenance_.empty()) provenance_[start + head] = Provenance::of(signal);
    const Time oldest = times_[start + wrap(head + 1)];
    heads_[bucket] = static_cast<std::uint16_t>(head);
    return oldest;
  }

  /// An `age` of 0 is the newest.
  [[nodiscard]] Evidence entry(Id bucket, std::uint32_t age) const {
    const std::size_t place = first(bucket) + wrap(heads_[bucket] + length_ - age);
    return (provenance_.empty() ? Provenance{} : provenance_[place]).at(times_[place]);
  }

  [[gnu::always_inline]] void prefetch(Id bucket) const {
    const std::size_t start = first(bucket);
    detail::prefetch(times_[start], times_[start + length_ - 1]);
  }

  void clear(Id bucket) { std::fill_n(&times_[first(bucket)], length_, blank_time); }
  void fields(auto& archive) { archive(heads_, times_, provenance_); }

 private:
  [[nodiscard]] std::size_t first(Id bucket) const { return std::size_t{bucket} * length_; }
  [[nodiscard]] std::uint32_t wrap(std::uint32_t place) const {
    return std::min(place, place - length_);  // Short of the length, the difference is huge.
  }

  std::uint32_t length_;
  std::vector<std::uint16_t> heads_;  ///< Where each ring has its newest.
  std::vector<Time> times_;
  std::vector<Provenance> provenance_;  ///< As `times_`, or empty.
};

/// For a count of a few distinct nodes or jobs: each bucket is a shift register.
class ShortWindows {
 public:
  static constexpr std::uint32_t length = 3;

  [[nodiscard]] Id buckets() const { return static_cast<Id>(all_.size()); }

  void resize(Id buckets, bool with_provenance) {
    all_.resize(buckets);
    if (with_provenance) provenance_.resize(buckets);
  }

  [[nodiscard]] Time time(Id bucket, std::uint32_t age) const {
    return all_[bucket].times[length - 1 - age];
  }

  /// It takes the place of the one with the same id, or else of the oldest.
  [[gnu::always_inline]] void push(Id bucket, Time at, const Signal& signal, Id id) {
    Window& window = all_[bucket];
    const std::size_t is_newest = window.ids[1] == id ? 1 : 0;
    const std::size_t is_later = is_newest | (window.ids[0] == id ? 1 : 0);
    const auto shift = [&](auto& values, const auto& newest) {
      values = {values[1 - is_later], values[2 - is_newest], newest};
    };
    window.ids = {window.ids[1 - is_newest], id};
    shift(window.times, at);
    if (!provenance_.empty()) shift(provenance_[bucket], Provenance::of(signal));
  }

  [[nodiscard]] Evidence entry(Id bucket, std::uint32_t age) const {
    return (provenance_.empty() ? Provenance{} : provenance_[bucket][length - 1 - age])
        .at(time(bucket, age));
  }

  [[gnu::always_inline]] void prefetch(Id bucket) const {
    detail::prefetch(all_[bucket]);
    if (!provenance_.empty()) detail::prefetch(provenance_[bucket]);
  }

  void clear(Id bucket) { all_[bucket] = {}; }
  void fields(auto& archive) { archive(all_, provenance_); }

 private:
  struct alignas(cache_line / 2) Window {
    std::array<Time, length> times{blank_time, blank_time, blank_time};  ///< Oldest first.
    std::array<Id, length - 1> ids{no_id, no_id};  ///< The oldest goes whatever its id.

    void fields(auto& archive) { archive(times, ids); }
  };

  std::vector<Window> all_;
  std::vector<std::array<Provenance, length>> provenance_;  ///< As `all_`, or empty.
};

/// A signal, as a long window stores it.
struct Occurrence {
  Evidence seen;
  std::uint64_t value = 0;  ///< What makes it distinct.

  void fields(auto& archive) { archive(seen, value); }
};

using Occurrences = std::span<const Occurrence>;

/// Those at or after `from`.
inline Occurrences since(Occurrences all, Time from) {
  while (!all.empty() && all.front().seen.at < from) all = all.subspan(1);
  return all;
}

/// For any count: each bucket is a queue.
class LongWindows {
 public:
  /// Drops what is older than `from`, and the oldest beyond `limit`.
  void push(Id bucket, const Occurrence& entry, bool repeats, Time from, std::size_t limit) {
    auto& [queue, first] = grown_to(windows_, bucket);
    if (repeats) {
      const auto same = [&](const Occurrence& old) { return old.value == entry.value; };
      queue.erase(std::remove_if(queue.begin() + first, queue.end(), same), queue.end());
    }
    queue.push_back(entry);
    const std::size_t kept = std::min(limit, since(entries(bucket), from).size());
    first = std::ssize(queue) - static_cast<std::ptrdiff_t>(kept);
    if (2 * kept < queue.size())
      queue.erase(queue.begin(), queue.begin() + std::exchange(first, 0));
  }

  /// Null for an empty bucket.
  Occurrence* newest(Id bucket) {
    return entries(bucket).empty() ? nullptr : &windows_[bucket].queue.back();
  }

  [[nodiscard]] Occurrences entries(Id bucket) const {
    if (bucket >= windows_.size()) return {};
    return Occurrences{windows_[bucket].queue}.subspan(windows_[bucket].first);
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
    std::vector<Occurrence> queue;
    std::ptrdiff_t first = 0;

    void fields(auto& archive) { archive(queue, first); }
  };

  std::vector<Window> windows_;
};

}  // namespace fleet::detail
