#include "diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace fleet::io {
namespace {

constexpr std::size_t diff_context = 3;
constexpr std::size_t most_changes_shown = 120;
constexpr std::size_t diff_block = most_changes_shown / 2;
/// How many lines of each side are aligned, from the first that differs.
constexpr std::size_t diff_window = 1000;

struct DiffLine {
  char sign = ' ';
  std::size_t before = 0;  ///< How many lines of each side come before it.
  std::size_t after = 0;
};

/// The length of the longest common subsequence of each pair of tails.
class CommonTails {
 public:
  CommonTails(std::span<const std::string_view> before, std::span<const std::string_view> after)
      : stride_(after.size() + 1), lengths_((before.size() + 1) * stride_) {
    for (std::size_t row = before.size(); row-- > 0;) {
      for (std::size_t column = after.size(); column-- > 0;) {
        lengths_[row * stride_ + column] = before[row] == after[column]
                                               ? at(row + 1, column + 1) + 1
                                               : std::max(at(row + 1, column), at(row, column + 1));
      }
    }
  }

  [[nodiscard]] int at(std::size_t row, std::size_t column) const {
    return lengths_[row * stride_ + column];
  }

 private:
  std::size_t stride_;
  std::vector<int> lengths_;
};

/// From line `from` until enough changes are found. A last entry marks where it stopped.
std::vector<DiffLine> align_lines(const Words& before, const Words& after, std::size_t from) {
  const std::size_t rows = std::min(before.size() - from, diff_window);
  const std::size_t columns = std::min(after.size() - from, diff_window);
  const CommonTails common({before.data() + from, rows}, {after.data() + from, columns});
  std::vector<DiffLine> script;
  std::size_t row = 0;
  std::size_t column = 0;
  std::size_t changes = 0;
  const auto next_sign = [&] {
    if (row == rows || column == columns) return row == rows ? '+' : '-';
    if (before[from + row] == after[from + column]) return ' ';
    const int gain = common.at(row + 1, column) - common.at(row, column + 1);
    // On a tie the sides take turns, so that a long change shows both before it is cut.
    return gain > 0 || (gain == 0 && changes / diff_block % 2 == 0) ? '-' : '+';
  };
  while ((row < rows || column < columns) && std::max(row, column) < diff_window &&
         changes < most_changes_shown) {
    const char sign = next_sign();
    script.push_back({sign, from + row, from + column});
    if (sign != '+') ++row;
    if (sign != '-') ++column;
    if (sign != ' ') ++changes;
  }
  script.push_back({' ', from + row, from + column});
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

}  // namespace fleet::io
