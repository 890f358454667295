#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/world/faults.hpp"

namespace fleet::detail {

/// Hands out each node's scripted outcomes until they are used up.
class Scripts {
 public:
  explicit Scripts(const Physics& physics) : left_(physics.scripts) {
    if (!left_.empty()) scripted_.resize(left_.rbegin()->first + 1);
    for (const auto& entry : left_) scripted_[entry.first] = 1;
  }

  bool take(NodeId node, std::uint32_t Script::*outcome) {
    return node < scripted_.size() && scripted_[node] != 0 && take_scripted(node, outcome);
  }

 private:
  [[gnu::noinline]] bool take_scripted(NodeId node, std::uint32_t Script::*outcome) {
    std::uint32_t& left = left_[node].*outcome;
    if (left == 0) return false;
    --left;
    return true;
  }

  std::map<NodeId, Script> left_;
  std::vector<std::uint8_t> scripted_;
};

/// Runs actions and tests on machines.
class Executor {
 public:
  Executor(Ground& ground, Faults& faults, Scripts& scripts)
      : ground_(ground), faults_(faults), scripts_(scripts), benches_(ground.machines.size()) {}

  void act(const Command& command) {
    const NodeId node = command.node;
    const Id index = index_of(ground_.physics.actions, command.name, "action");
    const Action& action = ground_.physics.actions[index];
    Bench& bench = benches_[node];
    bench.token = command.token;
    ++bench.actions;
    ++ground_.counts.actions;
    if (!action.keeps_scratch) ++ground_.counts.scratch_wipes;
    ground_.machines[node].acting = true;
    for (const Id slot : ground_.machines[node].faults) faults_.all[slot].signalled = false;
    if (happens(node, &Script::hung_actions, action.hangs, "action hangs", bench.actions)) return;
    ground_.schedule(after(ground_.now, action.takes),
                     {Cue::action_done, false, node, command.token, index});
  }

  void test(const Command& command) {
    const Id index = index_of(ground_.physics.tests, command.name, "test");
    stop(command.node);
    benches_[command.node].token = command.token;
    ++benches_[command.node].tests;
    ground_.schedule(after(ground_.now, ground_.physics.tests[index].takes),
                     {Cue::test_done, false, command.node, command.token, index});
  }

  void prefetch(NodeId node) const { detail::prefetch(benches_[node]); }

  /// The controller has moved on from whatever was running on the node.
  void stop(NodeId node) {
    benches_[node].token = 0;
    ground_.machines[node].acting = false;
  }

  bool wake(const Timer& timer) {
    const NodeId node = timer.subject;
    if (timer.token != benches_[node].token) return false;
    stop(node);
    const Reply reply = timer.cue == Cue::action_done
                            ? finish(node, ground_.physics.actions[timer.extra])
                            : finish(node, ground_.physics.tests[timer.extra]);
    ground_.out.answers.push_back({node, timer.token, reply});
    return true;
  }

 private:
  struct Bench {
    std::uint32_t token = 0;
    std::uint32_t actions = 0;
    std::uint32_t tests = 0;
  };

  template <class Named>
  static Id index_of(const std::vector<Named>& all, std::string_view name, const char* what) {
    const Named* found = find_named(all, name);
    if (found == nullptr) {
      throw std::invalid_argument(std::string("the world has no ") + what + " " +
                                  std::string(name));
    }
    return static_cast<Id>(found - all.data());
  }

  [[nodiscard]] bool drawn(NodeId node, double chance, std::string_view purpose,
                           std::uint32_t occurrence) const {
    return chance > 0 && ground_.draw(purpose, node).of(occurrence).chance(chance);
  }

  bool happens(NodeId node, std::uint32_t Script::*scripted, double chance,
               std::string_view purpose, std::uint32_t occurrence) {
    return scripts_.take(node, scripted) || drawn(node, chance, purpose, occurrence);
  }

  Reply finish(NodeId node, const Action& action) {
    if (happens(node, &Script::failed_actions, action.fails, "action fails",
                benches_[node].actions)) {
      return Reply::failed;
    }
    if (!scripts_.take(node, &Script::useless_actions))
      faults_.cure(node, action.strength, action.name);
    return Reply::done;
  }

  Reply finish(NodeId node, const Test& test) {
    const std::uint32_t occurrence = benches_[node].tests;
    if (scripts_.take(node, &Script::aborted_tests)) return Reply::aborted;
    if (scripts_.take(node, &Script::failed_tests)) return Reply::failed;
    if (scripts_.take(node, &Script::missed_tests)) return Reply::done;
    if (drawn(node, test.aborts, "test aborts", occurrence)) return Reply::aborted;
    const bool fails = faults_.caught(node, test.catches) ||
                       drawn(node, test.false_alarms, "false alarm", occurrence);
    return fails ? Reply::failed : Reply::done;
  }

  Ground& ground_;
  Faults& faults_;
  Scripts& scripts_;
  std::vector<Bench> benches_;
};

}  // namespace fleet::detail
