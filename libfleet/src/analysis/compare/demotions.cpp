#include <algorithm>
#include <map>

#include "edits.hpp"
#include "fleet/model/matcher.hpp"

namespace fleet::study {
namespace {

constexpr Duration follow_up_window = 7 * day;

int severity_of(Then then) {
  if (then == Then::repair || then == Then::quarantine) return 3;
  if (then == Then::cordon) return 2;
  return then == Then::ignore ? 0 : 1;
}

struct Strongest {
  Then then = Then::ignore;
  const Decision* verdict = nullptr;
};

using Responses = std::map<std::pair<Alert, NodeId>, Strongest>;

Responses strongest_responses(const std::vector<Decision>& decisions) {
  Responses all;
  for (const Decision& decision : decisions) {
    if (decision.event != Event::verdict || decision.outcome == Outcome::shadow) continue;
    const Signal& signal = decision.verdict->signal;
    const Then then = enum_named<Then>(decision.action).value_or(Then::ignore);
    Strongest& known = all[{alert_of(signal), signal.node}];
    if (severity_of(then) > severity_of(known.then)) known = {then, &decision};
  }
  return all;
}

/// The signals that, by the assumptions, come from a fault which stops the node's work.
class FatalSignals {
 public:
  FatalSignals(const Scenario& scenario, const std::vector<Signal>& signals) {
    const XidTable no_classes;
    const std::vector<Assumption>& assumptions = scenario.inference.assumptions;
    std::vector<fleet::detail::Matcher> matchers;
    matchers.reserve(assumptions.size());
    for (const Assumption& each : assumptions) {
      matchers.emplace_back(each.match, no_classes, scenario.fleet, scenario.names);
    }
    for (const Signal& signal : signals) {
      std::size_t index = 0;
      while (index < matchers.size() && !matchers[index](signal, FleetView{})) ++index;
      if (signal.clears || index == matchers.size()) continue;
      const FaultType& type = scenario.fault_types[assumptions[index].type];
      const bool stops =
          records_outage(signal) || type.effect == Effect::kills || type.effect == Effect::dead;
      if (stops && type.origin == Origin::node) by_node_[signal.node].push_back(&signal);
    }
  }

  /// The first of another kind on the signal's GPU; one that names no GPU counts for all.
  [[nodiscard]] Time next_after(const Signal& signal, Time until) const {
    const auto found = by_node_.find(signal.node);
    if (found == by_node_.end()) return never;
    const std::vector<const Signal*>& all = found->second;
    auto next = std::partition_point(all.begin(), all.end(),
                                     [&](const Signal* each) { return each->at < signal.at; });
    for (; next != all.end() && (*next)->at <= until; ++next) {
      const Signal& fatal = **next;
      const bool same_gpu = fatal.gpu == signal.gpu || fatal.gpu == no_id || signal.gpu == no_id;
      if (same_gpu && alert_of(fatal) != alert_of(signal)) return fatal.at;
    }
    return never;
  }

 private:
  std::map<NodeId, std::vector<const Signal*>> by_node_;
};

struct Burst {
  const Signal* first = nullptr;
  Time last = 0;
};

std::vector<Burst> bursts_of(const Alert& alert, const std::vector<Signal>& signals, Duration gap) {
  std::vector<Burst> bursts;
  std::map<std::pair<NodeId, NameId>, std::size_t> latest;
  for (const Signal& signal : signals) {
    if (signal.clears || alert_of(signal) != alert) continue;
    const auto [entry, first] = latest.try_emplace({signal.node, signal.gpu});
    if (first || signal.at - bursts[entry->second].last > gap) {
      entry->second = bursts.size();
      bursts.push_back({&signal});
    }
    bursts[entry->second].last = signal.at;
  }
  return bursts;
}

void follow_up(Demotion& demotion, const std::vector<Burst>& bursts, const FatalSignals& fatal,
               Time end) {
  std::vector<Duration> leads;
  for (const Burst& burst : bursts) {
    const Time next = fatal.next_after(*burst.first, burst.last + follow_up_window);
    if (next != never) leads.push_back(next - burst.first->at);
    if (next == never && burst.last + follow_up_window > end) ++demotion.unknown;
  }
  std::sort(leads.begin(), leads.end());
  demotion.within = follow_up_window;
  demotion.bursts = bursts.size();
  demotion.followed = leads.size();
  if (!leads.empty())
    demotion.median_lead = (leads[(leads.size() - 1) / 2] + leads[leads.size() / 2]) / 2;
}

}  // namespace

std::vector<Demotion> find_demotions(const PairedRun& pair, const Sides<RunLog>& logs,
                                     const Edits& edits) {
  const Scenario& scenario = pair.setups.baseline->scenario;
  Responses now = strongest_responses(logs.candidate.decisions);
  std::map<Alert, Demotion> demoted;
  for (const auto& [key, before] : strongest_responses(logs.baseline.decisions)) {
    const Then then = now[key].then;
    if (severity_of(then) >= severity_of(before.then) || demoted.contains(key.first) ||
        !logs.candidate.alerts.contains(key)) {
      continue;
    }
    Signal signal = before.verdict->verdict->signal;
    const bool edited = edits.touch(before.verdict->rule) || !edits.rule_matching(signal).empty();
    if (!edited || records_outage(signal)) continue;
    signal.gpu = no_id;
    demoted[key.first] = {0, signal_in_words(signal, scenario.names),
                          std::string(name_of(before.then)),
                          std::string(then == Then::ignore ? "nothing" : name_of(then))};
  }
  if (demoted.empty()) return {};

  // Records say what really followed; a scenario's own faults show only in a run.
  const auto& signals = pair.makes_signals() ? logs.candidate.shown : scenario.events;
  const FatalSignals fatal(scenario, signals);
  const Time end = scenario.duration.value_or(signals.empty() ? 0 : signals.back().at);
  std::vector<Demotion> demotions;
  for (auto& [alert, demotion] : demoted) {
    follow_up(demotion, bursts_of(alert, signals, scenario.inference.gap), fatal, end);
    demotions.push_back(std::move(demotion));
  }
  return demotions;
}

}  // namespace fleet::study
