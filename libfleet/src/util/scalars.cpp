#include "util/scalars.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "util/text.hpp"

namespace fleet::io {
namespace {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

[[noreturn]] void refuse_duration(std::string_view text, const Location& where) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string unit = lower(trim(text.substr(digits)));
  std::string hint;
  if (parse_number(text.substr(0, digits))) {
    const std::string likely = unit.empty() ? "s" : unit.substr(0, unit.starts_with("ms") ? 2 : 1);
    for (const DurationUnit& known : duration_units) {
      if (known.suffix == likely && unit.find_first_of("0123456789") == std::string::npos) {
        hint = fmt::format("; did you mean '{}{}'?", text.substr(0, digits),
                           unit.starts_with("mil") ? "ms" : likely);
      }
    }
  }
  throw Error(where, fmt::format("bad duration '{}'{} (write a number and ms, s, m, h or d, as in "
                                 "90s or 1h30m)",
                                 text, hint));
}

}  // namespace

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole_text<std::int64_t>(text);
}

std::optional<double> parse_number(std::string_view text) {
  const auto number = parse_whole_text<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> parse_scaled(std::string_view text, std::int64_t unit) {
  const auto number = parse_number(text);
  if (!number || *number < 0) return std::nullopt;
  // Scaling the two parts apart keeps the microseconds of an epoch time.
  const double whole = std::floor(*number);
  if (whole * static_cast<double>(unit) > 4e18) return std::nullopt;
  return static_cast<std::int64_t>(whole) * unit +
         std::llround((*number - whole) * static_cast<double>(unit));
}

Duration parse_duration(std::string_view text, const Location& where) {
  if (text == "0") return 0;
  Duration total = 0;
  std::string_view rest = text;
  const auto* unit = duration_units.begin();
  do {
    const std::size_t digits = std::min(rest.find_first_not_of("0123456789."), rest.size());
    const std::size_t end = std::min(rest.find_first_of("0123456789.", digits), rest.size());
    const std::string_view suffix = trim(rest.substr(digits, end - digits));
    unit = std::find_if(unit, duration_units.end(),
                        [&](const DurationUnit& known) { return known.suffix == suffix; });
    if (unit == duration_units.end() || !parse_number(rest.substr(0, digits))) {
      refuse_duration(text, where);
    }
    total += parse_scaled(rest.substr(0, digits), unit->size).value_or(longest_duration + 1);
    if (total > longest_duration) {
      throw Error(where, fmt::format("duration '{}' is past the limit of 1,000 years", text));
    }
    rest.remove_prefix(end);
    ++unit;
  } while (!rest.empty());
  return total;
}

}  // namespace fleet::io
