#pragma once

#include <vector>

#include "fleet/model/signal.hpp"

namespace fleet::io {

/// The ids in one `Names` of the names in another.
class IdMap {
 public:
  IdMap() = default;
  /// `id_of` takes a name.
  IdMap(const Names& from, const auto& id_of) {
    for (const std::string& name : from.all()) ids_.push_back(id_of(name));
  }
  static IdMap interning(const Names& from, Names& into) {
    return {from, [&](const std::string& name) { return into.intern(name); }};
  }

  Id operator[](Id id) const { return ids_[id + 1]; }

  void follow_with(const IdMap& next) {
    for (Id& id : ids_) id = next[id];
  }

 private:
  std::vector<Id> ids_{no_id};  ///< One place on, since `no_id` plus 1 is 0.
};

/// Moves signals from one vocabulary to another.
struct Renaming {
  IdMap nodes;
  IdMap jobs;
  IdMap words;

  static Renaming none(Vocabulary& names) {
    return {IdMap::interning(names.nodes, names.nodes), IdMap::interning(names.jobs, names.jobs),
            IdMap::interning(names.words, names.words)};
  }

  void apply(Signal& signal) const {
    signal.node = nodes[signal.node];
    signal.job = jobs[signal.job];
    signal.gpu = words[signal.gpu];
    signal.name = words[signal.name];
    signal.detail = words[signal.detail];
    signal.source = words[signal.source];
    signal.file = words[signal.file];
  }

  void follow_with(const Renaming& next) {
    nodes.follow_with(next.nodes);
    jobs.follow_with(next.jobs);
    words.follow_with(next.words);
  }
};

}  // namespace fleet::io
