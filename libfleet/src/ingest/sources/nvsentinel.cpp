#include <fmt/core.h>

#include <algorithm>

#include "ingest/alerts.hpp"
#include "ingest/logs/kernel_message.hpp"
#include "ingest/trace/trace_event.hpp"
#include "util/scalars.hpp"

namespace fleet::io {
namespace {

/// MongoDB's exports wrap values: {"$numberLong": "12"}.
std::string unwrapped_text(const Json& value) {
  const auto members = value.members();
  return members.size() == 1 ? unwrapped_text(members[0].second) : value.text();
}

Stamp generated_time(const Json& stamp, Reading& reading) {
  if (!stamp) throw Error("a health event needs 'generatedTimestamp'");
  if (!stamp["seconds"]) return reading.times.read(unwrapped_text(stamp));
  const std::int64_t nanos = parse_integer(unwrapped_text(stamp["nanos"])).value_or(0);
  if (nanos < 0 || nanos > 999'999'999) throw Error("'nanos' is not within a second");
  return {reading.times.read(unwrapped_text(stamp["seconds"])).at + nanos / 1000, true};
}

/// By PCI address where there is one, since kernel logs name a GPU by that. One empty name if the
/// event names none.
std::vector<std::string> impacted_gpus(const Json& event) {
  std::vector<std::string> gpus;
  for (const std::string_view type : {"pci", "gpu", "gpuuuid"}) {
    for (const Json& entity : event["entitiesImpacted"].items()) {
      if (plain_key(entity["entityType"].text()) != type) continue;
      std::string gpu = gpu_name(entity["entityValue"].text());
      if (std::find(gpus.begin(), gpus.end(), gpu) == gpus.end()) gpus.push_back(std::move(gpu));
      if (gpus.size() > 1000) throw Error("the event is past the limit of 1,000 GPUs");
    }
    if (!gpus.empty()) return gpus;
  }
  return {""};
}

/// Makes the signal an Xid or an SXid if the code or its check says so.
void classify_code(Signal& signal, const std::string& code, const std::string& check) {
  const std::string key = plain_key(code);
  std::string_view digits = key;
  // The s before the X of SysLogsXIDError ends a word.
  const bool sxid = take_prefix(digits, "sxid") ||
                    (has_text(lower(check), "sxid") && !has_text(lower(check), "logsxid"));
  const bool xid = take_prefix(digits, "xid") || has_text(plain_key(check), "xid") || check.empty();
  if ((!xid && !sxid) || digits.empty() || !is_digit(digits[0])) return;
  // A subcode may follow: "145.RLW_RXPIPE".
  std::string_view number = std::string_view(code).substr(code.find_first_of("0123456789"));
  signal.code = parse_code(take_digits(number));
  signal.kind = sxid ? SignalKind::sxid : SignalKind::xid;
}

class NvSentinelSource final : public Source {
 public:
  [[nodiscard]] std::string_view format() const override { return "NVSentinel health events"; }

  [[nodiscard]] bool recognises(const Preview& preview) const override {
    return preview.has_key("healthEvent") || preview.has_key("generatedTimestamp") ||
           (preview.has_key("nodeName") && preview.has_key("checkName"));
  }

  void read(Reading& reading, Collector& collector) override {
    each_json_record(reading, "events", [&](const Json& record) -> Outcome {
      for (const Json& event :
           {record["data"]["healthEvent"], record["healthEvent"], record["spec"]}) {
        if (!event) continue;
        return read_event(
            event, event["generatedTimestamp"] ? event["generatedTimestamp"] : record["time"],
            reading, collector);
      }
      if (record["specversion"]) return "of other types";
      return read_event(record, record["generatedTimestamp"], reading, collector);
    });
  }

  void finish(Collector& collector) override { alerts_.add_to(collector); }

 private:
  Outcome read_event(const Json& event, const Json& time, Reading& reading, Collector& collector) {
    const std::string agent = event["agent"].text();
    if (has_text(lower(agent), "analyzer")) return "derived by its analyzer";
    const std::string check = event["checkName"].text();
    const std::string node = event["nodeName"].text();
    if (node.empty() && reading.options.node.empty())
      throw Error("a health event needs 'nodeName'");
    Signal common =
        collector.signal(reading, generated_time(time, reading), node, SignalKind::condition);
    std::vector<NameId> gpus;
    for (const std::string& gpu : impacted_gpus(event)) gpus.push_back(collector.word(gpu));
    common.source = collector.word(agent);
    std::vector<std::string> codes;
    for (const Json& code : event["errorCode"].items()) codes.push_back(code.text());
    if (codes.empty()) codes.push_back(event["errorCode"].text());
    if (gpus.size() > 1) collector.expand(codes.size() * gpus.size());
    const bool healthy = event["isHealthy"].text() == "true";
    for (const std::string& code : codes) {
      Signal signal = common;
      classify_code(signal, code, check);
      if (!healthy && signal.kind == SignalKind::condition)
        name_condition(signal, event, code, collector);
      for (const NameId gpu : gpus) {
        signal.gpu = gpu;
        healthy ? alerts_.recover(signal, check) : alerts_.raise(signal, check);
      }
    }
    return line_used;
  }

  static void name_condition(Signal& signal, const Json& event, const std::string& code,
                             Collector& collector) {
    const std::string check = event["checkName"].text();
    if (has_text(plain_key(check), "fallenoff")) {
      signal.kind = SignalKind::off_bus;
      return;
    }
    if (check.empty() && code.empty())
      throw Error("a health event needs 'checkName' or 'errorCode'");
    signal.name = collector.word(check.empty() ? code : check);
    signal.detail = collector.word(
        fmt::format("{}{}{}", event["isFatal"].text() == "true" ? "fatal" : "non-fatal",
                    code.empty() ? "" : " ", code));
  }

  Alerts alerts_;
};

}  // namespace

std::unique_ptr<Source> nvsentinel_source() { return std::make_unique<NvSentinelSource>(); }

}  // namespace fleet::io
