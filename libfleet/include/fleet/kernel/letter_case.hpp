#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace fleet::detail {

/// Only ASCII, so that no result depends on the locale.
constexpr char lower_letter(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string lower(std::string_view text) {
  std::string lowered(text);
  std::transform(lowered.begin(), lowered.end(), lowered.begin(), lower_letter);
  return lowered;
}

}  // namespace fleet::detail
