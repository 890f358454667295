#pragma once

#include "fleet/run/summary.hpp"
#include "fleet/world/scheduler/jobs.hpp"

namespace fleet::detail {

/// The GPU-time that was wasted: in GPU-hours, or at the prices that nodes have of their own.
inline double waste(const Jobs& jobs, const TaskTotals& totals, Time end, bool in_money) {
  const GpuTime::Accounts accounts = jobs.allocator.gpu_time().until(end, in_money);
  const auto [placed, in_vain] = in_money ? totals.money : totals.time;
  // The two totals differ if tasks overlapped, or moved to nodes with other GPUs.
  return accounts.unavailable + accounts.awaited +
         (placed > 0 ? in_vain * (accounts.held / placed) : 0);
}

/// Writes the jobs' figures and the fleet's waste.
inline void report_jobs(const Jobs& jobs, const TaskTotals& totals, Time end, Summary& summary) {
  summary[Figure::wasted_gpu_hours] = waste(jobs, totals, end, false);
  summary[Figure::idle_spare_node_hours] = jobs.allocator.gpu_time().idle_spare_hours(end);
  summary[Figure::under_minimum_hours] = jobs.services.hours_under(end);
  if (jobs.tasks.empty()) return;
  summary[Figure::job_interruptions] = static_cast<double>(jobs.interruptions);
  summary[Figure::queue_wait_node_hours] = totals.queued;
  summary[Figure::lost_gpu_hours] = totals.lost;
  summary[Figure::spoiled_gpu_hours] = totals.spoiled;
  summary[Figure::stale_writes] = static_cast<double>(jobs.checkpoints.stale_writes);
  summary[Figure::refused_writes] = static_cast<double>(jobs.checkpoints.refused_writes);
  summary[Figure::stale_write_gpu_hours] = totals.overwritten;
  if (totals.wanted > 0) summary[Figure::goodput] = totals.kept / totals.wanted;
}

}  // namespace fleet::detail
