#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

#include "fleet/kernel/draw.hpp"
#include "support/triage_rig.hpp"

namespace fleet::testing {

namespace {

Rule counting(const Count& count, Then then = Then::repair) {
  return {.name = "r", .match = {Match{}}, .count = count, .response = {then}};
}

/// The lines that a count over the fleet is made of, newest first, from all the signals so far.
std::vector<std::uint32_t> counted_lines(const Count& count, const std::vector<Signal>& signals) {
  std::vector<std::uint32_t> lines;
  std::vector<Time> seen;
  for (auto next = signals.rbegin(); next != signals.rend(); ++next) {
    const bool in_burst = next != signals.rbegin() && next[-1].at - next->at <= count.burst;
    if (signals.back().at - next->at > count.within || lines.size() == count.at_least) break;
    Time value = next->line;
    if (count.distinct == Distinct::node) value = next->node;
    if (count.distinct == Distinct::job) value = next->job;
    if (count.distinct == Distinct::whole_day) value = next->at / day;
    if ((count.burst > 0 && in_burst) || std::ranges::count(seen, value) > 0) continue;
    seen.push_back(value);
    lines.push_back(next->line);
  }
  return lines;
}

}  // namespace

TEST_CASE("every kind and length of count agrees with a plain scan of the signals") {
  using enum Distinct;
  const Duration step = 3 * hour;
  for (const std::uint32_t needed : {1U, 2U, 3U, 4U, 15U, 16U, 17U}) {
    const Duration within = 4 * step * needed;
    for (const Count& count :
         {Count{signal, "fleet", needed, within / 2},
          Count{signal, "fleet", needed, within / 4 * 3, step},
          Count{whole_day, "fleet", needed, (needed - 1) * day},
          Count{node, "fleet", needed, within}, Count{job, "fleet", needed, within}}) {
      TriageRig rig({counting(count)});
      rig.add_nodes(needed + 2);
      Triage lean(rig.policy, rig.fleet, rig.names, rig.view);
      lean.keep_no_evidence();
      std::vector<Signal> sent;
      std::vector<Verdict> lean_verdicts;
      Time at = 0;
      for (std::uint32_t line = 1; line <= 400; ++line) {
        const detail::Draw luck = detail::Draw(1, "count").of(line);
        at += static_cast<Duration>(luck.of("gap").below(5)) * step;
        sent.push_back({.at = at,
                        .node = static_cast<Id>(luck.of("node").below(needed + 2)),
                        .job = static_cast<Id>(luck.of("job").below(needed + 2)),
                        .line = line});
        const std::size_t before = rig.verdicts.size();
        rig.triage().observe(sent.back(), rig.verdicts);
        lean.observe(sent.back(), lean_verdicts);
        std::vector<std::uint32_t> lines = counted_lines(count, sent);
        REQUIRE(rig.verdicts.size() - before == (lines.size() == needed ? 1 : 0));
        REQUIRE(lean_verdicts.size() == rig.verdicts.size());
        if (lines.size() < needed) continue;
        lines.resize(std::min<std::size_t>(needed, 16));
        std::ranges::reverse(lines);
        REQUIRE(std::ranges::equal(rig.verdicts.back().evidence, lines, {}, &Evidence::line));
      }
      CHECK_FALSE(rig.verdicts.empty());
    }
  }
}

TEST_CASE("a window includes its ends and holds each value's latest signal") {
  TriageRig rig({counting({Distinct::node, "fleet", 3, 5 * second})});
  rig.send(0, 0, SignalKind::link_flap);
  rig.send(1, 1, SignalKind::link_flap);
  rig.send(4, 0, SignalKind::link_flap);
  rig.send(6.000001, 2, SignalKind::link_flap);
  rig.send(9, 3, SignalKind::link_flap);
  REQUIRE(rig.story() == "9 r n3");
  const Verdict& verdict = rig.verdicts[0];
  CHECK(verdict.count == 3);
  REQUIRE(verdict.evidence.size() == 3);
  CHECK(verdict.evidence[0].at == 4 * second);
  CHECK(verdict.evidence[2].node == 3);
}

TEST_CASE("evidence keeps each signal's file and line, over several files") {
  for (const std::uint32_t at_least : {3U, 4U}) {
    TriageRig rig({counting({Distinct::signal, "node", at_least})});
    const std::vector<NameId> files{7, 7, 8, no_id, 7};
    for (std::uint32_t line = 0; line < files.size(); ++line) {
      Signal signal = rig.signal(line, 5, SignalKind::xid);
      signal.file = files[line];
      signal.line = line;
      rig.triage().observe(signal, rig.verdicts);
    }
    REQUIRE(rig.verdicts.size() == files.size() + 1 - at_least);
    for (const Verdict& verdict : rig.verdicts) {
      REQUIRE(verdict.evidence.size() == at_least);
      for (const Evidence& each : verdict.evidence) {
        CHECK(each.at == each.line * second);
        CHECK(each.file == files[each.line]);
      }
    }
  }
}

TEST_CASE("a signal that has waited is counted at its own time, whatever other nodes did") {
  for (const Distinct distinct : {Distinct::signal, Distinct::gpu}) {
    Rule rule = counting({distinct, "node", 1, minute});
    rule.lasting = 30 * second;
    TriageRig rig({rule});
    rig.send(0, 0, SignalKind::condition);
    rig.send(20, 1, SignalKind::condition);
    rig.send(40, 0, SignalKind::condition);
    rig.story();
    REQUIRE(rig.verdicts.back().subject == 1);
    CHECK(rig.verdicts.back().evidence.at(0).at == 20 * second);
  }
}

TEST_CASE("a neighbour excuses a signal however many others have come since") {
  Rule rule{.name = "r", .match = kinds({SignalKind::xid}), .response = {Then::repair}};
  rule.unless = {kinds({SignalKind::link_flap}), minute};
  for (const double gap : {0.001, 0.5}) {
    TriageRig rig({rule});
    rig.send(0, 0, SignalKind::link_flap);
    for (int flap = 1; flap <= 3000; ++flap) rig.send(flap * gap, 1, SignalKind::link_flap);
    rig.send(3000 * gap, 0, SignalKind::xid);
    rig.send(3000 * gap, 1, SignalKind::xid);
    CHECK(rig.story() == (gap < 0.01 ? "" : "1560 r n0"));
  }
}

TEST_CASE("a bad job shields its nodes, whose counts go on") {
  Rule bad_job = counting({Distinct::node, "job", 3}, Then::blame_job);
  bad_job.report_every = never;
  TriageRig rig({bad_job, counting({Distinct::job, "node", 3})});
  const auto fault = [&](double at, NodeId node, std::string_view job) {
    rig.send(at, node, SignalKind::app_fault, {.job = job});
  };
  fault(1, 0, "a");
  fault(2, 1, "a");
  fault(3, 3, "b");
  fault(4, 3, "");
  fault(5, 3, "c");
  rig.triage().passed_test(0);
  fault(6, 2, "a");
  fault(7, 3, "a");
  fault(8, 3, "b");
  rig.triage().passed_test(3);
  fault(9, 3, "c");
  CHECK(rig.story() == "6 r a, 8 r n3");
}

TEST_CASE("counts per GPU outlast a test but not new hardware") {
  TriageRig rig({counting({Distinct::signal, "gpu", 2})});
  rig.send(1, 0, SignalKind::xid, {.gpu = "0"});
  rig.send(2, 0, SignalKind::xid, {.gpu = "1"});
  rig.send(3, 1, SignalKind::xid, {.gpu = "0"});
  rig.send(4, 0, SignalKind::xid);
  rig.triage().passed_test(0);
  rig.send(5, 0, SignalKind::xid);
  rig.triage().replaced(0);
  rig.send(6, 0, SignalKind::xid, {.gpu = "0"});
  rig.send(7, 1, SignalKind::xid, {.gpu = "0"});
  CHECK(rig.story() == "5 r n0, 7 r n1");
}

TEST_CASE("distinct GPUs, days and bursts") {
  const auto story = [](const Count& count, const std::vector<double>& times) {
    TriageRig rig({counting(count)});
    for (const double at : times) rig.send(at, 0, SignalKind::xid, {.gpu = at < 5 ? "0" : "1"});
    return rig.story();
  };
  CHECK(story({Distinct::gpu, "node", 2}, {1, 2, 5}) == "5 r n0");
  CHECK(story({Distinct::whole_day, "node", 2}, {0, 86399, 86400}) == "86400 r n0");
  CHECK(story({.at_least = 2, .burst = 3 * second}, {0, 3, 6, 9, 13}) == "13 r n0");
}

TEST_CASE("a trend needs more in the later half of its window") {
  TriageRig rig({counting({.at_least = 3, .within = 100 * second, .rising = true})});
  for (const double at : {0, 10, 80, 90, 95}) rig.send(at, 0, SignalKind::xid);
  CHECK(rig.story() == "95 r n0");
}

TEST_CASE("a count may need more signals than a verdict carries") {
  TriageRig rig({counting({.at_least = 100, .within = 99 * second})});
  for (int at = 0; at < 300; at += at < 150 ? 2 : 1) rig.send(at, 0, SignalKind::xid);
  REQUIRE_FALSE(rig.verdicts.empty());
  CHECK(rig.verdicts[0].at == 249 * second);
  CHECK(rig.verdicts[0].count == 100);
  CHECK(rig.verdicts[0].evidence.size() == 16);
  CHECK(rig.verdicts[0].evidence.back().at == 249 * second);
}

TEST_CASE("a count per label blames the signal's node, and pages once for the label") {
  for (const Then then : {Then::repair, Then::page}) {
    Rule rule = counting({Distinct::node, "rack", 2}, then);
    rule.report_every = never;
    TriageRig rig({rule});
    rig.add_nodes(3, {}, {{"rack", "a"}});
    rig.add_nodes(1, {}, {{"rack", "b"}});
    rig.add_nodes(2);
    for (const NodeId node : {0, 3, 4, 5, 1, 2}) rig.send(1, node, SignalKind::memory_ecc);
    CHECK(rig.story() == (then == Then::page ? "1 r n1" : "1 r n1, 1 r n2"));
  }
}

TEST_CASE("a probe tells where a count stands and changes nothing") {
  TriageRig rig({counting({.at_least = 3, .within = 10 * second})});
  rig.send(1, 0, SignalKind::xid);
  rig.send(5, 0, SignalKind::xid);
  const Probe probe = rig.triage().probe(0, rig.signal(6, 0, SignalKind::xid));
  CHECK(probe.count == 2);
  CHECK(probe.needed == 3);
  CHECK_FALSE(probe.holds);
  CHECK(probe.evidence.size() == 2);
  CHECK(rig.triage().probe(0, rig.signal(12, 0, SignalKind::xid)).count == 1);
  CHECK(rig.triage().probe(0, rig.signal(6, 7, SignalKind::xid)).count == 0);
  rig.send(7, 0, SignalKind::xid);
  CHECK(rig.story() == "7 r n0");
}

TEST_CASE("state does not grow with the length of a trace") {
  Rule lonely{.name = "lonely", .match = {Match{}}, .unless = Unless{{Match{}}, 5 * second}};
  TriageRig rig({counting({.at_least = 500, .within = 60 * second, .rising = true}),
                 counting({Distinct::job, "node", 1000, 60 * second}), lonely});
  std::size_t early = 0;
  for (std::uint32_t at = 0; at < 20'000; ++at) {
    rig.send(at, at % 8, SignalKind::xid, {.job = std::to_string(at), .code = at});
    if (at < 2'000 && at % 50 == 0) early = std::max(early, rig.triage().save().size());
  }
  CHECK(rig.triage().save().size() < 2 * early);
}

}  // namespace fleet::testing
