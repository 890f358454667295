"""Why a node was drained, and why it was not."""

from pathlib import Path

import pytest

THOR = Path(__file__).parents[1] / "conformance" / "thor.yaml"

WAITING = """\
version: 1
start: 2025-03-04T00:00:00Z
duration: 20h
policy:
  extends: fleethealth
  rules:
    - {name: hot, match: {name: hot}, for: 15m, then: repair}
    - {name: noise, match: {xid: [45]}, then: ignore}
fleet: [{nodes: "a,b"}]
events:
  - {at: 10m, node: a, kind: condition, name: hot, until: 15m}
  - {at: 20m, node: a, kind: xid, code: 45}
  - {at: 30m, node: a, kind: sxid, code: 1}
  - {at: 2h26m7s, node: a, kind: condition, name: hot, until: 2h50m}
  - {at: 9h, node: a, kind: off_bus}
"""


def test_why_gives_the_signal_its_place_the_rule_and_the_guard(fleetsim):
    told = fleetsim("explain", THOR, "--node", "orin-nx-1").stdout
    assert "Cordoned at 80s by hardware: memory_ecc" in told
    assert "thor.yaml:31" in told
    assert "Held at 81s by the guard budget: 2 of 2" in told
    assert "Drained at 90s, after waiting 10 seconds" in told


def test_why_not_says_how_far_short_a_count_fell(fleetsim):
    told = fleetsim("explain", THOR, "--node", "thor-2").stdout
    assert "Not drained" in told
    assert "rule bad-job: 2 of 3 nodes per job, 1 short" in told
    assert "rule bad-node: 1 of 3 jobs per node, 2 short" in told
    assert "counted 5s on thor-1 in job finetune-7b" in told


def test_a_passed_test_resets_the_count_as_it_does_in_the_run(fleetsim):
    rows = "1,a,app_fault,j1\n2,a,app_fault,j2\n3,a,off_bus,\n9000,a,app_fault,j3\n"
    fleetsim.write("t.csv", "at,node,kind,job\n" + rows)
    options = ("--node", "a", "--policy", "fleethealth", "--no-infer", "--at", 9000)
    told = fleetsim("explain", "t.csv", *options).stdout
    assert "t.csv:5" in told
    assert "bad-node: 1 of 3" in told


@pytest.mark.parametrize("at", ["02:41", "2025-03-04T02:41", "0d 02:41", "2h41m", "2h50m", "9667"])
def test_at_picks_one_absence(fleetsim, at):
    told = fleetsim("explain", fleetsim.write("s.yaml", WAITING), "--node", "a", "--at", at).stdout
    assert "Cordoned at 2025-03-04 02:41:07 by hot: hot for 15m" in told
    assert "off_bus" not in told


def test_why_not_covers_waiting_ignoring_and_unmatched_signals(fleetsim):
    fleetsim.write("s.yaml", WAITING)
    told = fleetsim("explain", "s.yaml", "--node", "a", "--at", "1h").stdout
    for part in ("was Healthy", "to stand for 15m", "ignores it", "no rule matches", "later, at"):
        assert part in told
    assert "no signal" in fleetsim("explain", "s.yaml", "--node", "b").stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "needs --node"),
        (["--node", "aa"], "did you mean 'a'"),
        (["--node", "a", "--at", "3d"], "outside the run"),
        (["--node", "a", "--at", "25:61"], "not a time"),
        (["--node", "a", "--at", "02:41", "--set", "duration=3d"], "'2025-03-04 02:41'"),
    ],
)
def test_bad_questions(fleetsim, options, cause):
    fleetsim.write("s.yaml", WAITING)
    assert cause in fleetsim("explain", "s.yaml", *options, status=2).stderr


def test_counts_start_again_after_a_technician_replaces_the_node(fleetsim):
    burst = Path(__file__).parents[2] / "scenarios" / "regressions" / "one-endless-burst.yaml"
    told = fleetsim("explain", burst, "--node", "gpu-1").stdout
    assert "the hardware was replaced" in told
    after = told.split("fault cured")[1]
    assert "1 of 3 days per node" in after and "3 of 3 days per node" not in after
