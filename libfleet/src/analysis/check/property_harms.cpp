// The properties that come from public incident reports: harm done by a controller that acts too
// much, or that lets an alert go unanswered.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/property_watch.hpp"
#include "fleet/model/matcher.hpp"
#include "util/text.hpp"

namespace fleet::io {
namespace {

/// A policy may need this many repairs to see that an alert is false, however small the fleet.
constexpr std::size_t fewest_in_a_mass_repair = 5;
constexpr Duration mass_repair_window = 2 * day;

}  // namespace

void PropertyWatch::check_cordon(const Decision& decision, Node& node) {
  if (decision.event == Event::ticket && decision.outcome == Outcome::closed) {
    // A controller that cancels a ticket has not done its work.
    node.ticket_cordon = node.ticket_cordon && decision.by.empty();
  } else if (decision.event == Event::ticket && node.state == State::cordoned && decision.verdict) {
    const Response& response = response_of(*decision.verdict, *policy_);
    node.ticket_cordon |= response.then == Then::cordon && !response.ends_with_alert();
  } else if (decision.event == Event::order && decision.outcome == Outcome::acted) {
    const auto deed = enum_named<Deed>(decision.action);
    node.let_go |= deed == Deed::uncordon || deed == Deed::cancel || deed == Deed::reject;
  }
  if (decision.event != Event::transition || decision.to != State::healthy) return;
  const bool by_ticket = std::exchange(node.ticket_cordon, false);
  if (!node.operator_cordon && (std::exchange(node.let_go, false) || !by_ticket)) return;
  report(
      Property::cordons_are_kept,
      by_ticket ? "a cordon is lifted while its ticket is open" : "an operator's cordon is lifted",
      decision.at,
      fmt::format("{} is back in service, though no person has released it",
                  scenario_->names.nodes[decision.node]));
}

/// A wipe that follows a failed test or action has evidence behind it, and one that the rule asks
/// for may be all that mends such a fault.
void PropertyWatch::check_wipe(const Decision& decision, const Node& node) {
  if (decision.from != State::draining || decision.to != State::remediating || !node.cured ||
      decision.outcome == Outcome::retried || !decision.verdict ||
      response_of(*decision.verdict, *policy_).start == decision.action) {
    return;
  }
  const Action* const action = find_named(scenario_->world.actions, decision.action);
  if (action == nullptr || action->keeps_scratch) return;
  report(Property::no_wipe_after_a_cure, "a cured node is wiped on a report alone", decision.at,
         fmt::format("{} has been cured, and gets a {} under the rule '{}'",
                     scenario_->names.nodes[decision.node], decision.action, decision.rule));
}

void PropertyWatch::check_mass_repair(const Decision& decision, const Node& node) {
  const bool by_policy = decision.verdict && decision.by.empty();
  if (decision.from != State::healthy || !by_policy || node.was_faulty) return;
  const Signal& signal = decision.verdict->signal;
  auto& [nodes, in_order] = condemned_[{signal.kind, signal.code, signal.name}];
  nodes[decision.node] = decision.at;
  in_order.emplace_back(decision.at, decision.node);
  for (; decision.at - in_order.front().first > mass_repair_window; in_order.pop_front()) {
    const auto old = nodes.find(in_order.front().second);
    if (old != nodes.end() && old->second == in_order.front().first) nodes.erase(old);
  }
  if (nodes.size() < fewest_in_a_mass_repair || 2 * nodes.size() <= nodes_.size()) return;
  report(
      Property::no_silent_mass_repair, "one alert takes out most of the fleet", decision.at,
      fmt::format("{} of {} have been cordoned though healthy, under the rule '{}', with no page",
                  nodes.size(), counted(nodes_.size(), "node"), decision.rule));
}

void PropertyWatch::follow_drain(const Decision& decision, Node& node) const {
  const bool takes_over = decision.event == Event::verdict && decision.outcome == Outcome::acted &&
                          response_of(*decision.verdict, *policy_).then <= Then::quarantine;
  if (decision.event != Event::transition && !takes_over) return;
  if (std::exchange(node.patience, 0) > 0) node.since = decision.at;
  node.patient_until = -1;
  if (node.state != State::draining || !decision.verdict) return;
  const auto can_wait = [&](NameId name) {
    return fleet::detail::any_glob_fits(settings_.can_wait, scenario_->names.words[name],
                                        fleet::detail::LetterCase::ignored);
  };
  const Signal& signal = decision.verdict->signal;
  if (!signal.outage && can_wait(signal.name) && std::ranges::all_of(node.ever_raised, can_wait)) {
    node.patient_until = after(decision.at, day);
  }
  const auto& own = response_of(*decision.verdict, *policy_).drain;
  if (own && own->wait == DrainWait::idle && own->on_timeout == OnTimeout::fallback &&
      own->timeout.value_or(never) != never) {
    node.patience = own->timeout.value_or(0);
  }
}

void PropertyWatch::check_job(const Decision& decision) {
  if (decision.outcome != Outcome::left && decision.outcome != Outcome::evicted) return;
  const Node& node = nodes_[decision.node];
  if (decision.at >= node.patient_until || node.removed || decision.reason == stalled_job) return;
  report(
      Property::jobs_may_finish, "a job is stopped for a fault that can wait", decision.at,
      fmt::format("{} is moved off {} under the rule '{}'", scenario_->names.jobs[decision.subject],
                  scenario_->names.nodes[decision.node], node.rule));
}

void PropertyWatch::see(std::span<const Signal> signals) {
  for (const Signal& signal : signals) {
    Node& node = nodes_[signal.node];
    if (signal.kind != SignalKind::condition || node.answered.contains(signal.name)) continue;
    check_alerts(signal.node, signal.at);
    if (signal.clears) {
      node.alerts.erase({signal.name, signal.gpu});
    } else if (signal.fatal != Fatal::no) {
      node.ever_raised.insert(signal.name);
      node.alerts.emplace(signal.name, signal.gpu);
      if (node.state != State::healthy || node.before_a_person() || !node.guard.empty()) {
        answer_alerts(signal.node, signal.at);
      }
    }
  }
}

/// Brings the time for which the node has had alerts up to `now`.
void PropertyWatch::check_alerts(NodeId id, Time now) {
  Node& node = nodes_[id];
  const Time since = std::exchange(node.alerting_since, now);
  if (node.alerts.empty()) return;
  const Duration left = settings_.unanswered - node.alerted;
  node.alerted += now - since;
  if (left < 0 || now - since <= left) return;
  // By name, since ids differ between a storm and the scenario that is written for it.
  const auto text = [&](const auto& alert) { return scenario_->names.words[alert.first]; };
  const std::string_view name = text(*std::ranges::min_element(node.alerts, {}, text));
  report(Property::alerts_are_answered, fmt::format("nothing is done about {}", name), since + left,
         fmt::format("{} has had alerts for {} in all, and nobody has been told",
                     scenario_->names.nodes[id], duration_text(settings_.unanswered)));
}

void PropertyWatch::answer_alerts(NodeId id, Time now) {
  check_alerts(id, now);
  Node& node = nodes_[id];
  for (const auto& alert : std::exchange(node.alerts, {})) node.answered.insert(alert.first);
  node.alerted = 0;
}

}  // namespace fleet::io
