#include "monitor.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "fleet/detect/detector.hpp"
#include "fleet/kernel/draw.hpp"
#include "ingest/metric_table.hpp"

namespace fleet::io {
namespace {

using fleet::detail::Draw;

/// From -1 to 1.
double signed_draw(const Draw& draw) { return 2 * draw.uniform() - 1; }

/// Makes up the samples of one metric. Each is a pure function of the seed, the node and the time.
class SyntheticMetric {
 public:
  SyntheticMetric(const std::string& name, const SyntheticTelemetry& telemetry, std::uint64_t seed)
      : name_(name), telemetry_(telemetry), draw_(Draw(seed, "telemetry").of(name)) {
    if (const KnownMetric* const known = known_metric(name)) {
      limits_ = known->limits;
      busy_ = known->busy;
      idle_ = known->idle;
    }
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const MetricLimits& limits() const { return limits_; }

  /// `work` is the share of its full speed at which the node's job computes.
  [[nodiscard]] float sample(std::uint64_t node, Time now, double work, double factor) const {
    const Draw lasting = draw_.of(node);
    const Draw moment = lasting.of(now);
    if (moment.chance(telemetry_.gaps)) return std::numeric_limits<float>::quiet_NaN();
    // Three such draws sum to a bell with a standard deviation of 1.
    const double bell =
        signed_draw(moment.of(0)) + signed_draw(moment.of(1)) + signed_draw(moment.of(2));
    const double level = (idle_ + (busy_ - idle_) * work) * factor *
                         (1 + shared_swing * signed_draw(draw_.of(now))) *
                         (1 + telemetry_.variation * signed_draw(lasting)) *
                         (1 + telemetry_.noise * bell);
    return static_cast<float>(std::clamp(level, limits_.low, limits_.high));
  }

 private:
  /// How far the steps of a job move all of its nodes together.
  static constexpr double shared_swing = 0.05;

  const std::string& name_;
  const SyntheticTelemetry& telemetry_;
  Draw draw_;
  MetricLimits limits_{.high = 1e9};
  double busy_ = 100;
  double idle_ = 10;
};

/// Gives each running job a detector for each metric, for as long as it keeps the same nodes.
class TelemetryMonitor final : public Monitor {
 public:
  TelemetryMonitor(const Scenario& scenario, std::uint64_t seed, SyntheticTelemetry telemetry,
                   const DetectorSettings& settings)
      : names_(scenario.names), telemetry_(std::move(telemetry)), settings_(settings) {
    for (const std::string& name : telemetry_.metrics)
      metrics_.emplace_back(name, telemetry_, seed);
  }

  [[nodiscard]] Time next_wake() const override { return next_; }

  void wake(Time now, const WorldView& world, std::vector<Signal>& signals) override {
    next_ = after(now, telemetry_.every);
    const std::map<JobId, PeerGroup> groups = groups_of(world);
    std::erase_if(watches_, [&](const auto& watch) {
      const auto group = groups.find(watch.first);
      return group == groups.end() || group->second.nodes != watch.second.nodes;
    });
    for (const auto& [job, group] : groups) {
      if (group.nodes.size() < fewest_peers) continue;
      const auto [place, is_new] = watches_.try_emplace(job);
      Watch& watch = place->second;
      if (is_new) watch = start_watch(job, group, now);
      for (Id metric = 0; metric < metrics_.size(); ++metric) {
        sample(metrics_[metric], group, now, world);
        for (const Finding& finding : watch.detectors[metric].push(now, samples_)) {
          report(finding, watch, metric, signals);
        }
      }
      if (group.work[0] > 0 && ++watch.busy_samples == samples_to_clear())
        clear_stale_outliers(watch, signals);
    }
  }

 private:
  struct PeerGroup {
    std::vector<NodeId> nodes;
    std::vector<double> work;
  };

  struct Watch {
    JobId job = no_id;
    std::vector<NodeId> nodes;
    std::vector<Detector> detectors;
    Time began = 0;
    std::int64_t busy_samples = 0;
  };

