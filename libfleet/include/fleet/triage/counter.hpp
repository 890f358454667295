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
/// stops there. A signal older than its bucket's newest counts at the newest's time.
class Counter {
 public:
  /// `wait` is how late a signal can come, after waiting for the rule's `for` or `unless`.
  /// `expected_buckets` is a guess, which saves moving the tables as they grow.
  Counter(const Count& count, Duration wait, Id expected_buckets)
      : within_(count.within),
        burst_(count.burst),
        at_least_(std::max(count.at_least, 1U)),
        distinct_(count.distinct),
        rising_(count.rising),
        store_(store()),
        ring_(at_least_),
        expected_(expected_buckets),
        kept_for_(after(wait, std::max(within_, burst_))) {}

  /// Returns the bucket if the count holds with this signal, and else `no_id`.
  [[gnu::always_inline]] Id add(Id bucket, const Signal& signal) {
    if (bucket >= ready_) [[unlikely]] {
      return add_slowly(bucket, signal);
    }
    return add_at_once(bucket, signal);
  }

  /// Takes any id.
  [[gnu::always_inline]] void prefetch(Id bucket) const {
    if (bucket >= ready_) return;
    store_ == Store::ring ? ring_.prefetch(bucket) : short_.prefetch(bucket);
  }

  [[nodiscard]] bool holds(Id bucket, Time now) const {
    const std::uint32_t count = size(bucket, now);
    if (count < at_least_ || !rising_) return count >= at_least_;
    // A window without end begins at its first signal. The later half holds more than the earlier
    // exactly when it holds the median.
    const Duration span = within_ == never ? now - entry(bucket, count - 1).at : within_;
    return now - entry(bucket, count / 2).at < span / 2;
  }

  /// Fills in the count and the evidence of a verdict or a probe.
  void add_evidence(Id bucket, Time now, auto& report) const {
    report.count = size(bucket, now);
    std::uint32_t age = std::min(report.count, evidence_limit);
    report.evidence = std::vector<Evidence>(age);
    for (Evidence& each : report.evidence) each = entry(bucket, --age);
  }

  void forget(Id bucket) {
    if (store_ == Store::queue) return long_.clear(bucket);
    if (bucket < ready_) store_ == Store::ring ? ring_.clear(bucket) : short_.clear(bucket);
  }

  void fields(auto& archive) {
    archive(ring_, short_, long_, adds_, sweep_at_);
    ready_ = std::max(ring_.buckets(), short_.buckets());
  }

  bool keeps_evidence = true;  ///< Set it before the first signal.

 private:
  enum class Store : std::uint8_t { ring, shift_register, queue };

  [[nodiscard]] Store store() const {
    if (rising_ || (burst_ > 0 && distinct_ != Distinct::signal)) return Store::queue;
    if (distinct_ == Distinct::signal || distinct_ == Distinct::whole_day) {
      return at_least_ <= RingWindows::longest ? Store::ring : Store::queue;
    }
    const bool fits = distinct_ != Distinct::gpu && at_least_ <= ShortWindows::length;
    return fits ? Store::shift_register : Store::queue;
  }

  [[gnu::always_inline]] Id add_at_once(Id bucket, const Signal& signal) {
    if (store_ == Store::ring) {
      const Time newest = ring_.newest(bucket);
      const Time at = std::max(signal.at, newest);
      const bool repeats = distinct_ == Distinct::whole_day ? newest >= at - at % day
                                                            : burst_ > 0 && newest >= at - burst_;
      return ring_.push(bucket, at, signal, repeats) >= at - within_ ? bucket : no_id;
    }
    const Id id = distinct_ == Distinct::job ? signal.job : signal.node;
    if (id == no_id) return no_id;
    const Time at = std::max(signal.at, short_.time(bucket, 0));
    short_.push(bucket, at, signal, id);
    return short_.time(bucket, at_least_ - 1) >= at - within_ ? bucket : no_id;
  }

  [[gnu::noinline]] Id add_slowly(Id bucket, const Signal& signal) {
    if (bucket == no_id || (distinct_ == Distinct::job && signal.job == no_id)) return no_id;
    if (store_ == Store::queue) return add_long(bucket, signal) ? bucket : no_id;
    // Only a rule that keeps meeting new buckets gets room for all that are expected.
    const bool is_busy = ++adds_ > 4 && bucket < expected_;
    ready_ = is_busy ? expected_ : bucket + bucket / 4 + 8;
    if (bucket < expected_) ready_ = std::min(ready_, expected_);
    if (store_ == Store::ring) {
      ring_.resize(ready_, keeps_evidence);
    } else {
      short_.resize(ready_, keeps_evidence);
    }
    return add_at_once(bucket, signal);
  }

  /// An `age` of 0 is the newest.
  [[nodiscard]] Evidence entry(Id bucket, std::uint32_t age) const {
    if (store_ == Store::queue) return long_.entries(bucket).rbegin()[age].seen;
    return store_ == Store::ring ? ring_.entry(bucket, age) : short_.entry(bucket, age);
  }

  /// How many are in the window that ends at `now`.
  [[nodiscard]] std::uint32_t size(Id bucket, Time now) const {
    if (store_ == Store::queue) {
      return static_cast<std::uint32_t>(since(long_.entries(bucket), now - within_).size());
    }
    std::uint32_t count = 0;
    while (bucket < ready_ && count < at_least_ && entry(bucket, count).at >= now - within_) {
      ++count;
    }
    return count;
  }

  [[nodiscard]] std::uint64_t value_of(const Signal& signal, Time at) const {
    if (distinct_ == Distinct::node) return signal.node;
    if (distinct_ == Distinct::job) return signal.job;
    if (distinct_ == Distinct::gpu) return pair_key(signal.node, signal.gpu);
    return distinct_ == Distinct::signal ? adds_ : static_cast<std::uint64_t>(at / day);
  }

  bool add_long(Id bucket, const Signal& signal) {
    if (++adds_ >= sweep_at_) sweep(signal.at);
    Occurrence* newest = long_.newest(bucket);
    const Time at = newest == nullptr ? signal.at : std::max(signal.at, newest->seen.at);
    const Evidence seen{at, signal.node, signal.job, signal.file, signal.line};
    if (burst_ > 0 && newest != nullptr && at - newest->seen.at <= burst_) {
      newest->seen = seen;
    } else {
      long_.push(bucket, {seen, value_of(signal, at)}, distinct_ != Distinct::signal, at - within_,
                 rising_ ? std::numeric_limits<std::size_t>::max() : at_least_);
    }
    return holds(bucket, at);
  }

  [[gnu::noinline]] void sweep(Time now) {
    sweep_at_ = adds_ + 4 * long_.buckets() + 1024;
    if (kept_for_ != never) long_.sweep(now - kept_for_);
  }

  Id ready_ = 0;  ///< The buckets of the ring or the shift register.
  Duration within_;
  Duration burst_;
  std::uint32_t at_least_;
  Distinct distinct_;
  bool rising_;
  Store store_;
  RingWindows ring_;
  ShortWindows short_;
  LongWindows long_;
  Id expected_;
  Duration kept_for_;
  std::uint64_t adds_ = 0;  ///< Of those that took the slow way.
  std::uint64_t sweep_at_ = 1024;
};

}  // namespace fleet::detail
