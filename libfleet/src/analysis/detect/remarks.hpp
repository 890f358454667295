#pragma once

#include <string>
#include <vector>

#include "fleet/io/detect.hpp"

namespace fleet::io {

/// Something to tell the user about one metric.
struct Remark {
  std::string what;
  std::string metric;
  std::string group;
  bool warns = false;  ///< Whether a fault may have been missed for it.
};

/// One line for each distinct `what`, so that an export of 500 metrics does not give 500 notes.
void add_notes(const std::vector<Remark>& remarks, Detection& detection);

}  // namespace fleet::io
