#pragma once

#include <chrono>

#include "command.hpp"

namespace fleetsim {

/// Shows the progress of long work on a terminal, and wipes it afterwards.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { wipe(); }

  /// It is cancelled once `catch_interrupts` has caught one.
  study::Work work(const Arguments& arguments);
  void wipe();

 private:
  void show(std::size_t done, std::size_t total);

  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  bool shown_ = false;
};

/// A signal that would end the process first lets a file that is being written be finished.
void finish_writes_on_signals();
/// From now on the first SIGINT, SIGTERM or SIGHUP only cancels the work.
void catch_interrupts();
/// Ends the process by the signal that was caught, if one was, so that a shell or Slurm sees it.
void pass_on_interrupt();

}  // namespace fleetsim
