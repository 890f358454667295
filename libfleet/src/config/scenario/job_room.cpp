#include "config/job_room.hpp"

namespace fleet::io::config {

std::uint32_t JobRoom::of(const Job& job) {
  const auto& [unit, within] = job.segment;
  const auto [room, fresh] = known_.try_emplace({job.selector, job.gpus, unit, within});
  if (!fresh) return room->second;
  std::map<std::string_view, std::uint32_t> by_domain;
  for (const Id id : labels_.groups_with(job.selector)) {
    const NodeGroup& group = fleet_.groups[id];
    if (group.gpus < job.gpus) continue;
    const auto nodes = static_cast<std::uint32_t>(labels_.nodes_of(id).size());
    const auto domain = group.labels.find(within);
    if (unit == 0) {
      room->second += nodes;
    } else if (!group.spare && domain != group.labels.end() && !domain->second.empty()) {
      by_domain[domain->second] += nodes;  // Only a job that has started can take a spare.
    }
  }
  for (const auto& [domain, nodes] : by_domain) room->second += nodes / unit * unit;
  return room->second;
}

}  // namespace fleet::io::config
