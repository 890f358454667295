#include "ingest/input_file.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "util/decoding.hpp"

namespace fleet::io {
namespace {

constexpr std::size_t opening_size = std::size_t{1} << 20U;
constexpr std::size_t read_size = std::size_t{64} << 10U;

template <class Work>
auto naming_file(const std::string& name, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error({name}, error.cause());
  }
}

}  // namespace

InputFile::InputFile(const FileSystem& files, const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      frame_(files.frame(path)),
      bytes_(files.open(path)) {
  if (path != "-" && !files.in_memory(path)) path_ = path;
  open();
}

InputFile::InputFile(std::string name, std::string_view content)
    : name_(std::move(name)), bytes_(memory_bytes(content)) {
  open();
}

InputFile::InputFile(const std::string& path, std::uint64_t offset, std::uint64_t size)
    : name_(path),
      path_(path),
      bytes_(naming_file(name_, [&] { return file_bytes(path, offset, size); })) {}

InputFile::InputFile(InputFile&&) noexcept = default;
InputFile::~InputFile() = default;

void InputFile::open() {
  bytes_ = naming_file(name_, [&] { return as_utf8(decompressed(std::move(bytes_))); });
  while (end_ < opening_size && read_more()) {
  }
  if (unread().starts_with("\xef\xbb\xbf")) consume(3);
  bare_returns_ = unread().find('\n') == std::string_view::npos;
  if (bare_returns_) std::replace(buffer_.begin(), buffer_.end(), '\r', '\n');
}

bool InputFile::read_more() {
  if (!bytes_) return false;
  if (start_ > 0) std::memmove(buffer_.data(), buffer_.data() + start_, end_ - start_);
  end_ -= std::exchange(start_, 0);
  buffer_.resize(std::max(buffer_.size(), end_ + read_size + padding_size));
  char* const fresh = buffer_.data() + end_;
  const std::size_t got = naming_file(name_, [&] { return bytes_->read(fresh, read_size); });
  if (bare_returns_) std::replace(fresh, fresh + got, '\r', '\n');
  end_ += got;
  buffer_[end_] = '\0';
  if (got == 0) bytes_.reset();
  return got > 0;
}

bool InputFile::next_line(std::string_view& line) {
  std::size_t length = unread().find('\n');
  while (length == std::string_view::npos) {
    const std::size_t searched = end_ - start_;
    if (searched > longest_line || !read_more()) break;
    length = unread().find('\n', searched);
  }
  if (start_ == end_) return false;
  line = unread().substr(0, length);
  if (line.size() > longest_line)
    throw Error({name_, line_ + 1}, "the line is past the limit of 16 MiB");
  start_ = std::min(end_, start_ + line.size() + 1);
  while (!line.empty() && line.back() == '\r') line.remove_suffix(1);
  // Files joined by `cat` keep their marks.
  if (!line.empty() && line[0] == '\xef' && line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
  ++line_;
  return true;
}

}  // namespace fleet::io
