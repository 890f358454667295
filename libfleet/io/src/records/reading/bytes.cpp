#include "bytes.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "fleet/io/detail/shelf.hpp"
#include "fleet/io/error.hpp"

namespace fleet::io::detail {
namespace {

void stop_if_abandoned() {
  const Shelf* const shelf = Shelf::current();
  // Not an `Error`, which --skip-bad would pass over.
  if (shelf != nullptr && shelf->abandoned) throw std::runtime_error("interrupted");
}

class FileBytes final : public Bytes {
 public:
  FileBytes(const std::string& path, std::uint64_t offset, std::uint64_t size)
      : descriptor_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)),
        left_(size) {
    if (descriptor_ < 0) refuse();
    if (offset > 0 && ::lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) left_ = 0;
  }
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;
  ~FileBytes() override { ::close(descriptor_); }

  std::size_t read(char* into, std::size_t size) override {
    while (true) {
      stop_if_abandoned();
      const ssize_t got = ::read(descriptor_, into, std::min<std::uint64_t>(size, left_));
      if (got >= 0) {
        left_ -= got;
        return static_cast<std::size_t>(got);
      }
      if (errno != EINTR) refuse();
    }
  }

 private:
  [[noreturn]] static void refuse() {
    throw Error("cannot read: " + std::generic_category().message(errno));
  }

  int descriptor_;
  std::uint64_t left_;
};

class MemoryBytes final : public Bytes {
 public:
  explicit MemoryBytes(std::string_view content) : rest_(content) {}

  std::size_t read(char* into, std::size_t size) override {
    stop_if_abandoned();
    const std::size_t got = rest_.copy(into, size);
    rest_.remove_prefix(got);
    return got;
  }

 private:
  std::string_view rest_;
};

/// Applies the codec that the opening bytes call for, if any.
class DecodedBytes final : public Bytes {
 public:
  DecodedBytes(std::unique_ptr<Bytes> raw, std::unique_ptr<Codec> (*choose)(std::string_view))
      : raw_(std::move(raw)) {
    while (waiting_.size() < 16 && fetch()) {
    }
    codec_ = choose(waiting_);
  }

  std::size_t read(char* into, std::size_t size) override {
    if (codec_) return decode(into, size);
    if (waiting_.empty()) return raw_->read(into, size);
    const std::size_t got = waiting_.copy(into, size);
    waiting_.remove_prefix(got);
    return got;
  }

 private:
  bool fetch() {
    constexpr std::size_t step = 65536;
    const std::size_t kept = waiting_.size();
    block_.erase(0, block_.size() - kept);
    block_.resize(kept + step);
    const std::size_t got = raw_->read(block_.data() + kept, step);
    block_.resize(kept + got);
    waiting_ = block_;
    fetched_ += got;
    return got > 0;
  }

  std::size_t decode(char* into, std::size_t size) {
    while (true) {
      const std::size_t before = waiting_.size();
      const std::size_t made = codec_->convert(waiting_, into, size);
      made_ += made;
      if (made_ > (std::uint64_t{1} << 30U) && made_ / 1000 > fetched_) {
        throw Error("it decompresses past the limit of 1 GiB and 1,000 times its size");
      }
      if (made > 0) return made;
      if (waiting_.size() < before || fetch()) continue;
      if (waiting_.empty() && codec_->complete()) return 0;
      throw Error("the file is cut short");
    }
  }

  std::unique_ptr<Bytes> raw_;
  std::unique_ptr<Codec> codec_;
  std::string block_;
  std::string_view waiting_;
  std::uint64_t fetched_ = 0;
  std::uint64_t made_ = 0;
};

std::string all_bytes_of(const std::string& path) {
  FileBytes file(path, 0, UINT64_MAX);
  std::string all;
  std::string block(65536, '\0');
  while (const std::size_t got = file.read(block.data(), block.size())) all.append(block, 0, got);
  return all;
}

}  // namespace

std::unique_ptr<Bytes> file_bytes(const std::string& path, std::uint64_t offset,
                                  std::uint64_t size) {
  if (Shelf* const shelf = Shelf::current()) {
    if (const auto held = shelf->file(path, [&] { return all_bytes_of(path); })) {
      return memory_bytes(held->substr(std::min<std::uint64_t>(offset, held->size()), size));
    }
  }
  return std::make_unique<FileBytes>(path, offset, size);
}

std::unique_ptr<Bytes> memory_bytes(std::string_view content) {
  return std::make_unique<MemoryBytes>(content);
}

std::unique_ptr<Bytes> plain_text(std::unique_ptr<Bytes> raw) {
  return std::make_unique<DecodedBytes>(
      std::make_unique<DecodedBytes>(std::move(raw), decompressor_for), transcoder_for);
}

}  // namespace fleet::io::detail
