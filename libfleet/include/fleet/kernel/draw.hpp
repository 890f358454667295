#pragma once

#include <cstdint>
#include <string_view>

#include "fleet/kernel/hash.hpp"
#include "fleet/kernel/math.hpp"

namespace fleet::detail {

/// A random draw as a pure hash of seed, purpose, entity and occurrence. No draw disturbs another,
/// so two policies see the same random numbers.
class Draw {
 public:
  constexpr Draw() = default;
  constexpr Draw(std::uint64_t seed, std::string_view purpose)
      : bits_(combine(seed, hash_text(purpose))) {}

  [[nodiscard]] constexpr Draw of(std::string_view entity) const { return of(hash_text(entity)); }
  [[nodiscard]] constexpr Draw of(std::uint64_t occurrence) const {
    Draw next;
    next.bits_ = combine(bits_, occurrence);
    return next;
  }

  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }
  /// Strictly between 0 and 1.
  [[nodiscard]] constexpr double uniform() const {
    return (static_cast<double>(bits_ >> 12U) + 0.5) * 0x1p-52;
  }
  [[nodiscard]] constexpr bool chance(double probability) const { return uniform() < probability; }
  /// From 0 to `bound - 1`.
  [[nodiscard]] constexpr std::uint64_t below(std::uint64_t bound) const { return bits_ % bound; }
  /// With a mean of 1.
  [[nodiscard]] constexpr double exponential() const { return -portable_log(uniform()); }

 private:
  std::uint64_t bits_ = 0;
};

}  // namespace fleet::detail
