#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/io/file_system.hpp"

namespace fleet::io {

inline constexpr std::size_t longest_line = std::size_t{16} << 20U;

/// The text of a file, a piece at a time: decompressed, in UTF-8, without a byte-order mark.
/// Every view is valid until the next call that reads.
class InputFile {
 public:
  /// "-" is standard input.
  InputFile(const FileSystem& files, const std::string& path);
  /// `content` must outlive the input.
  InputFile(std::string name, std::string_view content);
  /// A range of a file's bytes, not decoded. Nothing is buffered at first.
  InputFile(const std::string& path, std::uint64_t offset, std::uint64_t size);
  InputFile(InputFile&&) noexcept;
  ~InputFile();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Empty for standard input and for text in memory.
  [[nodiscard]] const std::string& path() const { return path_; }
  /// Null unless the input is a frame, whose rows only a `Table` gives.
  [[nodiscard]] const Frame* frame() const { return frame_; }
  /// The number of the line that `next_line` gave last.
  [[nodiscard]] std::size_t line() const { return line_; }

  /// Without its line end. A control character follows it, and 15 more bytes can be read.
  bool next_line(std::string_view& line);

  /// What is buffered and unread; at first, the opening megabyte. Padded as a line is.
  [[nodiscard]] std::string_view unread() const { return {buffer_.data() + start_, end_ - start_}; }
  void consume(std::size_t bytes) { start_ += bytes; }
  void consume_lines(std::size_t bytes, std::size_t lines) {
    start_ += bytes;
    line_ += lines;
  }
  /// Lengthens `unread`; false at the end of the file.
  bool read_more();

 private:
  static constexpr std::size_t padding_size = 16;

  void open();

  std::string name_;
  std::string path_;
  const Frame* frame_ = nullptr;
  std::unique_ptr<Bytes> bytes_;
  std::vector<char> buffer_ = std::vector<char>(padding_size);
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  std::size_t line_ = 0;
  bool bare_returns_ = false;
};

}  // namespace fleet::io
