"""The same records give the same decisions, however they are filed, imported or anonymised."""

import json
import random
import re

import pytest

PRESETS = ["default", "fleethealth", "probation", "escalation", "nvsentinel", "karpenter"]
SECRETS = ["acme", "jdoe", "Falcon", "192.0.2", "INC-", "1654321098", "1b:00", "zeta"]
NAMES = [
    "NVLink error on acme link 3",
    "GpuFalconWatch",
    "gpu_acme_thermal",
    "infiniband acme-7 down",
    "Falcon_oncall_jdoe",
    "kernel_panic",
    "fan broke, ask jdoe",
    "Xid 79 on acme-3 INC-12",
    "double-bit error, zeta",
    "zeta maintenance",
]
HOSTS = [f"acme-{n}" for n in range(1, 12)] + ["zeta"]


def date(seconds):
    day, rest = divmod(seconds, 86400)
    return f"2025-03-{day + 1:02}T{rest // 3600:02}:{rest // 60 % 60:02}:00Z"


def synthetic_events(luck):
    """On a coarse clock, so that many nodes tie."""
    slots = luck.sample([(hour, host) for hour in range(0, 200, 8) for host in HOSTS], 90)
    for hour, host in slots:
        event = {"at": date(3600 * hour), "node": host, "source": "192.0.2.7:9400"}
        kind = luck.choice(["xid", "xid", "outage", "condition", "link_flap", "request"])
        if kind == "xid":
            gpu = luck.choice(["1654321098", "0000:1b:00"])
            event |= {"code": luck.choice([13, 48, 63, 79]), "gpu": gpu, "detail": "jdoe"}
        elif kind == "request":
            event |= {"name": "reboot", "detail": f"INC-{hour}"}
        elif kind != "link_flap":
            event["name"] = luck.choice(NAMES)
            if luck.random() < 0.9:
                event["until"] = date(3600 * (hour + luck.choice([1, 7, 60])))
        yield event | {"kind": kind}


def jsonl(events):
    return "".join(json.dumps(event) + "\n" for event in events)


@pytest.fixture(params=[1, 2, 3])
def records(request, fleetsim):
    """Three files of signals, a topology and, for odd seeds, jobs that queued."""
    luck = random.Random(request.param)
    events = list(synthetic_events(luck))
    files = [fleetsim.write(f"{n}.jsonl", jsonl(events[n::3])) for n in range(3)]
    leaves = "SwitchName=zeta-2 Nodes=acme-[7-14],zeta\nSwitchName=zeta-10 Nodes=acme-[1-6]\n"
    files.append(fleetsim.write("topology", leaves + "SwitchName=acme Switches=zeta-[2,10]\n"))
    for part in range(2 * (request.param % 2)):
        rows = "JobID|Submit|Start|End|NodeList\n"
        for job, hour in enumerate(range(0, 200, 20)):
            times = "|".join(date(3600 * (hour + wait)) for wait in (0, 2, luck.randint(3, 50)))
            rows += f"jdoe{part}{job}|{times}|acme-[{1 + 4 * part}-{4 + 4 * part}]\n"
        files.append(fleetsim.write(f"jobs-{part}", rows))
    return files


def test_neither_the_order_of_files_nor_of_rows_matters(fleetsim, records):
    def digests(files):
        return [fleetsim.summary("replay", *files, "--policy", each)["digest"] for each in PRESETS]

    expected = digests(records)
    assert digests(records[::-1]) == expected
    rows = [row for name in records[:3] for row in (fleetsim.folder / name).open()]
    assert digests([fleetsim.write("all.jsonl", "".join(rows[::-1])), *records[3:]]) == expected


def test_two_files_on_one_node_and_instant_merge_alike_in_either_order(fleetsim):
    files = [
        fleetsim.write(
            f"{code}.jsonl", jsonl([{"at": 5, "node": node, "kind": "xid", "code": code}])
        )
        for node, code in (("N1", 79), ("n1", 48))
    ]
    assert fleetsim("import", *files).stdout == fleetsim("import", *files[::-1]).stdout


