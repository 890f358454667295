#include "grid.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "fleet/kernel/draw.hpp"

namespace fleet::study {

Grid::Grid(const SweepOptions& options, std::size_t runs_each) : axes(options.axes) {
  constexpr std::uint64_t most_runs = 1'000'000;
  std::set<std::string> keys;
  for (const Axis& axis : axes) {
    const io::Location where{"--set " + axis.key};
    if (axis.values.empty()) throw io::Error(where, "it has no values");
    if (!keys.insert(axis.key).second) {
      throw io::Error(where, "given twice; list its values between commas");
    }
    if (cells_ > std::numeric_limits<std::uint64_t>::max() / axis.values.size()) {
      throw io::Error(where, "the grid has too many points to count");
    }
    cells_ *= axis.values.size();
  }
  const std::uint64_t points = std::min(cells_, options.sample.value_or(cells_));
  if (points == 0 || runs_each == 0) throw io::Error("a sweep needs an input, a point and a seed");
  if (points > most_runs / runs_each) {
    throw io::Error("the sweep is past the limit of 1,000,000 runs; take a --sample of the grid");
  }
  if (points == cells_) return;
  // Floyd's way to draw without replacement.
  const fleet::detail::Draw luck(options.load.seed.value_or(1), "sample");
  std::set<std::uint64_t> drawn;
  for (std::uint64_t top = cells_ - points; top < cells_; ++top) {
    if (!drawn.insert(luck.of(top).below(top + 1)).second) drawn.insert(top);
  }
  sample_.assign(drawn.begin(), drawn.end());
}

std::vector<std::string> Grid::values(std::size_t point) const {
  std::uint64_t cell = sample_.empty() ? point : sample_[point];
  std::vector<std::string> values(axes.size());
  for (std::size_t index = axes.size(); index-- > 0;) {
    const std::vector<std::string>& choices = axes[index].values;
    values[index] = choices[cell % choices.size()];
    cell /= choices.size();
  }
  return values;
}

}  // namespace fleet::study
