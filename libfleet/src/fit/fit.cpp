#include "fit/fit.hpp"

#include <fmt/core.h>

#include "fit/maker.hpp"
#include "fleet/world/faults/assumption_index.hpp"
#include "fleet/world/shifts.hpp"
#include "util/text.hpp"

namespace fleet::io::fit {
namespace {

/// Fewer outages of unknown content say too little of a person's time.
constexpr std::size_t fewest_other_tickets = 10;

bool is_incident(const Absence& absence) {
  return !absence.planned && (absence.shows_work() || absence.reenacted);
}

std::vector<Observation> tickets_outside_incidents(const Fit& fit, const Scenario& scenario) {
  fleet::detail::AssumptionIndex table(scenario);
  std::vector<Observation> tickets;
  for (const Absence& absence : fit.absences) {
    const FaultType* type = table.type_behind(absence.outage());
    if (is_incident(absence) || type == nullptr || type->cured_by != cured_by_person ||
        !type->cures.empty()) {
      continue;
    }
    const bool open = absence.until == never;
    const Time drained = after(absence.from, draining_of(absence.outage()));
    if (drained >= absence.until) continue;
    tickets.push_back({fleet::detail::working_time(drained, open ? fit.end : absence.until,
                                                   scenario.world.people.shifts),
                       open});
  }
  if (tickets.size() < fewest_other_tickets) tickets.clear();
  return tickets;
}

/// Steps never reach triage, so an absence that only they tell of, and that no fault stands for,
/// needs an outage.
SignalStream with_missing_outages(const SignalStream& records, const Fit& fit) {
  std::vector<Signal> outages;
  for (const Absence& absence : fit.absences) {
    if (records_outage(absence.record) || (is_incident(absence) && fit.makes_faults())) continue;
    outages.push_back(absence.outage());
  }
  return outages.empty() ? records : merge_streams({{records}, {SignalStream(std::move(outages))}});
}

/// A signal cannot have killed the jobs that the drain after it waited for.
SignalStream with_drains_on_signals(const SignalStream& records, std::shared_ptr<const Fit> fit) {
  if (std::ranges::none_of(fit->absences, &Absence::jobs_ended)) return records;
  return records.filter([fit = std::move(fit)](Signal& signal) {
    const auto later = on_node_from(std::span(fit->absences), signal.node, signal.at);
    const auto is_it = [&](const Signal& each) {
      return each.at == signal.at && alert_of(each) == alert_of(signal) && !signal.clears;
    };
    if (!later.empty() && !records_outage(signal) && later[0].jobs_ended() > signal.at &&
        std::ranges::any_of(later[0].signals, is_it)) {
      signal.onset = Onset::drained;
      set_draining(signal, std::min(later[0].jobs_ended(), fit->end) - signal.at);
    }
    return true;
  });
}

std::string measured_times(const Fit& fit) {
  std::vector<std::string> times;
  for (const auto& [kind, all] :
       {std::pair("actions", &fit.site.actions), {"tests", &fit.site.tests}}) {
    for (const auto& [name, takes] : *all) {
      if (takes.count == 0 || fit.given(fmt::format("world.{}.{}.takes", kind, name))) continue;
      times.push_back(fmt::format("{} {}", name, distribution_text(takes.value)));
    }
  }
  return times.empty() ? "" : fmt::format(" Steps take: {}.", join(words_of(times), ", "));
}

void warn_of_unmarked_tests(const Fit& fit, std::vector<std::string>& warnings) {
  std::size_t unmarked = 0;
  bool failed = false;
  for (const Absence& absence : fit.absences) {
    for (const RecordedStep& step : absence.steps) {
      unmarked += step.unmarked ? 1 : 0;
      failed = failed || (step.unmarked && step.failed);
    }
  }
  if (unmarked == 0) return;
  warnings.push_back(
      fmt::format("no test in this period has 'failed: true', and a repair goes on after {}; {}",
                  counted(unmarked, "test"),
                  failed ? "each is taken to have failed"
                         : "each is taken to have passed, as a repeat offender's may before its "
                           "ticket, so mark any that failed"));
}

}  // namespace

std::shared_ptr<const Fit> fit_site(Scenario& scenario, SignalStream& records,
                                    const EventTotals& totals, FitOptions options) {
  const auto made = std::make_shared<Fit>(Fit{.options = std::move(options),
                                              .end = scenario.duration.value_or(totals.last_end),
                                              .assumed = scenario.world,
                                              .assumed_types = scenario.fault_types.size()});
  Fit& fit = *made;
  if (fit.given("world.ticket")) fit.assumed.ticket = usual_ticket;
  if (totals.has_outages || totals.has_steps) fit.absences = read_absences(records, scenario);
  if (fit.absences.empty()) return made;
  if (!scenario.inference.on) {
    fit.options.plays_back = true;
    records = with_missing_outages(records, fit);
    return made;
  }
  find_causes(fit.absences, records, scenario, fit.options.makers);
  fit.approval = approval_time(fit, records, scenario);
  const std::vector<Signal> unrecorded = find_maker(fit, records, scenario);
  fit.other_tickets = tickets_outside_incidents(fit, scenario);
  std::vector<Absence> understood;
  std::ranges::copy_if(fit.absences, std::back_inserter(understood), is_incident);
  fit.incidents =
      gather_incidents(understood, unrecorded, scenario, fit.options.given_assumptions, fit.end);

  const std::vector<Incident>& incidents = fit.incidents.all;
  if (!incidents.empty()) {
    const double node_time = static_cast<double>(std::max(fit.end, day)) * scenario.fleet.size();
    find_precursors(fit.incidents, without_incidents(records, incidents), node_time);
    find_relapses(fit.incidents, node_time);
  }
  const auto unplanned = std::ranges::count(fit.absences, false, &Absence::planned);
  scenario.inference.absences_known = 2 * std::ssize(understood) > unplanned;
  IncidentSample sample;
  for (const Incident& incident : incidents) sample.push_back(&incident);
  fit.site = estimate_site(sample, fit.incidents.causes, fit.other_tickets, fit.assumed);
  // A site file that is given back with its own records changes nothing.
  std::optional<Distribution>& replaced = scenario.inference.repair_time;
  if (fit.site.ticket.count > 0 && replaced == fit.site.ticket.value) replaced.reset();
  build_world(scenario, fit, fit.site, as_recorded(incidents));
  if (fit.makes_faults()) records = without_incidents(records, incidents);
  records = with_missing_outages(with_drains_on_signals(records, made), fit);
  return made;
}

void state_fit(const Fit& fit, std::vector<std::string>& assumptions,
               std::vector<std::string>& warnings) {
  if (fit.options.plays_back) return;
  const Maker& maker = fit.maker;
  if (maker.taken) {
    assumptions.push_back(fmt::format(
        "The records are taken to have been made under {}, which accounts for {} of their {}. Its "
        "waits and its needless repairs are not taken for the site's.",
        maker.name, grouped(static_cast<double>(maker.accounted)),
        counted(maker.absences, "absence")));
  } else if (!maker.name.empty()) {
    assumptions.push_back(fmt::format(
        "The records are not taken to have been made under {}, since {}. So an outage includes the "
        "real fleet's waiting; --recorded-under names the policy that made them.",
        maker.name, maker.doubt));
  }
  if (maker.taken && !maker.doubt.empty()) {
    warnings.push_back(
        fmt::format("the records may not have been made under {}: {}", maker.name, maker.doubt));
  }
  if (fit.makes_faults()) {
    assumptions.push_back(
        fmt::format("The site is fitted from {}, and each keeps the cure that its repair showed. A "
                    "ticket keeps "
                    "its recorded time unless an action has cured the fault by then.{} 'fleetsim "
                    "fit' has the rest.",
                    counted(fit.incidents.all.size(), "incident"), measured_times(fit)));
  }
  warn_of_unmarked_tests(fit, warnings);
  if (!fit.incidents.unknown_steps.empty()) {
    warnings.push_back(fmt::format(
        "nothing is learned from steps named '{}', since the world has no such action or test; add "
        "them with --world",
        join(words_of(fit.incidents.unknown_steps), "', '").substr(0, 300)));
  }
}

std::vector<Signal> recorded_signals(const Fit& fit, std::vector<Signal> events) {
  if (!fit.makes_faults()) return events;
  for (const Incident& incident : fit.incidents.all) {
    events.insert(events.end(), incident.warnings.begin(), incident.warnings.end());
    events.insert(events.end(), incident.signals.begin(), incident.signals.end());
  }
  sort_by_time(events);
  return events;
}

std::string alert_name(const Signal& signal, const Vocabulary& names) {
  if (signal.kind == SignalKind::xid) return fmt::format("Xid {}", signal.code);
  if (signal.kind == SignalKind::sxid) return fmt::format("SXid {}", signal.code);
  return std::string(signal.name != no_id ? names.words[signal.name] : name_of(signal.kind));
}

}  // namespace fleet::io::fit
