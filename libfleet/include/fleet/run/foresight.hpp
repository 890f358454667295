#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include "fleet/run/control_plane.hpp"
#include "fleet/run/recorder.hpp"
#include "fleet/world/world.hpp"

namespace fleet::detail {

/// Fetches the state that a run is about to need into the processor's cache. It changes no result.
class Foresight {
 public:
  Foresight(const World& world, const ControlPlane& plane, const Recorder& recorder)
      : world_(world), plane_(plane), recorder_(recorder) {}

  void begin_batch(std::span<const Signal> coming) const {
    for (const Signal& signal : coming.first(std::min(near, coming.size()))) fetch(signal);
  }

  /// To be called after each recorded signal, with those that follow it.
  [[gnu::always_inline]] void read_ahead(std::span<const Signal> coming) {
    if (coming.size() > 2 * far) prefetch(coming[2 * far].at);
    if (coming.size() > near) fetch(coming[near]);
    if (coming.size() > far && troubling_.contains(coming[far].kind)) expect(coming[far].node);
    if (coming.size() % (far / depths) == 0) deepen();
  }

  /// Signals of this kind can do something to their node.
  void learn(SignalKind kind) { troubling_.insert(kind); }

  /// The node's turn is a few steps away.
  void expect(NodeId node) {
    fetch(node);
    expected_[0] = node;
    pending_ = depths;
  }

  /// Takes each expected node one pointer further.
  void deepen() {
    if (pending_ > 0) follow_pointers();
  }

  /// Of a verdict that the controller is about to take.
  void fetch_subject(const Verdict& verdict) const {
    if (verdict.blames == About::node) fetch(verdict.subject);
    if (verdict.blames == About::job)
      prefetch(world_.ground.scenario.names.jobs.all()[verdict.subject]);
  }

 private:
  static constexpr std::size_t near = 8;
  static constexpr std::size_t far = 16;
  static constexpr int depths = 4;

  [[gnu::always_inline]] void fetch(const Signal& signal) const {
    prefetch(world_.ground.job_on[signal.node]);
    plane_.triage().prefetch(signal);
  }

  [[gnu::flatten, gnu::noinline]] void fetch(NodeId node) const {
    plane_.controller().prefetch(node);
    recorder_.prefetch(node);
    world_.prefetch(node, 0);
  }

  [[gnu::flatten, gnu::noinline]] void follow_pointers() {
    --pending_;
    for (int depth = depths - 1; depth > 0; --depth) {
      const NodeId node = expected_[depth] = std::exchange(expected_[depth - 1], no_id);
      if (node == no_id) continue;
      plane_.controller().prefetch(node, depth);
      world_.prefetch(node, depth);
    }
  }

  const World& world_;
  const ControlPlane& plane_;
  const Recorder& recorder_;
  EnumSet<SignalKind> troubling_;
  std::array<NodeId, depths> expected_{no_id, no_id, no_id, no_id};  ///< By the depth reached.
  int pending_ = 0;
};

}  // namespace fleet::detail
