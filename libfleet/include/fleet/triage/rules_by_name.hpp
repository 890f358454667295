#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/kernel/letter_case.hpp"
#include "fleet/model/policy.hpp"

namespace fleet::detail {

/// Sets apart the rules that ask for exact names, since a policy may have one for each of thousands
/// of alerts.
class RulesByName {
 public:
  explicit RulesByName(const Policy& policy) {
    for (Id id = 0; id < policy.rules.size(); ++id) {
      const Rule& rule = policy.rules[id];
      if (rule.unless || !std::all_of(rule.match.begin(), rule.match.end(), has_exact_names)) {
        others_.push_back(id);
        continue;
      }
      for (const Match& match : rule.match) {
        for (const std::string& name : match.name) {
          std::vector<Id>& rules = by_name_[lower(name)];
          if (rules.empty() || rules.back() != id) rules.push_back(id);
        }
      }
    }
  }

  /// In order, all that a signal of this name might concern.
  [[nodiscard]] std::vector<Id> worth_trying(std::string_view name) const {
    const auto found = by_name_.find(lower(name));
    if (found == by_name_.end()) return others_;
    std::vector<Id> rules;
    std::merge(others_.begin(), others_.end(), found->second.begin(), found->second.end(),
               std::back_inserter(rules));
    return rules;
  }

 private:
  static bool has_exact_names(const Match& match) {
    return !match.name.empty() &&
           std::all_of(match.name.begin(), match.name.end(), [](const std::string& glob) {
             return glob.find_first_of("*?") == std::string::npos;
           });
  }

  std::map<std::string, std::vector<Id>> by_name_;
  std::vector<Id> others_;
};

}  // namespace fleet::detail
