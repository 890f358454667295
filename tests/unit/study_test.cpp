#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "fleet/study/compare.hpp"
#include "fleet/study/evaluator.hpp"
#include "fleet/study/sweep.hpp"

namespace fleet::study {
namespace {

io::Input fleet_in_memory() {
  return io::Input::scenario_text(
      "{duration: 90d, fleet: ['n[1-50]'], world: {ticket: 2d},"
      " random_faults: [{kind: off_bus, per_1000_node_days: 20}]}",
      "memory.yaml");
}

Sweep budget_sweep(std::uint32_t seeds) {
  return {{fleet_in_memory()},
          {{.given_policy = io::load_policy("probation")},
           {parse_axis("policy.budget.max_unavailable=1,4")},
           seeds}};
}

TEST_CASE("a sweep that is planned again gives the same row by its number") {
  const Sweep here = budget_sweep(2);
  const Sweep there = budget_sweep(2);
  const std::vector<Row> all = here.run(here.shard(), {});
  const std::vector<std::size_t> one{3};
  CHECK(here.fingerprint() == there.fingerprint());
  CHECK(there.run(one, {}).at(0).summary == all.at(3).summary);
  CHECK(all.at(1).summary[Figure::peak_out_of_service] == 1);
  CHECK(all.at(3).summary[Figure::peak_out_of_service] == 4);
}

TEST_CASE("an evaluator gives a sweep's rows, and resolves each setting once") {
  const Sweep sweep = budget_sweep(2);
  Evaluator evaluator(fleet_in_memory(), {.given_policy = io::load_policy("probation")});
  const std::string budget = "policy.budget.max_unavailable=";
  for (const Row& row : sweep.run(sweep.shard(), {})) {
    CHECK(evaluator.evaluate({budget + sweep.values(row.run)[0]}, row.seed) == row.summary);
  }
  const Evaluator::Resolved one = evaluator.resolve({budget + "1"});
  const Evaluator::Resolved slower = evaluator.resolve({budget + "1", "world.ticket=5d"});
  CHECK(evaluator.resolve({budget + "4"}).setup == one.setup);
  CHECK(slower.policy == one.policy);
  CHECK(slower.setup->scenario.world.ticket == 5 * day);
  CHECK_THROWS_AS(evaluator.evaluate({"world.tickt=5d"}), io::Error);
}

TEST_CASE("a callback cancels a sweep, which hands over what it has finished") {
  const Sweep sweep = budget_sweep(400'000);
  std::size_t counted = 0;
  std::size_t taken = 0;
  const Work work{1, [&](std::size_t done, std::size_t) { return (counted = done) == 0; }};
  CHECK_THROWS_AS(
      sweep.run(sweep.shard(), work, [&](std::span<const Row> rows) { taken += rows.size(); }),
      Cancelled);
  CHECK(taken >= counted);
  CHECK(taken < sweep.size());
}

TEST_CASE("records in memory can be compared, and the comparison cancelled") {
  const io::Input records = io::Input::records(
      "frame", io::parse_records("frame.csv", "at,node,kind\n5,a,off_bus\n9,b,off_bus\n"));
  CompareOptions options{io::load_policy("none"), io::load_policy("fleethealth"), {.nodes = 2}};
  CHECK(compare({records}, options).scores[Figure::repairs].change == 2);
  options.work.progress = [](std::size_t, std::size_t) { return false; };
  CHECK_THROWS_AS(compare({records}, options), Cancelled);
}

TEST_CASE("intervals agree with tables of Student's t beyond the built-in ones") {
  for (const auto& [count, t] : {std::pair{11, 2.2281}, {21, 2.0860}, {101, 1.9840}}) {
    std::vector<double> samples(count);
    // With no skewness, a mean of 0 and a standard error of 1.
    samples[0] = std::sqrt(count * (count - 1) / 2.0);
    samples[1] = -samples[0];
    CHECK(interval_of_mean(samples).value_or(Interval{}).high == doctest::Approx(t).epsilon(1e-4));
  }
}

TEST_CASE("a seed that wins by far more than the rest does not put the win in doubt") {
  const std::vector<double> changes{-24, -43, -24, -43, -174, -24, -24, -35, -792, -413};
  CHECK(interval_of_mean(changes).value_or(Interval{}).high < 0);
}

TEST_CASE("a difference that only one seed shows names no winner") {
  const std::vector<double> changes{0, 0, 0, 0, 0, 0, 0, 0, 0, 500};
  CHECK(interval_of_mean(changes).value_or(Interval{1, 1}).low < 0);
}

}  // namespace
}  // namespace fleet::study
