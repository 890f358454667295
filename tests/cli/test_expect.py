"""`expect:` lines, as `run` judges them."""

import json
from pathlib import Path

import pytest

STORY = (Path(__file__).parents[1] / "conformance" / "thor.yaml").read_text()
SCENARIOS = sorted(
    path.with_suffix(".yaml")
    for path in (Path(__file__).parents[2] / "scenarios").rglob("*.golden")
    if "# events:" in path.read_text()
)
PLACE = f"s.yaml:{STORY.count(chr(10)) + 2}:"


def judged(fleetsim, line, *options, status):
    fleetsim.write("s.yaml", f"{STORY}expect:\n  - {line}\n")
    return fleetsim("run", "s.yaml", "--quiet", *options, status=status).stderr


@pytest.mark.parametrize(
    "line",
    [
        "final: {thor-4: Quarantined}",
        "happens: {node: thor-4, to: Quarantined, at: 62s}",
        "happens: {node: thor-4, action: 're*', to: Remediating, times: 3}",
        "happens: {event: verdict, rule: bad-job, count: 3}",
        "happens: {subject: spark-1, test: burn_in}",
        "never: {event: transition, node: 'thor-[1-3]'}",
        "never: {to: Quarantined, before: 61s}",
        "summary: {repairs: 4, peak_out_of_service: '<= 2'}",
        "{under: none, never: {event: transition}}",
    ],
)
def test_lines_that_hold(fleetsim, line):
    assert " met" in judged(fleetsim, line, status=0)


@pytest.mark.parametrize(
    ("line", "expected", "actual"),
    [
        ("final: {thor-4: Healthy}", "expected: Healthy", "thor-4 is Quarantined"),
        ("never: {to: Quarantined}", "0 matching", "thor-4  Validating -> Quarantined"),
        ("happens: {to: Quarantined, before: 50s}", "at least 1", "62s  thor-4"),
        ("happens: {action: reset, times: 2}", "2 matching", "4 matching"),
        ("summary: {repairs: '< 4'}", "repairs less than 4", "repairs 4"),
        ("summary: {goodput: '>= 0'}", "goodput at least 0", "goodput null"),
        ("{under: none, happens: {to: Cordoned}}", "under none", "0 matching"),
    ],
)
def test_lines_that_fail_show_expected_beside_actual(fleetsim, line, expected, actual):
    told = judged(fleetsim, line, status=1)
    assert all(part in told for part in (PLACE, expected, actual)), told


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("never: {nod: thor-1}", "did you mean 'node'"),
        ("never: {event: transiton}", "did you mean 'transition'"),
        ("never: {to: Quarantine}", "did you mean 'Quarantined'"),
        ("never: {node: thor-9}", "unknown node"),
        ("never: {node: 'gpu-*'}", "unknown node"),
        ("never: {rule: bad-jbo}", "did you mean 'bad-job'"),
        ("never: {action: rebot}", "did you mean 'reboot'"),
        ("never: {count: many}", "must be a number"),
        ("never: {event: verdict, to: Cordoned}", "no decision can have"),
        ("never: {from: Healthy, to: Draining}", "no decision can have"),
        ("never: {to: Validating, action: reset}", "no decision can have"),
        ("never: {event: ticket, outcome: tripped}", "no decision can have"),
        ("never: {event: page, after: 1h}", "the run ends"),
        ("{under: nonesuch, never: {event: page}}", "nonesuch"),
    ],
)
def test_lines_that_nothing_could_match_are_errors(fleetsim, line, cause):
    told = judged(fleetsim, line, status=2)
    assert PLACE in told and cause in told, told
    assert cause in fleetsim("lint", "s.yaml", status=2).stderr


def test_lines_still_apply_under_another_policy(fleetsim):
    assert "under none" in judged(
        fleetsim, "happens: {rule: bad-job}", "--policy", "none", status=1
    )
    judged(fleetsim, "never: {rule: bad-job}", "--policy", "none", status=0)
    judged(fleetsim, "{under: fleethealth, happens: {rule: bad-job}}", "--policy", "none", status=0)


def test_a_policy_file_under_is_found_beside_the_scenario(fleetsim):
    fleetsim.write("d/wide.yaml", "extends: fleethealth\nbudget: {max_unavailable: 8}\n")
    fleetsim.write("d/s.yaml", STORY + "expect: [{under: wide.yaml, never: {event: blocked}}]\n")
    assert "1 expectation met" in fleetsim("run", "d/s.yaml").stderr


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_any_line_of_a_log_can_be_expected(fleetsim, path):
    """The check for impossible lines must allow all that the engine really writes."""
    kinds = {}
    for record in fleetsim.lines("run", path, "--format", "jsonl"):
        fields = {key: value for key, value in record.items() if key not in ("at", "evidence")}
        kinds[(*fields, fields["event"], fields.get("outcome"), fields.get("action"))] = fields
    lines = [{"happens": fields} for fields in kinds.values()] or [{"never": {"event": "*"}}]
    told = fleetsim("run", path, "--quiet", "--set", f"expect={json.dumps(lines)}").stderr
    assert f" {len(lines)} expectation" in told
