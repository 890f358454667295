#include "ingest/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "ingest/reading.hpp"
#include "util/text.hpp"

namespace fleet::io {
namespace {

/// All that two files must agree on. An end is left out, since the earlier export may lack it.
auto identity_of(const Signal& signal) {
  return std::tuple(signal.node, signal.kind, signal.code, signal.gpu, signal.name, signal.job,
                    signal.detail, signal.source, signal.clears, signal.value);
}

/// Orders what several files say of one instant, and keeps each file's order for a node. The
/// fullest account of a node comes first, since the others may be parts of it.
void sort_accounts(std::span<Signal> instant, const Vocabulary& names) {
  std::map<std::pair<NodeId, NameId>, std::vector<Signal>> by_file;
  for (const Signal& signal : instant) by_file[{signal.node, signal.file}].push_back(signal);
  std::vector<std::vector<Signal>> accounts;
  accounts.reserve(by_file.size());
  for (auto& entry : by_file) accounts.push_back(std::move(entry.second));
  const auto content = [&](const Signal& each) {
    const Names& words = names.words;
    return std::tuple(names.nodes[each.node], !each.clears, each.kind, each.code, words[each.name],
                      words[each.gpu], names.jobs[each.job], words[each.detail], words[each.source],
                      each.value, each.until);
  };
  std::ranges::stable_sort(accounts, [&](const auto& a, const auto& b) {
    if (a.size() != b.size()) return a.size() > b.size();
    return std::ranges::lexicographical_compare(a, b, {}, content, content);
  });
  auto next = instant.begin();
  for (const auto& account : accounts) next = std::ranges::copy(account, next).out;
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

void sort_ties(std::span<Signal> signals, const std::vector<Id>& ranks) {
  const auto rank = [&](const Signal& signal) { return ranks[signal.node]; };
  const auto out_of_order = [&](const Signal& a, const Signal& b) {
    return a.at == b.at && rank(b) < rank(a);
  };
  for (auto next = signals.begin();
       (next = std::adjacent_find(next, signals.end(), out_of_order)) != signals.end();) {
    const auto instant = std::ranges::equal_range(signals, next->at, {}, &Signal::at);
    std::ranges::stable_sort(instant, {}, rank);
    next = instant.end();
  }
}

void sort_topology(std::vector<Uplink>& topology) {
  std::ranges::sort(topology, [](const Uplink& a, const Uplink& b) {
    if (a.from_node != b.from_node) return a.from_node;
    return a.from != b.from ? name_before(a.from, b.from) : name_before(a.to, b.to);
  });
}

void drop_overlap(Records& records) {
  std::vector<Signal>& signals = records.signals;
  std::size_t kept = 0;
  for (std::size_t first = 0, last = 0; first < signals.size(); first = last) {
    bool one_file = true;
    for (; last < signals.size() && signals[last].at == signals[first].at; ++last) {
      one_file = one_file && signals[last].file == signals[first].file;
    }
    if (!one_file) {
      sort_accounts(std::span(signals).subspan(first, last - first), records.names);
      kept = keep_distinct(signals, first, last, kept);
    }
    while (one_file && first < last) signals[kept++] = signals[first++];
  }
  if (kept == signals.size()) return;
  records.notes.push_back(fmt::format("passed over {} that another file also has",
                                      counted(signals.size() - kept, "signal")));
  signals.resize(kept);
}

Names in_fleet_order(const Names& nodes, const std::vector<Time>& first_signals) {
  const std::vector<Id> ranks = name_ranks(nodes);
  std::vector<NodeId> ids(nodes.size());
  std::iota(ids.begin(), ids.end(), NodeId{0});
  std::ranges::sort(ids, {}, [&](NodeId id) { return std::pair(first_signals[id], ranks[id]); });
  Names ordered;
  for (const NodeId id : ids) ordered.intern(nodes[id]);
  return ordered;
}

void renumber_nodes(Records& records, bool by_name) {
  const Names& found = records.names.nodes;
  Names ordered;
  std::vector<NodeId> ids(found.size(), no_id);
  for (Signal& signal : records.signals) {
    if (ids[signal.node] == no_id) ids[signal.node] = ordered.intern(found[signal.node]);
    signal.node = ids[signal.node];
  }
  std::vector<std::string> rest = found.all();
  if (by_name) std::ranges::sort(rest, name_before);
  for (const std::string& name : rest) ordered.intern(name);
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

}  // namespace fleet::io
