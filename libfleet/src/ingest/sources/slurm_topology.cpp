#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "ingest/source.hpp"
#include "util/scalars.hpp"

namespace fleet::io {
namespace {

/// Slurm's topology.conf, of switches or of blocks.
class SlurmTopologySource final : public Source {
 public:
  [[nodiscard]] std::string_view format() const override { return "Slurm topology"; }

  [[nodiscard]] bool recognises(const Preview& preview) const override {
    return std::ranges::any_of(preview.lines, [](std::string_view line) {
      const std::string key = lower(trim(without_styling(line.substr(0, line.find('=')))));
      return has_text(line, "=") && (key == "switchname" || key == "blockname");
    });
  }

  void read(Reading& reading, Collector& collector) override {
    std::string entry;
    const auto flush = [&] {
      reading.record([&] { return read_entry(entry, reading, collector); });
      entry.clear();
    };
    for (std::string_view line; reading.next_line(line);) {
      entry += trim(without_styling(line.substr(0, line.find('#'))));
      if (entry.ends_with('\\') && entry.size() < longest_line) {
        entry.pop_back();
        reading.tally.pass("continued");
      } else {
        flush();
      }
    }
    if (!entry.empty()) flush();
  }

  void finish(Collector& /*collector*/) override {
    for (const auto& [name, where] : mentioned_) {
      if (defined_.contains(name)) continue;
      throw Error(where, unknown_word("switch", name, words_of(defined_)));
    }
  }

 private:
  Outcome read_entry(std::string_view entry, const Reading& reading, Collector& collector) {
    static const Words keys{"switchname", "blockname",  "nodes", "switches",
                            "linkspeed",  "blocksizes", "level"};
    std::map<std::string, std::string> values;
    while (!entry.empty()) {
      const std::string_view name = take_while(entry, is_letter);
      skip_spaces(entry);
      if (!take_prefix(entry, "="))
        throw Error(fmt::format("expected KEY=VALUE at '{}{}'", name, entry.substr(0, 40)));
      if (std::find(keys.begin(), keys.end(), lower(name)) == keys.end()) {
        throw Error(unknown_word("key", lower(name), keys));
      }
      skip_spaces(entry);
      std::erase(values[lower(name)] = take_word(entry), '"');
    }
    const std::string name = values[values.contains("switchname") ? "switchname" : "blockname"];
    if (name.empty() && (values.contains("nodes") || values.contains("switches"))) {
      throw Error("the line has no SwitchName or BlockName");
    }
    if (name.empty()) return "without a switch or a block";
    defined_.insert(name);
    for (const std::string& host : members(values["nodes"])) {
      const NodeId node = collector.node(reading, host);
      collector.link({std::string(collector.records.names.nodes[node]), name, true});
    }
    for (const std::string& child : members(values["switches"])) {
      mentioned_.emplace(child, reading.where());
      collector.link({child, name, false});
    }
    return line_used;
  }

  static std::vector<std::string> members(const std::string& list) {
    return list.empty() ? std::vector<std::string>{} : expand_hosts(list, {});
  }

  std::set<std::string> defined_;
  std::map<std::string, Location> mentioned_;
};

}  // namespace

std::unique_ptr<Source> slurm_topology_source() { return std::make_unique<SlurmTopologySource>(); }

}  // namespace fleet::io
