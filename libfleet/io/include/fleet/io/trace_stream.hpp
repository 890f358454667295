#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "fleet/io/records.hpp"

namespace fleet::io {

/// A trace turned out not to be in order of time. `read_records` can still read it.
class UnsortedTrace : public Error {
 public:
  using Error::Error;
};

/// Reads a JSON Lines trace that is in order of time, in memory that does not grow with its
/// length. It parses the next batch on another thread while the caller works on this one.
class TraceStream {
 public:
  /// Null unless `path` is a JSON Lines trace, perhaps compressed, in a file that can be read
  /// again. `names` must outlive the stream, and changes only inside `next`.
  static std::unique_ptr<TraceStream> open(const std::string& path, Vocabulary& names,
                                           const ImportOptions& options = {});
  virtual ~TraceStream() = default;

  /// Empty at the end, and valid until the next call. Throws `UnsortedTrace` or `Error`.
  virtual std::span<Signal> next() = 0;
  /// As in `Records`; known after the first `next`.
  [[nodiscard]] virtual bool absolute() const = 0;
  /// As in `Records`; known at the end.
  [[nodiscard]] virtual std::vector<std::string> notes() const = 0;
};

}  // namespace fleet::io
