#pragma once

#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "fleet/kernel/time.hpp"

namespace fleet::io {

/// Builds text from many short pieces. Unlike those of a string, its appends are inlined.
class TextBuffer {
 public:
  TextBuffer& operator<<(std::string_view text) {
    copy(extend(text.size()), text.data(), text.size());
    return *this;
  }

  TextBuffer& operator<<(char letter) {
    *extend(1) = letter;
    return *this;
  }

  TextBuffer& number(std::int64_t value) {
    constexpr std::size_t longest = 20;
    char* const first = extend(longest);
    size_ = std::to_chars(first, first + longest, value).ptr - bytes_.data();
    return *this;
  }

  /// The last `width` digits, with leading zeros.
  TextBuffer& digits(std::int64_t value, std::size_t width) {
    for (char* const first = extend(width); width > 0; value /= 10) {
      first[--width] = static_cast<char>('0' + value % 10);
    }
    return *this;
  }

  /// Exact, with no trailing zeros: "14", "0.25".
  TextBuffer& seconds(Time at) {
    if (at < 0) return (*this << '-').seconds(-at);
    number(at / second);
    if (at % second == 0) return *this;
    (*this << '.').digits(at % second, 6);
    while (bytes_[size_ - 1] == '0') --size_;
    return *this;
  }

  /// Adds spaces until the text is this long.
  void pad_to(std::size_t size) {
    if (size <= size_) return;
    const std::size_t count = size - size_;
    std::memset(extend(count), ' ', count);
  }

  void cut_to(std::size_t size) { size_ = size; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view view(std::size_t from = 0) const {
    return {bytes_.data() + from, size_ - from};
  }

 private:
  /// Two moves of a fixed size, which may overlap, are faster than a call for a word.
  static void copy(char* to, const char* from, std::size_t size) {
    if (size > 16) {
      std::memcpy(to, from, size);
    } else if (size >= 8) {
      std::memcpy(to, from, 8);
      std::memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
      std::memcpy(to, from, 4);
      std::memcpy(to + size - 4, from + size - 4, 4);
    } else if (size > 0) {
      to[0] = from[0];
      to[size / 2] = from[size / 2];
      to[size - 1] = from[size - 1];
    }
  }

  char* extend(std::size_t count) {
    if (size_ + count > bytes_.size()) grow(count);
    size_ += count;
    return bytes_.data() + size_ - count;
  }

  [[gnu::noinline]] void grow(std::size_t count) { bytes_.resize(2 * (size_ + count) + 128); }

  std::string bytes_;
  std::size_t size_ = 0;
};

}  // namespace fleet::io
