#include "fleet/repair/controller.hpp"

#include <doctest/doctest.h>

namespace {

/// Two nodes, one rule that repairs, and a budget of one.
struct Workshop {
  Workshop() {
    names.nodes.intern("a");
    names.nodes.intern("b");
    policy.rules.push_back({"hardware"});
    policy.rules[0].response.then = fleet::Then::repair;
    policy.ladder = {{"reboot"}};
    policy.guards.push_back({"budget", fleet::GuardKind::cap, {1}});
  }

  const fleet::ControllerOutput& settle(fleet::Controller& controller, fleet::Time now) {
    out.clear();
    while (controller.next_wake() <= now) controller.reconcile(now, out);
    return out;
  }

  static fleet::Verdict blame(fleet::NodeId node) {
    fleet::Verdict verdict{.serial = node + 1, .rule = 0, .subject = node};
    verdict.signal.node = node;
    return verdict;
  }

  fleet::Vocabulary names;
  fleet::Fleet nodes{{{}}, {0, 0}};
  fleet::FleetView view;
  fleet::Policy policy;
  fleet::ControllerOutput out;
};

}  // namespace

TEST_CASE_FIXTURE(Workshop, "a restored controller continues a repair and keeps its queue") {
  fleet::Controller first(policy, nodes, names, view);
  first.submit(blame(0));
  first.submit(blame(1));
  fleet::Command command = settle(first, 0).commands.back();
  REQUIRE(command.kind == fleet::CommandKind::drain);

  fleet::Controller restored(policy, nodes, names, view);
  restored.restore(first.save());
  for (const auto next :
       {fleet::State::remediating, fleet::State::validating, fleet::State::healthy}) {
    CHECK(restored.state(1) == fleet::State::cordoned);
    restored.answer(5, {0, command.token, fleet::Reply::done});
    command = settle(restored, 5).commands.back();
    CHECK(restored.state(0) == next);
  }
  CHECK(restored.state(1) == fleet::State::draining);
  CHECK(restored.waits(5).longest == 5);
}

TEST_CASE_FIXTURE(Workshop, "an answer to a superseded command moves nothing") {
  fleet::Controller controller(policy, nodes, names, view);
  controller.submit(blame(0));
  const fleet::Command drain = settle(controller, 0).commands.back();
  controller.answer(1, {0, drain.token, fleet::Reply::done});
  settle(controller, 1);
  controller.answer(2, {0, drain.token, fleet::Reply::done});
  CHECK(settle(controller, 2).decisions.empty());
  CHECK(controller.state(0) == fleet::State::remediating);
}

TEST_CASE_FIXTURE(Workshop, "saved state that is cut short or from another policy is refused") {
  fleet::Controller controller(policy, nodes, names, view);
  const std::string saved = controller.save();
  CHECK_THROWS_AS(controller.restore(saved.substr(0, saved.size() / 2)), std::invalid_argument);
  fleet::Policy other = policy;
  other.ladder.push_back({"reimage"});
  CHECK_THROWS_AS(fleet::Controller(other, nodes, names, view).restore(saved),
                  std::invalid_argument);
}
