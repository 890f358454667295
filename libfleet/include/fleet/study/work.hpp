#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>

namespace fleet::study {

/// How many runs are carried out side by side. No result depends on it.
struct Work {
  unsigned threads = 0;  ///< 0: one for each core that the process may use.
  /// Called on the caller's own thread, about ten times a second and when the last run is done.
  /// Returning false cancels; an exception does too, and is passed on.
  std::function<bool(std::size_t done, std::size_t total)> progress;
};

/// Thrown when `Work::progress` has returned false.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("interrupted") {}
};

}  // namespace fleet::study
