#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "fleet/io/excerpt.hpp"
#include "ingest/period.hpp"
#include "ingest/time_reader.hpp"
#include "util/scalars.hpp"
#include "util/text.hpp"

namespace fleet::io {

void pad_fleet(Names& nodes, std::optional<std::uint32_t> size) {
  if (!size) return;
  if (*size < nodes.size()) {
    throw Error({"--nodes"}, fmt::format("{} is fewer than the {} in the records", *size,
                                         counted(nodes.size(), "node")));
  }
  if (*size > most_nodes) throw Error({"--nodes"}, "the fleet is past the limit of 1,000,000");
  for (int number = 1; nodes.size() < *size; ++number)
    nodes.intern(fmt::format("unseen-{}", number));
}

std::uint32_t whole_nodes(const JobRecord& job, std::uint32_t gpus) {
  return job.nodes > 0 ? job.nodes : std::max(1U, (job.gpus + gpus - 1) / gpus);
}

Time first_time(const Records& records) {
  Time first = records.signals.empty() ? never : records.signals.front().at;
  for (const JobRecord& job : records.jobs) first = std::min(first, job.submitted);
  return first;
}

Time period_bound(const std::string& text, const std::string& option, const std::string& zone,
                  std::optional<Time> start) {
  Stamp stamp;
  try {
    stamp = TimeReader({.timezone = zone}, "").read(text);
  } catch (const Error& error) {
    throw Error({option}, error.cause());
  }
  if (!stamp.absolute) return stamp.at;
  if (start) return stamp.at - *start;
  throw Error({option}, "the input has no dates; give a time from its start, such as 180d");
}

void fold_clears(std::vector<Signal>& signals) {
  if (std::ranges::none_of(signals, &Signal::clears)) return;
  using Alert = std::tuple<NodeId, NameId, SignalKind, std::uint32_t, NameId>;
  std::map<Alert, std::vector<Signal*>> open;
  for (Signal& signal : signals) {
    if (!signal.clears && (signal.until != never || !stands(signal))) continue;
    auto& raised = open[{signal.node, signal.gpu, signal.kind, signal.code, signal.name}];
    if (!signal.clears) {
      raised.push_back(&signal);
    } else if (!raised.empty()) {
      for (Signal* each : std::exchange(raised, {})) each->until = signal.at;
      signal.node = no_id;
    }
  }
  std::erase_if(signals, [](const Signal& signal) { return signal.node == no_id; });
}

void keep_period(std::vector<Signal>& signals, Time from, Time to) {
  fold_clears(signals);
  std::erase_if(signals, [&](const Signal& signal) {
    const bool open =
        signal.until == never ? stands(signal) && !signal.clears : signal.until > from;
    return signal.at >= to || (signal.at < from && !open);
  });
}

Duration work_left(Duration work, Time started, Time from) {
  return work == never ? never : work - std::max<Duration>(from - started, 0);
}

void keep_window(Records& records, const Window& window) {
  const Time from = window.from.value_or(0);
  const Time to = window.to.value_or(never);
  keep_period(records.signals, from, to);
  std::erase_if(records.jobs, [&](const JobRecord& job) {
    return job.submitted >= to || work_left(job.work, job.started, from) <= 0;
  });
}

}  // namespace fleet::io
