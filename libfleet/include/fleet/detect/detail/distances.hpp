#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "fleet/detect/settings.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

// Sums of Euclidean distances. Point j always goes into partial sum j mod 16, and those are added
// in order, so the width of the registers never changes a bit of the result.
namespace fleet::detail {

/// One point per machine, stored one coordinate after another.
template <std::size_t Dimensions>
using Points = std::array<std::vector<float>, Dimensions>;

inline constexpr std::size_t partial_sums = 16;

// Vectors pass by reference because their calling convention depends on the instruction set.
struct PortableLanes {
  using Vector = float __attribute__((vector_size(16)));
  static void take_root(Vector& lanes) {
#if defined(__x86_64__)
    lanes = _mm_sqrt_ps(lanes);
#else
    for (int lane = 0; lane < 4; ++lane) lanes[lane] = std::sqrt(lanes[lane]);
#endif
  }
};

template <class Lanes, std::size_t Dimensions>
float distance_sum_with(const Points<Dimensions>& points, std::size_t from) {
  using Vector = typename Lanes::Vector;
  constexpr std::size_t width = sizeof(Vector) / sizeof(float);
  const std::size_t count = points[0].size();
  std::array<const float*, Dimensions> axes{};
  std::array<float, Dimensions> origin{};
  for (std::size_t axis = 0; axis < Dimensions; ++axis) {
    axes[axis] = points[axis].data();
    origin[axis] = points[axis][from];
  }

  Vector sums[partial_sums / width] = {};
  std::size_t next = 0;
  for (; next + partial_sums <= count; next += partial_sums) {
#pragma GCC unroll 4
    for (std::size_t part = 0; part < partial_sums / width; ++part) {
      Vector squares = {};
#pragma GCC unroll 8
      for (std::size_t axis = 0; axis < Dimensions; ++axis) {
        Vector gap;
        std::memcpy(&gap, axes[axis] + next + part * width, sizeof gap);
        gap -= origin[axis];
        squares = axis == 0 ? gap * gap : squares + gap * gap;
      }
      Lanes::take_root(squares);
      sums[part] += squares;
    }
  }

  float total = 0;
  for (std::size_t lane = 0; lane < partial_sums; ++lane) total += sums[lane / width][lane % width];
  for (; next < count; ++next) {
    float squares = 0;
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      const float gap = axes[axis][next] - origin[axis];
      squares += gap * gap;
    }
    total += std::sqrt(squares);
  }
  return total;
}

#if defined(__x86_64__)
struct Avx2Lanes {
  using Vector = float __attribute__((vector_size(32)));
  [[gnu::target("avx2")]] static void take_root(Vector& lanes) {
    auto* const floats = reinterpret_cast<float*>(&lanes);
    _mm256_storeu_ps(floats, _mm256_sqrt_ps(_mm256_loadu_ps(floats)));
  }
  template <std::size_t Dimensions>
  [[gnu::target("avx2"), gnu::flatten]] static float sum(const Points<Dimensions>& points,
                                                         std::size_t from) {
    return distance_sum_with<Avx2Lanes>(points, from);
  }
};

struct Avx512Lanes {
  using Vector = float __attribute__((vector_size(64)));
  [[gnu::target("avx512f")]] static void take_root(Vector& lanes) {
    _mm512_storeu_ps(&lanes, _mm512_maskz_sqrt_ps(0xFFFF, _mm512_loadu_ps(&lanes)));
  }
  template <std::size_t Dimensions>
  [[gnu::target("avx512f"), gnu::flatten]] static float sum(const Points<Dimensions>& points,
                                                            std::size_t from) {
    return distance_sum_with<Avx512Lanes>(points, from);
  }
};
#endif

/// The widest set that this processor has, up to `widest`.
inline InstructionSet usable_set([[maybe_unused]] InstructionSet widest) {
#if defined(__x86_64__)
  if (widest >= InstructionSet::avx512 && __builtin_cpu_supports("avx512f")) {
    return InstructionSet::avx512;
  }
  if (widest >= InstructionSet::avx2 && __builtin_cpu_supports("avx2")) return InstructionSet::avx2;
#endif
  return InstructionSet::portable;
}

/// The sum of the distances from one point to all. `set` comes from `usable_set`.
template <std::size_t Dimensions>
float distance_sum(const Points<Dimensions>& points, std::size_t from,
                   [[maybe_unused]] InstructionSet set) {
#if defined(__x86_64__)
  if (set == InstructionSet::avx512) return Avx512Lanes::sum(points, from);
  if (set == InstructionSet::avx2) return Avx2Lanes::sum(points, from);
#endif
  return distance_sum_with<PortableLanes>(points, from);
}

template <std::size_t Dimensions>
std::vector<float> distance_sums(const Points<Dimensions>& points, InstructionSet set) {
  std::vector<float> sums(points[0].size());
  for (std::size_t from = 0; from < sums.size(); ++from) {
    sums[from] = distance_sum(points, from, set);
  }
  return sums;
}

}  // namespace fleet::detail
