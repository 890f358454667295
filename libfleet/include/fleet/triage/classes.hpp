#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "fleet/model/rule.hpp"

namespace fleet::detail {

/// `no_id` for an empty or unknown name.
inline Id class_named(const std::vector<VerdictClass>& classes, std::string_view name) {
  for (Id id = 0; !name.empty() && id < classes.size(); ++id) {
    if (classes[id].name == name) return id;
  }
  return no_id;
}

/// Each node's recent verdicts by class, for escalating a repeat to another class.
class ClassHistory {
 public:
  explicit ClassHistory(const std::vector<VerdictClass>& classes) : classes_(&classes) {}

  /// Records a verdict and returns its class. An escalated one counts in its new class too.
  [[gnu::noinline]] Id record(Id id, NodeId node, Time now) {
    for (std::size_t lifts = 1; lifts < classes_->size(); ++lifts) {
      const VerdictClass::Escalate& escalate = (*classes_)[id].escalate;
      const Id higher = class_named(*classes_, escalate.to);
      if (higher == no_id) break;
      std::vector<Time>& times = times_[pair_key(node, id)];
      std::erase_if(times, [&](Time at) { return now - at > escalate.within; });
      times.push_back(now);
      if (times.size() < escalate.after) break;
      times.erase(times.begin());
      id = higher;
    }
    return id;
  }

  void forget(NodeId node) {
    times_.erase(times_.lower_bound(pair_key(node, 0)), times_.upper_bound(pair_key(node, no_id)));
  }

  void fields(auto& archive) { archive(times_); }

 private:
  const std::vector<VerdictClass>* classes_;
  std::map<std::uint64_t, std::vector<Time>> times_;  ///< By node and class.
};

}  // namespace fleet::detail
