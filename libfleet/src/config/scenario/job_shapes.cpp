// Jobs that share nodes, stay inside domains or go on with fewer replicas.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "fleet/model/domains.hpp"
#include "stages.hpp"

namespace fleet::io::config {
namespace {

using fleet::detail::Domains;

bool has_label(const Fleet& fleet, std::string_view label) {
  return std::ranges::any_of(fleet.groups,
                             [&](const NodeGroup& group) { return group.labels.contains(label); });
}

void declare_segment(Keys& keys, const Fleet& fleet, Segment& segment) {
  keys.shorthand("nodes");
  keys.require({"nodes"});
  keys.add("nodes", segment.nodes, as::positive_count, "In each group.");
  keys.add("within", segment.within, as::text, "The label; by default block, or else rack.");
  if (!keys.done()) return;
  if (keys.has("within")) return check_label(keys.at("within"), fleet);
  segment.within = has_label(fleet, "block") ? "block" : "rack";
  if (!has_label(fleet, segment.within)) {
    keys.value().refuse("the fleet has no racks or blocks, so a segment needs a label in 'within'");
  }
}

void declare_elastic(Keys& keys, Job& job) {
  const bool flag = keys.reading() && keys.value().is_scalar();
  if (flag && !as::flag.read(keys.value())) return;
  Elastic& elastic = job.elastic.emplace(Elastic{std::max(job.segment.nodes, 1U)});
  if (flag) return;
  keys.or_else(as::flag.shape);
  keys.add("replica", elastic.replica, as::positive_count,
           "Its nodes; by default a segment, or one.");
  keys.add("at_least", elastic.at_least, as::positive_count, "With fewer replicas the job stops.");
  keys.add("stall", elastic.stall, as::duration, "The others wait this long when one leaves.");
  keys.done();
}

/// The largest groups that its nodes fall into, each inside one domain.
std::uint32_t recorded_segment(const Job& job, const Domains& domains) {
  std::map<Id, std::uint32_t> nodes;
  for (const NodeId node : job.recorded->nodes) ++nodes[domains.of(node)];
  if (nodes.contains(no_id) || job.recorded->nodes.size() != job.nodes) return 1;
  std::uint32_t size = 0;
  for (const auto& [domain, count] : nodes) size = std::gcd(size, count);
  return size;
}

}  // namespace

void check_label(const Value& label, const Fleet& fleet, Words others) {
  for (const NodeGroup& group : fleet.groups) {
    for (const auto& each : group.labels) {
      if (std::ranges::count(others, each.first) == 0) others.push_back(each.first);
    }
  }
  if (std::ranges::count(others, label.text) > 0) return;
  label.refuse(others.empty() ? fmt::format("no node has the label '{}'", label.text)
                              : unknown_word("label", label.text, others));
}

void declare_shape(Keys& keys, const Fleet& fleet, Job& job) {
  keys.add("gpus", job.gpus, as::positive_count, "On each node, which it may then share.");
  keys.section("segment", "It is made of groups of nodes, each inside one domain.",
               [&](Keys& inner) { declare_segment(inner, fleet, job.segment); });
  keys.section("elastic", "It goes on without a replica that has lost a node.",
               [&](Keys& inner) { declare_elastic(inner, job); });
}

std::uint32_t unit_of(const Job& job) {
  return job.elastic ? job.elastic->replica : std::max(job.segment.nodes, 1U);
}

void check_shape(const Keys& keys, const Fleet& fleet, const Job& job) {
  for (const char* key : {"segment", "elastic"}) {
    if (keys.has(key) && job.kind == JobKind::serving) {
      keys.at(key).refuse(fmt::format("only a training job can have '{}'", key));
    }
  }
  if (job.elastic && job.recorded) keys.at("elastic").refuse("a recorded job keeps its size");
  const auto too_large = [](const NodeGroup& group) { return group.gpus > most_shared_gpus; };
  if (job.gpus > 0 && std::ranges::any_of(fleet.groups, too_large)) {
    keys.at("gpus").refuse("a node is past the limit of 64 GPUs for jobs to share");
  }
  if (job.segment.nodes > 0 && unit_of(job) % job.segment.nodes != 0) {
    keys.at("elastic").refuse(fmt::format("a replica of {} is no whole number of segments of {}",
                                          counted(unit_of(job), "node"), job.segment.nodes));
  }
  if (keys.has("nodes") && job.nodes % unit_of(job) != 0) {
    keys.at("nodes").expected(fmt::format("a multiple of its {} of {}",
                                          job.elastic ? "replica" : "segment",
                                          counted(unit_of(job), "node")));
  }
}

void settle_domain(const Value& root, const std::optional<Workload>& workload, Scenario& scenario,
                   Sentences& assumptions) {
  std::string& label = scenario.domain;
  if (label.empty() && workload) label = workload->job.segment.within;
  for (const Job& job : scenario.jobs) label = label.empty() ? job.segment.within : label;
  if (label.empty() && has_label(scenario.fleet, "block")) label = "block";
  if (label.empty() && scenario.world.people.queue == TicketOrder::whole_domain_first) {
    root.find("world")->find("people")->find("queue")->refuse(
        "this needs 'domain', the label of the fleet's domains");
  }
  if (label.empty()) return;
  const Domains domains(scenario.fleet, label);
  std::size_t kept = 0;
  for (Job& job : scenario.jobs) {
    if (!job.recorded || job.segment.nodes > 0) continue;
    const std::uint32_t size = recorded_segment(job, domains);
    if (size < 2) continue;
    job.segment = {size, label};
    ++kept;
  }
  if (kept == 0) return;
  assumptions.push_back(
      fmt::format("If they must move, {} keep together the nodes that they had in one {}.",
                  counted(kept, "recorded job"), label));
}

}  // namespace fleet::io::config
