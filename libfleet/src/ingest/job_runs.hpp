#pragma once

#include <vector>

#include "ingest/source.hpp"

namespace fleet::io {

/// One stay of a job on its nodes; a job that was requeued has several.
struct JobRun {
  JobRecord record;
  Time start = 0;
  NameId name = no_id;
  std::vector<NodeId> hosts;
};

/// Gives each Xid and application fault without a job to the job that held its node then.
void charge_to_jobs(const std::vector<JobRun>& runs, Collector& collector);

}  // namespace fleet::io
