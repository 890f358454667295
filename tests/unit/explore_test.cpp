#include "fleet/study/explore.hpp"

#include <doctest/doctest.h>

#include "analysis/explore/search_config.hpp"
#include "fleet/io/simulate.hpp"

namespace fleet::study {

TEST_CASE("ranges of seeds merge into the search of them all") {
  const auto search = [](std::uint64_t first, std::uint64_t seeds) {
    return explore({.policy = "fleethealth", .first_seed = first, .seeds = seeds});
  };
  const Exploration whole = search(1, 300);
  CHECK(!whole.found.empty());
  CHECK(exploration_json(merge(search(101, 200), search(1, 100))) == exploration_json(whole));
  CHECK_THROWS_AS(merge(whole, explore({.seeds = 1})), io::Error);
}

TEST_CASE("a search can be cancelled") {
  ExploreOptions options{.seeds = 1'000'000'000};
  options.work.progress = [](std::size_t, std::size_t) { return false; };
  CHECK_THROWS_AS(explore(options), Cancelled);
}

TEST_CASE("a storm runs the same whether it is built or written and loaded") {
  const SearchConfig config = read_search_config({});
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    const Storm storm = generate_storm(config.generator, seed);
    const std::string text = "version: 1\n" + storm_yaml(storm);
    const Scenario loaded = io::parse_scenario(text, "storm.yaml", {.policy = "none"}).scenario;
    INFO(text);
    REQUIRE(io::simulate(loaded, config.policy).summary ==
            io::simulate(scenario_of(storm), config.policy).summary);
  }
}

}  // namespace fleet::study
