#include <doctest/doctest.h>

#include <cmath>

#include "fleet/kernel/draw.hpp"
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

TEST_CASE("events leave by time, then phase, then insertion") {
  fleet::detail::EventQueue<char> queue;
  queue.push(2, 0, 'd');
  queue.push(1, 1, 'b');
  queue.push(1, 1, 'c');
  queue.push(1, 0, 'a');
  for (const char expected : {'a', 'b', 'c', 'd'}) CHECK(queue.pop() == expected);
  CHECK(queue.next() == fleet::never);
}
