#pragma once

#include <string>
#include <vector>

#include "ingest/source.hpp"

namespace fleet::io {

/// Joins a monitor's reports of faults to its later reports of recovery, over all its files.
class Alerts {
 public:
  /// `check` is the monitor's own name for what failed; a recovery names the same.
  void raise(const Signal& signal, std::string check);
  /// Ends the check's alerts on the node: those of its GPU and code, where it has them.
  void recover(const Signal& signal, std::string check);
  /// Adds the alerts, each with its `until`.
  void add_to(Collector& collector);

 private:
  struct Report {
    Signal signal;
    std::string check;
    bool recovery = false;
  };

  std::vector<Report> reports_;
};

}  // namespace fleet::io
