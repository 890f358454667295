#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "analysis/parallel.hpp"
#include "fit/fit.hpp"
#include "fleet/study/compare.hpp"
#include "run_log.hpp"

namespace fleet::study {

template <class Each>
struct Sides {
  Each baseline;
  Each candidate;
};

/// One input under both policies.
class PairedRun {
 public:
  struct World {
    std::shared_ptr<const Scenario> scenario;
    std::span<const Signal> events;
  };
  using Worlds = Sides<World>;
  /// Changes a copy of the setup's scenario, which may lack the events. True if it gives it others.
  using Edit = std::function<bool(Scenario&, const io::Setup&)>;

  PairedRun(const io::Input& input, const CompareOptions& options);

  [[nodiscard]] Worlds as_loaded() const;
  [[nodiscard]] Worlds edited(const Edit& edit) const;
  /// Another period like the recorded one.
  [[nodiscard]] Worlds resampled(std::uint32_t nth) const;
  /// The input under one more setting, and under the changes too if `side` is the candidate's.
  [[nodiscard]] io::Setup reloaded(const std::string& setting, const io::Setup& side) const;

  /// Plays both to the same end, on the input's seed plus `nth_seed`.
  Sides<Result> play(const Worlds& worlds, std::uint32_t nth_seed, Stop& stop,
                     Sides<RunLog>* logs = nullptr, bool digest = true) const;
  /// Whether its faults are those of one recorded period.
  [[nodiscard]] bool is_recorded() const;
  /// False only if no seed can change a run.
  [[nodiscard]] bool may_be_random() const;
  /// Whether its faults are written out, as opposed to inferred from records.
  [[nodiscard]] bool makes_signals() const;
  /// Whether its only faults are recorded outages, which end as recorded whatever is done.
  [[nodiscard]] bool only_plays_back() const;

  Sides<std::shared_ptr<const io::Setup>> setups;
  std::vector<std::string> changes;  ///< Those to the candidate's scenario.
  bool same_policy = false;

 private:
  /// The setup that holds the candidate's events. It is the baseline's, unless its scenario was
  /// changed, or just one of the policies plays back the recorded absences.
  [[nodiscard]] const io::Setup& candidate_source() const {
    return shares_world_ ? *setups.baseline : *setups.candidate;
  }

  [[nodiscard]] std::shared_ptr<io::Setup> load_candidate(Policy policy, io::Setup& baseline);

  io::Input input_;
  io::LoadOptions load_;
  bool shares_world_ = true;
  Sides<io::fit::Rotation> rotations_;
};

using SeedSummaries = Sides<std::vector<Summary>>;

Winner winner_by(Figure figure, double change, const std::optional<Interval>& interval = {});
/// From the summaries of each seed and, for records, of each resampled period.
Scores score(const SeedSummaries& seeds, const SeedSummaries& periods = {});

}  // namespace fleet::study
