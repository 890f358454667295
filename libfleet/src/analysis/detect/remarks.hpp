#pragma once

#include <string>
#include <vector>

#include "fleet/io/detect.hpp"

namespace fleet::io {

/// Something to tell the user about one metric or machine.
struct Remark {
  std::string what;
  std::string subject;
  std::string group;
  bool warns = false;  ///< Whether a fault may have been missed for it.
};

std::string machine_name(const Peer& peer);

/// One line for each distinct `what`, so that an export of 500 metrics does not give 500 notes.
void add_notes(const std::vector<Remark>& remarks, Detection& detection);

}  // namespace fleet::io
