// The synthetic training load of a run that has no jobs, and what is assumed of recorded ones.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "stages.hpp"

namespace fleet::io::config {
namespace {

std::string checkpoint_phrase(const Job::Checkpoints& checkpoint) {
  if (checkpoint.every == never) return "no checkpoints";
  return fmt::format("a checkpoint of {} every {}", duration_text(checkpoint.takes),
                     duration_text(checkpoint.every));
}

/// How many recorded jobs that give no GPUs start on a node that another still has.
std::size_t count_sharing(const std::vector<const Job*>& by_start, const Fleet& fleet) {
  std::vector<Time> held_until(fleet.size());
  return std::ranges::count_if(by_start, [&](const Job* job) {
    bool shares = false;
    for (const NodeId node : job->recorded->nodes) {
      shares = shares || job->at < held_until[node];
      held_until[node] = std::max(held_until[node], after(job->at, job->work));
    }
    return shares && job->recorded->gpus == 0;
  });
}

/// The most nodes that the jobs whose nodes are unknown want at once.
std::int64_t peak_unplaced(const std::vector<const Job*>& jobs, std::int64_t node_gpus) {
  std::vector<std::pair<Time, std::int64_t>> changes;
  for (const Job* job : jobs) {
    if (!job->recorded->nodes.empty()) continue;
    const std::int64_t whole = job->nodes * node_gpus;
    const std::int64_t gpus =
        job->recorded->gpus > 0 ? std::min<std::int64_t>(job->recorded->gpus, whole) : whole;
    changes.emplace_back(job->at, gpus);
    changes.emplace_back(after(job->at, job->work), -gpus);
  }
  std::ranges::sort(changes);
  std::int64_t wanted = 0;
  std::int64_t peak = 0;
  for (const auto& [at, change] : changes) peak = std::max(peak, wanted += change);
  return (peak + node_gpus - 1) / node_gpus;
}

}  // namespace

Job recorded_job(const std::optional<Workload>& workload) {
  Job job = workload.value_or(Workload()).job;
  job.series.reset();
  job.gpus = 0;
  job.segment = {};
  job.elastic.reset();
  return job;
}

void state_recorded_jobs(const Scenario& scenario, Messages& messages) {
  std::vector<const Job*> jobs;
  std::set<std::tuple<Duration, Duration, Duration>> kinds;
  for (const Job& job : scenario.jobs) {
    if (!job.recorded) continue;
    jobs.push_back(&job);
    if (!kinds.emplace(job.checkpoint.every, job.checkpoint.takes, job.restart).second) continue;
    messages.assumptions.push_back(fmt::format(
        "Recorded jobs are taken to have {}, within their recorded run time, and a restart of {}.",
        checkpoint_phrase(job.checkpoint), duration_text(job.restart)));
  }
  if (jobs.empty()) return;
  std::ranges::stable_sort(jobs, {}, &Job::at);
  if (const std::size_t sharing = count_sharing(jobs, scenario.fleet); sharing > 0) {
    messages.warnings.push_back(fmt::format(
        "{} with no count of GPUs started on a node that another still had; they share it as "
        "recorded, but one that must move takes whole nodes",
        counted(sharing, "recorded job")));
  }
  if (const std::int64_t peak = peak_unplaced(jobs, scenario.fleet.group(0).gpus);
      peak > scenario.fleet.size()) {
    messages.warnings.push_back(fmt::format(
        "recorded jobs that name no nodes want {} whole nodes at once, but the fleet has {}, so "
        "some start late",
        peak, scenario.fleet.size()));
  }
}

void declare_workload(Keys& keys, const Context& context, std::optional<Workload>& written) {
  Workload& workload = written.emplace();
  keys.add("fill", workload.fill, as::chance, "The share of the fleet that the jobs want.");
  keys.add("nodes", workload.nodes, as::positive_count, "In each job.");
  Job::Lengths& lengths = workload.job.series.emplace(Job::Lengths{});
  keys.add("shortest", lengths.shortest, as::positive_duration, "The least work of a job.");
  keys.add("longest", lengths.longest, as::positive_duration, "The most.");
  declare_job_settings(keys, workload.job);
  declare_shape(keys, context.fleet, workload.job);
  if (!keys.done()) return;
  workload.job.nodes = workload.nodes.value_or(1);
  check_shape(keys, context.fleet, workload.job);
  if (context.room.of(workload.job) < unit_of(workload.job)) {
    keys.value().refuse("the fleet has no room for a job of that shape");
  }
  if (!keys.has("shortest")) lengths.shortest = std::min(lengths.shortest, lengths.longest);
  if (!keys.has("longest")) lengths.longest = std::max(lengths.shortest, lengths.longest);
  if (lengths.longest < lengths.shortest) keys.at("longest").expected("at least 'shortest'");
  if (lengths.shortest < 10 * minute)
    keys.at(keys.has("shortest") ? "shortest" : "longest").expected("10m or more");
  if (workload.fill == 0) keys.at("fill").expected("more than 0");
}

std::vector<Job> synthetic_jobs(const Workload& workload, Scenario& scenario,
                                Sentences& assumptions) {
  const Fleet& fleet = scenario.fleet;
  Names& names = scenario.names.jobs;
  const auto regular = static_cast<std::uint32_t>(
      std::count_if(fleet.group_of.begin(), fleet.group_of.end(),
                    [&](Id group) { return !fleet.groups[group].spare; }));
  // A little is added so that 0.95 times 400 is 380 whichever way the product was rounded.
  const auto wanted = static_cast<std::uint32_t>(workload.fill * regular + 1e-6);
  Job job = workload.job;
  const std::uint32_t unit = unit_of(job);
  const auto in_units = [unit](std::uint32_t nodes) { return std::max(nodes / unit, 1U) * unit; };
  const std::uint32_t busy = in_units(std::min(wanted, JobRoom(fleet).of(job)));
  const std::uint32_t size =
      std::min(busy, workload.nodes.value_or(in_units(std::min(busy / 8, 32U))));
  // Jobs that take part of a node come in as many layers as one holds.
  const bool shares = job.gpus > 0 && job.segment.nodes == 0;
  const std::uint32_t layers = shares ? std::max(fleet.group(0).gpus / job.gpus, 1U) : 1;
  job.stand_in = true;
  const Job::Lengths lengths = job.series.value_or(Job::Lengths{});
  std::vector<Job> jobs;
  std::uint32_t number = 0;
  for (std::uint32_t left = busy * layers; left > 0; left -= job.nodes) {
    job.nodes = std::min(left, size);
    if (job.elastic) job.elastic->at_least = std::min(job.elastic->at_least, job.nodes / unit);
    for (const Id fresh = names.size(); names.size() == fresh;) {
      job.id = names.intern(fmt::format("synthetic-{}", ++number));
    }
    jobs.push_back(job);
  }
  const std::uint32_t least = std::ranges::min_element(fleet.groups, {}, &NodeGroup::gpus)->gpus;
  const std::uint32_t most = std::ranges::max_element(fleet.groups, {}, &NodeGroup::gpus)->gpus;
  assumptions.push_back(fmt::format(
      "The input has no jobs, so a synthetic training load wants {} of {} with {} each: {} of up "
      "to {} at a time, with {} and a restart of {}. Each works for {} to {}, drawn from the seed, "
      "and the next then takes its place.",
      grouped(busy), counted(fleet.size(), "node"),
      (least == most ? "" : fmt::format("{} to ", least)) + counted(most, "GPU"),
      counted(jobs.size(), "job"), counted(size, "node"), checkpoint_phrase(job.checkpoint),
      duration_text(job.restart), duration_text(lengths.shortest), duration_text(lengths.longest)));
  if (!scenario.domain.empty() && job.segment.nodes == 0) {
    assumptions.back() += fmt::format(
        " Its jobs take nodes from any {}, unless 'workload.segment' keeps them together.",
        scenario.domain);
  }
  return jobs;
}

}  // namespace fleet::io::config
