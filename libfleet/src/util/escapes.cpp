#include <fmt/core.h>

#include "util/text.hpp"

namespace fleet::io {
namespace {

/// The length of the harmless UTF-8 character that starts `text`: 0 for a control or a bad byte.
std::size_t harmless_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const std::size_t length = 2U + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
  if (text.size() < length) return 0;
  std::uint32_t point = lead & (0x7fU >> length);
  for (const char letter : text.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(letter);
    if ((byte & 0xc0U) != 0x80) return 0;
    point = point << 6U | (byte & 0x3fU);
  }
  const bool overlong = (length == 3 && point < 0x800) || (length == 4 && point < 0x10000);
  const bool not_text = (point >= 0xd800 && point <= 0xdfff) || point > 0x10ffff ||
                        point == 0xfffe || point == 0xffff;
  const bool reorders =
      (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
  return point < 0xa0 || overlong || not_text || reorders ? 0 : length;
}

/// Appends the JSON escape of the character that starts `text`, and returns its length.
std::size_t append_json_escape(std::string& out, std::string_view text) {
  const auto byte = [&](std::size_t index) -> unsigned {
    return index < text.size() ? static_cast<unsigned char>(text[index]) : 0;
  };
  const auto continues = [&](std::size_t index) { return (byte(index) & 0xc0U) == 0x80; };
  unsigned point = byte(0) < 0x80 ? byte(0) : 0xfffd;
  std::size_t length = 1;
  if (byte(0) == 0xc2 && continues(1)) {
    point = byte(1);
    length = 2;
  } else if (byte(0) == 0xe2 && continues(1) && continues(2)) {
    point = 0x2000U | (byte(1) & 0x3fU) << 6U | (byte(2) & 0x3fU);
    length = 3;
  }
  out += fmt::format("\\u{:04x}", point);
  return length;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::size_t length = harmless_length(text);
    if (length == 0) out += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    out += text.substr(0, length);
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return out;
}

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const char first = text[0];
    std::size_t length = first == '<' ? 0 : harmless_length(text);
    if (length == 0) {
      length = append_json_escape(out, text);
    } else {
      if (first == '"' || first == '\\') out += '\\';
      for (const char byte : text.substr(0, length)) out += byte;
    }
    text.remove_prefix(length);
  }
  out += '"';
}

std::string json_string(std::string_view text) {
  std::string out;
  append_json_string(out, text);
  return out;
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
