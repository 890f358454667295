#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "fleet/world/physics.hpp"

namespace fleet::detail {

/// Hands out each node's scripted outcomes until they are used up.
class Scripts {
 public:
  explicit Scripts(const Physics& physics) : left_(physics.scripts) {
    if (!left_.empty()) scripted_.resize(left_.rbegin()->first + 1);
    for (const auto& entry : left_) scripted_[entry.first] = 1;
  }

  bool take(NodeId node, std::uint32_t Script::*outcome) {
    return node < scripted_.size() && scripted_[node] != 0 && take_scripted(node, outcome);
  }

 private:
  [[gnu::noinline]] bool take_scripted(NodeId node, std::uint32_t Script::*outcome) {
    std::uint32_t& left = left_[node].*outcome;
    if (left == 0) return false;
    --left;
    return true;
  }

  std::map<NodeId, Script> left_;
  std::vector<std::uint8_t> scripted_;
};

}  // namespace fleet::detail
