#pragma once

#include <optional>
#include <vector>

#include "config/scenario.hpp"

namespace fleet::io::config {

/// The keys that say what a fault is, wherever one is written.
class FaultKeys {
 public:
  /// Where signals are `recorded`, the fault states none of its own.
  FaultKeys(Keys& keys, Draft& draft, bool recorded = false);

  /// After `Keys::done`: fills in the defaults, and adds the type to the scenario.
  Id add(bool shared_cause = false);

  FaultType type;
  SignalText signal;

 private:
  void settle_signals();
  void settle_cure(bool shared_cause);

  Keys& keys_;
  Draft& draft_;
  bool recorded_;
  Symptom brief_;
  std::vector<Symptom> listed_;
};

}  // namespace fleet::io::config
