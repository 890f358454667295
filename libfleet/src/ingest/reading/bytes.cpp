#include "bytes.hpp"

#include <cstdint>
#include <utility>

namespace fleet::io {
namespace {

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

}  // namespace

std::unique_ptr<Bytes> plain_text(std::unique_ptr<Bytes> raw) {
  return std::make_unique<DecodedBytes>(
      std::make_unique<DecodedBytes>(std::move(raw), decompressor_for), transcoder_for);
}

}  // namespace fleet::io
