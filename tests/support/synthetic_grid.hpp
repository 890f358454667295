#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "fleet/io/detect.hpp"
#include "fleet/kernel/draw.hpp"

namespace fleet::testing {

/// Synthetic peers at 1 Hz that share a sawtooth around 100, each with its own 3% of noise.
inline io::MetricGrid synthetic_grid(const std::string& metric, std::size_t peers,
                                     std::size_t seconds, std::uint64_t seed = 1) {
  io::MetricGrid grid{.metric = metric};
  for (std::size_t peer = 0; peer < peers; ++peer) {
    grid.peers.push_back({"node-" + std::to_string(peer), ""});
  }
  grid.values.reserve(peers * seconds);
  for (std::size_t row = 0; row < seconds; ++row) {
    grid.times.push_back(static_cast<Time>(row) * second);
    const detail::Draw moment = detail::Draw(seed, metric).of(row);
    for (std::size_t peer = 0; peer < peers; ++peer) {
      const detail::Draw draw = moment.of(peer);
      const double noise = draw.uniform() + draw.of(1).uniform() + draw.of(2).uniform() - 1.5;
      grid.values.push_back(static_cast<double>(90 + row % 20) * (1 + 0.06 * noise));
    }
  }
  return grid;
}

inline void scale_peer(io::MetricGrid& grid, std::size_t peer, double factor, std::size_t from,
                       std::size_t until) {
  for (std::size_t row = from; row < until; ++row) {
    grid.values[row * grid.peers.size() + peer] *= factor;
  }
}

}  // namespace fleet::testing
