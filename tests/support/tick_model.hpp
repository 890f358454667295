#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/model/decision.hpp"

// The `fleethealth` policy written the plain way: wake every second and look at every node.
// It shares no logic with the engine, which is compared with it.
namespace fleet::testing {

inline constexpr std::array<std::string_view, 3> tick_ladder{"reset", "reboot", "reimage"};

/// A scenario for `fleethealth`. Durations are whole seconds.
struct TickCase {
  std::vector<Id> link_of;        ///< By node.
  std::vector<int> failed_tests;  ///< By node.
  int budget = 2;
  bool percent = false;
  int drain = 0;
  std::array<int, 3> actions{};
  int test = 0;
  int duration = 0;
  Id jobs = 0;
  std::vector<Signal> signals;
};

/// A decision of the kinds that the conformance cases pin.
struct Pinned {
  Time at = 0;
  Event event = Event::transition;
  About about = About::node;
  Id subject = no_id;
  State from = State::healthy;
  State to = State::healthy;
  std::string_view action;

  bool operator==(const Pinned&) const = default;
};

class TickModel {
 public:
  explicit TickModel(const TickCase& input) : case_(input), nodes_(input.link_of.size()) {
    const int size = static_cast<int>(nodes_.size());
    free_slots_ = input.percent ? (size * input.budget + 99) / 100 : input.budget;
  }

  std::vector<Pinned> run() && {
    std::size_t next = 0;
    for (now_ = 0; now_ <= case_.duration; ++now_) {
      for (; next < case_.signals.size() && case_.signals[next].at <= now_ * second; ++next) {
        take(case_.signals[next]);
      }
      for (NodeId node = 0; node < nodes_.size(); ++node) visit(node);
    }
    return std::move(log_);
  }

 private:
  struct Node {
    State state = State::healthy;
    int since = 0;
    int rung = 0;
    int tests_failed = 0;
  };

  static SignalKind class_of(const Signal& signal) {
    if (signal.kind != SignalKind::xid) return signal.kind;
    if (signal.code == 13 || signal.code == 31 || signal.code == 43) return SignalKind::app_fault;
    if (signal.code == 48 || signal.code == 95) return SignalKind::memory_ecc;
    return signal.code == 79 ? SignalKind::off_bus : SignalKind::xid;
  }

  void take(const Signal& signal) {
    const SignalKind kind = class_of(signal);
    if (kind == SignalKind::memory_ecc || kind == SignalKind::off_bus) cordon(signal.node);
    if (kind == SignalKind::app_fault) {
      nodes_of_job_[signal.job].insert(signal.node);
      jobs_of_node_[signal.node].insert(signal.job);
      if (nodes_of_job_[signal.job].size() >= 3) {
        blame(About::job, signal.job);
      } else if (jobs_of_node_[signal.node].size() >= 3) {
        cordon(signal.node);
      }
    }
    if (kind == SignalKind::link_flap) {
      const Id link = case_.link_of[signal.node];
      flaps_[link][signal.node] = signal.at;
      const auto recent = [&](const auto& flap) { return signal.at - flap.second <= 5 * second; };
      if (std::count_if(flaps_[link].begin(), flaps_[link].end(), recent) >= 3) {
        blame(About::link, link);
      }
    }
  }

  void blame(About about, Id subject) {
    if (blamed_.emplace(about, subject).second) {
      log_.push_back({now_ * second, Event::verdict, about, subject});
    }
  }

  void cordon(NodeId id) {
    if (nodes_[id].state != State::healthy) return;
    nodes_[id].rung = 0;
    move(id, State::cordoned);
  }

  void visit(NodeId id) {
    const Node& node = nodes_[id];
    const int spent = now_ - node.since;
    switch (node.state) {
      case State::cordoned:
        if (free_slots_ > 0) {
          --free_slots_;
          move(id, State::draining);
        } else if (spent == 1) {
          log_.push_back({now_ * second, Event::blocked, About::node, id});
        }
        break;
      case State::draining:
        if (spent >= case_.drain) move(id, State::remediating);
        break;
      case State::remediating:
        if (spent >= case_.actions[node.rung]) move(id, State::validating);
        break;
      case State::validating:
        if (spent >= case_.test) finish_test(id);
        break;
      case State::healthy:
      case State::quarantined:
        break;
    }
  }

  void finish_test(NodeId id) {
    Node& node = nodes_[id];
    if (node.tests_failed < case_.failed_tests[id]) {
      ++node.tests_failed;
      move(id, ++node.rung < 3 ? State::remediating : State::quarantined);
    } else {
      jobs_of_node_.erase(id);
      ++free_slots_;
      move(id, State::healthy);
    }
  }

  void move(NodeId id, State to) {
    Node& node = nodes_[id];
    const std::string_view action = to == State::remediating ? tick_ladder[node.rung] : "";
    log_.push_back({now_ * second, Event::transition, About::node, id, node.state, to, action});
    node.state = to;
    node.since = now_;
  }

  const TickCase& case_;
  std::vector<Node> nodes_;
  int free_slots_ = 0;
  int now_ = 0;
  std::map<JobId, std::set<NodeId>> nodes_of_job_;
  std::map<NodeId, std::set<JobId>> jobs_of_node_;
  std::map<Id, std::map<NodeId, Time>> flaps_;
  std::set<std::pair<About, Id>> blamed_;
  std::vector<Pinned> log_;
};

}  // namespace fleet::testing
