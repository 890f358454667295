#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "fleet/io/text_buffer.hpp"
#include "util/text.hpp"

// Nearly all text needs no escaping, so the logs test for that first, eight bytes at a time.
namespace fleet::io {

/// Whether the text is printable ASCII with none of the `special` characters.
template <char... special>
bool is_plain(std::string_view text) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  // A byte's top bit ends up set if it is below a space, above a tilde, or special.
  const auto suspects = [](std::uint64_t word) {
    return ((word | (word - ones * ' ') | (word + ones)) | ... | ((word ^ ones * special) - ones));
  };
  const auto load = [&](std::size_t at, auto word) {
    std::memcpy(&word, text.data() + at, sizeof word);
    return std::uint64_t{word};
  };
  const std::size_t size = text.size();
  std::uint64_t found = 0;
  if (size >= 8) {
    for (std::size_t at = 0; at + 8 < size; at += 8) found |= suspects(load(at, std::uint64_t{}));
    found |= suspects(load(size - 8, std::uint64_t{}));
  } else if (size >= 4) {
    found = suspects(load(0, std::uint32_t{}) | load(size - 4, std::uint32_t{}) << 32U);
  } else {
    for (const char letter : text) found |= suspects(ones * static_cast<unsigned char>(letter));
  }
  return (found & ones * 0x80) == 0;
}

/// Makes what was added since `from` safe for a terminal.
inline void escape_since(TextBuffer& out, std::size_t from) {
  if (is_plain(out.view(from))) return;
  const std::string safe = printable(out.view(from));
  out.cut_to(from);
  out << safe;
}

}  // namespace fleet::io
