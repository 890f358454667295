#pragma once

#include <algorithm>
#include <cstdint>

#include "fleet/kernel/draw.hpp"
#include "support/tick_model.hpp"

namespace fleet::bench {

/// A synthetic day at 10,000 nodes in switches of 32, with a budget of 200. Of its 100,000
/// signals, 60% are application faults over 20,000 jobs, 38% flaps and 2% hardware faults.
inline testing::TickCase make_busy_day() {
  constexpr Id nodes = 10'000;
  testing::TickCase input{.budget = 200,
                          .drain = 60,
                          .actions = {60, 600, 2700},
                          .test = 900,
                          .duration = 86'400,
                          .jobs = 20'000};
  for (NodeId node = 0; node < nodes; ++node) {
    input.link_of.push_back(node / 32);
    input.failed_tests.push_back(node % 500 == 0 ? 3 : node % 50 == 0 ? 1 : 0);
  }
  for (std::uint64_t index = 0; index < 100'000; ++index) {
    const detail::Draw draw = detail::Draw(1, "busy day").of(index);
    Signal& signal = input.signals.emplace_back();
    signal.at = static_cast<Time>(draw.of("at").below(input.duration)) * second;
    signal.node = static_cast<NodeId>(draw.of("node").below(nodes));
    if (index % 100 < 60) {
      signal.job = static_cast<JobId>(draw.of("job").below(input.jobs));
    } else if (index % 100 < 98) {
      signal.kind = SignalKind::link_flap;
    } else {
      signal.kind = index % 2 == 0 ? SignalKind::memory_ecc : SignalKind::off_bus;
    }
  }
  std::stable_sort(input.signals.begin(), input.signals.end(),
                   [](const Signal& a, const Signal& b) { return a.at < b.at; });
  return input;
}

inline const testing::TickCase& busy_day() {
  static const testing::TickCase input = make_busy_day();
  return input;
}

}  // namespace fleet::bench
