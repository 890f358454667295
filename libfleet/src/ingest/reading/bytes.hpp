#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "util/files.hpp"

namespace fleet::io {

/// Converts one stream to another, a step at a time.
class Codec {
 public:
  virtual ~Codec() = default;
  /// Removes what it used from `from`, and gives the number of bytes that it wrote.
  virtual std::size_t convert(std::string_view& from, char* into, std::size_t size) = 0;
  /// Whether the input may end here.
  [[nodiscard]] virtual bool complete() const = 0;
};

/// The codec for a stream that opens with these bytes, or null.
std::unique_ptr<Codec> decompressor_for(std::string_view opening);
std::unique_ptr<Codec> transcoder_for(std::string_view opening);

/// Decompressed and in UTF-8.
std::unique_ptr<Bytes> plain_text(std::unique_ptr<Bytes> raw);

}  // namespace fleet::io
