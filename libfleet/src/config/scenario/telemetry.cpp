#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "fleet/io/detect.hpp"
#include "ingest/metric_table.hpp"
#include "monitor.hpp"
#include "stages.hpp"

namespace fleet::io::config {
namespace {

void declare_detector(Keys& keys, DetectorSettings& settings) {
  keys.add("method", settings.method, as::choice<DetectMethod>, "The default, or the published.");
  keys.add("continuity", settings.continuity, as::duration, "How long a node must stay apart.");
  keys.add("threshold", settings.threshold, as::amount, "The score that a candidate must pass.");
  keys.add("min_effect", settings.min_effect, as::chance, "The least difference that counts.");
  if (keys.done() && keys.has("min_effect") && settings.method == DetectMethod::minder) {
    keys.at("min_effect").refuse("the minder method has no floor on the effect");
  }
}

void declare_synthetic(Keys& keys, const DetectorSettings& settings, EventLimit& limit,
                       Names& words, Telemetry& out) {
  SyntheticTelemetry telemetry;
  keys.add("metrics", telemetry.metrics, as::text, "By default, the published method's seven.");
  keys.add("every", telemetry.every, as::positive_duration, "The time between samples.");
  keys.add("noise", telemetry.noise, as::chance, "The standard deviation of a sample.");
  keys.add("variation", telemetry.variation, as::chance, "The most that healthy nodes differ by.");
  keys.add("gaps", telemetry.gaps, as::chance, "That a sample is lost.");
  if (!keys.done()) return;
  std::vector<std::string>& metrics = telemetry.metrics;
  if (!keys.has("metrics")) {
    for (std::size_t row = 0; row < published_metrics; ++row) {
      metrics.emplace_back(known_metrics()[row].name);
    }
  }
  if (metrics.empty() || std::set(metrics.begin(), metrics.end()).size() < metrics.size()) {
    keys.at("metrics").refuse("'metrics' must name one metric or more, each once");
  }
  limit.expect(limit.repeats(telemetry.every, never), keys.at("every"));
  out.metrics = metrics;
  out.monitors.push_back(telemetry_monitor(telemetry, settings, words));
}

RecordStream records_of(const Detection& detection, const Location& where) {
  Records records{.absolute = detection.absolute, .notes = detection.notes};
  for (const std::string& warning : detection.warnings) {
    records.warnings.push_back("in the recorded telemetry, " + warning);
  }
  Vocabulary& names = records.names;
  for (const std::string& node : detection.nodes) names.nodes.intern(node);
  for (const Outlier& outlier : detection.outliers) {
    add_outlier_words(outlier.metric, names.words);
    Signal& signal =
        records.signals.emplace_back(outlier_signal(outlier.finding, outlier.metric, names.words));
    signal.node = names.nodes.find(outlier.peer.node);
    if (!outlier.peer.gpu.empty()) signal.gpu = names.words.intern(outlier.peer.gpu);
    signal.file = names.words.intern(where.file);
    signal.line = static_cast<std::uint32_t>(where.line);
  }
  return {std::move(records)};
}

/// A recording does not change with the run, so it is searched once and joins as a trace.
void declare_recorded(Keys& keys, const DetectorSettings& settings, ImportOptions import,
                      const FileSystem& files, std::vector<Trace>& traces) {
  import.metrics.clear();
  DetectOptions options{settings};
  keys.shorthand("path");
  keys.require({"path"});
  const Value* const given = keys.raw("path", as::text.shape, "Files or folders of metrics.", true);
  keys.add("group_by", options.group_by, as::text, "The columns or labels that peers share.");
  declare_import_options(keys, import);
  if (!keys.done()) return;
  const Detection detection = detect_in_files(record_paths(*given, files), import, options, files);
  try {
    require_comparison(detection);
  } catch (const Error& error) {
    given->refuse(error.what());
  }
  const Location where = keys.value().where();
  traces.push_back(
      {std::make_shared<RecordStream>(records_of(detection, where)), {}, where, detection.start});
}

}  // namespace

void declare_telemetry(Keys& keys, const ImportOptions& import, const FileSystem& files,
                       EventLimit& limit, Names& words, Telemetry& telemetry) {
  DetectorSettings settings;
  keys.section("detector", "How outliers are found.",
               [&](Keys& inner) { declare_detector(inner, settings); });
  keys.section("synthetic", "Metrics made up for the running jobs.",
               [&](Keys& inner) { declare_synthetic(inner, settings, limit, words, telemetry); });
  keys.sequence("recorded", "Files of metrics.", [&](Keys& inner) {
    declare_recorded(inner, settings, import, files, telemetry.recorded);
  });
  if (keys.done() && !keys.has("synthetic") && !keys.has("recorded")) {
    keys.value().refuse("'telemetry' needs 'synthetic' or 'recorded'; try 'synthetic: {}'");
  }
}

void warn_of_unseen_signatures(const std::vector<FaultType>& types,
                               const std::vector<std::string>& sampled, Sentences& warnings) {
  if (sampled.empty()) return;
  std::set<std::string> unseen;
  for (const FaultType& type : types) {
    for (const auto& [metric, factor] : type.signature) {
      if (std::ranges::count(sampled, metric) == 0) unseen.insert(metric);
    }
  }
  for (const std::string& metric : unseen) {
    warnings.push_back(fmt::format("a signature moves '{}', but the telemetry has only {}", metric,
                                   join(words_of(sampled), ", ")));
  }
}

}  // namespace fleet::io::config
