#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "fleet/model/verdict.hpp"
#include "fleet/triage/windows.hpp"

namespace fleet::detail {

/// A verdict carries this many signals at most.
inline constexpr std::uint32_t evidence_limit = 16;

/// A rule's `count`. Only a trend needs more than the latest `at_least` values, so any other count
/// stops there.
class Counter {
 public:
  Counter(const Count& count, Id expected_buckets)
      : within_(count.within),
        burst_(count.burst),
        at_least_(std::max(count.at_least, 1U)),
        distinct_(count.distinct),
        rising_(count.rising),
        is_short_(!rising_ && at_least_ <= ShortWindows::longest),
        short_(at_least_, expected_buckets) {}

  /// Whether the count holds with this signal.
  [[gnu::always_inline]] bool add(Id bucket, const Signal& signal) {
    if (distinct_ == Distinct::job && signal.job == no_id) return false;
    // A signal that had to wait can arrive behind a later one.
    latest_ = std::max(latest_, signal.at);
    ++adds_;
    if (!is_short_) return add_long(bucket, signal);
    const std::span<Sighting> window = short_[bucket];
    if (burst_ > 0 && window.back().seen.at >= latest_ - burst_) {
      window.back().seen = seen(signal);
    } else {
      ShortWindows::push(window, seen(signal), value_of(signal));
    }
    return window.front().seen.at >= latest_ - within_;
  }

  [[gnu::always_inline]] void prefetch(Id bucket) const { short_.prefetch(bucket); }

  [[nodiscard]] bool holds(Id bucket, Time now) const {
    const Sightings entries = live(bucket, now);
    if (entries.size() < at_least_) return false;
    if (!rising_) return true;
    // A window without end begins at its first signal. The later half holds more than the earlier
    // exactly when it holds the median.
    const Duration span = within_ == never ? now - entries.front().seen.at : within_;
    return now - entries[(entries.size() - 1) / 2].seen.at < span / 2;
  }

  /// Fills in the count and the evidence of a verdict or a probe.
  void testify(Id bucket, Time now, auto& report) const {
    const Sightings entries = live(bucket, now);
    report.count = static_cast<std::uint32_t>(entries.size());
    report.evidence = std::vector<Evidence>(std::min(report.count, evidence_limit));
    std::transform(entries.end() - std::ssize(report.evidence), entries.end(),
                   report.evidence.begin(), [](const Sighting& entry) { return entry.seen; });
  }

  void forget(Id bucket) {
    short_.clear(bucket);
    long_.clear(bucket);
  }

  void fields(auto& archive) { archive(short_, long_, latest_, adds_, sweep_at_); }

 private:
  [[nodiscard]] Evidence seen(const Signal& signal) const {
    return {latest_, signal.node, signal.job, signal.file, signal.line};
  }

  [[nodiscard, gnu::always_inline]] std::uint64_t value_of(const Signal& signal) const {
    if (distinct_ == Distinct::node) return signal.node;
    if (distinct_ == Distinct::job) return signal.job;
    if (distinct_ == Distinct::gpu) return pair_key(signal.node, signal.gpu);
    return distinct_ == Distinct::signal ? adds_ : static_cast<std::uint64_t>(signal.at / day);
  }

  [[nodiscard]] Sightings live(Id bucket, Time now) const {
    return since(is_short_ ? short_.entries(bucket) : long_.entries(bucket), now - within_);
  }

  [[gnu::noinline]] bool add_long(Id bucket, const Signal& signal) {
    if (adds_ >= sweep_at_) sweep();
    Sighting* newest = long_.newest(bucket);
    if (burst_ > 0 && newest != nullptr && latest_ - newest->seen.at <= burst_) {
      newest->seen = seen(signal);
    } else {
      long_.push(bucket, {seen(signal), value_of(signal)}, distinct_ != Distinct::signal,
                 latest_ - within_, rising_ ? std::numeric_limits<std::size_t>::max() : at_least_);
    }
    return holds(bucket, latest_);
  }

  [[gnu::noinline]] void sweep() {
    sweep_at_ = adds_ + 4 * long_.buckets() + 1024;
    if (within_ == never) return;
    long_.sweep(latest_ - std::max(within_, burst_));
  }

  Duration within_;
  Duration burst_;
  std::uint32_t at_least_;
  Distinct distinct_;
  bool rising_;
  bool is_short_;
  Time latest_ = 0;
  std::uint64_t adds_ = 0;
  std::uint64_t sweep_at_ = 1024;
  ShortWindows short_;
  LongWindows long_;
};

}  // namespace fleet::detail
