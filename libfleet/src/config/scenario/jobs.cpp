#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sections.hpp"

namespace fleet::io::config {
namespace {

constexpr std::size_t most_jobs = 1'000'000;

void declare_checkpoints(Keys& keys, Job::Checkpoints& checkpoint) {
  keys.shorthand("every");
  keys.add("every", checkpoint.every, as::period, "The work between checkpoints.");
  keys.add("takes", checkpoint.takes, as::duration, "How long one takes to write.");
  keys.add("on_request", checkpoint.on_request, as::flag, "It saves one when a drain asks.");
  keys.add("log", checkpoint.log, as::flag, "Log each one.");
  keys.done();
}

void declare_bug(Keys& keys, const Context& context, Bug& bug) {
  SignalText text;
  declare_signal(keys, text);
  keys.add("after", bug.after, as::positive_duration, "From each placement to the crash.");
  keys.add("times", bug.times, as::positive_count, "Crashes until its owner fixes it.");
  if (!keys.done()) return;
  if (!text.kind) text.kind = text.code ? SignalKind::xid : SignalKind::app_fault;
  bug.signal = text.intern(context.names, keys.value());
}

void declare_record(Keys& keys, const Context& context, Job::Record& record) {
  const Value* const nodes = keys.raw("nodes", as::hosts.shape, "The nodes that it had.");
  keys.add("gpus", record.gpus, as::positive_count, "The GPUs that it had, if not all of theirs.");
  keys.add("survived", record.survived, as::flag, "It did not die with a node.");
  if (!keys.done() || nodes == nullptr) return;
  record.nodes = context.nodes(*nodes);
  if (std::set(record.nodes.begin(), record.nodes.end()).size() < record.nodes.size()) {
    nodes->refuse("a node is given twice");
  }
}

void settle_recorded_size(const Keys& keys, Job& job) {
  if (job.kind == JobKind::serving) keys.at("kind").refuse("a recorded job is a training job");
  const auto named = static_cast<std::uint32_t>(job.recorded->nodes.size());
  if (!keys.has("nodes")) job.nodes = std::max(named, 1U);
  if (job.nodes < named) {
    keys.at("nodes").expected(fmt::format("at least the {} that it had", named));
  }
}

void check_job_fits(const Keys& keys, const Job& job, std::uint32_t room) {
  if (job.nodes > room) {
    std::string which = job.selector.empty() ? "" : " that fit its selector";
    if (job.gpus > 0) which += fmt::format(" with {} or more", counted(job.gpus, "GPU"));
    if (job.segment.nodes > 0) {
      which += fmt::format(" in groups of {} within a {}, not counting spares", job.segment.nodes,
                           job.segment.within);
    }
    keys.at("nodes").refuse(fmt::format("the job needs {}, but the fleet has {}{}",
                                        counted(job.nodes, "node"), room, which));
  }
  if (job.elastic && job.elastic->at_least > job.nodes / job.elastic->replica) {
    keys.at("elastic").refuse(fmt::format("'at_least' is more than the job's {}",
                                          counted(job.nodes / job.elastic->replica, "replica")));
  }
  if (job.min_available > job.nodes) keys.at("min_available").expected("at most 'nodes'");
}

}  // namespace

void declare_job_settings(Keys& keys, Job& job) {
  keys.section("checkpoint", "How it saves its work.",
               [&](Keys& inner) { declare_checkpoints(inner, job.checkpoint); });
  keys.add("restart", job.restart, as::duration, "From a new placement until it works again.");
  keys.add("step", job.step, as::positive_duration, "The work of one step, for the log.");
  keys.add("grace", job.grace, as::wait, "How long it asks a drain to wait.");
  keys.add("tolerates_probation", job.tolerates_probation, as::flag, "Runs on nodes on probation.");
  keys.add("store", job.store, as::choice<StoreKind>, "In place of the world's.");
  keys.add("labels", job.labels, as::labels, "For match.job_labels.");
}

void declare_job(Keys& keys, const Context& context, const std::optional<Workload>& workload,
                 std::vector<Job>& jobs) {
  Job job;
  if (keys.reading() && keys.value().find("recorded") != nullptr) job = recorded_job(workload);
  std::string name;
  std::optional<std::uint32_t> copies;
  keys.require({"name"});
  keys.add("name", name, as::text, "Copies are called NAME-1, NAME-2 and so on.");
  keys.add("kind", job.kind, as::choice<JobKind>, "A gang, or replicas.");
  const Value* const at = keys.raw("at", time_shape, "When it is submitted.");
  keys.add("nodes", job.nodes, as::positive_count, "Its nodes, or its replicas.");
  keys.add("copies", copies, as::positive_count, "This many jobs alike.");
  keys.add("work", job.work, as::period, "The work until it finishes; absent, it never does.");
  declare_job_settings(keys, job);
  declare_shape(keys, context.fleet, job);
  keys.add("request", job.request, as::duration, "How long a replica takes to finish a request.");
  keys.add("min_available", job.min_available, as::count, "Evictions below this are refused.");
  keys.add("selector", job.selector, as::labels, "Labels that its nodes must have.");
  keys.section("bug", "It crashes wherever it lands.",
               [&](Keys& inner) { declare_bug(inner, context, job.bug.emplace()); });
  keys.section(
      "recorded", "It really ran, from 'at' and for 'work', checkpoints included.",
      [&](Keys& inner) { declare_record(inner, context, job.recorded.emplace(Job::Record{})); });
  if (!keys.done()) return;

  if (at != nullptr) job.at = context.clock.time(*at);
  if (job.recorded) settle_recorded_size(keys, job);
  if (!keys.has("nodes") && !job.recorded) job.nodes = unit_of(job);
  check_shape(keys, context.fleet, job);
  if (job.nodes % unit_of(job) != 0)
    keys.at("segment").refuse("the job is no whole number of segments");
  check_job_fits(keys, job, context.room.of(job));
  const std::uint32_t count = copies.value_or(1);
  if (jobs.size() + count > most_jobs) {
    keys.value().refuse("the jobs are past the limit of 1,000,000");
  }
  if (job.checkpoint.log) {
    context.limit.expect(count * context.limit.repeats(job.checkpoint.every, job.work),
                         keys.value());
  }
  if (job.bug) context.limit.expect(static_cast<double>(count) * job.bug->times, keys.value());
  for (std::uint32_t copy = 1; copy <= count; ++copy) {
    const std::string own = copies ? fmt::format("{}-{}", name, copy) : name;
    job.id = context.names.jobs.intern(own);
    if (job.id != jobs.size()) {
      keys.at("name").refuse(fmt::format("the job '{}' is given twice", own));
    }
    jobs.push_back(job);
  }
}

}  // namespace fleet::io::config
