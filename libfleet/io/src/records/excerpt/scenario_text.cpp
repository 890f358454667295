#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "fleet/io/detail/calendar.hpp"
#include "fleet/io/detail/text.hpp"
#include "fleet/io/detail/yaml.hpp"
#include "fleet/io/excerpt.hpp"

namespace fleet::io {
namespace detail {
namespace {

yaml::Value duration_value(Duration span) {
  return yaml::scalar(span == 0 ? "0s" : duration_text(span));
}

/// Refuses a name that a host list would read as another name, or as several.
const std::string& listable(const std::string& name) {
  if (name.find_first_of("[],") == std::string::npos && trim(name) == name) return name;
  throw Error(
      fmt::format("a scenario's host lists cannot hold the name '{}'; --anonymise "
                  "replaces it",
                  name));
}

yaml::Value names_value(const std::vector<std::string>& names) {
  yaml::Value list = yaml::list();
  for (const std::string& name : names) list.items.push_back(yaml::string(listable(name)));
  return names.size() == 1 ? list.items[0] : list;
}

class ScenarioWriter {
 public:
  ScenarioWriter(const Records& records, const Window& window)
      : records_(records),
        names_(records.names),
        to_(window.to),
        from_(window.from.value_or(first_time())) {}

  ScenarioFiles write(const std::string& trace_name) {
    constexpr std::size_t most_events_inline = 5000;
    if (names_.nodes.size() == 0)
      throw Error("the records name no node, so there is no fleet to write");
    text_ =
        "# A period of records, imported. Add `expect:` lines, or pin it with `fleetsim check "
        "--update`.\n";
    for (const std::string& assumption : records_.assumptions)
      text_ += "# Assumed: " + printable(assumption) + '\n';
    text_ += "version: 1\npolicy: default\n";
    if (records_.absolute) text_ += "start: " + instant_text(from_) + '\n';
    text_ += to_ ? "duration: " + duration_value(*to_ - from_).text + '\n' : "play_out: 30d\n";
    text_ += "infer_faults: true\nworld: {ticket: 2d}\n";
    write_network();
    write_jobs();
    const std::vector<Signal> events = split_off_initial();
    ScenarioFiles files;
    if (events.size() <= most_events_inline) {
      std::vector<yaml::Value> lines;
      lines.reserve(events.size());
      for (const Signal& signal : events) lines.push_back(event_line(signal));
      write_list("events:", lines);
    } else {
      text_ += "traces: [" + json_string(trace_name) + "]\n";
      for (const Signal& signal : events) append_trace_line(files.trace, signal, names_, false);
    }
    files.scenario = std::move(text_);
    return files;
  }

 private:
  [[nodiscard]] Time first_time() const {
    if (!records_.absolute) return 0;
    Time first = records_.signals.empty() ? to_.value_or(never) : records_.signals[0].at;
    for (const JobRecord& job : records_.jobs) first = std::min(first, job.started);
    return first == never ? default_start : first;
  }

  void write_list(std::string_view heading, const std::vector<yaml::Value>& lines,
                  std::string_view indent = "  ") {
    if (!lines.empty()) text_.append(heading).append("\n");
    for (const yaml::Value& line : lines)
      text_ += fmt::format("{}- {}\n", indent, yaml::to_one_line(line));
  }

  void write_network() {
    std::vector<std::vector<std::string>> links(names_.nodes.size());
    std::map<std::string, std::vector<std::string>> uplinks;
    for (const Uplink& uplink : records_.topology) {
      (uplink.from_node ? links[names_.nodes.find(uplink.from)] : uplinks[uplink.from])
          .push_back(uplink.to);
    }
    std::vector<yaml::Value> lines;
    for (NodeId node = 0; node < names_.nodes.size();) {
      const NodeId first = node;
      std::string hosts = listable(names_.nodes.all()[node++]);
      for (; node < names_.nodes.size() && links[node] == links[first] && hosts.size() < 60;
           ++node) {
        hosts.append(",").append(listable(names_.nodes.all()[node]));
      }
      yaml::Value& line = lines.emplace_back(yaml::map());
      line.set("nodes", yaml::string(hosts));
      if (!links[first].empty()) line.set("link", names_value(links[first]));
    }
    write_list("fleet:", lines);
    lines.clear();
    for (const auto& [name, above] : uplinks) {
      yaml::Value& line = lines.emplace_back(yaml::map());
      line.set("switch", yaml::string(listable(name)));
      line.set("uplinks", names_value(above));
    }
    write_list("topology:", lines);
  }

