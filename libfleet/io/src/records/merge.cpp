#include "merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "fleet/io/detail/reading.hpp"
#include "fleet/io/detail/text.hpp"

namespace fleet::io::detail {
namespace {

/// All that two files must agree on. An end is left out, since the earlier export may lack it.
auto identity_of(const Signal& signal) {
  return std::tuple(signal.node, signal.kind, signal.code, signal.gpu, signal.name, signal.job,
                    signal.detail, signal.source, signal.clears, signal.value);
}

/// Copies one instant's signals down to `kept`, and gives the new end of the kept ones.
std::size_t keep_distinct(std::vector<Signal>& signals, std::size_t first, std::size_t last,
                          std::size_t kept) {
  struct Copies {
    std::vector<std::size_t> kept;
    std::map<NameId, std::size_t> by_file;
  };
  std::map<decltype(identity_of(Signal{})), Copies> seen;
  for (std::size_t index = first; index < last; ++index) {
    const Signal signal = signals[index];
    Copies& copies = seen[identity_of(signal)];
    const std::size_t copy = copies.by_file[signal.file]++;
    if (copy < copies.kept.size()) {
      Time& until = signals[copies.kept[copy]].until;
      until = std::min(until, signal.until);
    } else {
      copies.kept.push_back(kept);
      signals[kept++] = signal;
    }
  }
  return kept;
}

}  // namespace

void sort_by_time(std::vector<Signal>& signals) {
  const auto earlier = [](const Signal& a, const Signal& b) { return a.at < b.at; };
  if (std::is_sorted(signals.begin(), signals.end(), earlier)) return;
  std::stable_sort(signals.begin(), signals.end(), earlier);
}

void drop_overlap(Records& records) {
  std::vector<Signal>& signals = records.signals;
  std::size_t kept = 0;
  for (std::size_t first = 0, last = 0; first < signals.size(); first = last) {
    bool one_file = true;
    for (; last < signals.size() && signals[last].at == signals[first].at; ++last) {
      one_file = one_file && signals[last].file == signals[first].file;
    }
    if (!one_file) kept = keep_distinct(signals, first, last, kept);
    while (one_file && first < last) signals[kept++] = signals[first++];
  }
  if (kept == signals.size()) return;
  records.notes.push_back(fmt::format("passed over {} that another file also has",
                                      counted(signals.size() - kept, "signal")));
  signals.resize(kept);
}

void renumber_nodes(Records& records) {
  const Names& found = records.names.nodes;
  Names ordered;
  std::vector<NodeId> ids(found.size(), no_id);
  for (Signal& signal : records.signals) {
    if (ids[signal.node] == no_id) ids[signal.node] = ordered.intern(found[signal.node]);
    signal.node = ids[signal.node];
  }
  for (const std::string& name : found.all()) ordered.intern(name);
  records.names.nodes = std::move(ordered);
}

void check_last_times(const Records& records) {
  for (const Signal& signal : records.signals) {
    if ((signal.until == never ? signal.at : signal.until) <= longest_duration) continue;
    throw Error({std::string(records.names.words[signal.file]), signal.line},
                records.absolute ? "it ends past the limit of dates, which run from 1970 to 2968"
                                 : "it ends past the limit of 1,000 years from the start");
  }
}

void note_split_hosts(Records& records) {
  for (const std::string& name : records.names.nodes.all()) {
    const std::string_view brief = short_host(name);
    if (brief == name || records.names.nodes.find(brief) == no_id) continue;
    records.assumptions.push_back(
        fmt::format("'{}' and '{}' are two nodes; --short-hosts makes them one", brief, name));
    return;
  }
}

}  // namespace fleet::io::detail
