#include "fleet/run/invariants.hpp"

#include <doctest/doctest.h>

namespace {

fleet::Decision moved(fleet::NodeId node, fleet::State from, fleet::State to) {
  fleet::Decision decision;
  decision.node = decision.subject = node;
  decision.from = from;
  decision.to = to;
  return decision;
}

}  // namespace

TEST_CASE("the invariants catch an illegal transition and a broken cap") {
  using enum fleet::State;
  const fleet::Fleet two_nodes{{{}}, {0, 0}};
  fleet::Policy policy;
  policy.guards.push_back({"budget", fleet::GuardKind::cap, {1}});
  fleet::detail::Invariants invariants(policy, two_nodes, {});

  invariants.check(moved(0, healthy, cordoned));
  invariants.check(moved(0, cordoned, draining));
  invariants.check(moved(1, healthy, cordoned));
  CHECK(invariants.violations.empty());

  invariants.check(moved(1, cordoned, draining));
  invariants.check(moved(0, draining, draining));
  REQUIRE(invariants.violations.size() == 2);
  CHECK(invariants.violations[0].invariant == "the cap 'budget' was exceeded");
  CHECK(invariants.violations[1].invariant == "an illegal transition");
}
