#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "fleet/io/records.hpp"
#include "fleet/model/attributes.hpp"
#include "ingest/cordons.hpp"
#include "ingest/host_names.hpp"
#include "ingest/reading.hpp"
#include "ingest/reading/letters.hpp"
#include "ingest/signal_sorter.hpp"
#include "ingest/slurm/node_stays.hpp"
#include "ingest/table.hpp"

namespace fleet::io {

/// The opening of a file, by which its format is recognised.
struct Preview {
  explicit Preview(const Reading& reading);

  /// Whether it is JSON and has this key, in any letter case and with or without underscores.
  [[nodiscard]] bool has_key(std::string_view key) const;
  /// Whether JSON opens a line after the first.
  [[nodiscard]] bool has_late_json() const;
  [[nodiscard]] bool has_column(const std::string& field, std::string_view usual) const {
    return table.find(options, field, usual) != no_column;
  }

  const ImportOptions& options;
  std::string_view text;
  bool json = false;
  bool trace = false;  ///< It opens with an event of a trace.
  TableLayout table;
  Words lines;  ///< The first ones, outside quoted cells. JSON has none.

 private:
  std::vector<std::string> keys_;
};

/// The records of all the files, as the sources gather them. `records.signals` stays empty.
class Collector {
 public:
  Records records;
  Cordons cordons;              ///< They become steps once every source has finished.
  bool as_written = false;      ///< Nothing is put in order of name.
  std::vector<NodeStay> stays;  ///< From all of Slurm's formats, until they become outages.
  bool joins_hosts = true;      ///< "a" and "a.lab" are one node.

  /// A signal on `host` that points at the current record.
  Signal signal(const Reading& reading, Stamp stamp, std::string_view host, SignalKind kind);
  NodeId node(const Reading& reading, std::string_view host) { return node(reading.host(host)); }
  NodeId node(std::string_view name);
  /// `no_id` unless `node` has been given the name, in some letter case.
  [[nodiscard]] NodeId find_node(std::string_view name) const {
    const NodeId exact = records.names.nodes.find(name);
    return exact != no_id ? exact : hosts_.find(name);
  }
  [[nodiscard]] bool knows_node(std::string_view name) const {
    return find_node(name) != no_id || (joins_hosts && hosts_.find_relative(name) != no_id);
  }
  /// Takes note that a list of the whole fleet has the node.
  void list(NodeId node) { listed_.insert(node); }
  /// Takes note of how many GPUs the host has, whether or not it turns out to be in the records.
  void count_gpus(std::string_view host, std::uint32_t gpus) {
    if (gpus > 0) gpus_[std::string(host)] = gpus;
  }
  /// Once all is read: gives each node one spelling, whichever file came first, and its listing.
  void settle_nodes(bool several_files);
  /// `no_id` for empty text.
  NameId word(std::string_view text) {
    return text.empty() ? no_id : records.names.words.intern(text);
  }
  /// 0 for empty text.
  ActionId action(std::string_view text);
  /// Gives the signal its attributes, once it has its `detail`.
  void attribute(Signal& signal, AttributeList list);
  void add(const Signal& signal) { sorter_.add(signal); }
  /// Takes over what another has read, which is the stretch of the file after `reading.line`.
  void append(Collector& part, const Reading& reading);
  /// All that were added, by time and then in the order of adding.
  SignalStream signals() { return sorter_.sorted(); }
  /// Whole once `signals` has been called.
  [[nodiscard]] const EventTotals& totals() const { return sorter_.totals(); }
  /// Puts them through a stage once. It may change their times.
  void rewrite(const std::function<void(SignalStream::Batch&)>& stage);
  /// Refuses a time that a source has worked out, if a trace could not state it.
  void check_last_times();
  /// Takes note that one record stands for `count` signals, before any is made.
  void expand(std::uint64_t count);
  void link(Uplink uplink);
  /// States it once, however often it is called.
  void assume(const std::string& assumption);
  /// States it after the name of the file.
  void assume_of_file(const Reading& reading, const std::string& predicate);
  /// Once all is read: what was assumed of many files takes one line.
  void settle_assumptions();

  /// For a table that is not ours, where a number could also be a spreadsheet's date.
  void assume_seconds(const Reading& reading);

  void begin_file(const Reading& reading) { file_ = word(reading.input.name()); }
  [[nodiscard]] bool has_times() const { return !first_timed_.file.empty(); }

 private:
  void check_clock(const Reading& reading, bool absolute);

  static constexpr std::uint64_t most_expanded = 5'000'000;

  SignalSorter sorter_;
  std::set<std::string> assumed_;
  std::map<std::string, std::vector<std::string>> assumed_of_files_;
  std::set<std::tuple<std::string, std::string, bool, bool>> links_;
  HostNames hosts_;                          ///< With the ids of `records.names.nodes`.
  std::map<NodeId, std::string> spellings_;  ///< Of several: the shortest, in lower case.
  std::set<NodeId> listed_;
  std::map<std::string, std::uint32_t> gpus_;
  std::uint64_t expanded_ = 0;
  NameId file_ = no_id;
  Location first_timed_;
};

/// One format. An instance reads all the files of that format in one import.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual std::string_view format() const = 0;
  /// How far its time for a fault may be from another format's. 0 where it copies no other.
  [[nodiscard]] virtual Duration lag() const { return 5 * second; }
  [[nodiscard]] virtual bool recognises(const Preview& preview) const = 0;
  virtual void read(Reading& reading, Collector& collector) = 0;
  /// Adds what depends on all of its files.
  virtual void finish(Collector& /*collector*/) {}
  /// Amends the signals of all sources, once they are without duplicates.
  virtual void amend(Collector& /*collector*/) {}
};

/// Every source, in the order in which they are offered a file.
std::vector<std::unique_ptr<Source>> all_sources();

}  // namespace fleet::io
