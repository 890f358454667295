#include <doctest/doctest.h>

#include <cmath>
#include <cstdint>
#include <set>
#include <string>
#include <tuple>

#include "fleet/kernel/draw.hpp"
#include "fleet/kernel/key_ids.hpp"
#include "fleet/kernel/names.hpp"
#include "fleet/kernel/queue.hpp"

TEST_CASE("the generator's outputs are pinned") {
  // The first output of SplitMix64 from state 0, and FNV-1a of "a", as their authors publish them.
  CHECK(fleet::detail::mix(0) == 0xe220a8397b1dcdafULL);
  CHECK(fleet::detail::hash_text("a") == 0xaf63dc4c8601ec8cULL);
}

TEST_CASE("portable mathematics agrees with the library's") {
  for (const double x : {1e-12, 0.001, 0.5, 1.0, 1.5, 7.25, 40.0}) {
    CHECK(fleet::detail::portable_log(x) == doctest::Approx(std::log(x)).epsilon(1e-13));
    CHECK(fleet::detail::portable_exp(x) == doctest::Approx(std::exp(x)).epsilon(1e-13));
    CHECK(fleet::detail::portable_gamma(x) == doctest::Approx(std::tgamma(x)).epsilon(1e-10));
  }
}

TEST_CASE("keys have ids in order of first appearance") {
  using namespace fleet;
  detail::KeyIds<2> ids;
  CHECK(ids.find({0, 0}) == no_id);
  for (int pass = 0; pass < 2; ++pass) {
    for (Id id = 0; id < 1000; ++id) REQUIRE(ids.intern({id % 7, pair_key(id / 7, 0)}) == id);
  }
  CHECK(ids.find({3, pair_key(1, 0)}) == 10);
  CHECK(ids.find({7, 0}) == no_id);
}

TEST_CASE("an id that is used again answers only to its new name") {
  using namespace fleet;
  Names names;
  for (Id id = 0; id < 50; ++id) names.intern(std::to_string(id));
  for (Id next = 50; next < 5000; ++next) {
    names.reuse(next % 50, std::to_string(next));
    REQUIRE(names.find(std::to_string(next - 50)) == no_id);
    REQUIRE(names.find(std::to_string(next - 49)) == (next + 1) % 50);
    REQUIRE(names.find(std::to_string(next)) == next % 50);
  }
  CHECK(names.intern("0") == 50);
}

TEST_CASE("events leave by time, then phase, then insertion") {
  fleet::detail::EventQueue<char> queue;
  queue.push(0, 2, 0, 'd');
  queue.push(0, 1, 1, 'b');
  queue.push(0, 1, 1, 'c');
  queue.push(0, 1, 0, 'a');
  for (const char expected : {'a', 'b', 'c', 'd'}) CHECK(queue.pop() == expected);
  CHECK(queue.next() == fleet::never);
}

TEST_CASE("chains of equal waits do not change the order of events") {
  using Event = std::tuple<fleet::Time, std::uint8_t, std::uint64_t>;
  fleet::detail::EventQueue<std::uint64_t> queue;
  std::set<Event> expected;
  fleet::Time now = 0;
  for (std::uint64_t step = 0; step < 20'000; ++step) {
    const fleet::detail::Draw luck = fleet::detail::Draw(1, "queue").of(step);
    if (expected.empty() || luck.chance(0.52)) {
      const auto wait = static_cast<fleet::Time>(luck.of("wait").below(step % 7 == 0 ? 500 : 4));
      const auto phase = static_cast<std::uint8_t>(luck.of("phase").below(3));
      queue.push(now, now + wait, phase, step);
      expected.emplace(now + wait, phase, step);
      continue;
    }
    const Event first = expected.extract(expected.begin()).value();
    now = queue.next();
    REQUIRE(now == std::get<0>(first));
    REQUIRE(queue.pop() == std::get<2>(first));
  }
}