  /// The replicas of a serving job are one another's peers.
  static std::map<JobId, PeerGroup> groups_of(const WorldView& world) {
    std::map<JobId, PeerGroup> groups;
    for (const RunningJob& running : world.running_jobs()) {
      PeerGroup& group = groups[running.job->id];
      group.nodes.insert(group.nodes.end(), running.nodes.begin(), running.nodes.end());
      group.work.resize(group.nodes.size(), running.phase == Phase::computing ? running.speed : 0);
    }
    return groups;
  }

  [[nodiscard]] Watch start_watch(JobId job, const PeerGroup& group, Time now) const {
    Watch watch{job, group.nodes, {}, now};
    for (const SyntheticMetric& metric : metrics_) {
      watch.detectors.emplace_back(group.nodes.size(), settings_, metric.limits());
    }
    return watch;
  }

  void sample(const SyntheticMetric& metric, const PeerGroup& group, Time now,
              const WorldView& world) {
    samples_.assign(group.nodes.size(), std::numeric_limits<float>::quiet_NaN());
    for (std::size_t peer = 0; peer < group.nodes.size(); ++peer) {
      const NodeId node = group.nodes[peer];
      if (world.silent(node)) continue;
      samples_[peer] = metric.sample(fleet::detail::hash_text(names_.nodes[node]), now,
                                     group.work[peer], world.factor(node, metric.name()));
    }
  }

  void report(const Finding& finding, const Watch& watch, Id metric, std::vector<Signal>& signals) {
    if (finding.kind == FindingKind::silent && metric > 0) return;  // Once is enough.
    Signal signal = outlier_signal(finding, metrics_[metric].name(), names_.words);
    signal.node = watch.nodes[finding.peer];
    signal.job = watch.job;
    signal.until = never;
    signal.clears = finding.until != never;
    const std::pair key(signal.node, metric);
    if (!signal.clears) {
      standing_[key] = signal;
    } else if (standing_.erase(key) == 0) {
      return;
    }
    signals.push_back(signal);
  }

  [[nodiscard]] std::int64_t samples_to_clear() const {
    return 2 * std::max(settings_.continuity / telemetry_.every + std::int64_t{detector_window},
                        std::int64_t{detector_warm_up});
  }

  /// An outlier does not clear because its job has left. It clears once the node has computed
  /// among new peers for long enough to have been flagged again.
  void clear_stale_outliers(const Watch& watch, std::vector<Signal>& signals) {
    std::erase_if(standing_, [&](const auto& entry) {
      const Signal& signal = entry.second;
      if (signal.at >= watch.began || std::ranges::count(watch.nodes, signal.node) == 0) {
        return false;
      }
      signals.push_back(signal);
      signals.back().clears = true;
      return true;
    });
  }

  const Vocabulary& names_;
  const SyntheticTelemetry telemetry_;
  const DetectorSettings settings_;
  std::vector<SyntheticMetric> metrics_;
  std::map<JobId, Watch> watches_;
  std::map<std::pair<NodeId, Id>, Signal> standing_;
  std::vector<float> samples_;
  Time next_ = 0;
};

}  // namespace

void add_outlier_words(std::string_view metric, Names& words) {
  words.intern(metric);
  words.intern(detector_source);
  for (const std::string_view kind : finding_kind_names) words.intern(kind);
}

Signal outlier_signal(const Finding& finding, std::string_view metric, const Names& words) {
  return {.at = finding.at,
          .until = finding.until,
          .value = finding.score,
          .name = words.find(metric),
          .detail = words.find(name_of(finding.kind)),
          .source = words.find(detector_source),
          .kind = SignalKind::outlier};
}

Scenario::MakeMonitor telemetry_monitor(const SyntheticTelemetry& telemetry,
                                        const DetectorSettings& settings, Names& words) {
  for (const std::string& metric : telemetry.metrics) add_outlier_words(metric, words);
  return [telemetry, settings](const Scenario& scenario, std::uint64_t seed) {
    return std::make_unique<TelemetryMonitor>(scenario, seed, telemetry, settings);
  };
}

}  // namespace fleet::io
