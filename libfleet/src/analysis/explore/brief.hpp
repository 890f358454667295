#pragma once

#include "fleet/study/explore.hpp"
#include "storm.hpp"
#include "trial.hpp"

namespace fleet::study {

/// All that a search takes from its options.
struct Brief {
  Policy policy;
  std::string policy_yaml;  ///< The `policy:` entry of a finding.
  Climate climate;
  Standard standard;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

Brief read_brief(const ExploreOptions& options);

/// Shrinks the storm of `found.seed`, and fills in the rest of `found`.
void write_up(Counterexample& found, const Brief& brief, Sink& stop);

}  // namespace fleet::study
