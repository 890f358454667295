#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "fleet/detect/detail/distances.hpp"

namespace fleet::detail {

/// The z-score of one point's sum of distances among all the sums. Quadratic.
template <std::size_t Dimensions>
double exact_z_score(const Points<Dimensions>& points, std::size_t point, InstructionSet set) {
  const std::vector<float> sums = distance_sums(points, set);
  const auto count = static_cast<double>(sums.size());
  double total = 0;
  for (const double sum : sums) total += sum;
  const double mean = total / count;
  double squares = 0;
  for (const double sum : sums) squares += (sum - mean) * (sum - mean);
  return squares > 0 ? (sums[point] - mean) / std::sqrt(squares / count) : 0;
}

/// Finds the point with the highest sum of distances without computing most of the sums. If a point
/// lies r from the centroid and the mean of r² is v, its mean distance to all points is at least r
/// (by convexity) and at most √(r² + v) (the root mean square).
template <std::size_t Dimensions>
class Farthest {
 public:
  /// Of equal sums, the first wins.
  std::size_t find(const Points<Dimensions>& points, InstructionSet set) {
    measure_radii(points);
    std::size_t best = std::max_element(radii2_.begin(), radii2_.end()) - radii2_.begin();
    sum_ = distance_sum(points, best, set);
    double reach2 = least_rival_radius2();
    for (std::size_t rival = 0; rival < radii2_.size(); ++rival) {
      if (radii2_[rival] < reach2) continue;
      const auto shared = [&](const auto& axis) { return axis[rival] == axis[best]; };
      if (rival >= best && std::all_of(points.begin(), points.end(), shared)) continue;
      const float sum = distance_sum(points, rival, set);
      if (sum < sum_ || (sum == sum_ && rival > best)) continue;
      best = rival;
      sum_ = sum;
      reach2 = least_rival_radius2();
    }
    return best;
  }

  /// Whether all the points last given coincide.
  [[nodiscard]] bool all_alike() const { return sum_ == 0; }

  /// Whether the bounds alone prove that the z-score of the point last found passes `threshold`.
  [[nodiscard]] bool surely_passes(double threshold) const {
    const auto count = static_cast<double>(radii2_.size());
    const auto upper = [&](double radius2) { return std::sqrt(radius2 + variance_) * slack(); };
    double total = 0;
    for (const double radius2 : radii2_) total += upper(radius2);
    const double mean = total / count;
    // Deviations from any centre are at least those from the true mean.
    double squares = 0;
    for (const double radius2 : radii2_) {
      const double worst = std::max(upper(radius2) - mean, mean - std::sqrt(radius2) / slack());
      squares += worst * worst;
    }
    return sum_ / count - mean > threshold * std::sqrt(squares / count);
  }

 private:
  void measure_radii(const Points<Dimensions>& points) {
    const std::size_t count = points[0].size();
    std::array<double, Dimensions> centroid{};
    for (std::size_t point = 0; point < count; ++point) {
#pragma GCC unroll 8
      for (std::size_t axis = 0; axis < Dimensions; ++axis) centroid[axis] += points[axis][point];
    }
    for (double& coordinate : centroid) coordinate /= static_cast<double>(count);
    radii2_.resize(count);
    double total = 0;
    for (std::size_t point = 0; point < count; ++point) {
      double radius2 = 0;
#pragma GCC unroll 8
      for (std::size_t axis = 0; axis < Dimensions; ++axis) {
        const double gap = points[axis][point] - centroid[axis];
        radius2 += gap * gap;
      }
      radii2_[point] = radius2;
      total += radius2;
    }
    variance_ = total / static_cast<double>(count);
  }

  /// More than single precision can move a sum, so that the bounds hold for the sums as computed.
  [[nodiscard]] double slack() const {
    return 1 + 1e-5 + 1e-8 * static_cast<double>(radii2_.size());
  }

  [[nodiscard]] double least_rival_radius2() const {
    const double mean = sum_ / static_cast<double>(radii2_.size()) / slack();
    return mean * mean - variance_;
  }

  std::vector<double> radii2_;
  double variance_ = 0;
  float sum_ = 0;
};

}  // namespace fleet::detail
