#pragma once

#include <vector>

#include "fleet/io/records.hpp"

namespace fleet::io::detail {

/// Signals of one instant keep their order.
void sort_by_time(std::vector<Signal>& signals);
/// Keeps a signal of sorted records as often as the file that has it most often.
void drop_overlap(Records& records);
/// Numbers nodes by their first signal, so that the order of files and rows does not matter.
void renumber_nodes(Records& records);
/// Refuses a time that a source has worked out, if a trace could not state it.
void check_last_times(const Records& records);
/// Says so if one host seems to go by two names.
void note_split_hosts(Records& records);

}  // namespace fleet::io::detail
