"""What scenarios and bare records mean."""

import json

import pytest
import yaml

STORY = """\
policy: fleethealth
fleet:
  - {nodes: "n[1-3]", link: sw}  # A comment.

  - {nodes: n4.lab, link: "sw"}
events:
- {at: 2025-03-04T10:00:00+01:00, node: n1, kind: xid, code: 079}
# Another.
- {at: 90, node: n4.lab, kind: off_bus, detail: "é, #1"}
"""


def log(fleetsim, text, *options):
    return fleetsim.lines("run", fleetsim.write("s.yaml", text), "--format", "jsonl", *options)


def times(lines, **wanted):
    return [line["at"] for line in lines if wanted.items() <= line.items()]


def trace(*events):
    return "".join(json.dumps(event) + "\n" for event in events)


@pytest.mark.parametrize(
    "saved",
    [
        STORY.replace("\n", "\r\n").encode("utf-8-sig"),
        STORY.encode("utf-16"),
        ("\ufeff" + STORY).encode("utf-16-be"),
        f"---\n{STORY}...\n",
        STORY.replace("{at", "{ 'at'"),
        json.dumps(yaml.load(STORY, yaml.BaseLoader)),
        yaml.dump(yaml.load(STORY, yaml.BaseLoader)),
    ],
    ids=["windows", "utf-16", "utf-16-be", "markers", "quoted keys", "json", "blocks"],
)
def test_spelling_does_not_change_the_run(fleetsim, saved):
    plain = fleetsim.summary("run", fleetsim.write("a.yaml", STORY))
    assert plain["repairs"] == 2
    assert fleetsim.summary("run", fleetsim.write("b.yaml", saved)) == plain


def test_a_list_inside_a_block_of_text_stays_text(fleetsim):
    text = STORY + "description: |\n  faults:\n  - {at: 1s, node: n2, kind: off_bus}\n"
    assert times(log(fleetsim, text), to="Cordoned") == [0, 90]


@pytest.mark.parametrize("options", [(), ("--policy", "fleethealth")])
def test_set_reaches_a_policy_that_is_only_named(fleetsim, options):
    sets = ["policy.budget.max_unavailable=1", "world.actions.reset=100s", "world.tests.burn_in=1s"]
    lines = log(fleetsim, STORY, *options, *(f"--set={each}" for each in sets))
    assert times(lines, event="blocked") == [91]


def test_set_opens_a_shorthand_and_escapes_dots(fleetsim):
    text = STORY + "world: {actions: {reset: 7s}}\n"
    sets = ["--set=world.actions.reset.fails=0", r"--set=world.failed_tests.n4\.lab=3"]
    lines = log(fleetsim, text, *sets)
    assert times(lines, node="n1", to="Validating")[0] - times(lines, to="Remediating")[0] == 7
    assert times(lines, node="n4.lab", to="Quarantined")


def test_events_repeat_over_host_lists(fleetsim):
    text = """
policy: {rules: {name: all, then: page}}
fleet: ["n[1-3]"]
events: {at: 1m, nodes: "n[1,3]", kind: link_flap, every: 10s, times: 2}
"""
    assert times(log(fleetsim, text), event="page") == [60, 60, 70, 70]


def test_working_hours_follow_the_clock_change(fleetsim):
    text = """
policy: {rules: {name: all, then: ticket}}
timezone: Europe/Berlin
start: 2025-03-28T16:00:00
fleet: [a]
world: {ticket: 2h, people: {hours: {days: mon-fri, from: "09:00", to: "17:00"}}}
events: {at: 0, node: a, kind: off_bus}
"""
    # Friday 16:00 to Monday 10:00, less the hour that the clocks skip.
    assert times(log(fleetsim, text), event="ticket", outcome="closed") == [65 * 3600]


