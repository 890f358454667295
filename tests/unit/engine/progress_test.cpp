#include "fleet/world/scheduler/progress.hpp"

#include <doctest/doctest.h>

using fleet::detail::Progress;

TEST_CASE("progress is a restart, then work and writes in turn") {
  const Progress progress({.restart = 10, .every = 30, .takes = 2, .work = 70}, 100);
  CHECK(progress.tally(105).phase == fleet::Phase::restarting);
  CHECK(progress.tally(141).done == 30);
  CHECK(progress.tally(141).saved == 0);
  CHECK(progress.tally(142).saved == 30);
  CHECK(progress.next_checkpoint(142) == 174);
  CHECK(progress.next_checkpoint(174) == fleet::never);
  CHECK(progress.finish() == 100 + 10 + 70 + 2 * 2);
}

TEST_CASE("a slowed job reaches its checkpoint later, and a stalled one never") {
  Progress progress({.every = 30, .takes = 2}, 0);
  progress.set_speed(10, 0.3);
  const fleet::Time written = progress.next_checkpoint(10);
  CHECK(progress.tally(written - 1).saved == 0);
  CHECK(progress.tally(written).saved == 30);
  progress.set_speed(20, 0);
  CHECK(progress.next_checkpoint(20) == fleet::never);
  CHECK(progress.tally(1000).done == 13);
}

TEST_CASE("a checkpoint on request stops work and counts once it is written") {
  Progress progress({.every = 30, .takes = 2}, 0);
  progress.checkpoint_now(7);
  CHECK(progress.next_checkpoint(7) == 9);
  CHECK(progress.tally(8).saved == 0);
  CHECK(progress.tally(9).saved == 7);
}
