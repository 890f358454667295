#pragma once

#include <string>

#include "ingest/signal_stream.hpp"

// How records become a run. `replay` and `import --scenario` must agree on all of it.
namespace fleet::io {

/// Adds nodes that never failed, up to the size that `--nodes` gives.
void pad_fleet(Names& nodes, std::optional<std::uint32_t> size);
/// The nodes that a job takes, where each has `gpus`.
std::uint32_t whole_nodes(const JobRecord& job, std::uint32_t gpus);

/// The earliest signal or job; `never` if there is none.
Time first_time(const Records& records);

/// An option's date or time from the start, as a time from `start`. Undated input has no `start`.
Time period_bound(const std::string& text, const std::string& option, const std::string& zone,
                  std::optional<Time> start);

/// Gives each standing signal the time of its clearing one, which is dropped.
SignalStream fold_clears(const SignalStream& signals);
/// Keeps the signals that begin at `from` or later and before `to`, and those that stand at `from`.
SignalStream keep_period(const SignalStream& signals, Time from, Time to);
/// The work that is left at `from` of a job that really began at `started`.
Duration work_left(Duration work, Time started, Time from);

}  // namespace fleet::io
