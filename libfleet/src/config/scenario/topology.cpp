// The only file that sees Boost.Graph.
#include <fmt/core.h>

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>

#include "stages.hpp"

namespace fleet::io::config {
namespace {

constexpr std::size_t most_tiers = 16;
constexpr std::size_t most_memberships = 100'000'000;

/// An edge runs from a switch down to one that plugs into it, and knows the cable behind it.
struct CableEdge {
  const Cable* cable = nullptr;
};
using Network = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS,
                                      boost::no_property, CableEdge>;

/// Lists each switch after all those below it, and refuses a loop.
struct BottomUp : boost::default_dfs_visitor {
  std::vector<PartId>* order = nullptr;

  static void back_edge(const Network::edge_descriptor& edge, const Network& network) {
    const Cable& cable = *network[edge].cable;
    throw Error(cable.where,
                fmt::format("the uplink from '{}' to '{}' closes a loop", cable.from, cable.to));
  }
  void finish_vertex(std::size_t vertex, const Network& /*network*/) const {
    order->push_back(static_cast<PartId>(vertex));
  }
};

void sort_unique(std::vector<Id>& ids) {
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

Network wire_up(const FleetPlan& plan, Fleet& fleet) {
  Names names;
  for (std::size_t index = 0; index < fleet.groups.size(); ++index) {
    NodeGroup& group = fleet.groups[index];
    for (const std::string& link : plan.links[index]) {
      group.labels.try_emplace("link", link);
      const PartId part = names.intern(link);
      if (std::count(group.links.begin(), group.links.end(), part) == 0)
        group.links.push_back(part);
    }
  }
  for (const Cable& cable : plan.cables) {
    names.intern(cable.from);
    if (!cable.to.empty()) names.intern(cable.to);
  }
  for (const std::string& name : names.all()) fleet.parts.push_back({name});
  Network network(names.size());
  for (const Cable& cable : plan.cables) {
    if (cable.to.empty()) continue;
    boost::add_edge(names.find(cable.to), names.find(cable.from), CableEdge{&cable}, network);
  }
  return network;
}

void flatten(const Network& network, std::vector<Part>& parts) {
  std::vector<PartId> order;
  std::vector<boost::default_color_type> colours(parts.size());
  boost::depth_first_search(network, BottomUp{{}, &order}, colours.data());
  std::vector<std::size_t> tiers(parts.size(), 1);
  std::size_t memberships = 0;
  for (const PartId id : order) {
    Part& part = parts[id];
    for (const auto& edge : boost::make_iterator_range(boost::out_edges(id, network))) {
      const auto child = static_cast<PartId>(boost::target(edge, network));
      part.children.push_back(child);
      parts[child].parents.push_back(id);
      part.nodes.insert(part.nodes.end(), parts[child].nodes.begin(), parts[child].nodes.end());
      tiers[id] = std::max(tiers[id], tiers[child] + 1);
      memberships += parts[child].nodes.size();
      if (tiers[id] > most_tiers || memberships > most_memberships) {
        throw Error(network[edge].cable->where,
                    "the topology is past the limit of 16 tiers, or of 100,000,000 paths from a "
                    "node to a switch");
      }
    }
    sort_unique(part.children);
    sort_unique(part.nodes);
    part.nodes.shrink_to_fit();
  }
  for (Part& part : parts) sort_unique(part.parents);
}

void add_racks(Fleet& fleet) {
  const fleet::detail::Scopes racks(fleet, "rack");
  std::vector<Part> parts;
  for (const std::string& name : racks.names.all()) parts.push_back({name, PartKind::rack});
  for (NodeId node = 0; node < fleet.size(); ++node)
    parts[racks.of_node[node]].nodes.push_back(node);
  for (Part& part : parts) {
    if (!part.name.empty()) fleet.parts.push_back(std::move(part));
  }
}

}  // namespace

Fleet build_topology(const FleetPlan& plan) {
  Fleet fleet = plan.fleet;
  const Network network = wire_up(plan, fleet);
  for (NodeId node = 0; node < fleet.size(); ++node) {
    for (const PartId link : fleet.group(node).links) fleet.parts[link].nodes.push_back(node);
  }
  flatten(network, fleet.parts);
  add_racks(fleet);
  return fleet;
}

}  // namespace fleet::io::config
