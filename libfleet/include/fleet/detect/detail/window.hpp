#pragma once

#include <Eigen/Core>
#include <array>
#include <cstddef>
#include <vector>

#include "fleet/detect/settings.hpp"

// Eigen is used element by element only, one machine to a lane. Its reductions would add in an
// order that depends on the instruction set.
namespace fleet::detail {

inline constexpr std::size_t block_size = 8;
using Block = Eigen::Array<float, block_size, 1>;
/// The windows of `block_size` machines, oldest sample first.
using BlockWindow = std::array<Block, detector_window>;

constexpr std::size_t whole_blocks(std::size_t peers) {
  return (peers + block_size - 1) / block_size * block_size;
}

inline Eigen::Map<Block> block_at(float* first) { return Eigen::Map<Block>(first); }

/// The latest `detector_window` numbers of every machine.
class Window {
 public:
  explicit Window(std::size_t peers)
      : stride_(whole_blocks(peers)), cells_(stride_ * detector_window) {}

  /// Makes the oldest row the newest, to be overwritten.
  void slide() { ++slides_; }
  [[nodiscard]] std::size_t slides() const { return slides_; }
  [[nodiscard]] bool full() const { return slides_ >= detector_window; }

  /// Every machine's number from `age` slides ago.
  [[nodiscard]] float* row(std::size_t age) { return cells_.data() + start_of(age); }

  [[nodiscard]] BlockWindow block(std::size_t first_peer) const {
    BlockWindow rows;
    for (std::size_t age = 0; age < detector_window; ++age) {
      rows[detector_window - 1 - age] =
          Eigen::Map<const Block>(cells_.data() + start_of(age) + first_peer);
    }
    return rows;
  }

 private:
  [[nodiscard]] std::size_t start_of(std::size_t age) const {
    return (slides_ + detector_window - age) % detector_window * stride_;
  }

  std::size_t stride_;
  std::size_t slides_ = 0;
  std::vector<float> cells_;
};

inline Block median_of_three(const Block& a, const Block& b, const Block& c) {
  return a.min(b).max(a.max(b).min(c));
}

/// Sorts each half of the window with a network. Pairing one half with the other reversed then
/// splits the lower four from the upper four.
inline Block window_median(BlockWindow rows) {
  static_assert(detector_window == 8);
  const auto order = [&rows](std::size_t low, std::size_t high) {
    const Block least = rows[low].min(rows[high]);
    rows[high] = rows[low].max(rows[high]);
    rows[low] = least;
  };
  for (const std::size_t half : {0U, 4U}) {
    order(half, half + 1);
    order(half + 2, half + 3);
    order(half, half + 2);
    order(half + 1, half + 3);
    order(half + 1, half + 2);
  }
  for (std::size_t index = 0; index < 4; ++index) order(index, 7 - index);
  return (rows[0].max(rows[1]).max(rows[2].max(rows[3])) +
          rows[4].min(rows[5]).min(rows[6].min(rows[7]))) *
         0.5F;
}

}  // namespace fleet::detail
