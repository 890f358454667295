// Each format's own library is called, because the wrappers accept damaged files: libarchive 3.6 a
// wrong gzip CRC, and Boost.Iostreams 1.74 a zstd file that is cut short.
#include "util/decoding.hpp"

#include <bzlib.h>
#include <iconv.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <cerrno>
#include <functional>
#include <span>
#include <utility>

namespace fleet::io {
namespace {

/// Removes what it used from `in` and what it filled from `out`. True if the input may end there.
using Codec = std::function<bool(std::string_view& in, std::span<char>& out)>;

/// Calls `step` on a stream of zlib, bzip2 or liblzma, whose members have the same names.
template <class Stream>
auto advance(Stream& stream, std::string_view& in, std::span<char>& out, auto step) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(in.data()));
  stream.avail_in = static_cast<unsigned>(in.size());
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = static_cast<unsigned>(out.size());
  const auto status = step();
  in.remove_prefix(in.size() - stream.avail_in);
  out = out.last(stream.avail_out);
  return status;
}

template <class Stream>
std::shared_ptr<Stream> stream_closed_by(auto close) {
  return {new Stream{}, [close](Stream* stream) { close(std::unique_ptr<Stream>(stream).get()); }};
}

Codec gzip_codec() {
  const auto stream = stream_closed_by<z_stream>(inflateEnd);
  if (inflateInit2(stream.get(), MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  return [stream](auto& in, auto& out) {
    const int status = advance(*stream, in, out, [&] { return inflate(stream.get(), Z_NO_FLUSH); });
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      throw Error("the gzip data is damaged");
    }
    return status == Z_STREAM_END;
  };
}

Codec bzip2_codec() {
  const auto stream = stream_closed_by<bz_stream>(BZ2_bzDecompressEnd);
  if (BZ2_bzDecompressInit(stream.get(), 0, 0) != BZ_OK) throw std::bad_alloc();
  return [stream](auto& in, auto& out) {
    const int status = advance(*stream, in, out, [&] { return BZ2_bzDecompress(stream.get()); });
    if (status != BZ_OK && status != BZ_STREAM_END) throw Error("the bzip2 data is damaged");
    return status == BZ_STREAM_END;
  };
}

Codec xz_codec() {
  const auto stream = stream_closed_by<lzma_stream>(lzma_end);
  if (lzma_stream_decoder(stream.get(), 512U << 20U, 0) != LZMA_OK) throw std::bad_alloc();
  return [stream](auto& in, auto& out) {
    const auto status =
        advance(*stream, in, out, [&] { return lzma_code(stream.get(), LZMA_RUN); });
    if (status == LZMA_MEMLIMIT_ERROR) throw Error("its xz window is past the limit of 512 MiB");
    if (status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR) {
      throw Error("the xz data is damaged");
    }
    return status == LZMA_STREAM_END;
  };
}

Codec zstd_codec() {
  const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  return [context](auto& in, auto& out) {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context.get(), &to, &from);
    if (ZSTD_isError(status) != 0) {
      throw Error(std::string("cannot read the zstd data: ") + ZSTD_getErrorName(status));
    }
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    return status == 0;
  };
}

Codec utf16_codec() {
  iconv_t state = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(state) == -1) throw Error("this system cannot read UTF-16");
  return [held = std::shared_ptr<void>(state, iconv_close)](auto& in, auto& out) {
    char* from = const_cast<char*>(in.data());
    char* to = out.data();
    std::size_t left = in.size();
    std::size_t room = out.size();
    if (iconv(held.get(), &from, &left, &to, &room) == SIZE_MAX && errno == EILSEQ) {
      throw Error("the UTF-16 text is damaged");
    }
    in = {from, left};
    out = {to, room};
    return true;
  };
}

struct Encoding {
  std::string_view opening;
  Codec (*codec)();
  bool restarts = true;  ///< It needs a new codec for each stream, as in `cat a.gz b.gz`.
};

class DecodedBytes final : public Bytes {
 public:
  DecodedBytes(std::unique_ptr<Bytes> raw, std::initializer_list<Encoding> encodings)
      : raw_(std::move(raw)) {
    while (waiting_.size() < 16 && fetch()) {
    }
    for (const Encoding& each : encodings) {
      if (waiting_.starts_with(each.opening)) encoding_ = each;
    }
  }

  std::size_t read(char* into, std::size_t size) override {
    if (encoding_.codec != nullptr) return decode({into, size});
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

  std::size_t decode(std::span<char> out) {
    const std::size_t size = out.size();
    while (out.size() == size) {
      if (may_end_ && waiting_.empty() && !fetch()) return 0;
      if (may_end_ && encoding_.restarts && waiting_[0] == '\0') {  // Padding after a stream.
        waiting_.remove_prefix(1);
        continue;
      }
      if (!codec_ || (may_end_ && encoding_.restarts)) codec_ = encoding_.codec();
      const std::size_t before = waiting_.size();
      may_end_ = codec_(waiting_, out);
      if (waiting_.size() < before || (may_end_ && (before == 0 || encoding_.restarts))) continue;
      if (out.size() == size && !fetch()) throw Error("the file is cut short");
    }
    made_ += size - out.size();
    if (made_ > (std::uint64_t{1} << 30U) && made_ / 1000 > fetched_) {
      throw Error("it decompresses past the limit of 1 GiB and 1,000 times its size");
    }
    return size - out.size();
  }

  std::unique_ptr<Bytes> raw_;
  Encoding encoding_{};
  Codec codec_;
  bool may_end_ = false;
  std::string block_;
  std::string_view waiting_;  ///< The end of `block_` that the codec has not used.
  std::uint64_t fetched_ = 0;
  std::uint64_t made_ = 0;
};

}  // namespace

std::unique_ptr<Bytes> decompressed(std::unique_ptr<Bytes> raw) {
  const std::initializer_list<Encoding> encodings{
      {"\x1f\x8b", gzip_codec},
      {"BZh", bzip2_codec},
      {"\xfd\x37zXZ", xz_codec},
      {"\x28\xb5\x2f\xfd", zstd_codec, false},
      {"\x50\x2a\x4d\x18", zstd_codec, false}};  // The skippable frame that pzstd writes first.
  return std::make_unique<DecodedBytes>(std::move(raw), encodings);
}

std::unique_ptr<Bytes> as_utf8(std::unique_ptr<Bytes> raw) {
  const std::initializer_list<Encoding> encodings{{"\xff\xfe", utf16_codec, false},
                                                  {"\xfe\xff", utf16_codec, false}};
  return std::make_unique<DecodedBytes>(std::move(raw), encodings);
}

}  // namespace fleet::io
