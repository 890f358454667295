#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fleet/io/load.hpp"
#include "fleet/io/report.hpp"
#include "fleet/run/result.hpp"

namespace fleet::study {

/// What `replay` says after its log. Its memory follows the fleet, and not the run's length.
class ReplaySummary : public Sink {
 public:
  /// The setup must outlive it. `currency` is that of `io::currency_of`.
  explicit ReplaySummary(const io::Setup& setup, std::string currency = {});

  void decision(const Decision& decision) override;
  [[nodiscard]] bool wants_verdicts() const override { return false; }
  /// The figures, whether they are those of the records, the costliest incidents, and the
  /// weightiest assumptions or, with `details`, all. The text is not escaped.
  [[nodiscard]] std::vector<std::string> lines(const Result& result, bool details) const;

 private:
  /// A node's time faulty or not Healthy.
  struct Trouble {
    NodeId node = no_id;
    Time from = never;
    Time until = never;
    std::string_view fault;
    std::string_view rule;
    double gpu_hours = 0;
    int faults = 0;
    bool healthy = true;
  };

  void rank(Trouble trouble, Time until, std::vector<Trouble>& costliest) const;

  const io::Setup& setup_;
  std::string currency_;
  std::vector<Trouble> open_;  ///< By node.
  std::vector<Trouble> costliest_;
};

/// `io::summary_lines` and `io::run_report`, with the cost in a currency.
std::vector<std::string> priced_summary(const io::Setup& setup, const Result& result,
                                        std::string_view currency);
std::unique_ptr<io::RunReport> priced_report(const io::Setup& setup, std::string currency);

/// What heads the page of a run: its failures, and then a line if it is a replay that is far from
/// its records.
std::vector<std::string> page_alerts(const io::Setup& setup, const Result& result,
                                     std::vector<std::string> failures);

}  // namespace fleet::study
