"""Bad scenarios and policies exit 2 with the file, the line and the cause."""

import pytest

HEAD = 'version: 1\nfleet: [{nodes: "thor-[1-4]", link: sw}]\n'
BOMB = "a: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"k{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
RULE = "policy: {extends: fleethealth, rules: [{name: r, %s}]}"

# The mistake is on the last line of each.
CASES = [
    ("duraton: 5s", "unknown key 'duraton'; did you mean 'duration'?"),
    ("seed: 1\nseed: 2", "duplicate key 'seed' (first on line 3)"),
    ("events:\n  - {at: 1s, at: 2s}", "duplicate key 'at'"),
    ("duration: 5min", "did you mean '5m'?"),
    ("duration: 110", "did you mean '110s'?"),
    ("duration:", "'duration' must be a duration"),
    ("duration: 99999999d", "1,000 years"),
    ("seed: 0x10", "whole number"),
    ("timezone: Mars/Olympus", "unknown time zone"),
    ("start: yesterday", "must be a time"),
    ("world:\n\tdrain: 1s", "indented with a tab"),
    ("```", "Markdown fence"),
    ("---\nseed: 2", "second document"),
    ("world: {<<: {drain: 1s}}", "merge keys"),
    ("seed: !!int 3", "tag"),
    ("world: &w {people: *w}", "own anchor"),
    ("world: " + "[" * 5000, "limit of 64"),
    ('description: "cut short', "quote is never closed"),
    ("description: a\0b", "control character"),
    ("events:\n  - {at: 1s, node: thor-1, kind: off_bus}\n  - {at: 2s, node: th", "not closed"),
    ("events:\n  - {at: 1s, node: thor-[1-2], kind: off_bus}", "not in quotes"),
    ("events:\n  - {at: 1s, node: thor1, kind: off_bus}", "did you mean 'thor-1'?"),
    ("events:\n  - {at: 1s, node: thor-1, kind: offbus}", "did you mean 'off_bus'?"),
    ("events:\n  - {at: 1s, node: thor-1, kind: xid}", "needs 'code'"),
    ("events:\n  - {node: thor-1, kind: off_bus}", "'at' is missing"),
    ("events:\n  - {at: -1s, node: thor-1, kind: off_bus}", "must be a time"),
    ("events:\n  - {at: 5s, until: 1s, node: thor-1, kind: outage}", "'until' is before 'at'"),
    ("events: {at: 0, node: thor-1, kind: off_bus, every: 1s}", "go together"),
    ("events: {at: 0, node: thor-1, kind: off_bus, every: 1s, times: 999999999}", "10,000,000"),
    (
        "start: 2025-01-02\nevents: {at: 2025-01-01, node: thor-1, kind: off_bus}",
        "before the start",
    ),
    ("faults: {at: 0, node: thor-1, kind: off_bus, cured_by: rebot}", "did you mean 'reboot'?"),
    ("faults: {at: 0, link: sx, kind: link_flap}", "unknown link 'sx'"),
    ("faults: {at: 0, node: thor-1}", "a fault needs"),
    ("faults: {at: 0, node: thor-1, type: hbm}", "unknown fault type"),
    ("faults: {at: 0, node: thor-1, kind: link_flap, every: 0s}", "longer than 0"),
    ("faults: {at: 0, node: thor-1, kind: link_flap, every: 1ms}", "1,000,000,000"),
    ("random_faults: {kind: off_bus, per_1000_node_days: 1}", "needs 'duration'"),
    ("duration: 9d\nrandom_faults: {kind: off_bus, per_1000_node_days: 1e15}", "1,000,000,000"),
    ("jobs: {name: j}", "needs 'duration'"),
    ("jobs: {name: j, nodes: 5}", "the fleet has 4"),
    ("jobs:\n  - {name: j}\n  - {name: j}", "given twice"),
    ("world: {failed_tests: {thor-9: 1}}", "unknown node 'thor-9'"),
    ("world: {tests: {burn_in: {takes: 0s, aborts: 1}}}", "never end"),
    ("world: {actions: {flash: {fails: 0.1}}}", "'takes' is missing"),
    ("world: {people: {hours: {days: mon-fry}}}", "did you mean 'fri'?"),
    ("topology:\n  - {switch: top, uplinks: sw}\n  - {switch: sw, uplinks: top}", "closes a loop"),
    ("operator: {at: 0, do: approve}", "'node', 'nodes'"),
    ("traces: [absent.jsonl]", "no such trace"),
    ("expect: {summary: {goodpt: 1}}", "did you mean 'goodput'?"),
    ("expect: {summary: {goodput: high}}", "a bound such as"),
    ("expect: {under: none}", "expects nothing"),
    ("policy: fleethelth", "did you mean 'fleethealth'?"),
    ("policy: default@99", "unknown policy"),
    ("policy: {budget: {max_unavailable: 2}}", "needs 'rules', or 'extends'"),
    ("policy: {extends: fleethealth, budget: {max_unavailable: 101%}}", "up to 100%"),
    ("policy: {extends: fleethealth, ladder: [rebot]}", "unknown action 'rebot'"),
    ("policy: {extends: fleethealth, guards: {name: g, limit: 1, rules: x}}", "unknown rule 'x'"),
    ("policy: {extends: fleethealth, guards: {name: budget, limit: 1}}", "given twice"),
    (RULE % "remove: true", "unknown rule 'r'"),
    (RULE % "before: hardwar, then: page", "did you mean 'hardware'?"),
    (RULE % "match: {xid: 1}", "'then', 'class'"),
    (RULE % "match: {xid: []}, then: page", "one value or more"),
    (RULE % "then: repair, start: migrate", "unknown rung 'migrate'"),
    (RULE % "class: failing", "unknown class"),
    (RULE % "count: 3, then: blame-job", "'per: job'"),
    (RULE % "then: blame-link", "'per: link'"),
]


@pytest.mark.parametrize(("text", "cause"), CASES, ids=[cause for _, cause in CASES])
def test_a_mistake_is_named_with_its_line(fleetsim, text, cause):
    fleetsim.write("s.yaml", HEAD + text + "\n")
    result = fleetsim("run", "s.yaml", "--summary", "out.json", status=2)
    assert f"s.yaml:{3 + text.count(chr(10))}: " in result.stderr
    assert cause in result.stderr
    assert result.stdout == ""
    assert not (fleetsim.folder / "out.json").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected a scenario"),
        (",", "s.yaml"),
        ("version: 2\nfleet: [a]", "the only version"),
        ("version: 1", "needs a 'fleet'"),
        ("fleet: [a, a]", "in the fleet twice"),
        ("fleet: ['n[1-9999999]']", "1,000,000"),
        ("flet: [a]\nevents: {at: 0, node: a, kind: off_bus}", "did you mean 'fleet'?"),
        ("version:\u00a01\nfleet: [a]", "s.yaml:1: bad YAML: the line holds a no-break space"),
        (BOMB, "aliases expand past"),
    ],
)
def test_a_file_that_is_no_scenario(fleetsim, text, cause):
    assert cause in fleetsim("run", fleetsim.write("s.yaml", text), status=2).stderr


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("seed", "KEY=VALUE"),
        ("seed=", "value is missing"),
        ("world.drian=1s", "--set world.drian: unknown key 'drian'; did you mean 'drain'?"),
        ("policy.rules.badjob.then=page", "did you mean 'bad-job'?"),
        ("policy.budget.max_unavailable=lots", "--set policy.budget.max_unavailable: "),
        ("version.x=1", "single value"),
        ("fleet.7.gpus=1", "a list of 1 item"),
    ],
)
def test_a_bad_setting(fleetsim, setting, cause):
    fleetsim.write("s.yaml", HEAD + "policy: fleethealth")
    assert cause in fleetsim("run", "s.yaml", "--set", setting, status=2).stderr


def test_extends_cannot_go_in_a_cycle(fleetsim):
    fleetsim.write("a.yaml", "extends: b.yaml")
    fleetsim.write("b.yaml", "extends: a.yaml")
    assert "a.yaml -> b.yaml -> a.yaml" in fleetsim("policy", "show", "a.yaml", status=2).stderr


def test_a_trace_cannot_name_a_stranger(fleetsim):
    lines = [f'{{"at":1,"node":"{node}","kind":"off_bus"}}\n' for node in ("thor-1", "thor-7")]
    fleetsim.write("t.jsonl", "".join(lines))
    result = fleetsim("run", fleetsim.write("s.yaml", HEAD + "traces: t.jsonl"), status=2)
    assert "t.jsonl:2: unknown node 'thor-7'" in result.stderr
