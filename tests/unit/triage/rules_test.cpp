#include <doctest/doctest.h>

#include "support/triage_rig.hpp"

namespace fleet::testing {

TEST_CASE("globs") {
  using detail::glob_match;
  CHECK(glob_match("", ""));
  CHECK(glob_match("**", ""));
  CHECK(glob_match("gpu-*-a?", "gpu-a1-a-a2"));
  CHECK(glob_match("*ab", "aaab"));
  CHECK_FALSE(glob_match("?", ""));
  CHECK_FALSE(glob_match("a*b", "abc"));
  CHECK_FALSE(glob_match("GPU", "gpu"));
  CHECK(glob_match("GPU*", "gpu_hot", detail::LetterCase::ignored));
}

TEST_CASE("a matcher needs every key of any one match") {
  using enum SignalKind;
  TriageRig rig;
  rig.add_nodes(2, {}, {{"model", "H100"}});
  rig.add_nodes(2);
  rig.policy.xids[79] = {off_bus, "RESTART_BM", ""};
  const auto fits = [&](const Matches& matches, const Signal& signal) {
    return detail::Matcher(matches, rig.policy.xids, rig.fleet, rig.names)(signal, rig.view);
  };
  const Signal fell = rig.signal(0, 0, xid, {.code = 79});
  CHECK_FALSE(fits({}, fell));
  CHECK(fits({Match{}}, fell));
  CHECK(fits(kinds({xid}), fell));
  CHECK(fits(kinds({off_bus}), fell));
  CHECK(fits({{.xid_action = {"RESTART_BM"}}}, fell));
  CHECK_FALSE(fits(kinds({off_bus}), rig.signal(0, 0, sxid, {.code = 79})));
  CHECK_FALSE(fits(xids({79}), rig.signal(0, 0, sxid, {.code = 79})));
  CHECK(fits({{.xid = {79}, .labels = {{"model", "H*"}}}}, fell));
  CHECK_FALSE(fits({{.labels = {{"model", "*"}}}}, rig.signal(0, 2, xid)));
  CHECK_FALSE(fits({{.xid = {79}, .node = {"n1"}}}, fell));
  CHECK(fits({{.node = {"n1"}}, {.node = {"n0"}}}, fell));
  CHECK_FALSE(fits(named("*"), fell));
  CHECK(fits(named("kernel*"), rig.signal(0, 0, condition, {.name = "KernelDeadlock"})));

  Signal recorded = rig.signal(0, 0, memory_ecc);
  CHECK_FALSE(fits(kinds({outage}), recorded));
  recorded.outage = true;
  CHECK(fits(kinds({outage}), recorded));

  const Matches parallel{{.job = {"llm-*"}, .job_labels = {{"parallel", "tensor"}}}};
  CHECK_FALSE(fits(parallel, fell));
  rig.view.jobs[0] = rig.names.jobs.intern("llm-1");
  CHECK_FALSE(fits(parallel, fell));
  rig.view.labels[0] = {{"parallel", "tensor"}};
  CHECK(fits(parallel, fell));
  CHECK_FALSE(fits(parallel, rig.signal(0, 0, xid, {.job = "other"})));
}

TEST_CASE("the first rule that holds decides, and all count") {
  using enum SignalKind;
  TriageRig rig({{.name = "trial", .match = xids({48}), .response = {Then::repair}, .shadow = true},
                 {.name = "noise", .match = xids({45})},
                 {.name = "any",
                  .match = kinds({xid}),
                  .except = {{.node = {"n7"}}},
                  .response = {Then::ticket}}});
  rig.send(1, 0, xid, {.code = 45});
  rig.send(2, 0, xid, {.code = 48});
  rig.send(3, 7, xid, {.code = 13});
  rig.send(4, 0, off_bus);
  rig.send(5, 0, off_bus, {.clears = true});
  CHECK(rig.story() == "2 trial n0, 2 any n0");
  CHECK(rig.verdicts[0].serial == 1);
  CHECK(rig.verdicts[1].serial == 2);
  CHECK(rig.triage().uses()[1].decided == 1);
  CHECK(rig.triage().uses()[2].matched == 2);
  CHECK(rig.triage().uses()[2].decided == 1);
  CHECK(rig.triage().unmatched() == 2);
}

TEST_CASE("inside report_every a rule decides silently") {
  TriageRig rig({{.name = "damped",
                  .match = {Match{}},
                  .response = {Then::ticket},
                  .report_every = 10 * second},
                 {.name = "later", .match = {Match{}}, .response = {Then::repair}}});
  rig.send(0, 0, SignalKind::off_bus);
  rig.send(9, 0, SignalKind::off_bus);
  rig.send(9, 1, SignalKind::off_bus);
  rig.send(10, 0, SignalKind::off_bus);
  rig.triage().replaced(0);
  rig.send(11, 0, SignalKind::off_bus);
  CHECK(rig.story() == "0 damped n0, 9 damped n1, 10 damped n0, 11 damped n0");
  CHECK(rig.triage().uses()[0].decided == 5);
}

TEST_CASE("a job is blamed only if there is one") {
  TriageRig rig({{.name = "workload", .match = {Match{}}, .response = {Then::blame_job}},
                 {.name = "idle", .match = {Match{}}, .response = {Then::ticket}}});
  rig.view.jobs[1] = rig.names.jobs.intern("running");
  rig.send(1, 0, SignalKind::app_fault);
  rig.send(2, 1, SignalKind::app_fault);
  CHECK(rig.story() == "1 idle n0, 2 workload running");
}

TEST_CASE("repeats lift a class") {
  TriageRig rig({{.name = "trial", .match = xids({1}), .verdict_class = "low", .shadow = true},
                 {.name = "r", .match = xids({74}), .verdict_class = "low"}});
  rig.policy.classes = {{"low", {Then::cordon}, {"high", 2, 10 * second}},
                        {"high", {Then::repair}, {"top", 2, never}},
                        {"top", {Then::quarantine}}};
  const auto send = [&](double at, NodeId node) {
    rig.send(at, node, SignalKind::xid, {.code = 74});
  };
  SUBCASE("inside its window, on one node, and on up") {
    send(0, 0);
    send(1, 1);
    send(11, 0);
    send(21, 0);
    send(22, 0);
    CHECK(rig.story() == "0 r/low n0, 1 r/low n1, 11 r/low n0, 21 r/high n0, 22 r/top n0");
  }
  SUBCASE("but not past new hardware, nor by a shadow rule") {
    send(0, 0);
    rig.triage().replaced(0);
    rig.send(1, 0, SignalKind::xid, {.code = 1});
    send(2, 0);
    CHECK(rig.story() == "0 r/low n0, 1 trial/low n0, 2 r/low n0");
  }
}

TEST_CASE("rules for exact names keep their place among the others, in any letter case") {
  const auto rule = [](const char* name, Matches match) {
    return Rule{
        .name = name, .match = std::move(match), .response = {Then::page}, .continues = true};
  };
  TriageRig rig({rule("first", named("*")),
                 rule("twice", {{.name = {"hot", "HOT"}}, {.name = {"Hot"}}}),
                 rule("mixed", {{.name = {"cold"}}, {.kind = {SignalKind::xid}}}),
                 rule("last", named("h?t"))});
  rig.send(1, 0, SignalKind::condition, {.name = "hOt"});
  rig.send(2, 0, SignalKind::xid);
  CHECK(rig.story() == "1 first n0, 1 twice n0, 1 last n0, 2 mixed n0");
}

}  // namespace fleet::testing
