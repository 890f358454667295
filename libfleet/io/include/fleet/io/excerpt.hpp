#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fleet/io/records.hpp"

// Turning a period of records into something to keep or to share.
namespace fleet::io {

/// On the records' own clock, and inclusive. An absent end is the records' own.
struct Window {
  std::optional<Time> from;
  std::optional<Time> to;
};

/// Keeps the signals and jobs of the window, and those that began earlier and still stand.
void keep_window(Records& records, const Window& window);

/// Numbers the nodes, jobs, switches and GPU serials, and drops free text. What a policy can
/// match stays: kinds, codes, the names of alerts and metrics, and what a label stands for.
void anonymise(Records& records);

struct ScenarioFiles {
  std::string scenario;
  std::string trace;  ///< Empty unless the events are too many to lie in the scenario.
};

/// A runnable scenario of records that `keep_window` has cut. It calls its trace `trace_name`.
ScenarioFiles scenario_of(const Records& records, const Window& window,
                          const std::string& trace_name);

}  // namespace fleet::io
