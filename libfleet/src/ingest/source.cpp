#include "ingest/source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ingest/json.hpp"
#include "ingest/reading/cells.hpp"
#include "ingest/renaming.hpp"
#include "util/scalars.hpp"

namespace fleet::io {

// Each is defined in the file of its name under sources/.
std::unique_ptr<Source> alertmanager_source();
std::unique_ptr<Source> bug_report_source();
std::unique_ptr<Source> incident_source();
std::unique_ptr<Source> infinitehbd_source();
std::unique_ptr<Source> job_source();
std::unique_ptr<Source> journal_source();
std::unique_ptr<Source> kernel_log_source();
std::unique_ptr<Source> kernel_table_source();
std::unique_ptr<Source> kubernetes_audit_source();
std::unique_ptr<Source> kubernetes_source();
std::unique_ptr<Source> metrics_source();
std::unique_ptr<Source> node_list_source();
std::unique_ptr<Source> nvsentinel_source();
std::unique_ptr<Source> slurm_event_source();
std::unique_ptr<Source> slurm_log_source();
std::unique_ptr<Source> slurm_node_json_source();
std::unique_ptr<Source> slurm_scontrol_source();
std::unique_ptr<Source> slurm_sinfo_source();
std::unique_ptr<Source> slurm_topology_source();
std::unique_ptr<Source> slurm_topology_yaml_source();
std::unique_ptr<Source> topology_table_source();
std::unique_ptr<Source> trace_source();

std::vector<std::unique_ptr<Source>> all_sources() {
  std::vector<std::unique_ptr<Source>> sources;
  for (const auto make : {bug_report_source,
                          journal_source,
                          kubernetes_audit_source,
                          alertmanager_source,
                          nvsentinel_source,
                          kubernetes_source,
                          trace_source,
                          infinitehbd_source,
                          slurm_node_json_source,
                          slurm_log_source,
                          slurm_scontrol_source,
                          slurm_sinfo_source,
                          slurm_topology_source,
                          slurm_topology_yaml_source,
                          slurm_event_source,
                          job_source,
                          topology_table_source,
                          kernel_table_source,
                          metrics_source,
                          incident_source,
                          kernel_log_source,
                          node_list_source}) {
    sources.push_back(make());
  }
  return sources;
}

namespace {

/// Whether the first object has `at`, `node` and `kind` as keys of its own.
bool opens_with_trace_event(std::string_view json) {
  std::string own;
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = json.find('{'); at < json.size(); ++at) {
    const char letter = json[at];
    if (depth == 1) own += letter;
    if (quoted && letter == '\\') ++at;
    if (letter == '"') quoted = !quoted;
    if (!quoted && letter == '{') ++depth;
    if (!quoted && letter == '}' && --depth == 0) break;
  }
  const std::vector<std::string> keys = plain_keys_in(own);
  return std::ranges::all_of(Words{"at", "node", "kind"},
                             [&](auto key) { return std::ranges::count(keys, key) > 0; });
}

}  // namespace

Preview::Preview(const Reading& reading)
    : options(reading.options), text(reading.input.unread()), json(opens_as_json(text)) {
  const std::string_view opening = text.substr(0, 65536);
  if (json) {
    trace = opens_with_trace_event(opening);
    // Whatever else a trace holds is a stray key, and no sign of another source.
    keys_ = trace ? std::vector<std::string>{"at", "node", "kind"} : plain_keys_in(opening);
  } else {
    table = TableLayout::of(reading);
    if (table.frame == nullptr) lines = lines_outside_cells(opening, table);
  }
}

bool Preview::has_key(std::string_view key) const {
  return std::find(keys_.begin(), keys_.end(), plain_key(key)) != keys_.end();
}

bool Preview::has_late_json() const {
  const std::string_view opening = text.substr(0, 4096);
  return has_text(opening, "\n{") || has_text(opening, "\n\x1e{");
}

Signal Collector::signal(const Reading& reading, Stamp stamp, std::string_view host,
                         SignalKind kind) {
  if (stamp.absolute != records.absolute || !has_times()) check_clock(reading, stamp.absolute);
  return {.at = stamp.at,
          .node = node(reading, host),
          .file = file_,
          .line = static_cast<std::uint32_t>(reading.line),
          .kind = kind};
}

NodeId Collector::node(std::string_view name) {
  Names& nodes = records.names.nodes;
  if (const NodeId known = nodes.find(name); known != no_id) return known;
  NodeId id = hosts_.find(name);
  if (id == no_id) {
    if (joins_hosts) id = hosts_.find_relative(name);
    if (id == no_id && nodes.size() >= most_nodes) {
      throw Ambiguous("the records are past the limit of 1,000,000 nodes");
    }
    hosts_.add(name, id == no_id ? static_cast<NodeId>(nodes.size()) : id);
    if (id == no_id) return nodes.intern(name);
    assume("host names that differ only in how much of a domain they give are one node");
  } else if (name.size() == nodes[id].size()) {
    assume("host names that differ only in letter case are one node");
  }
  std::string& spelling = spellings_.try_emplace(id, nodes[id]).first->second;
  if (name.size() != spelling.size() ? name.size() < spelling.size() : name > spelling) {
    spelling = name;
  }
  return id;
}

