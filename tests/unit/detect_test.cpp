#include "fleet/io/detect.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <limits>

#include "fleet/detect/detector.hpp"
#include "ingest/metric_table.hpp"
#include "support/synthetic_grid.hpp"

namespace fleet::testing {
namespace {

constexpr std::array every_instruction_set{InstructionSet::portable, InstructionSet::avx2,
                                           InstructionSet::avx512};

/// A cloud, two clusters, or a few values that many points share, by turns.
template <std::size_t Dimensions>
detail::Points<Dimensions> drawn_points(std::size_t count, std::uint64_t seed) {
  detail::Points<Dimensions> points;
  for (std::size_t axis = 0; axis < Dimensions; ++axis) {
    for (std::size_t point = 0; point < count; ++point) {
      const detail::Draw draw = detail::Draw(seed, "point").of(axis).of(point);
      const std::array shapes{draw.exponential(), draw.uniform() + (point % 2 == 0 ? 0 : 9),
                              static_cast<double>(draw.below(2))};
      points[axis].push_back(static_cast<float>(shapes[seed % shapes.size()]));
    }
  }
  return points;
}

std::vector<Finding> findings_of(const io::Detection& detection) {
  std::vector<Finding> findings;
  findings.reserve(detection.outliers.size());
  for (const io::Outlier& outlier : detection.outliers) findings.push_back(outlier.finding);
  return findings;
}

}  // namespace

TEST_CASE("sums of distances are right, and have the same bits on every instruction set") {
  for (const std::size_t count : {1, 15, 16, 17, 100}) {
    const auto points = drawn_points<8>(count, 3);
    const auto sums = detail::distance_sums(points, InstructionSet::portable);
    double last = 0;
    for (std::size_t other = 0; other < count; ++other) {
      double squares = 0;
      for (const auto& axis : points) squares += std::pow(axis[other] - axis.back(), 2);
      last += std::sqrt(squares);
    }
    CHECK(sums.back() == doctest::Approx(last).epsilon(1e-5));
    for (const InstructionSet set : every_instruction_set) {
      CHECK(detail::distance_sums(points, detail::usable_set(set)) == sums);
    }
  }
}

TEST_CASE("selection agrees with sorting, ties included") {
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    auto values = drawn_points<1>(1 + 3 * seed, seed)[0];
    auto sorted = values;
    std::ranges::sort(sorted);
    CHECK(detail::median_of(values) ==
          (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2);
    CHECK(detail::select_rank(values, seed) == sorted[seed]);
  }
}

TEST_CASE("the bounds never disagree with computing every distance") {
  int proofs = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    auto points = drawn_points<4>(3 + seed, seed);
    if (seed % 2 == 0) points[0][seed / 2] += static_cast<float>(seed % 17);
    const auto sums = detail::distance_sums(points, InstructionSet::portable);
    detail::Farthest<4> farthest;
    const std::size_t found = farthest.find(points, InstructionSet::portable);
    CHECK(found == std::ranges::max_element(sums) - sums.begin());
    CHECK_FALSE(
        farthest.surely_passes(detail::exact_z_score(points, found, InstructionSet::portable)));
    proofs += farthest.surely_passes(3) ? 1 : 0;
  }
  CHECK(proofs > 10);
}

TEST_CASE("findings are the same on every instruction set and thread count") {
  std::vector<io::MetricGrid> grids;
  for (std::size_t index = 0; index < 3; ++index) {
    grids.push_back(synthetic_grid("metric-" + std::to_string(index), 37, 80));
    scale_peer(grids.back(), 9 * index, 1.4, 10 * index, 60);
  }
  for (const DetectMethod method : {DetectMethod::robust, DetectMethod::minder}) {
    io::DetectOptions options{{.method = method, .continuity = 10 * second}, 1};
    const auto expected = findings_of(io::detect(grids, options));
    CHECK(expected.size() == 3);
    for (const InstructionSet set : every_instruction_set) {
      options.settings.widest = set;
      ++options.threads;
      CHECK(findings_of(io::detect(grids, options)) == expected);
    }
  }
}

TEST_CASE("the detector reports a finding when it opens and when it closes") {
  Detector detector(5, {.continuity = minute});
  std::vector<Finding> news;
  for (Time at = 0; at < 20 * minute; at += 10 * second) {
    const float odd = at >= 5 * minute && at < 10 * minute ? 50 : 100;
    const auto fresh = detector.push(at, std::array<float, 5>{100, 101, odd, 99, 100});
    news.insert(news.end(), fresh.begin(), fresh.end());
  }
  REQUIRE(news.size() == 2);
  CHECK(news[0].peer == 2);
  CHECK(news[0].kind == FindingKind::low);
  CHECK(news[0].since == 5 * minute);
  CHECK(news[0].at == 6 * minute + 30 * second);
  CHECK(news[0].value == 50);
  CHECK(news[0].peers_value == 100);
  CHECK(news[0].until == never);
  CHECK(news[1].until > 11 * minute);
  CHECK(news[1].until < 12 * minute);
  CHECK_THROWS_AS(detector.push(0, std::array<float, 5>{}), std::invalid_argument);
  CHECK_THROWS_AS(detector.push(hour, std::array<float, 4>{}), std::invalid_argument);
}

TEST_CASE("an outlier comes with its series against its peers' band") {
  io::MetricGrid grid = synthetic_grid("latency", 5, 900);
  scale_peer(grid, 3, 2, 300, 900);
  const io::Detection detection = io::detect({grid});
  REQUIRE(detection.outliers.size() == 1);
  const io::Outlier& outlier = detection.outliers[0];
  CHECK(outlier.peer.node == "node-3");
  CHECK(outlier.series.size() <= 300);
  CHECK(outlier.series.front().value < 120);
  const auto point = std::ranges::find(outlier.series, outlier.finding.at, &io::BandPoint::at);
  REQUIRE(point != outlier.series.end());
  CHECK(point->low <= point->median);
  CHECK(point->median <= point->high);
  CHECK(point->value > 1.7 * point->high);
}

TEST_CASE("a malformed grid is refused") {
  io::MetricGrid grid = synthetic_grid("latency", 4, 20);
  grid.times[5] = grid.times[4];
  CHECK_THROWS_WITH_AS(io::detect({grid}), "the times of 'latency' must rise", io::Error);
  grid.values.pop_back();
  CHECK_THROWS_WITH_AS(io::detect({grid}), "'latency' has 79 values for 20 times and 4 machines",
                       io::Error);
}

TEST_CASE("every name in the metric table leads to its own row") {
  for (const auto& metric : io::known_metrics()) {
    CHECK(metric.limits.high > metric.limits.low + metric.limits.negligible);
    CHECK(io::known_metric(metric.name) == &metric);
    for (const auto name : metric.exported_as) CHECK(io::known_metric(name) == &metric);
  }
  CHECK(io::known_metric("power.draw [W]")->name == "power");
}

}  // namespace fleet::testing
