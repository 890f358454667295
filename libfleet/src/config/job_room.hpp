#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "fleet/model/label_index.hpp"
#include "fleet/world/job.hpp"

namespace fleet::io::config {

/// How many nodes jobs could have. Each shape is worked out once, since there may be as many jobs
/// as nodes.
class JobRoom {
 public:
  explicit JobRoom(const Fleet& fleet) : fleet_(fleet), labels_(fleet) {}

  /// In whole segments, if it has any.
  std::uint32_t of(const Job& job);

 private:
  const Fleet& fleet_;
  fleet::detail::LabelIndex labels_;
  std::map<std::tuple<Labels, std::uint32_t, std::uint32_t, std::string>, std::uint32_t> known_;
};

}  // namespace fleet::io::config
