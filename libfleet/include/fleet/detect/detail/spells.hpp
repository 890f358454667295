#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "fleet/detect/settings.hpp"
#include "fleet/kernel/ids.hpp"
#include "fleet/kernel/math.hpp"
#include "fleet/kernel/time.hpp"

namespace fleet::detail {

/// Whether so many of the machines do a thing that it cannot be called a fault.
constexpr bool is_common(std::size_t some, std::size_t all) { return some >= 3 && 5 * some >= all; }

/// Whether the periods fall on at least three separate occasions. What strikes many machines at
/// once, such as a switch, is one fault and not a habit.
inline bool recurs(std::vector<std::pair<Time, Time>> periods) {
  std::stable_sort(periods.begin(), periods.end(),
                   [](const auto& a, const auto& b) { return a.second < b.second; });
  std::size_t occasions = 0;
  Time latest = 0;
  for (const auto& [from, until] : periods) {
    if (occasions > 0 && from <= latest) continue;
    ++occasions;
    latest = until;
  }
  return occasions >= 3;
}

/// The finished spells of one kind, such as runs of lost samples, that each machine has had. They
/// tell how long a spell must be before chance is no explanation. Lengths are in samples.
class Spells {
 public:
  /// `false_alarms` is for each 1,000 machine-days.
  Spells(std::size_t peers, double false_alarms)
      : allowed_per_day_(false_alarms / 1000 / safety_factor), machines_(peers) {}

  /// Once for each row, with the machine-time that it covers.
  void observe(double machine_days) {
    if (frozen_) return;
    machine_days_ += machine_days;
    ++rows_;
  }

  void record(Id peer, std::uint32_t length, Time from, Time until) {
    if (frozen_ || length == 0) return;
    Machine& machine = machines_[peer];
    for (std::size_t level = 0; level < levels && length >> level != 0; ++level) {
      machine.tails[level].spells += 1;
      machine.tails[level].excess += static_cast<float>(length - (1U << level));
    }
    if (length > machine.longest) {
      machine.longest = length;
      machine.period = {from, until};
    }
    changed_ = true;
  }

  /// The longest spell that chance explains, or 0 if the peers have none to speak of.
  [[nodiscard]] double limit() const { return limit_; }

  /// Whether a spell is too long for chance.
  bool exceeded_by(double length) {
    // A fit takes a sort, so an old one serves for a while, but never to convict.
    if (changed_ && rows_ > fitted_at_ + (length > limit_ ? 0 : fitted_at_ / 16)) fit();
    // Early in a stream only short spells have had time to finish, so the limit is too low.
    const bool settled =
        frozen_ || (rows_ > detector_warm_up && static_cast<double>(rows_) > 4 * limit_);
    if (length > limit_ && settled) {
      shortest_passed_ = std::min(shortest_passed_, length);
      return true;
    }
    longest_refused_ = std::max(longest_refused_, length);
    return false;
  }

  /// Stops learning. Returns whether all that is known would have changed an earlier answer.
  bool freeze() {
    fit();
    frozen_ = true;
    return shortest_passed_ <= limit_ || longest_refused_ > limit_;
  }

 private:
  static constexpr std::size_t levels = 12;
  /// Several kinds of spell share the allowance, and real tails are longer than fitted ones.
  static constexpr double safety_factor = 20;

  /// The spells of at least 2^level samples, and the samples by which they pass that.
  struct Tail {
    float spells = 0;
    float excess = 0;
  };
  using Tails = std::array<Tail, levels>;

  struct Machine {
    Tails tails{};
    std::uint32_t longest = 0;
    std::pair<Time, Time> period;  ///< Of the longest.
  };

  /// Fits a geometric tail beyond each power of two and takes the longest answer, so that many
  /// short spells do not hide a few long ones. The rate of decay is itself uncertain, which makes
  /// the forecast a Lomax distribution: the fewer the spells, the longer its tail.
  [[nodiscard]] double limit_of(const Tails& tails) const {
    double limit = 0;
    for (std::size_t level = 0; level < levels && tails[level].spells >= (level == 0 ? 2.F : 3.F);
         ++level) {
      const double too_often = tails[level].spells / (allowed_per_day_ * machine_days_);
      if (!(too_often > 1)) break;
      // The prior is that spells end at once.
      const double ends = tails[level].spells + 3.0;
      const double scale = ends / portable_log(1 + ends / (tails[level].excess + 0.5));
      const double beyond = scale * (portable_pow(std::min(too_often, 1e30), 1 / ends) - 1);
      limit = std::max(limit, static_cast<double>(1U << level) - 1 + beyond);
    }
    return limit;
  }

  /// How many of `rest`, from the first, have alike spells that are a habit of the fleet.
  [[nodiscard]] std::size_t habit_among(std::span<const Machine* const> rest) const {
    std::vector<std::pair<Time, Time>> periods;
    for (const Machine* const machine : rest) {
      if (machine->longest / 8 > rest[0]->longest) break;
      periods.push_back(machine->period);
    }
    return is_common(periods.size(), machines_.size()) && recurs(periods) ? periods.size() : 0;
  }

  /// A forward search, so that bad machines do not excuse each other. It starts from the majority
  /// with the shortest spells, and adds machines for as long as those before explain them.
  void fit() {
    std::vector<const Machine*> order;
    for (const Machine& machine : machines_) {
      if (machine.longest > 0) order.push_back(&machine);
    }
    std::stable_sort(order.begin(), order.end(),
                     [](const Machine* a, const Machine* b) { return a->longest < b->longest; });
    std::size_t trusted = order.size() - std::min(order.size(), (machines_.size() - 1) / 2);
    Tails tails{};
    double limit = 0;
    for (std::size_t next = 0; next < order.size(); ++next) {
      const Machine& machine = *order[next];
      if (next >= trusted && machine.longest > limit) {
        limit = limit_of(tails);
        trusted =
            next + (machine.longest > limit ? habit_among(std::span(order).subspan(next)) : 1);
        if (trusted == next) break;
      }
      for (std::size_t level = 0; level < levels; ++level) {
        tails[level].spells += machine.tails[level].spells;
        tails[level].excess += machine.tails[level].excess;
      }
    }
    limit_ = limit_of(tails);
    fitted_at_ = rows_;
    changed_ = false;
  }

  double allowed_per_day_;
  std::vector<Machine> machines_;
  double machine_days_ = 0;
  std::size_t rows_ = 0;
  std::size_t fitted_at_ = 0;
  bool changed_ = false;
  bool frozen_ = false;
  double limit_ = 0;
  double shortest_passed_ = std::numeric_limits<double>::infinity();
  double longest_refused_ = 0;
};

}  // namespace fleet::detail
