// Builds what the loader would make of `storm_yaml`, without the text in between.
#include <algorithm>
#include <utility>

#include "config/job_room.hpp"
#include "storm.hpp"

namespace fleet::study {
namespace {

/// The ids that are kept, by their new numbers.
std::vector<Id> renumbered(const std::vector<Id>& ids, const std::vector<Id>& numbers) {
  std::vector<Id> kept;
  for (const Id id : ids) {
    if (numbers[id] != no_id) kept.push_back(numbers[id]);
  }
  return kept;
}

/// The site with only some of its nodes, and the parts that those are below.
Fleet part_of_fleet(const Fleet& whole, const std::vector<NodeId>& nodes,
                    const std::vector<Id>& node_numbers) {
  Fleet fleet;
  std::vector<Id> part_numbers(whole.parts.size(), no_id);
  for (PartId id = 0; id < whole.parts.size(); ++id) {
    const Part& part = whole.parts[id];
    std::vector<NodeId> below = renumbered(part.nodes, node_numbers);
    if (below.empty()) continue;
    part_numbers[id] = static_cast<Id>(fleet.parts.size());
    fleet.parts.push_back({part.name, part.kind, part.parents, part.children, std::move(below)});
  }
  for (Part& part : fleet.parts) {
    part.parents = renumbered(part.parents, part_numbers);
    part.children = renumbered(part.children, part_numbers);
  }
  Id last = no_id;
  for (const NodeId node : nodes) {
    if (std::exchange(last, whole.group_of[node]) != whole.group_of[node]) {
      NodeGroup& group = fleet.groups.emplace_back(whole.group(node));
      group.links = renumbered(group.links, part_numbers);
    }
    fleet.group_of.push_back(static_cast<Id>(fleet.groups.size() - 1));
  }
  return fleet;
}

/// Drops what the loader would refuse of a job's shape, now that it or the fleet has shrunk.
void fit_shape(Job& job, const Fleet& fleet, io::config::JobRoom& room) {
  const auto too_large = [](const NodeGroup& group) { return group.gpus > most_shared_gpus; };
  if (job.gpus > 0 && std::ranges::any_of(fleet.groups, too_large)) job.gpus = 0;
  const bool shaped = job.gpus > 0 || job.segment.nodes > 0;
  if (shaped && (job.nodes % std::max(job.segment.nodes, 1U) != 0 || room.of(job) < job.nodes)) {
    job.gpus = 0;
    job.segment = {};
  }
  if (job.elastic && (job.nodes % job.elastic->replica != 0 ||
                      job.nodes < job.elastic->replica * job.elastic->at_least)) {
    job.elastic.reset();
  }
}

void add_campaign(const InjectedCampaign& injected, Scenario& scenario) {
  Names& words = scenario.names.words;
  Signal request{.kind = SignalKind::request};
  request.name = words.intern(injected.action);
  request.source = words.intern(planned_work);
  scenario.campaigns.push_back(
      {injected.at, static_cast<Id>(scenario.fault_types.size()), {}, injected.at_once});
  scenario.fault_types.push_back({.name = "upgrade",
                                  .effect = Effect::none,
                                  .origin = Origin::planned,
                                  .signals = {{request}},
                                  .cured_by = injected.action,
                                  .slips = 1});
}

template <class Timed>
void put_in_order(std::vector<Timed>& all) {
  std::stable_sort(all.begin(), all.end(), [](auto& a, auto& b) { return a.at < b.at; });
}

}  // namespace

std::string job_name(const Storm& storm, std::size_t index) {
  const Job& job = storm.jobs[index];
  const char* const kind = job.bug ? "buggy-" : job.kind == JobKind::serving ? "serve-" : "train-";
  return kind + std::to_string(index + 1);
}

Scenario scenario_of(const Storm& storm) {
  Scenario scenario{.seed = storm.seed, .duration = storm.duration, .world = storm.world};
  std::vector<Id> numbers(storm.site->fleet.size(), no_id);
  for (const NodeId node : storm.nodes) {
    numbers[node] = scenario.names.nodes.intern(storm.site->nodes[node]);
  }
  scenario.names.words = storm.generator->words;
  scenario.names.actions = storm.generator->actions;
  scenario.fleet = part_of_fleet(storm.site->fleet, storm.nodes, numbers);
  scenario.world.scripts.clear();
  for (const auto& [node, script] : storm.world.scripts) {
    scenario.world.scripts[numbers[node]] = script;
  }
  scenario.jobs = storm.jobs;
  io::config::JobRoom room(scenario.fleet);
  for (std::size_t index = 0; index < storm.jobs.size(); ++index) {
    scenario.jobs[index].id = scenario.names.jobs.intern(job_name(storm, index));
    fit_shape(scenario.jobs[index], scenario.fleet, room);
    if (scenario.domain.empty()) scenario.domain = scenario.jobs[index].segment.within;
  }
  scenario.fault_types.reserve(storm.faults.size());
  for (const InjectedFault& fault : storm.faults) {
    scenario.faults.push_back({fault.at, static_cast<Id>(scenario.fault_types.size()),
                               renumbered(fault.nodes, numbers), fault.spread});
    scenario.fault_types.push_back(fault.type);
  }
  for (const InjectedCampaign& campaign : storm.campaigns) add_campaign(campaign, scenario);
  scenario.orders = storm.orders;
  for (ScriptedOrder& order : scenario.orders) {
    if (order.node != no_id) order.node = numbers[order.node];
  }
  for (const InjectedSignal& injected : storm.signals) {
    for (std::uint32_t repeat = 0; repeat < injected.times; ++repeat) {
      Signal& signal = scenario.events.emplace_back(injected.signal);
      signal.node = numbers[signal.node];
      signal.at = injected.at + injected.every * repeat;
      signal.until = after(signal.at, injected.lasts);
    }
  }
  scenario.initial.nodes = storm.initial;
  for (InitialNode& initial : scenario.initial.nodes) initial.node = numbers[initial.node];
  put_in_order(scenario.events);
  put_in_order(scenario.faults);
  put_in_order(scenario.orders);
  return scenario;
}

}  // namespace fleet::study
