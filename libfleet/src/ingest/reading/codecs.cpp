// The libraries are called directly because only they tell a whole stream from one cut short.
#define ZLIB_CONST
#include <bzlib.h>
#include <iconv.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <cerrno>
#include <cstdint>
#include <new>

#include "bytes.hpp"
#include "fleet/io/error.hpp"

namespace fleet::io {
namespace {

/// Reads streams that follow one another, as `cat a.gz b.gz` and parallel compressors make.
class Decompressor : public Codec {
 public:
  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  std::size_t convert(std::string_view& from, char* into, std::size_t size) final {
    if (ended_ && from.empty()) return 0;
    if (ended_) restart();
    ended_ = step(from, into, size);
    return size;
  }
  [[nodiscard]] bool complete() const final { return ended_; }

 private:
  virtual void restart() = 0;
  /// Sets `size` to what it wrote; true at the end of a stream.
  virtual bool step(std::string_view& from, char* into, std::size_t& size) = 0;

  bool ended_ = true;
};

class Gzip final : public Decompressor {
 public:
  ~Gzip() override { inflateEnd(&stream_); }

 private:
  void restart() override {
    inflateEnd(&stream_);
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }

  bool step(std::string_view& from, char* into, std::size_t& size) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(from.data());
    stream_.avail_in = static_cast<uInt>(from.size());
    stream_.next_out = reinterpret_cast<Bytef*>(into);
    stream_.avail_out = static_cast<uInt>(size);
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      throw Error("the gzip data is damaged");
    }
    from.remove_prefix(from.size() - stream_.avail_in);
    size -= stream_.avail_out;
    return status == Z_STREAM_END;
  }

  z_stream stream_{};
};

class Bzip2 final : public Decompressor {
 public:
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }

 private:
  void restart() override {
    BZ2_bzDecompressEnd(&stream_);
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  bool step(std::string_view& from, char* into, std::size_t& size) override {
    stream_.next_in = const_cast<char*>(from.data());
    stream_.avail_in = static_cast<unsigned>(from.size());
    stream_.next_out = into;
    stream_.avail_out = static_cast<unsigned>(size);
    const int status = BZ2_bzDecompress(&stream_);
    if (status != BZ_OK && status != BZ_STREAM_END) throw Error("the bzip2 data is damaged");
    from.remove_prefix(from.size() - stream_.avail_in);
    size -= stream_.avail_out;
    return status == BZ_STREAM_END;
  }

  bz_stream stream_{};
};

class Zstd final : public Decompressor {
 public:
  ~Zstd() override { ZSTD_freeDCtx(context_); }

 private:
  void restart() override {
    if (context_ == nullptr) context_ = ZSTD_createDCtx();
    if (context_ == nullptr) throw std::bad_alloc();
  }

  bool step(std::string_view& from, char* into, std::size_t& size) override {
    ZSTD_inBuffer in{from.data(), from.size(), 0};
    ZSTD_outBuffer out{into, size, 0};
    const std::size_t status = ZSTD_decompressStream(context_, &out, &in);
    if (ZSTD_isError(status) != 0) {
      throw Error(std::string("cannot read the zstd data: ") + ZSTD_getErrorName(status));
    }
    from.remove_prefix(in.pos);
    size = out.pos;
    return status == 0;
  }

  ZSTD_DCtx* context_ = nullptr;
};

class Xz final : public Decompressor {
 public:
  ~Xz() override { lzma_end(&stream_); }

 private:
  void restart() override {
    constexpr std::uint64_t most_memory = std::uint64_t{512} << 20U;
    if (lzma_stream_decoder(&stream_, most_memory, 0) != LZMA_OK) throw std::bad_alloc();
  }

  bool step(std::string_view& from, char* into, std::size_t& size) override {
    stream_.next_in = reinterpret_cast<const std::uint8_t*>(from.data());
    stream_.avail_in = from.size();
    stream_.next_out = reinterpret_cast<std::uint8_t*>(into);
    stream_.avail_out = size;
    const lzma_ret status = lzma_code(&stream_, LZMA_RUN);
    if (status == LZMA_MEMLIMIT_ERROR) throw Error("its xz window is past the limit of 512 MiB");
    if (status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR) {
      throw Error("the xz data is damaged");
    }
    from.remove_prefix(from.size() - stream_.avail_in);
    size -= stream_.avail_out;
    return status == LZMA_STREAM_END;
  }

  lzma_stream stream_{};
};

class Transcoder final : public Codec {
 public:
  explicit Transcoder(const char* encoding) : state_(iconv_open("UTF-8", encoding)) {
    if (reinterpret_cast<std::intptr_t>(state_) == -1) {
      throw Error(std::string("this system cannot convert ") + encoding);
    }
  }
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder() override { iconv_close(state_); }

  std::size_t convert(std::string_view& from, char* into, std::size_t size) override {
    char* in = const_cast<char*>(from.data());
    std::size_t left = from.size();
    std::size_t room = size;
    if (iconv(state_, &in, &left, &into, &room) == SIZE_MAX && errno == EILSEQ) {
      throw Error("the UTF-16 text is damaged");
    }
    from.remove_prefix(from.size() - left);
    return size - room;
  }
  [[nodiscard]] bool complete() const override { return true; }

 private:
  iconv_t state_;
};

}  // namespace

std::unique_ptr<Codec> decompressor_for(std::string_view opening) {
  if (opening.starts_with("\x1f\x8b")) return std::make_unique<Gzip>();
  if (opening.starts_with("BZh")) return std::make_unique<Bzip2>();
  if (opening.starts_with("\xfd\x37zXZ")) return std::make_unique<Xz>();
  // The second is the skippable frame that pzstd writes first.
  if (opening.starts_with("\x28\xb5\x2f\xfd") || opening.starts_with("\x50\x2a\x4d\x18")) {
    return std::make_unique<Zstd>();
  }
  return nullptr;
}

std::unique_ptr<Codec> transcoder_for(std::string_view opening) {
  if (opening.starts_with("\xff\xfe")) return std::make_unique<Transcoder>("UTF-16LE");
  if (opening.starts_with("\xfe\xff")) return std::make_unique<Transcoder>("UTF-16BE");
  return nullptr;
}

}  // namespace fleet::io
