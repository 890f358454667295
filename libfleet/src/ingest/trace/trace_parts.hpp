#pragma once

#include "ingest/source.hpp"

namespace fleet::io {

/// Reads a long JSON Lines trace into the collector, a stretch of the file to a thread.
/// False, with nothing changed, unless that gives just what reading it from the top would.
bool read_in_parts(Reading& reading, Collector& collector);

}  // namespace fleet::io