def test_a_spine_restart_is_one_verdict_and_no_fault(fleetsim):
    text = """
policy: {extends: fleethealth, rules: {name: fabric, count: {gather: 2s}}}
fleet: {nodes: "n[01-16]", link: "leaf-[1-4]", nodes_per_link: 4}
topology:
  - {switch: "leaf-[1-2]", uplinks: spine-1}
  - {switch: "leaf-[3-4]", uplinks: spine-2}
faults: {at: 1m, link: spine-2, kind: link_flap, lasts: 10s}
"""
    verdicts = [line["subject"] for line in log(fleetsim, text) if line["event"] == "verdict"]
    assert verdicts == ["spine-2"]
    assert fleetsim.summary("run", "s.yaml")["faults"] == 0


@pytest.mark.parametrize(
    ("fault", "interruptions"),
    [
        ("kind: off_bus", 1),
        ("kind: xid, code: 119", 1),
        ("kind: xid, code: 63", 0),
        ("kind: condition, name: fan", 0),
        ("kind: off_bus, effect: none", 0),
        ("signals: [link_flap, memory_ecc]", 1),
    ],
)
def test_effects_default_by_signal(fleetsim, fault, interruptions):
    text = f"""
policy: none
duration: 1h
fleet: [a, b]
jobs: {{name: j}}
faults: {{at: 1m, node: a, {fault}}}
"""
    summary = fleetsim.summary("run", fleetsim.write("s.yaml", text))
    assert (summary["faults"], summary["job_interruptions"]) == (1, interruptions)


def test_traces_merge_with_events_on_one_clock(fleetsim):
    fleetsim.write(
        "in/t.jsonl", trace({"at": "2025-03-04T08:59:00Z", "node": "n2", "kind": "off_bus"})
    )
    fleetsim.write("in/s.yaml", STORY + "traces: [t.jsonl]\n")
    run = ("run", "in/s.yaml", "--format", "jsonl")
    assert times(fleetsim.lines(*run), to="Cordoned") == [0, 60, 90]
    late = fleetsim(*run, "--set", "start=2025-03-04T09:00:00Z")
    assert "left out 1 recorded signal" in late.stderr


def test_a_threshold_rule_has_its_series_read(fleetsim):
    fleetsim.write("m.csv", "time,node,temp,power\n0,a,70,1\n60,a,95,1\n")
    fleetsim.write("p.yaml", "rules: {name: hot, match: {name: temp}, above: 90, then: page}")
    lines = fleetsim.lines("replay", "m.csv", "--policy", "p.yaml", "--format", "jsonl")
    assert times(lines, event="page") == [60]


def test_bare_records_are_padded_to_the_size_that_is_given(fleetsim):
    fleetsim.write("t.jsonl", trace(*({"at": 1, "node": name, "kind": "off_bus"} for name in "ab")))
    replay = (
        "replay",
        "t.jsonl",
        "--policy",
        "fleethealth",
        "--set=policy.budget.max_unavailable=5%",
    )
    assert "--nodes" in fleetsim(*replay, status=2).stderr
    assert "warning" not in fleetsim(*replay, "--nodes", 40).stderr
    assert fleetsim.summary(*replay, "--nodes", 40)["nodes"] == 40
    assert "fewer than the 2 nodes" in fleetsim(*replay, "--nodes", 1, status=2).stderr


def test_labels_become_signals_and_can_be_overridden(fleetsim):
    labels = {
        "a": "GPU: GPU DBE(Double Bit ECC) > Threshold",
        "b": "gpus fell off bus",
        "c": "Gremlins",
    }
    events = (
        {"at": 0, "until": 9, "node": n, "kind": "outage", "name": t} for n, t in labels.items()
    )
    fleetsim.write("t.jsonl", trace(*events))
    fleetsim.write(
        "l.yaml", "- {label: 'GREM*', kind: xid, code: 119}\n- {label: '*bus', kind: outage}"
    )

    def signals(*options):
        lines = fleetsim.lines(
            "replay", "t.jsonl", "--policy=as-recorded", "--format=jsonl", *options
        )
        return [(line["signal"], line.get("code")) for line in lines if line["event"] == "verdict"]

    assert signals() == [("xid", 48), ("off_bus", None), ("outage", None)]
    assert signals("--labels", "l.yaml") == [("xid", 48), ("outage", None), ("xid", 119)]
    assert signals("--set", "labels=l.yaml") == signals("--labels", "l.yaml")