def test_a_streamed_trace_breaks_ties_as_one_in_memory_does(fleetsim):
    events = [
        {"at": 7200 * (n // 700), "node": f"n{(n * 37) % 700}", "kind": "app_fault"}
        | ({"kind": "off_bus"} if n % 41 == 0 else {})
        for n in range(60_000)
    ]
    options = ("--nodes", 700, "--policy", "fleethealth")
    streamed = fleetsim.summary("replay", fleetsim.write("t.jsonl", jsonl(events)), *options)
    unsorted = fleetsim.summary("replay", fleetsim.write("t.jsonl", jsonl(events[::-1])), *options)
    assert streamed == unsorted and streamed["blocked_repairs"] > 0


@pytest.mark.parametrize(
    "options", [(), ("--nodes", 40, "--to", "96h"), ("--from", "2025-03-03T09:00", "--to", "7d")]
)
def test_an_imported_scenario_runs_as_the_replay_does(fleetsim, records, options):
    fleetsim("import", *records, *options, "--scenario", "s.yaml")
    for preset in PRESETS:
        replayed = fleetsim.summary("replay", *records, *options, "--policy", preset)
        run = fleetsim.summary("run", "s.yaml", "--policy", preset)
        assert (run["digest"], run["goodput"]) == (replayed["digest"], replayed["goodput"])


def test_an_outage_with_no_end_is_open_in_every_later_period(fleetsim):
    events = [
        {"at": 0, "node": "a", "kind": "outage"},
        {"at": 9999, "node": "b", "kind": "off_bus"},
    ]
    options = ("--from", "1h", "--to", "2h", "--policy", "as-recorded")
    summary = fleetsim.summary("replay", fleetsim.write("t.jsonl", jsonl(events)), *options)
    assert summary["unavailable_node_hours"] == 1


@pytest.mark.parametrize("form", ["trace", "scenario"])
def test_anonymising_leaves_no_name_and_changes_no_decision(fleetsim, records, form):
    def decisions(name, preset):
        command = ("run", name) if form == "scenario" else ("replay", name, "--nodes", 20)
        log = fleetsim.lines(*command, "--policy", preset, "--format", "jsonl")
        nodes = {}
        return [
            [nodes.setdefault(line.get("node"), len(nodes))]
            + [line.get(key) for key in ("at", "event", "outcome", "to", "action", "rule")]
            for line in log
        ]

    for name, options in (("plain", ()), ("hidden", ("--anonymise",))):
        if form == "scenario":
            fleetsim("import", *records, *options, "--scenario", name)
        else:
            fleetsim.write(name, fleetsim("import", *records, *options).stdout)
    assert not re.findall("|".join(SECRETS), (fleetsim.folder / "hidden").read_text(), re.I)
    for preset in PRESETS:
        assert decisions("hidden", preset) == decisions("plain", preset)


@pytest.mark.parametrize("lengths", [(2, 72), (5, 5)])
def test_a_drain_that_waits_for_idle_sees_a_synthetic_job_end(fleetsim, lengths):
    records = fleetsim.write("t.jsonl", '{"at": 60, "node": "g3", "kind": "xid", "code": 63}')
    rules = "rules: [{name: r, match: {xid: 63}, then: repair}]"
    policy = fleetsim.write("p.yaml", f"{{{rules}, ladder: [reset], drain: {{wait: idle}}}}")
    load = "{{fill: 100%, checkpoint: never, shortest: {}h, longest: {}h}}".format(*lengths)
    command = ("replay", records, "--nodes", 8, "--policy", policy, "--workload", load)
    ends = set()
    for seed in range(8):
        log = fleetsim.lines(*command, "--seed", seed, "--format", "jsonl")
        (end,) = (line for line in log if line.get("outcome") == "finished")
        (repair,) = (line for line in log if line.get("to") == "Remediating")
        assert lengths[0] * 3600 <= end["at"] == repair["at"] <= lengths[1] * 3600
        ends.add(end["at"])
    assert len(ends) == (1 if lengths[0] == lengths[1] else 8)
    assert fleetsim.summary(*command)["job_interruptions"] == 0


SWEPT = {
    "t.jsonl": '{"at": 1, "node": "g1", "kind": "link_flap", "source": "ib"}\n',
    "topology": "SwitchName=a Nodes=g[1-3]\nSwitchName=b Nodes=g[4-6]\n",
    **{f"labels-{n}": "- {label: fan, kind: off_bus}\n" for n in range(15)},
}


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("t.jsonl", "ib", "eth"), ("topology", "=a", "=c"), ("labels-13", "fan", "psu")],
)
def test_a_sweep_does_not_resume_once_any_file_has_changed(fleetsim, name, old, new):
    for each, text in SWEPT.items():
        fleetsim.write(each, text)
    axis = "labels=" + ",".join(f"labels-{n}" for n in range(15))
    command = ("sweep", "t.jsonl", "topology", "--set", axis, "--out", "rows.csv")
    fleetsim(*command)
    assert "resuming" in fleetsim(*command).stderr
    fleetsim.write(name, SWEPT[name].replace(old, new))
    assert "another sweep" in fleetsim(*command, status=2).stderr


def test_a_sweeps_means_charge_a_policy_that_is_done_early_to_the_common_end(fleetsim):
    outage = '{"at": 0, "node": "a", "kind": "condition", "name": "fan_failed"}'
    command = ("sweep", fleetsim.write("t.jsonl", outage), "--nodes", 8, "--out", "rows.csv")
    table = fleetsim(*command, "--set", "policy=none,default", "--means", "unavailable_node_hours")
    idle, repaired = (float(line.split()[-1]) for line in table.stdout.splitlines()[-2:])
    assert idle == repaired > 47
