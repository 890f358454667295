#include "fleet/run/simulation.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "fleet/io/generate.hpp"
#include "fleet/io/load.hpp"
#include "fleet/io/simulate.hpp"

namespace fleet {
namespace {

io::Setup eventful_day() {
  return io::parse_scenario(R"(
policy: fleethealth
fleet: {nodes: "n-[1-4]", link: leaf}
duration: 1d
jobs: [{name: train, nodes: 2, checkpoint: {every: 10m}}]
events:
  - {at: 1m, node: n-4, kind: link_flap}
  - {at: 2m, node: n-4, kind: link_flap}
  - {at: 1h, node: n-1, kind: off_bus}
  - {at: 125m, node: n-2, kind: off_bus}
operator:
  - {at: 2h, do: restart-controller, down: 10m, by: the-on-call-engineer}
)",
                            "eventful-day");
}

TEST_CASE("a lean run has the figures of a full one, to the bit") {
  for (const char* policy : {"default", "fleethealth", "escalation", "probation", "nvsentinel"}) {
    CAPTURE(policy);
    const io::Setup setup =
        io::parse_scenario(io::generate_scenario({"llama3", 400, 30}), "month", {.policy = policy});
    Log log;
    const Summary full = io::simulate(setup.scenario, setup.policy, {{&log}}).summary;
    const Summary lean = io::simulate(setup.scenario, setup.policy, {.digest = false}).summary;
    CHECK(io::simulate(setup.scenario, setup.policy).summary.digest == full.digest);
    REQUIRE(full[Figure::repairs] > 0);
    CHECK(lean.digest != full.digest);
    for (std::size_t index = 0; index < figure_names.size(); ++index) {
      CHECK(lean[static_cast<Figure>(index)] == full[static_cast<Figure>(index)]);
    }
  }
}

TEST_CASE("decisions have their verdicts exactly when some sink wants them") {
  struct Brief : Log {
    [[nodiscard]] bool wants_verdicts() const override { return false; }
  };
  const io::Setup setup = eventful_day();
  const auto with_verdicts = [](const Log& log) {
    return std::ranges::count_if(log.decisions,
                                 [](const Decision& each) { return !!each.verdict; });
  };
  Brief alone;
  Brief beside;
  Log full;
  io::simulate(setup.scenario, setup.policy, {{&alone}});
  io::simulate(setup.scenario, setup.policy, {{&beside, &full}});
  CHECK(with_verdicts(alone) == 0);
  CHECK(with_verdicts(full) > 0);
  CHECK(std::ranges::equal(alone.decisions, full.decisions, {}, &Decision::rule, &Decision::rule));
}

TEST_CASE("a run is the same whole, in steps, or in slices of time") {
  const io::Setup setup = eventful_day();
  const Summary whole = io::simulate(setup.scenario, setup.policy).summary;
  REQUIRE(whole[Figure::repairs] == 2);

  Simulation stepped(setup.scenario, setup.policy);
  for (Time last = -1; stepped.step(); last = stepped.now()) CHECK(stepped.now() > last);
  CHECK(stepped.finish().summary == whole);

  Simulation sliced(setup.scenario, setup.policy);
  for (Time limit = 0; limit < 5 * hour; limit += 50 * second) {
    sliced.run_until(limit);
    REQUIRE(sliced.now() <= limit);
  }
  CHECK(sliced.finish().summary == whole);
}

TEST_CASE("run_until plays its last instant, and nothing after") {
  const io::Setup setup = eventful_day();
  Simulation simulation(setup.scenario, setup.policy);
  simulation.run_until(minute);
  CHECK(simulation.now() == minute);
  simulation.run_until(hour - 1);
  CHECK(simulation.state(0) == State::healthy);
  simulation.run_until(hour);
  CHECK(simulation.state(0) != State::healthy);
}

TEST_CASE("the built-in plane's decisions refer to the scenario, and so outlive the run") {
  const io::Setup setup = eventful_day();
  Log log;
  io::simulate(setup.scenario, setup.policy, {{&log}});
  const auto order = std::find_if(log.decisions.begin(), log.decisions.end(),
                                  [](const Decision& each) { return each.event == Event::order; });
  REQUIRE(order != log.decisions.end());
  CHECK((order->by.data() == setup.scenario.orders[0].by.data()));
}

/// Spoils each decision of the built-in plane.
class CarelessPlane : public ControlPlane {
 public:
  CarelessPlane(const ControlContext& context, void (*spoil)(Decision&))
      : plane_(context), spoil_(spoil) {}

