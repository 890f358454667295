#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "fleet/model/verdict.hpp"
#include "fleet/triage/scope.hpp"

namespace fleet::detail {

/// A verdict carries this many signals at most, and a count that needs fewer stops rising here.
inline constexpr std::uint32_t evidence_limit = 16;

/// A rule's `count`: for each bucket, the latest signal of each distinct value in the window.
class Counter {
 public:
  struct Tally {
    std::uint32_t count = 0;
    bool holds = false;
  };

  Counter() = default;
  explicit Counter(const Count& count)
      : count_(count),
        limit_(count.rising ? std::numeric_limits<std::uint32_t>::max()
                            : std::max(count.at_least, evidence_limit)) {}

  Tally add(Id bucket, const Signal& signal) {
    if (count_.distinct == Distinct::job && signal.job == no_id) return {};
    // A signal that had to wait can arrive behind a later one.
    latest_ = std::max(latest_, signal.at);
    if (count_.within != never && ++adds_since_sweep_ > 4 * windows_.size() + 1024) sweep();
    Window& window = grown_to(windows_, bucket);
    window.erase(window.begin(), window.end() - std::ssize(live(window, latest_)));
    Entry entry{{latest_, signal.node, signal.job, signal.file, signal.line}, value_of(signal)};
    if (count_.burst > 0 && !window.empty() && latest_ - window.back().seen.at <= count_.burst) {
      window.back().seen = entry.seen;
      return tally(window, latest_);
    }
    if (count_.distinct != Distinct::signal) {
      std::erase_if(window, [&](const Entry& old) { return old.value == entry.value; });
    }
    if (window.size() == limit_) window.erase(window.begin());
    window.push_back(entry);
    return tally(window, latest_);
  }

  [[nodiscard]] Tally peek(Id bucket, Time now) const { return tally(live(bucket, now), now); }

  [[nodiscard]] std::vector<Evidence> evidence(Id bucket, Time now) const {
    Entries entries = live(bucket, now);
    entries = entries.last(std::min<std::size_t>(entries.size(), evidence_limit));
    std::vector<Evidence> latest;
    latest.reserve(entries.size());
    for (const Entry& entry : entries) latest.push_back(entry.seen);
    return latest;
  }

  void forget(Id bucket) {
    if (bucket < windows_.size()) windows_[bucket].clear();
  }

  void fields(auto& archive) { archive(windows_, latest_); }

 private:
  struct Entry {
    Evidence seen;
    std::uint64_t value = 0;

    void fields(auto& archive) { archive(seen, value); }
  };
  using Window = std::vector<Entry>;  ///< Oldest first.
  using Entries = std::span<const Entry>;

  [[nodiscard]] std::uint64_t value_of(const Signal& signal) const {
    switch (count_.distinct) {
      case Distinct::node:
        return signal.node;
      case Distinct::job:
        return signal.job;
      case Distinct::gpu:
        return pair_key(signal.node, signal.gpu);
      case Distinct::whole_day:
        return static_cast<std::uint64_t>(signal.at / day);
      case Distinct::signal:
        break;
    }
    return 0;
  }

  [[nodiscard]] Entries live(Entries entries, Time now) const {
    while (!entries.empty() && now - entries.front().seen.at > count_.within) {
      entries = entries.subspan(1);
    }
    return entries;
  }

  [[nodiscard]] Entries live(Id bucket, Time now) const {
    return bucket < windows_.size() ? live(windows_[bucket], now) : Entries{};
  }

  [[nodiscard]] Tally tally(Entries entries, Time now) const {
    const auto count = static_cast<std::uint32_t>(entries.size());
    return {count, count >= count_.at_least && (!count_.rising || rises(entries, now))};
  }

  /// A window without end is taken to begin at its first signal.
  [[nodiscard]] bool rises(Entries entries, Time now) const {
    if (entries.empty()) return false;
    const Duration span = count_.within == never ? now - entries.front().seen.at : count_.within;
    // The later half holds more exactly when it holds the median.
    return now - entries[(entries.size() - 1) / 2].seen.at < span / 2;
  }

  void sweep() {
    adds_since_sweep_ = 0;
    for (Window& window : windows_) {
      if (live(window, latest_).empty()) window = Window{};
    }
  }

  Count count_;
  std::uint32_t limit_ = 0;
  std::vector<Window> windows_;
  Time latest_ = 0;
  std::size_t adds_since_sweep_ = 0;
};

}  // namespace fleet::detail
