#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "fleet/study/sweep.hpp"
#include "util/scalars.hpp"
#include "util/text.hpp"

namespace fleet::study {
namespace {

constexpr std::int64_t millionths = 1'000'000;
constexpr std::int64_t longest_range = 100'000;

/// Splits at the commas that are outside brackets and quotes.
io::Words outer_parts(std::string_view text) {
  io::Words parts;
  std::size_t start = 0;
  int depth = 0;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote != 0) {
      if (letter == quote) quote = 0;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else if (letter == ',' && depth == 0) {
      parts.push_back(text.substr(start, at - start));
      start = at + 1;
    } else {
      depth += static_cast<int>(letter == '[' || letter == '{');
      depth -= static_cast<int>(letter == ']' || letter == '}');
    }
  }
  parts.push_back(text.substr(start));
  return parts;
}

/// "2.5h" as 2,500,000 and "h".
struct Quantity {
  std::optional<std::int64_t> amount;
  std::string_view unit;

  explicit Quantity(std::string_view text)
      : unit(text.substr(std::min(text.find_first_not_of("0123456789."), text.size()))) {
    amount = io::parse_scaled(text.substr(0, text.size() - unit.size()), millionths);
  }
};

std::string decimal_text(std::int64_t amount) {
  std::string text = fmt::format("{}.{:06}", amount / millionths, amount % millionths);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

void add_values(std::vector<std::string>& values, std::string_view part,
                const io::Location& where) {
  const std::size_t dots = part.find("..");
  const Quantity first(part.substr(0, dots));
  if (dots == std::string_view::npos || !first.amount || part.find('/') != std::string_view::npos) {
    values.emplace_back(part);
    return;
  }
  const std::string_view rest = part.substr(dots + 2);
  const std::size_t colon = rest.find(':');
  const Quantity last(rest.substr(0, colon));
  const Quantity step(colon == std::string_view::npos ? "1" : rest.substr(colon + 1));
  if (!last.amount || !step.amount || *step.amount == 0 || *last.amount < *first.amount ||
      last.unit != first.unit || (!step.unit.empty() && step.unit != first.unit) ||
      first.unit.find_first_of("0123456789") != std::string_view::npos) {
    throw io::Error(where, fmt::format("'{}' is not a rising range in one unit, such as 1%..10% or "
                                       "2h..48h:2h",
                                       part));
  }
  const std::int64_t steps = (*last.amount - *first.amount) / *step.amount;
  if (steps >= longest_range)
    throw io::Error(where, "the range is past the limit of 100,000 values");
  for (std::int64_t index = 0; index <= steps; ++index) {
    values.push_back(decimal_text(*first.amount + index * *step.amount).append(first.unit));
  }
}

}  // namespace

Axis parse_axis(std::string_view text) {
  const std::size_t equals = text.find('=');
  Axis axis{std::string(io::trim(text.substr(0, equals)))};
  const io::Location where{"--set " + axis.key};
  if (equals == std::string_view::npos) {
    throw io::Error(where, "write KEY=A,B,C, as in policy.budget.max_unavailable=1%,2%,5%");
  }
  for (const std::string_view part : outer_parts(text.substr(equals + 1))) {
    if (io::trim(part).empty()) throw io::Error(where, "one of the values is empty");
    add_values(axis.values, io::trim(part), where);
  }
  std::set<std::string_view> seen;
  for (const std::string& value : axis.values) {
    if (!seen.insert(value).second)
      throw io::Error(where, fmt::format("'{}' is given twice", value));
  }
  return axis;
}

}  // namespace fleet::study
