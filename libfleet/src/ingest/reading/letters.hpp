#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Small steps of hand-written scanners, inline because they run for every line.
namespace fleet::io {

inline constexpr std::size_t nowhere = std::string_view::npos;

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool is_space(char letter) { return letter == ' ' || letter == '\t'; }
/// Bytes beyond ASCII count as letters.
constexpr bool is_letter(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return byte >= 0x80 || ((byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z');
}

constexpr bool has_text(std::string_view text, std::string_view part) {
  return text.find(part) != nowhere;
}

/// Removes `prefix` if `text` starts with it.
constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

template <class Test>
constexpr std::string_view take_while(std::string_view& text, Test test) {
  std::size_t length = 0;
  while (length < text.size() && test(text[length])) ++length;
  const std::string_view taken(text.data(), length);
  text.remove_prefix(length);
  return taken;
}

constexpr std::string_view take_digits(std::string_view& text) {
  return take_while(text, [](char letter) { return is_digit(letter); });
}

constexpr void skip_spaces(std::string_view& text) {
  take_while(text, [](char letter) { return is_space(letter); });
}

/// Removes the next word and the spaces after it.
constexpr std::string_view take_word(std::string_view& text) {
  const std::string_view word = take_while(text, [](char letter) { return !is_space(letter); });
  skip_spaces(text);
  return word;
}

/// What follows the first `marker`; empty if there is none.
constexpr std::string_view text_after(std::string_view text, std::string_view marker) {
  const std::size_t found = text.find(marker);
  return found == nowhere ? std::string_view{} : text.substr(found + marker.size());
}

/// Without the colour codes of a terminal, or the no-break spaces of a web page.
inline std::string without_styling(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (take_prefix(text, "\x1b[")) {
      take_while(text,
                 [](char letter) { return is_digit(letter) || letter == ';' || letter == ':'; });
      if (!take_prefix(text, "m")) take_prefix(text, "K");
    } else if (take_prefix(text, "\u00a0")) {
      plain += ' ';
    } else {
      plain += text[0];
      text.remove_prefix(1);
    }
  }
  return plain;
}

/// The value of at most 18 digits.
constexpr long long digits_value(std::string_view digits) {
  long long value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

/// The digits after a decimal point, as millionths.
constexpr long long millionths(std::string_view digits) {
  long long value = 0;
  for (std::size_t place = 0; place < 6; ++place) {
    value = value * 10 + (place < digits.size() ? digits[place] - '0' : 0);
  }
  return value;
}

}  // namespace fleet::io
