#include <map>

#include "fleet/io/excerpt.hpp"

namespace fleet::io {
namespace {

bool is_lasting(const Signal& signal) {
  return signal.kind == SignalKind::outage || signal.kind == SignalKind::condition;
}

/// Gives `until` to each earlier signal that a clearing signal ends, so that none is left alone.
void fold_clearings(std::vector<Signal>& signals, Time before) {
  std::multimap<NodeId, Signal*> standing;
  for (Signal& signal : signals) {
    if (!signal.clears) {
      if (is_lasting(signal) && signal.at < before && signal.until == never)
        standing.emplace(signal.node, &signal);
      continue;
    }
    for (auto [one, end] = standing.equal_range(signal.node); one != end;) {
      const bool ends = same_alert(*one->second, signal);
      if (ends) one->second->until = signal.at;
      one = ends ? standing.erase(one) : std::next(one);
    }
  }
}

}  // namespace

void keep_window(Records& records, const Window& window) {
  const Time from = window.from.value_or(0);
  const Time to = window.to.value_or(never);
  fold_clearings(records.signals, from);
  std::erase_if(records.signals, [&](const Signal& signal) {
    return signal.at > to ||
           (signal.at < from && (!is_lasting(signal) || signal.clears || signal.until <= from));
  });
  std::erase_if(records.jobs, [&](const JobRecord& job) {
    return job.started > to || after(job.started, job.work) <= from;
  });
}

}  // namespace fleet::io
