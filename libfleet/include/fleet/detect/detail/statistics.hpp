#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

namespace fleet::detail {

/// False for NaN, and for numbers whose squares would not fit a float.
inline bool is_sample(float value) { return std::abs(value) < 1e18F; }

/// Moves the values that satisfy `goes_first` to the front, and returns where they end. It has no
/// branch on the data, which on noisy samples would be mispredicted half the time.
template <class Test>
float* partition_blindly(float* first, const float* last, const Test& goes_first) {
  float* split = first;
  for (float* next = first; next != last; ++next) {
    const float value = *next;
    *next = *split;
    *split = value;
    split += static_cast<std::ptrdiff_t>(goes_first(value));
  }
  return split;
}

/// As `std::nth_element`, and returns the value of that rank.
inline float select_rank(std::span<float> values, std::size_t rank) {
  float* first = values.data();
  float* last = first + values.size();
  float* const wanted = first + rank;
  // The limit on rounds hands a run of bad pivots to the library, which bounds the worst case.
  for (int round = 0; round < 32 && last - first > 8; ++round) {
    const float middle = first[(last - first) / 2];
    const float pivot = std::clamp(middle, std::min(*first, last[-1]), std::max(*first, last[-1]));
    float* split = partition_blindly(first, last, [=](float value) { return value < pivot; });
    if (split == first) {
      split = partition_blindly(first, last, [=](float value) { return value <= pivot; });
      if (wanted < split) return pivot;
    }
    (wanted < split ? last : first) = split;
  }
  std::nth_element(first, wanted, last);
  return *wanted;
}

/// Reorders `values`, of which there is at least one.
inline float median_of(std::span<float> values) {
  const std::size_t half = values.size() / 2;
  const float upper = select_rank(values, half);
  if (values.size() % 2 == 1) return upper;
  return (*std::max_element(values.data(), values.data() + half) + upper) / 2;
}

}  // namespace fleet::detail
