#include "source_text.hpp"

#include <fmt/core.h>

#include "fleet/io/error.hpp"

namespace fleet::io::yaml {
namespace {

void append_code_point(std::string& out, unsigned point) {
  if (point < 0x80) {
    out += static_cast<char>(point);
    return;
  }
  unsigned following = point < 0x800 ? 1 : (point < 0x10000 ? 2 : 3);
  out += static_cast<char>((0xFF80U >> following) | (point >> (6 * following)));
  while (following-- > 0) out += static_cast<char>(0x80U | ((point >> (6 * following)) & 0x3FU));
}

std::string from_utf16(std::string_view bytes, const std::string& file) {
  if (bytes.size() % 2 != 0) throw Error({file}, "the UTF-16 text is cut short");
  const std::size_t high = bytes[0] == '\xFE' ? 0 : 1;
  const auto unit = [&](std::size_t at) {
    return static_cast<unsigned char>(bytes[at + high]) * 256U +
           static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 2; at < bytes.size(); at += 2) {
    unsigned point = unit(at);
    if ((point & 0xFC00U) == 0xD800 && at + 2 < bytes.size()) {
      at += 2;
      point = 0x10000 + ((point & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
    }
    append_code_point(text, point);
  }
  return text;
}

}  // namespace

std::string source_text(std::string_view bytes, const std::string& file) {
  std::string decoded;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    decoded = from_utf16(bytes, file);
    bytes = decoded;
  }
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text;
  text.reserve(bytes.size());
  std::size_t line = 1;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (bytes.substr(at, 2) == "\r\n") continue;
    const char letter = bytes[at] == '\r' ? '\n' : bytes[at];
    if (letter == '\n') {
      ++line;
    } else if (static_cast<unsigned char>(letter) < ' ' && letter != '\t') {
      throw Error({file, line},
                  fmt::format("not YAML text: it holds the control character 0x{:02x}",
                              static_cast<int>(letter)));
    }
    text += letter;
  }
  return text;
}

}  // namespace fleet::io::yaml
