#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "fleet/io/load.hpp"
#include "fleet/run/result.hpp"

// Decision logs. They use little memory, however long the run. `setup` must outlive them.
namespace fleet::io {

/// Takes whole lines, many at a time.
using Write = std::function<void(std::string_view)>;

class LogWriter : public Sink {
 public:
  /// Writes what is left.
  virtual void finish(const Result& result) = 0;
};

/// For people. It ends with the final states.
std::unique_ptr<LogWriter> text_log(const Setup& setup, Write write, bool colour = false);
std::unique_ptr<LogWriter> json_log(const Setup& setup, Write write);

}  // namespace fleet::io
