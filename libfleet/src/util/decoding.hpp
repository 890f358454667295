#pragma once

#include <memory>

#include "util/files.hpp"

// Each tells the format by the opening bytes, and passes any other stream through unchanged.
// Their errors carry no location.
namespace fleet::io {

/// Undoes gzip, bzip2, xz or zstd. Refuses data that is damaged or cut short.
std::unique_ptr<Bytes> decompressed(std::unique_ptr<Bytes> raw);
/// Converts UTF-16 that has a byte-order mark.
std::unique_ptr<Bytes> as_utf8(std::unique_ptr<Bytes> raw);

}  // namespace fleet::io
