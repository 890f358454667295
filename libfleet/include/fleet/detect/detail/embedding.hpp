#pragma once

#include <array>
#include <cstddef>

#include "fleet/detect/detail/distances.hpp"
#include "fleet/detect/detail/window.hpp"

namespace fleet::detail {

inline constexpr std::size_t embedding_size = 4;
using Embeddings = Points<embedding_size>;

/// The first rows of the orthonormal cosine transform (DCT-II) of 8 samples.
inline constexpr std::array<std::array<float, detector_window>, embedding_size> cosine_basis{{
    {0.35355339F, 0.35355339F, 0.35355339F, 0.35355339F, 0.35355339F, 0.35355339F, 0.35355339F,
     0.35355339F},
    {0.49039264F, 0.41573481F, 0.27778512F, 0.09754516F, -0.09754516F, -0.27778512F, -0.41573481F,
     -0.49039264F},
    {0.46193977F, 0.19134172F, -0.19134172F, -0.46193977F, -0.46193977F, -0.19134172F, 0.19134172F,
     0.46193977F},
    {0.41573481F, -0.09754516F, -0.49039264F, -0.27778512F, 0.27778512F, 0.49039264F, 0.09754516F,
     -0.41573481F},
}};

/// Denoises each machine's window, in place of the paper's trained autoencoder. A running median of
/// three removes spikes (an end takes its neighbour's), and the low cosines keep level and shape.
inline void embed(const Window& window, std::size_t peers, Embeddings& points) {
  for (auto& axis : points) axis.resize(whole_blocks(peers));
  for (std::size_t first = 0; first < peers; first += block_size) {
    const BlockWindow rows = window.block(first);
    BlockWindow smooth;
    for (std::size_t row = 1; row + 1 < detector_window; ++row) {
      smooth[row] = median_of_three(rows[row - 1], rows[row], rows[row + 1]);
    }
    smooth.front() = smooth[1];
    smooth.back() = smooth[detector_window - 2];
    for (std::size_t axis = 0; axis < embedding_size; ++axis) {
      Block coefficient = Block::Zero();
#pragma GCC unroll 8
      for (std::size_t row = 0; row < detector_window; ++row) {
        coefficient += smooth[row] * cosine_basis[axis][row];
      }
      block_at(&points[axis][first]) = coefficient;
    }
  }
  for (auto& axis : points) axis.resize(peers);
}

}  // namespace fleet::detail
