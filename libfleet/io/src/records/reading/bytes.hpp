#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace fleet::io::detail {

/// A stream of bytes. Its errors carry no location.
class Bytes {
 public:
  virtual ~Bytes() = default;
  /// Gives 0 only at the end. `size` is at least 4, the longest character.
  virtual std::size_t read(char* into, std::size_t size) = 0;
};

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

std::unique_ptr<Bytes> file_bytes(const std::string& path, std::uint64_t offset = 0,
                                  std::uint64_t size = UINT64_MAX);
std::unique_ptr<Bytes> memory_bytes(std::string_view content);
/// Decompressed and in UTF-8.
std::unique_ptr<Bytes> plain_text(std::unique_ptr<Bytes> raw);

}  // namespace fleet::io::detail
