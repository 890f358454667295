#include "fleet/world/pool.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <vector>

TEST_CASE("first fit finds the few free nodes of a large fleet, from any start") {
  using Nodes = std::vector<fleet::NodeId>;
  fleet::Scenario scenario;
  scenario.fleet.groups.resize(1);
  scenario.fleet.group_of.resize(12'288);
  fleet::detail::Ground ground(scenario, 1, fleet::never);
  fleet::detail::Pool pool(ground);
  const Nodes free{3, 63, 4095, 4096, 4100, 12'287};
  for (fleet::NodeId node = 0; node < scenario.fleet.size(); ++node) {
    ground.machines[node].cordoned = !std::binary_search(free.begin(), free.end(), node);
    pool.refresh(node);
  }
  const auto picked = [&](std::uint32_t count, fleet::NodeId from) {
    Nodes nodes;
    return pool.pick({.nodes = count, .from = from}, nodes) ? nodes : Nodes{};
  };
  CHECK(picked(6, 0) == free);
  CHECK(picked(7, 0).empty());
  CHECK(picked(2, 64) == Nodes{4095, 4096});
  CHECK(picked(6, 4097) == Nodes{4100, 12'287, 3, 63, 4095, 4096});
}
