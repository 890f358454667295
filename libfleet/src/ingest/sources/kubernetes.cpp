#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "fleet/triage/alert_key.hpp"
#include "ingest/kubernetes/node_events.hpp"
#include "ingest/kubernetes/resources.hpp"
#include "ingest/logs/kernel_events.hpp"

namespace fleet::io {
namespace {

bool names_event_subject(std::string_view text) {
  return has_text(text, "involvedObject") || has_text(text, "\"regarding");
}

/// Events, nodes and the resources of NVSentinel's janitor, bare or in any wrapper.
class KubernetesSource final : public Source {
 public:
  [[nodiscard]] std::string_view format() const override { return "Kubernetes events"; }

  [[nodiscard]] bool recognises(const Preview& preview) const override {
    const std::string_view opening = preview.text.substr(0, 65536);
    if (preview.has_key("involvedObject") || preview.has_key("regarding")) return true;
    if (preview.json && !preview.trace && has_text(opening, R"(\"involvedObject\")")) return true;
    return preview.has_key("apiVersion") &&
           (preview.has_key("items") || has_text(opening, "\"Node\"") ||
            has_text(opening, "\"janitor.dgxc.nvidia.com/"));
  }

  void read(Reading& reading, Collector& collector) override {
    logs_.push_back(collector.word(reading.input.name()));
    each_json_record(reading, "items", [&](const Json& record) {
      return read_within(record, 0, reading, collector).value_or("that hold no Kubernetes object");
    });
  }

  void finish(Collector& collector) override {
    events_.add_to(collector);
    conditions_.add_to(collector);
  }

  void amend(Collector& collector) override {
    drop_echoes_of_xid_79(collector, logs_);
    if (!logs_.empty()) drop_stored_health_events(collector);
  }

 private:
  /// Nothing if the value is no object of Kubernetes'.
  std::optional<Outcome> read_object(const Json& object, Reading& reading, Collector& collector) {
    static const std::map<std::string, std::string_view> actions{
        {"RebootNode", "reboot"}, {"GPUReset", "reset"}, {"TerminateNode", "reprovision"}};
    if (event_subject(object)) return events_.read(object, reading, collector);
    if (!object["metadata"]["name"] || !(object["spec"] || object["status"])) return std::nullopt;
    const std::string kind = object["kind"].text();
    // The API's own list leaves out the kind of each item.
    if (kind == "Node" || object["status"]["nodeInfo"]) {
      return read_node_resource(object, conditions_, reading, collector);
    }
    const auto action = actions.find(kind);
    if (action == actions.end()) return "of other kinds";
    return read_janitor_resource(object, action->second, reading, collector);
  }

  /// An exporter or a log store may put them at any depth, and as JSON inside a string.
  std::optional<Outcome> read_within(const Json& value, int depth, Reading& reading,
                                     Collector& collector) {
    constexpr int deepest = 12;
    if (depth > deepest) return std::nullopt;
    if (const auto outcome = read_object(value, reading, collector)) return outcome;
    if (const std::string text = value.text(); names_event_subject(text) && opens_as_json(text)) {
      JsonParser parser;
      return read_within(parser.parse(trim(text)), depth + 1, reading, collector);
    }
    std::vector<Json> inner = value.items();
    for (const auto& [key, member] : value.members()) {
      if (!key.starts_with("old")) inner.push_back(member);
    }
    std::optional<Outcome> best;
    for (const Json& each : inner) {
      const auto outcome = read_within(each, depth + 1, reading, collector);
      if (outcome && best != line_used) best = outcome;
    }
    return best;
  }

  /// NVSentinel's store has the same events, and says more. A condition has only the time of its
  /// first.
  void drop_stored_health_events(Collector& collector) const {
    using fleet::detail::AlertKey;
    const Vocabulary& names = collector.records.names;
    const auto is_health = [&](const Signal& signal, bool ours) {
      return Attributes(signal, names).has("checkName") &&
             ours == (std::ranges::count(logs_, signal.file) > 0);
    };
    std::map<AlertKey, std::set<Time>> stored;
    collector.signals().each([&](const Signal& signal) {
      if (is_health(signal, false)) stored[AlertKey::of(signal)].insert(signal.at);
    });
    const auto is_stored = [&](const Signal& signal) {
      const auto times = stored.find(AlertKey::of(signal));
      if (times == stored.end() || !is_health(signal, true)) return false;
      const auto near = times->second.lower_bound(signal.at - second);
      const Time latest = signal.fatal == Fatal::yes ? signal.until : signal.at + second;
      return near != times->second.end() && *near <= latest;
    };
    std::size_t dropped = 0;
    if (!stored.empty()) {
      collector.rewrite([&](auto& batch) { dropped += std::erase_if(batch, is_stored); });
    }
    if (dropped == 0) return;
    collector.records.notes.push_back(
        fmt::format("passed over {} from Kubernetes that NVSentinel's store also has",
                    counted(dropped, "signal")));
  }

  std::vector<NameId> logs_;
  NodeConditions conditions_;
  NodeEvents events_{conditions_};
};

}  // namespace

std::unique_ptr<Source> kubernetes_source() { return std::make_unique<KubernetesSource>(); }

}  // namespace fleet::io
