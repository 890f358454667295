#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/io/detect.hpp"
#include "fleet/io/load.hpp"
#include "fleet/run/result.hpp"

// Reports: each is one HTML page that needs no other file and no network.
namespace fleet::io {

class RunReport : public Sink {
 public:
  /// Call it once the run is over. `failures`, such as unmet expectations, head the page.
  virtual std::string page(const Result& result, const std::vector<std::string>& failures) = 0;
};

/// A sink to add to a run of `setup`, which must outlive it.
std::unique_ptr<RunReport> run_report(const Setup& setup);
/// Runs `setup`, and returns its page.
std::string run_page(const Setup& setup);

/// `name` says what was searched.
std::string detection_page(const Detection& detection, std::string_view name);

}  // namespace fleet::io
