#include "diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace fleet::io::detail {
namespace {

constexpr std::size_t diff_context = 3;
constexpr std::size_t most_changes_shown = 120;
/// How many lines of each side are aligned, from the first that differs.
constexpr std::size_t diff_window = 1000;

struct DiffLine {
  char sign = ' ';
  std::size_t before = 0;  ///< How many lines of each side come before it.
  std::size_t after = 0;
};

/// Aligns by the longest common subsequence, from `from` until enough changes are found.
std::vector<DiffLine> align_lines(const Words& before, const Words& after, std::size_t from) {
  const std::size_t rows = std::min(before.size() - from, diff_window);
  const std::size_t columns = std::min(after.size() - from, diff_window);
  std::vector<std::uint16_t> table((rows + 1) * (columns + 1));
  const auto common = [&](std::size_t row, std::size_t column) -> std::uint16_t& {
    return table[row * (columns + 1) + column];
  };
  for (std::size_t row = rows; row-- > 0;) {
    for (std::size_t column = columns; column-- > 0;) {
      common(row, column) = before[from + row] == after[from + column]
                                ? static_cast<std::uint16_t>(common(row + 1, column + 1) + 1)
                                : std::max(common(row + 1, column), common(row, column + 1));
    }
  }
  // Where a window ends before its side does, the alignment beyond is unknown.
  const std::size_t last_row = from + rows < before.size() ? rows : rows + 1;
  const std::size_t last_column = from + columns < after.size() ? columns : columns + 1;
  std::vector<DiffLine> script;
  std::size_t row = 0;
  std::size_t column = 0;
  std::size_t removed = 0;
  std::size_t added = 0;
  while ((row < rows || column < columns) && row < last_row && column < last_column &&
         removed + added < most_changes_shown) {
    char sign = row < rows ? '-' : '+';
    if (row < rows && column < columns) {
      const int gain = common(row + 1, column) - common(row, column + 1);
      // On a tie, taking turns in blocks shows both sides of a long change before the cut.
      if (gain < 0 || (gain == 0 && removed >= added + most_changes_shown / 4)) sign = '+';
      if (before[from + row] == after[from + column]) sign = ' ';
    }
    script.push_back({sign, from + row, from + column});
    row += sign == '+' ? 0 : 1;
    column += sign == '-' ? 0 : 1;
    removed += sign == '-' ? 1 : 0;
    added += sign == '+' ? 1 : 0;
  }
  script.push_back({'$', from + row, from + column});
  return script;
}

std::string hunk_text(std::span<const DiffLine> hunk, const DiffLine& end, const Words& before,
                      const Words& after) {
  const auto range = [](std::size_t first, std::size_t last) {
    return fmt::format("{},{}", first == last ? first : first + 1, last - first);
  };
  std::string text = fmt::format("@@ -{} +{} @@\n", range(hunk[0].before, end.before),
                                 range(hunk[0].after, end.after));
  for (const DiffLine& line : hunk) {
    text +=
        line.sign + printable(line.sign == '+' ? after[line.after] : before[line.before]) + '\n';
  }
  return text;
}

}  // namespace

std::string diff_hunks(const Words& before, const Words& after) {
  const auto same = static_cast<std::size_t>(
      std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first -
      before.begin());
  const std::vector<DiffLine> script =
      align_lines(before, after, same - std::min(same, diff_context));
  const std::size_t size = script.size() - 1;
  std::string text;
  for (std::size_t index = 0; index < size; ++index) {
    if (script[index].sign == ' ') continue;
    const std::size_t first = index - std::min(index, diff_context);
    std::size_t last_change = index;
    for (; index + 1 < size && index <= last_change + 2 * diff_context; ++index) {
      if (script[index + 1].sign != ' ') last_change = index + 1;
    }
    const std::size_t end = std::min(size, last_change + 1 + diff_context);
    text += hunk_text({&script[first], end - first}, script[end], before, after);
  }
  const DiffLine& stop = script.back();
  if (!std::equal(before.begin() + static_cast<std::ptrdiff_t>(stop.before), before.end(),
                  after.begin() + static_cast<std::ptrdiff_t>(stop.after), after.end())) {
    text += fmt::format("... and more: the golden has {}, and this run {}\n",
                        counted(before.size(), "line"), counted(after.size(), "line"));
  }
  return text;
}

}  // namespace fleet::io::detail
