#include "remarks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "fleet/kernel/names.hpp"
#include "util/text.hpp"

namespace fleet::io {

std::string machine_name(const Peer& peer) {
  return peer.gpu.empty() ? peer.node : peer.node + " GPU " + peer.gpu;
}

void add_notes(const std::vector<Remark>& remarks, Detection& detection) {
  constexpr std::size_t most_named = 4;
  Names whats;
  std::vector<Names> subjects;
  std::vector<bool> warnings;
  for (const auto& [what, subject, group, warns] : remarks) {
    const Id id = whats.intern(what);
    subjects.resize(whats.size());
    warnings.resize(whats.size(), warns);
    subjects[id].intern(group.empty() ? subject : fmt::format("{} of {}", subject, group));
  }
  for (Id id = 0; id < whats.size(); ++id) {
    Words named = words_of(subjects[id].all());
    const std::size_t more = named.size() - std::min(named.size(), most_named);
    named.resize(named.size() - more);
    std::vector<std::string>& notes = warnings[id] ? detection.warnings : detection.notes;
    notes.push_back(fmt::format("{}: {}", whats[id], join(named, ", ")));
    if (more > 0) notes.back() += fmt::format(" and {} more", more);
  }
}

}  // namespace fleet::io
