#pragma once

#include <span>
#include <vector>

#include "fleet/io/records.hpp"

// Puts records in an order that follows from what they say, and not from how they were filed.
namespace fleet::io {

/// Signals of one instant keep their order.
void sort_by_time(std::vector<Signal>& signals);
/// Within each instant of sorted signals, by `ranks[node]`. Those of one node keep their order.
void sort_ties(std::span<Signal> signals, const std::vector<Id>& ranks);
void sort_topology(std::vector<Uplink>& topology);
/// Keeps a signal of sorted records as often as the file that has it most often.
void drop_overlap(Records& records);
/// By the time of each node's first signal, which may be `never`, and then by name.
Names in_fleet_order(const Names& nodes, const std::vector<Time>& first_signals);
/// Numbers nodes by their first signal. The rest follow by name, or as they were read.
void renumber_nodes(Records& records, bool by_name);
/// Refuses a time that a source has worked out, if a trace could not state it.
void check_last_times(const Records& records);
/// Says so if one host seems to go by two names.
void note_split_hosts(Records& records);

}  // namespace fleet::io
