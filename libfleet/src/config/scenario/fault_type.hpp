#pragma once

#include <optional>
#include <vector>

#include "sections.hpp"

namespace fleet::io::config {

/// The keys that say what a fault is, wherever one is written.
class FaultKeys {
 public:
  /// Where signals are `recorded`, the fault states none of its own.
  FaultKeys(Keys& keys, const std::vector<Action>& actions, Vocabulary& names, FaultTypes& types,
            bool recorded = false);

  /// After `Keys::done`: fills in the defaults, and adds the type to `types`.
  Id add(bool shared_cause = false);

  FaultType type;
  SignalText signal;

 private:
  void settle_signals();
  void settle_cure(bool shared_cause);

  Keys& keys_;
  const std::vector<Action>& actions_;
  Vocabulary& names_;
  FaultTypes& types_;
  bool recorded_;
  Symptom shorthand_;
  std::vector<Symptom> listed_;
};

}  // namespace fleet::io::config