ActionId Collector::action(std::string_view text) {
  try {
    return records.names.actions.intern(text);
  } catch (const std::length_error& error) {
    throw Ambiguous(error.what());
  }
}

void Collector::attribute(Signal& signal, AttributeList list) {
  try {
    set_attributes(signal, std::move(list), records.names);
  } catch (const std::length_error& error) {
    throw Ambiguous(error.what());
  }
}

void Collector::settle_nodes(bool several_files) {
  Names& nodes = records.names.nodes;
  std::map<NodeId, std::uint32_t> gpus;
  for (const auto& [host, count] : gpus_) {
    if (knows_node(host)) gpus[node(host)] = count;
  }
  if (!spellings_.empty()) {
    Names respelled;
    for (NodeId id = 0; id < nodes.size(); ++id) {
      const bool other =
          spellings_.contains(id) && (several_files || spellings_[id].size() < nodes[id].size());
      respelled.intern(other ? spellings_[id] : nodes[id]);
    }
    for (Uplink& uplink : records.topology) {
      if (uplink.from_node) uplink.from = respelled[nodes.find(uplink.from)];
    }
    nodes = std::move(respelled);
  }
  for (const NodeId id : listed_) records.listed_nodes.emplace_back(nodes[id]);
  for (const auto& [id, count] : gpus) records.node_gpus[std::string(nodes[id])] = count;
}

void Collector::check_clock(const Reading& reading, bool absolute) {
  if (has_times()) {
    const auto kind = [](bool date) { return date ? "a date" : "in seconds from the start"; };
    throw Ambiguous(fmt::format(
        "this time is {} and the one at {} is {}, so they cannot be merged (--boot-time dates a "
        "kernel's seconds; a spreadsheet's day numbers must be formatted as dates)",
        kind(absolute), to_string(first_timed_), kind(!absolute)));
  }
  first_timed_ = reading.where();
  records.absolute = absolute;
}

void Collector::append(Collector& part, const Reading& reading) {
  const auto named = [&](const std::string& name) { return node(reading, name); };
  const auto ids = std::make_shared<const Renaming>(part.records.names, records.names, named);
  sorter_.append(part.sorter_, ids, static_cast<std::uint32_t>(reading.line));
  for (const auto& [id, spelling] : part.spellings_) node(spelling);
  for (const std::string& assumption : part.records.assumptions) assume(assumption);
  if (!has_times()) first_timed_ = part.first_timed_;
  records.absolute = part.records.absolute;
}

void Collector::rewrite(const std::function<void(SignalStream::Batch&)>& stage) {
  const SignalStream staged = signals().then(stage);
  sorter_ = {};
  staged.each([&](const Signal& signal) { add(signal); });
}

void Collector::check_last_times() {
  if (totals().last_end <= longest_duration) return;
  signals().each([&](const Signal& signal) {
    if (last_time(signal) <= longest_duration) return;
    throw Error({std::string(records.names.words[signal.file]), signal.line},
                records.absolute ? "it ends past the limit of dates, which run from 1970 to 2968"
                                 : "it ends past the limit of 1,000 years from the start");
  });
}

void Collector::expand(std::uint64_t count) {
  if (count > 1) expanded_ += count - 1;
  if (expanded_ > most_expanded) {
    throw Ambiguous("repeat counts and host lists add signals past the limit of 5,000,000");
  }
}

void Collector::link(Uplink uplink) {
  if (uplink.from_node) list(records.names.nodes.find(uplink.from));
  if (links_.emplace(uplink.from, uplink.to, uplink.from_node, uplink.to_block).second) {
    records.topology.push_back(std::move(uplink));
  }
}

void Collector::assume_seconds(const Reading& reading) {
  assume_of_file(reading, "has plain numbers for times; they are seconds from the start");
}

void Collector::assume(const std::string& assumption) {
  if (assumed_.insert(assumption).second) records.assumptions.push_back(assumption);
}

void Collector::assume_of_file(const Reading& reading, const std::string& predicate) {
  assume(reading.input.name() + ' ' + predicate);
  assumed_of_files_[predicate].push_back(reading.input.name());
}

void Collector::settle_assumptions() {
  std::set<std::string> covered;
  for (const auto& [predicate, files] : assumed_of_files_) {
    if (files.size() <= most_files_listed) continue;
    for (const std::string& file : files) covered.insert(fmt::format("{} {}", file, predicate));
    std::ranges::replace(records.assumptions, files[0] + ' ' + predicate,
                         fmt::format("{}, like {}, {}", files[0],
                                     counted(files.size() - 1, "other file"), predicate));
  }
  std::erase_if(records.assumptions, [&](const auto& each) { return covered.contains(each); });
}

}  // namespace fleet::io