  /// Each arrives when it really started, with the work that it had left.
  void write_jobs() {
    constexpr std::uint32_t usual_gpus = 8;
    std::vector<yaml::Value> lines;
    for (const JobRecord& job : records_.jobs) {
      const std::uint32_t nodes =
          job.nodes > 0 ? job.nodes : (job.gpus + usual_gpus - 1) / usual_gpus;
      const Time start = std::max(job.started, from_);
      if (nodes > names_.nodes.size() || job.work == 0) continue;
      yaml::Value& line = lines.emplace_back(yaml::map());
      line.set("name", yaml::string(std::string(names_.jobs[job.job])));
      line.set("at", duration_value(start - from_));
      line.set("nodes", yaml::scalar(std::to_string(nodes)));
      if (job.work != never) line.set("work", duration_value(job.started + job.work - start));
    }
    if (lines.size() < records_.jobs.size()) {
      text_ += fmt::format("# Left out: {} with no work, or larger than the fleet.\n",
                           counted(records_.jobs.size() - lines.size(), "job"));
    }
    write_list("jobs:", lines);
  }

  /// Writes the nodes that were already out, and gives the other signals, timed from the start.
  std::vector<Signal> split_off_initial() {
    std::map<NodeId, Time> out;
    std::vector<Signal> events;
    for (Signal signal : records_.signals) {
      if (signal.until != never) signal.until -= from_;
      if (signal.at < from_ && signal.kind == SignalKind::outage) {
        out[signal.node] = std::max(out[signal.node], signal.until);
        continue;
      }
      signal.at = std::max<Time>(signal.at - from_, 0);
      events.push_back(signal);
    }
    std::vector<yaml::Value> lines;
    for (const auto& [node, until] : out) {
      yaml::Value& line = lines.emplace_back(yaml::map());
      line.set("nodes", yaml::string(std::string(names_.nodes[node])));
      line.set("state", yaml::scalar("Quarantined"));
      if (until != never) line.set("until", duration_value(until));
    }
    write_list("initial:\n  nodes:", lines, "    ");
    return events;
  }

  [[nodiscard]] yaml::Value event_line(const Signal& signal) const {
    yaml::Value line = yaml::map();
    const auto set_text = [&](std::string_view key, std::string_view text) {
      if (!text.empty()) line.set(key, yaml::string(std::string(text)));
    };
    line.set("at", duration_value(signal.at));
    set_text("node", names_.nodes[signal.node]);
    set_text("kind", name_of(signal.kind));
    if (signal.code != 0 || signal.kind == SignalKind::xid || signal.kind == SignalKind::sxid) {
      line.set("code", yaml::scalar(std::to_string(signal.code)));
    }
    set_text("name", names_.words[signal.name]);
    if (signal.value != 0 || signal.kind == SignalKind::metric)
      line.set("value", yaml::scalar(fmt::format("{}", signal.value)));
    if (signal.until != never) line.set("until", duration_value(signal.until));
    if (signal.clears) line.set("clears", yaml::scalar("true"));
    set_text("job", names_.jobs[signal.job]);
    set_text("gpu", names_.words[signal.gpu]);
    set_text("source", names_.words[signal.source]);
    set_text("detail", names_.words[signal.detail]);
    return line;
  }

  const Records& records_;
  const Vocabulary& names_;
  std::optional<Time> to_;
  Time from_;
  std::string text_;
};

}  // namespace
}  // namespace detail

ScenarioFiles scenario_of(const Records& records, const Window& window,
                          const std::string& trace_name) {
  return detail::ScenarioWriter(records, window).write(trace_name);
}

}  // namespace fleet::io
