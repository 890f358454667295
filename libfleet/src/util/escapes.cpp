#include "util/escapes.hpp"

#include <fmt/core.h>
#include <unicode/utf8.h>

namespace fleet::io {
namespace {

/// Removes one UTF-8 character and gives its code point, or one bad byte and gives U+FFFF.
UChar32 take_character(std::string_view& text) {
  UChar32 point = 0;
  std::size_t length = 0;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  U8_NEXT(bytes, length, text.size(), point);
  if (point < 0 || point == 0xfffe) point = 0xffff;
  text.remove_prefix(point == 0xffff ? 1 : length);
  return point;
}

/// False for a bad byte, a control character, and one that breaks or reorders a line.
bool is_harmless(UChar32 point) {
  return point >= 0x20 && (point < 0x7f || point >= 0xa0) && point != 0xffff &&
         (point < 0x2028 || point > 0x202e) && (point < 0x2066 || point > 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  if (is_plain(text)) return std::string(text);
  std::string out;
  while (!text.empty()) {
    const char* const start = text.data();
    const bool harmless = is_harmless(take_character(text));
    for (const char byte : std::string_view(start, text.data())) {
      out +=
          harmless ? std::string{byte} : fmt::format("\\x{:02x}", static_cast<std::uint8_t>(byte));
    }
  }
  return out;
}

std::string json_string(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    const char* const start = text.data();
    const UChar32 point = take_character(text);
    if (point == '"' || point == '\\') out += '\\';
    if (is_harmless(point) && point != '<') {
      out.append(start, text.data());
    } else {
      out += fmt::format("\\u{:04x}", point == 0xffff ? 0xfffd : point);
    }
  }
  return out += '"';
}

std::string xml_text(std::string_view text) {
  std::string out;
  for (const std::string_view line : split(text, '\n')) {
    for (const char letter : printable(line)) {
      if (std::string_view("<>&\"'").find(letter) == std::string_view::npos) {
        out += letter;
      } else {
        out += fmt::format("&#{};", static_cast<int>(letter));
      }
    }
    out += '\n';
  }
  out.pop_back();
  return out;
}

}  // namespace fleet::io
