#include "util/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>
#include <utility>

#include "util/scalars.hpp"

namespace fleet::io {
namespace {

/// Removes one character, or a run of digits. Gives what to order it by.
std::tuple<unsigned char, std::size_t, std::string_view> take_name_part(std::string_view& name) {
  std::size_t digits = 0;
  while (digits < name.size() && name[digits] >= '0' && name[digits] <= '9') ++digits;
  std::string_view number = name.substr(0, digits);
  const auto first = static_cast<unsigned char>(digits > 0 ? '0' : name[0]);
  name.remove_prefix(std::max<std::size_t>(digits, 1));
  number.remove_prefix(std::min(number.find_first_not_of('0'), digits));
  return {first, number.size(), number};
}

}  // namespace

bool name_before(std::string_view a, std::string_view b) {
  // What both begin with decides nothing, up to a number that goes on.
  auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  while (same > 0 && a[same - 1] >= '0' && a[same - 1] <= '9') --same;
  std::string_view left = a.substr(same);
  std::string_view right = b.substr(same);
  while (!left.empty() && !right.empty()) {
    const auto order = take_name_part(left) <=> take_name_part(right);
    if (std::is_neq(order)) return std::is_lt(order);
  }
  return left.empty() == right.empty() ? a < b : left.empty();
}

std::vector<Id> name_ranks(const Names& names) {
  std::vector<Id> ids(names.size());
  std::iota(ids.begin(), ids.end(), Id{0});
  std::sort(ids.begin(), ids.end(), [&](Id a, Id b) { return name_before(names[a], names[b]); });
  std::vector<Id> ranks(ids.size());
  for (Id rank = 0; rank < ids.size(); ++rank) ranks[ids[rank]] = rank;
  return ranks;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

Words split(std::string_view text, char separator) {
  Words parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(const Words& words, std::string_view separator) {
  std::string joined;
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (index > 0) joined += separator;
    joined += words[index];
  }
  return joined;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::size_t diagonal = std::exchange(row[0], i);
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (a[i - 1] == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

std::string unknown_word(std::string_view what, std::string_view word, const Words& choices) {
  constexpr std::size_t longest_compared = 80;
  constexpr std::size_t most_listed = 32;
  const std::string typed = lower(word.substr(0, longest_compared));
  std::string message = fmt::format("unknown {} '{}'", what, word.substr(0, longest_compared));
  std::string_view nearest;
  std::size_t least = std::max<std::size_t>(typed.size(), 4) * 2 / 3 + 1;
  for (const std::string_view choice : choices) {
    const std::string candidate = lower(choice.substr(0, longest_compared));
    const bool abbreviates = typed.size() >= 3 && candidate.starts_with(typed);
    const std::size_t distance =
        std::min(edit_distance(typed, candidate), abbreviates ? 2 : longest_compared);
    if (distance < least) {
      least = distance;
      nearest = choice;
    }
  }
  if (!nearest.empty()) message += fmt::format("; did you mean '{}'?", nearest);
  if (!choices.empty() && choices.size() <= most_listed) {
    message += fmt::format(" (valid: {})", join(choices, ", "));
  }
  return message;
}

std::string duration_text(Duration span) {
  if (span == never) return "never";
  if (span == 0) return "0s";
  if (span < 0) return '-' + duration_text(-span);
  std::string text;
  for (const auto& [suffix, size] : duration_units) {
    if (span >= size) text += fmt::format("{}{}", span / size, suffix);
    span %= size;
  }
  return text;
}

std::string duration_in_words(Duration span) {
  constexpr std::array<std::pair<Duration, std::string_view>, 3> units{
      {{day, "days"}, {hour, "hours"}, {minute, "minutes"}}};
  for (const auto& [size, noun] : units) {
    if (span < 2 * size) continue;
    const double amount = static_cast<double>(span) / static_cast<double>(size);
    return fmt::format("{} {}", grouped(amount, span % size == 0 ? 0 : 1), noun);
  }
  return fmt::format("{:.3g} second{}", in_seconds(span), span == second ? "" : "s");
}

std::string distribution_text(const Distribution& span) {
  return span.varies() ? "typically " + duration_in_words(span.median())
                       : duration_text(span.scale());
}

std::string grouped(double number, int decimals) {
  std::string text = fmt::format("{:.{}f}", number, decimals);
  const std::size_t first_digit = text[0] == '-' ? 1 : 0;
  for (std::size_t end = std::min(text.find('.'), text.size()); end > first_digit + 3; end -= 3) {
    text.insert(end - 3, 1, ',');
  }
  return text;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(static_cast<double>(count)), noun, count == 1 ? "" : "s");
}

}  // namespace fleet::io
