#include <doctest/doctest.h>

#include "support/triage_rig.hpp"

namespace fleet::testing {

namespace {

Rule fabric(Duration gather = 0, Duration report_every = never) {
  return {.name = "fabric",
          .match = kinds({SignalKind::link_flap}),
          .count = Count{Distinct::node, "link", 3, 5 * second, 0, false, gather},
          .response = {Then::blame_link},
          .report_every = report_every};
}

void add_leaves(TriageRig& rig, int count, const std::vector<PartId>& parents) {
  for (; count > 0; --count) {
    rig.add_nodes(4, {rig.part("leaf" + std::to_string(rig.fleet.size() / 4), parents)});
  }
}

void flap(TriageRig& rig, double at, NodeId first, NodeId last) {
  for (NodeId node = first; node <= last; ++node) rig.send(at, node, SignalKind::link_flap);
}

}  // namespace

TEST_CASE("a link with no parents is blamed at once") {
  TriageRig rig({fabric()});
  add_leaves(rig, 2, {});
  rig.add_nodes(4);
  flap(rig, 1, 0, 2);
  CHECK(rig.verdicts.size() == 1);
  flap(rig, 1, 3, 11);
  CHECK(rig.story() == "1 fabric leaf0, 1 fabric leaf1");
}

TEST_CASE("the smallest part that explains the flaps is blamed") {
  TriageRig rig({fabric()});
  const PartId core = rig.part("core");
  add_leaves(rig, 40, {rig.part("spine0", {core})});
  add_leaves(rig, 40, {rig.part("spine1", {core})});
  SUBCASE("two unrelated leaves") {
    flap(rig, 1, 0, 7);
    CHECK(rig.story() == "1 fabric leaf0, 1 fabric leaf1");
  }
  SUBCASE("a spine, with a leaf elsewhere") {
    flap(rig, 1, 0, 163);
    REQUIRE(rig.story() == "1 fabric spine0, 1 fabric leaf40");
    CHECK(rig.verdicts[0].count == 160);
    CHECK(rig.verdicts[0].evidence.size() == 16);
  }
  SUBCASE("a spine whose last leaves are late, and later a leaf of its own accord") {
    flap(rig, 1, 0, 139);
    flap(rig, 2, 140, 159);
    flap(rig, 60, 0, 3);
    CHECK(rig.story() == "1 fabric spine0, 60 fabric leaf0");
  }
  SUBCASE("the core") {
    flap(rig, 1, 0, 319);
    CHECK(rig.story() == "1 fabric core");
  }
}

TEST_CASE("gather collects leaves that flap in turn") {
  TriageRig rig({fabric(10 * second)});
  add_leaves(rig, 4, {rig.part("spine")});
  for (NodeId leaf = 0; leaf < 4; ++leaf) flap(rig, 3 * leaf, 4 * leaf, 4 * leaf + 3);
  CHECK(rig.story() == "10 fabric spine");
}

TEST_CASE("of parts with the same nodes, the lowest is blamed, once") {
  TriageRig rig({fabric(0, 0)});
  const PartId core = rig.part("core");
  add_leaves(rig, 4, {rig.part("left", {core}), rig.part("right", {core})});
  add_leaves(rig, 1, {rig.part("lone")});
  flap(rig, 1, 0, 15);
  flap(rig, 20, 16, 19);
  CHECK(rig.story() == "1 fabric left, 20 fabric leaf4");
}

TEST_CASE("dual-homed nodes tell their switches apart") {
  TriageRig rig({fabric(0, 0)});
  const PartId wide = rig.part("wide");
  rig.add_nodes(4, {wide, rig.part("a")});
  rig.add_nodes(4, {wide, rig.part("b")});
  flap(rig, 1, 0, 3);
  flap(rig, 20, 0, 7);
  flap(rig, 40, 4, 7);
  CHECK(rig.story() == "1 fabric a, 20 fabric wide, 40 fabric b");
}

}  // namespace fleet::testing
