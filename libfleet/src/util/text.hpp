#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/kernel/distribution.hpp"
#include "fleet/kernel/letter_case.hpp"
#include "fleet/kernel/names.hpp"
#include "fleet/kernel/time.hpp"

namespace fleet::io {

using fleet::detail::lower;
using Words = std::vector<std::string_view>;

template <class Range>
Words words_of(const Range& range) {
  return {range.begin(), range.end()};
}

std::string_view trim(std::string_view text);
Words split(std::string_view text, char separator);
std::string join(const Words& words, std::string_view separator);

/// The order of names, in which a run of digits counts as a number: "gpu-9" is before "gpu-10".
bool name_before(std::string_view a, std::string_view b);
/// The place of each id in that order.
std::vector<Id> name_ranks(const Names& names);

std::size_t edit_distance(std::string_view a, std::string_view b);
/// "unknown WHAT 'word'; did you mean 'nearest'?", and all the choices where they are few.
std::string unknown_word(std::string_view what, std::string_view word, const Words& choices);

/// Text for a terminal: control characters and invalid UTF-8 become visible `\xNN` escapes.
std::string printable(std::string_view text);
/// A quoted JSON string that is also safe inside an HTML script element.
std::string json_string(std::string_view text);
/// Text for an XML or HTML element or attribute.
std::string xml_text(std::string_view text);

/// Exact, as files spell it: "1h30m", "250ms", "never".
std::string duration_text(Duration span);
/// Rounded for prose: "3.5 hours", "12 days".
std::string duration_in_words(Duration span);
/// Exact if it is fixed, and else "typically 3.5 hours".
std::string distribution_text(const Distribution& span);
/// With thousands separators: "77,551.7".
std::string grouped(double number, int decimals = 0);
/// "1 node", "2,048 nodes".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace fleet::io
