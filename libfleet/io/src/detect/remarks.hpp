#pragma once

#include <string>
#include <vector>

namespace fleet::io::detail {

/// Something to tell the user about one metric.
struct Remark {
  std::string what;
  std::string metric;
  std::string group;
};

/// One line for each distinct `what`, so that an export of 500 metrics does not give 500 notes.
std::vector<std::string> notes_from(const std::vector<Remark>& remarks);

}  // namespace fleet::io::detail
