#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "ingest/signal_stream.hpp"

namespace fleet::io {

/// A temporary file with no name, for blocks of signals packed into about 12 bytes each. The first
/// few blocks stay in memory, and so does any that cannot be written.
class SpillFile : public std::enable_shared_from_this<SpillFile> {
 public:
  SpillFile() = default;
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;
  ~SpillFile();

  /// Takes sorted signals, and returns a stream that reads them back.
  SignalStream write(std::span<const Signal> block);

 private:
  int file_ = -1;
  std::int64_t size_ = 0;  ///< In bytes, with gaps for the blocks in memory.
};

}  // namespace fleet::io
