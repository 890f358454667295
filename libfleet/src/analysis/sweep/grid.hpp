#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fleet/study/sweep.hpp"

namespace fleet::study {

/// The combinations of settings that a sweep tries: all of them, or a sample in the same order.
class Grid {
 public:
  /// `runs_each` is the number of runs at each point.
  Grid(const SweepOptions& options, std::size_t runs_each);

  [[nodiscard]] std::size_t size() const { return sample_.empty() ? cells_ : sample_.size(); }
  [[nodiscard]] std::vector<std::string> values(std::size_t point) const;

  std::vector<Axis> axes;

 private:
  std::uint64_t cells_ = 1;
  std::vector<std::uint64_t> sample_;
};

}  // namespace fleet::study
