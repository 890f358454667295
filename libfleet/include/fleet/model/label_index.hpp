#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "fleet/model/fleet.hpp"

namespace fleet::detail {

/// Finds the groups that a selector chooses without trying each, since there may be a selector for
/// every rack. It costs nothing until it is asked.
class LabelIndex {
 public:
  explicit LabelIndex(const Fleet& fleet) : fleet_(fleet) {}

  /// In order.
  std::vector<Id> groups_with(const Labels& wanted) {
    std::vector<Id> groups;
    if (wanted.empty()) {
      groups.resize(fleet_.groups.size());
      std::iota(groups.begin(), groups.end(), 0);
      return groups;
    }
    if (by_label_.empty()) list_labels();
    const auto rarest = std::min_element(wanted.begin(), wanted.end(), [&](auto& a, auto& b) {
      return by_label_[a].size() < by_label_[b].size();
    });
    for (const Id group : by_label_[*rarest]) {
      if (fleet_.groups[group].has(wanted)) groups.push_back(group);
    }
    return groups;
  }

  const std::vector<NodeId>& nodes_of(Id group) {
    if (nodes_.empty()) {
      nodes_.resize(fleet_.groups.size());
      for (NodeId node = 0; node < fleet_.size(); ++node) {
        nodes_[fleet_.group_of[node]].push_back(node);
      }
    }
    return nodes_[group];
  }

 private:
  void list_labels() {
    for (Id group = 0; group < fleet_.groups.size(); ++group) {
      for (const auto& label : fleet_.groups[group].labels) by_label_[label].push_back(group);
    }
  }

  const Fleet& fleet_;
  std::map<std::pair<std::string, std::string>, std::vector<Id>> by_label_;
  std::vector<std::vector<NodeId>> nodes_;  ///< By group.
};

}  // namespace fleet::detail