  void step(Time now, const ControlInputs& inputs, ControlOutputs& outputs) override {
    plane_.step(now, inputs, outputs);
    for (Decision& decision : outputs.decisions) spoil_(decision);
  }
  [[nodiscard]] Time next_wake() const override { return plane_.next_wake(); }
  [[nodiscard]] std::string save() const override { return plane_.save(); }
  void restore(std::string_view bytes) override { plane_.restore(bytes); }

 private:
  BuiltinControlPlane plane_;
  void (*spoil_)(Decision&);
};

TEST_CASE("a decision that lacks what the ledger needs is refused") {
  const io::Setup setup = eventful_day();
  const auto run_with = [&](void (*spoil)(Decision&)) {
    RunOptions options;
    options.control_plane = [spoil](const ControlContext& context) {
      return std::make_unique<CarelessPlane>(context, spoil);
    };
    return io::simulate(setup.scenario, setup.policy, options).summary;
  };
  CHECK(run_with([](Decision&) {})[Figure::repairs] == 2);
  CHECK_THROWS_AS(run_with([](Decision& each) { each.at = 0; }), std::logic_error);
  CHECK_THROWS_AS(run_with([](Decision& each) { each.subject = no_id; }), std::logic_error);
  CHECK_THROWS_AS(run_with([](Decision& each) {
                    each = {each.at, Event::outlier};
                  }),
                  std::logic_error);
}

/// Cordons a node at every second signal. It acts even on partial input.
class EverySecondSignal : public ControlPlane {
 public:
  explicit EverySecondSignal(const ControlContext& context) : strings_(*context.strings) {}

  void step(Time now, const ControlInputs& inputs, ControlOutputs& outputs) override {
    for (const Signal& signal : inputs.signals) {
      if (++seen_ % 2 != 0) continue;
      outputs.commands.push_back({CommandKind::cordon, signal.node});
      outputs.decisions.push_back({.at = now,
                                   .to = State::cordoned,
                                   .subject = signal.node,
                                   .node = signal.node,
                                   .reason = strings_.intern("signal " + std::to_string(seen_))});
    }
  }
  [[nodiscard]] Time next_wake() const override { return never; }
  [[nodiscard]] std::string save() const override { return std::to_string(seen_); }
  void restore(std::string_view saved) override { seen_ = std::stoi(std::string(saved)); }

 private:
  StringPool& strings_;
  int seen_ = 0;
};

TEST_CASE("another control plane takes the built-in one's place, and is restarted like it") {
  const io::Setup setup = eventful_day();
  Log log;
  int boots = 0;
  RunOptions options{{&log}};
  options.control_plane = [&](const ControlContext& context) {
    ++boots;
    return std::make_unique<EverySecondSignal>(context);
  };
  const Result result = io::simulate(setup.scenario, setup.policy, options);

  std::vector<std::string> cordons;
  for (const Decision& each : log.decisions) {
    if (each.event != Event::transition) continue;
    cordons.push_back(std::to_string(each.at / minute) + "m " + std::string(each.reason));
  }
  // The fourth signal comes while the plane is down.
  CHECK(cordons == std::vector<std::string>{"2m signal 2", "130m signal 4"});
  CHECK(boots == 2);
  CHECK(result.violations.empty());
  CHECK(result.nodes[3].state == State::cordoned);
  CHECK(*result.summary[Figure::cordoned_node_hours] == doctest::Approx(48 - 132.0 / 60));
}

TEST_CASE("the built-in plane defers partial input, and keeps it through a restart") {
  const io::Setup setup = eventful_day();
  const FleetView view;
  const ControlContext context{setup.policy, setup.scenario.fleet, setup.scenario.names, view};
  const Signal signal{.at = hour, .node = 2, .kind = SignalKind::off_bus};
  ControlOutputs out;
  BuiltinControlPlane first(context);
  first.step(hour, {.signals = {&signal, 1}, .partial = true}, out);
  CHECK(out.commands.empty());

  const std::string saved = first.save();
  BuiltinControlPlane restored(context);
  restored.restore(saved);
  CHECK(restored.next_wake() == hour);
  restored.step(hour, {}, out);
  REQUIRE(!out.commands.empty());
  CHECK(out.commands[0].kind == CommandKind::cordon);
  CHECK(out.commands[0].node == 2);
  CHECK_THROWS_WITH(restored.step(minute, {}, out), "precondition failed: time does not fall");

  for (std::size_t size = 0; size < saved.size(); size += 7) {
    CHECK_THROWS_AS(BuiltinControlPlane(context).restore(saved.substr(0, size)),
                    std::invalid_argument);
  }
}

}  // namespace
}  // namespace fleet
