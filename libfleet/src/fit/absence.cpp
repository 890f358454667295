#include "fit/absence.hpp"

#include "fleet/world/faults/assumption_index.hpp"
#include "ingest/period.hpp"
#include "util/runs.hpp"

namespace fleet::io::fit {
namespace {

/// A longer stretch of an absence that no step covers was a person's.
constexpr Duration least_ticket = 30 * minute;
/// A longer drain has waited for its jobs to end.
constexpr Duration longest_eviction = hour;

/// Outages and steps by node and time, each once, and with the ends that later records imply.
std::vector<Signal> absence_records(const SignalStream& records) {
  std::vector<Signal> all;
  fold_clears(records.filter([](const Signal& signal) {
    return records_outage(signal) || signal.kind == SignalKind::step;
  })).each([&](const Signal& signal) {
    if (!signal.clears) all.push_back(signal);
  });
  const auto is_step = [](const Signal& each) { return each.kind == SignalKind::step; };
  const auto start = [&](const Signal& each) {
    return std::tuple(each.node, each.at, is_step(each), alert_of(each));
  };
  // An earlier export has the same row still open.
  std::ranges::stable_sort(all, {},
                           [&](const Signal& each) { return std::pair(start(each), each.until); });
  keep_first_of_runs(all, start);
  std::ranges::stable_sort(all, {}, [&](const Signal& each) {
    return std::tuple(each.node, each.at, is_step(each), each.until);
  });
  for (auto each = all.begin(); each != all.end(); ++each) {
    if (each->until != never) continue;
    const auto next = std::find_if(each + 1, all.end(), [&](const Signal& later) {
      return later.node != each->node || is_step(later) == is_step(*each);
    });
    if (next == all.end() || next->node != each->node) continue;
    // Where a new absence comes next, this one's end is lost.
    each->until = is_step(*next) && state_of(*next) != State::cordoned ? next->at : each->at;
  }
  return all;
}

bool continues(const Absence& absence, const Signal& record) {
  if (record.node != absence.node) return false;
  if (record.at == absence.from) return true;
  if (record.kind != SignalKind::step) return record.at < absence.until;
  if (state_of(record) == State::cordoned) {
    const bool logged_late = record.at <= absence.from + clock_slack;
    return after(record.at, logged_late ? 0 : clock_slack) < absence.until;
  }
  const bool unfinished = !absence.steps.empty() && absence.steps.back().failed;
  return unfinished || record.at <= after(absence.until, clock_slack);
}

/// A log of states may not say how tests went. Another action after one shows that; a ticket does
/// not, since a repeat offender gets its own after a test that passed.
void infer_failed_tests(std::vector<Absence>& absences) {
  std::vector<RecordedStep*> followed;
  bool by_action = false;
  for (Absence& absence : absences) {
    RecordedStep* test = nullptr;
    for (RecordedStep& step : absence.steps) {
      if (step.state == State::validating) {
        if (step.failed) return;
        test = absence.planned ? nullptr : &step;
      } else if (test != nullptr && step.state > State::draining) {
        followed.push_back(std::exchange(test, nullptr));
        by_action = by_action || step.state == State::remediating;
      }
    }
  }
  for (RecordedStep* test : followed) {
    test->unmarked = true;
    test->failed = by_action;
  }
}

void fill_gaps(Absence& absence) {
  std::vector<RecordedStep> steps;
  Time covered = absence.from;
  const auto cover_to = [&](Time until) {
    if (until > after(covered, least_ticket))
      steps.push_back({State::quarantined, {}, covered, until});
  };
  for (RecordedStep& step : absence.steps) {
    cover_to(step.from);
    covered = std::max(covered, step.until);
    steps.push_back(std::move(step));
  }
  cover_to(absence.until);
  absence.steps = std::move(steps);
}

}  // namespace

Time Absence::jobs_ended() const {
  if (job_died == true) return 0;
  if (record.onset == Onset::drained) return std::min(after(from, draining_of(record)), until);
  const auto drain = std::ranges::find(steps, State::draining, &RecordedStep::state);
  const bool waited = drain != steps.end() && !reenacted && drain->until != never &&
                      drain->until - drain->from > longest_eviction;
  return waited ? drain->until : 0;
}

Signal Absence::outage() const {
  if (records_outage(record)) return record;
  return {.at = from,
          .until = until,
          .node = node,
          .file = record.file,
          .line = record.line,
          .kind = SignalKind::outage};
}

std::vector<Absence> read_absences(const SignalStream& records, const Scenario& scenario) {
  fleet::detail::AssumptionIndex table(scenario);
  std::vector<Absence> absences;
  for (const Signal& record : absence_records(records)) {
    if (absences.empty() || !continues(absences.back(), record)) {
      absences.push_back({record, record.node, record.at, record.until});
    }
    Absence& absence = absences.back();
    absence.until = std::max(absence.until, record.until);
    if (record.kind == SignalKind::step) {
      absence.steps.push_back({state_of(record), std::string(scenario.names.words[record.name]),
                               record.at, record.until, has_failed(record)});
    } else if (!records_outage(absence.record)) {
      absence.record = record;
    }
  }
  for (Absence& absence : absences) {
    const FaultType* type = table.type_behind(absence.outage());
    absence.planned = type != nullptr && type->origin == Origin::planned;
  }
  infer_failed_tests(absences);
  for (Absence& absence : absences) {
    if (absence.shows_work()) fill_gaps(absence);
  }
  return absences;
}

}  // namespace fleet::io::fit
