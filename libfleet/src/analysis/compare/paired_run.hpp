#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/parallel.hpp"
#include "fleet/study/compare.hpp"

namespace fleet::study {

/// A kind of signal: its kind, code and name.
using Alert = std::tuple<SignalKind, std::uint32_t, NameId>;
inline Alert alert_of(const Signal& signal) { return {signal.kind, signal.code, signal.name}; }

/// A run's decisions, and what its triage was shown.
class RunLog : public Log {
 public:
  enum class Wants : std::uint8_t { nothing, alerts, signals };

  [[nodiscard]] bool wants_signals() const override { return wants != Wants::nothing; }
  void signals(std::span<const Signal> signals) override;

  Wants wants = Wants::nothing;
  std::set<std::pair<Alert, NodeId>> alerts;
  std::vector<Signal> shown;
};

template <class Each>
struct Sides {
  Each baseline;
  Each candidate;
};

/// One input under both policies.
class PairedRun {
 public:
  PairedRun(const io::Input& input, const CompareOptions& options);

  /// Plays both to the same end, on the input's seed plus `nth_seed`.
  Sides<Result> play(io::Outlook outlook, std::uint32_t nth_seed, Stop& stop,
                     Sides<RunLog>* logs = nullptr) const;
  /// False only if no seed can change a run.
  [[nodiscard]] bool may_be_random() const;
  /// Whether its faults are written out, as opposed to inferred from records.
  [[nodiscard]] bool makes_signals() const;
  /// Whether its only faults are recorded outages, which end as recorded whatever is done.
  [[nodiscard]] bool only_plays_back() const;
  /// Gets the other outlooks ready to play, and says what each assumes.
  std::vector<std::string> prepare_outlooks();

  Sides<std::shared_ptr<const io::Setup>> setups;

 private:
  std::vector<Scenario> outlooks_;
};

/// From the summaries of each seed.
Scores score(const Sides<std::vector<Summary>>& seeds);

}  // namespace fleet::study
