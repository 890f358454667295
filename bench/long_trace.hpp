#pragma once

#include <cstdint>

namespace fleet::bench {

/// Prints a synthetic JSON Lines trace with the busy day's mix, evenly spread over the days.
void print_long_trace(std::uint64_t nodes, std::uint64_t signals, std::uint64_t days);

/// Prints the lines of the file, and the seconds that simdjson takes to parse them from memory.
void print_simdjson_time(const char* path);

}  // namespace fleet::bench
