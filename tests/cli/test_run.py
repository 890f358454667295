"""The logs, the summary and the errors of `run` and `replay`."""

import json
import os
import pty
import resource
from pathlib import Path

import pytest

THOR = Path(__file__).parents[2] / "scenarios" / "thor-switch-flap.yaml"


def one_fault(at="10s", node="a", extra=""):
    name = json.dumps(node)
    return (
        f"version: 1\npolicy: fleethealth\n{extra}\nfleet: [{{nodes: {name}}}]\n"
        f"events: [{{at: {at}, node: {name}, kind: off_bus}}]\n"
    )


def test_the_text_log_tells_the_story_and_ends_with_final_states(fleetsim):
    lines = fleetsim("run", THOR).stdout.splitlines()
    assert "bad-job: 3 nodes (thor-1, thor-2, thor-3)" in lines[0]
    start = f"{20:4}s  {'spark-1':<10} {'Healthy':<11} -> {'Cordoned':<11} hardware: memory_ecc"
    assert any(line.startswith(start) for line in lines)
    assert any("blocked" in line and "budget: 2 of 2" in line for line in lines)
    final = [line.split()[:2] for line in lines[lines.index("Final states:") + 1 :]]
    assert len(final) == 8
    assert [row for row in final if row[1] != "Healthy"] == [["thor-4", "Quarantined"]]


def test_columns_widen_to_fit(fleetsim):
    scenario = one_fault("9990s", "a-rather-long-host-name")
    lines = fleetsim("run", fleetsim.write("s.yaml", scenario)).stdout.splitlines()
    assert lines[0].startswith(" 9990s  a-rather-long-host-name ")
    assert len({line.index("->") for line in lines if "->" in line}) == 1


@pytest.mark.parametrize(
    ("extra", "shown"),
    [
        ("", "3d 02:41:07  a"),
        ("start: 2025-03-04T00:00:00Z", "2025-03-07 02:41:07  a"),
        ("start: 2025-03-04T00:00:00Z\ntimezone: Europe/Berlin", "2025-03-07 03:41:07  a"),
    ],
)
def test_long_runs_show_days_or_dates(fleetsim, extra, shown):
    scenario = fleetsim.write("s.yaml", one_fault("3d2h41m7s", extra=extra))
    assert shown in fleetsim("run", scenario).stdout


def test_a_large_fleet_ends_with_counts_and_the_nodes_that_are_not_healthy(fleetsim):
    fleetsim.write(
        "s.yaml",
        'version: 1\npolicy: fleethealth\nduration: 30s\nfleet: [{nodes: "n[1-100]"}]\n'
        "events: [{at: 1s, node: n7, kind: off_bus}]\n",
    )
    counts, only = fleetsim("run", "s.yaml").stdout.splitlines()[-2:]
    assert counts == "Final states: 99 Healthy, 1 Remediating"
    assert only.split() == ["n7", "Remediating"]


def test_json_lines_carry_actions_tests_and_evidence(fleetsim):
    log = fleetsim.lines("run", THOR, "--format", "jsonl")
    assert {"at": 14, "blames": "job", "rule": "bad-job", "count": 3}.items() <= log[0].items()
    assert [each["at"] for each in log[0]["evidence"]] == [5, 9, 14]
    for record in (record for record in log if record["event"] == "transition"):
        assert ("action" in record) == (record["to"] == "Remediating")
        assert ("test" in record) == (record["to"] == "Validating")
        assert record["reason"]


def test_fractions_of_a_second_are_exact(fleetsim):
    scenario = fleetsim.write("s.yaml", one_fault("1250ms"))
    options = ("run", scenario, "--set", "policy.reconcile_every=0")
    assert fleetsim.lines(*options, "--format", "jsonl")[0]["at"] == 1.25
    assert fleetsim(*options).stdout.startswith("   1.250s")


def test_a_log_too_long_to_hold_back_is_whole_in_both_formats(fleetsim):
    rows = "".join(f"{at * 4000},n{at % 50},off_bus\n" for at in range(600))
    fleetsim.write("t.csv", "at,node,kind\n" + rows)
    options = ("replay", "t.csv", "--policy", "fleethealth", "--no-infer", "--workload", "none")
    records = fleetsim.lines(*options, "--format", "jsonl")
    text = fleetsim(*options).stdout.split("\n\nFinal states")[0]
    assert len(text.splitlines()) == len(records) == 600 * 6


def test_the_summary_file_is_flat_and_says_what_it_cannot_tell(fleetsim):
    summary = fleetsim.summary("run", THOR, "--seed", 7)
    wanted = {"nodes": 8, "duration_s": 110, "signals": 11, "repairs": 4, "seed": 7}
    assert {key: repr(summary[key]) for key in wanted} == {k: repr(v) for k, v in wanted.items()}
    assert summary["goodput"] is summary["faults"] is summary["classified_share"] is None
    assert len(summary["digest"]) == 16
    assert not any(isinstance(value, (dict, list)) for value in summary.values())


@pytest.mark.parametrize(
    ("noun", "line"),
    [
        ("event", "events: [{at: 2m, node: a, kind: off_bus}]"),
        ("fault", "faults: [{at: 2m, node: a, kind: off_bus}]"),
        ("fault", "faults: [{at: 30s, spread: 90s, nodes: 'a,b', kind: off_bus}]"),
        (
            "random faults begin",
            "random_faults: [{from: 2m, per_1000_node_days: 1, kind: off_bus}]",
        ),
        ("job", "jobs: [{at: 2m, name: late, nodes: 1}, {name: early, nodes: 1}]"),
        ("operator line", "operator: [{at: 2m, do: remove, node: a}]"),
    ],
)
def test_what_comes_after_the_end_draws_a_warning(fleetsim, noun, line):
    path = fleetsim.write("s.yaml", f"version: 1\nduration: 1m\nfleet: [a, b]\n{line}\n")
    warning = f"warning: s.yaml ends at 1m, before its last {noun}, at 2m"
    assert warning in fleetsim("run", path).stderr
    assert warning in fleetsim("check", path, "--update").stderr
    assert warning in fleetsim("sweep", path, "--set", "duration=2m,1m").stderr
    assert "before its last" not in fleetsim("run", path, "--set", "duration=2m").stderr


def test_quiet_keeps_the_readable_summary(fleetsim):
    result = fleetsim("run", THOR, "--quiet")
    assert result.stdout == ""
    assert "the budget held up 1 repair for " in result.stderr


def on_a_terminal(fleetsim, command, **environment):
    master, slave = pty.openpty()
    fleetsim(*command, stdout=slave, env={"TERM": "xterm", **environment})
    shown = os.read(master, 65536)
    os.close(master)
    os.close(slave)
    return shown


@pytest.mark.parametrize(
    "line",
    ["run s.yaml", "compare s.yaml --baseline default --candidate default", "explore --seeds 1"],
)
def test_colour_is_for_terminals_that_want_it(fleetsim, line):
    fleetsim.write("s.yaml", one_fault())
    command = line.split()
    assert b"\x1b[" in on_a_terminal(fleetsim, command)
    assert b"\x1b" not in on_a_terminal(fleetsim, command, NO_COLOR="1")
    assert "\x1b" not in fleetsim(*command).stdout


@pytest.mark.parametrize(
    "name", ["a\x1b[2J", 'q"\\', "</script><img src=x>", "gr\u00fc\u00dfe\x7f"]
)
def test_names_stay_text(fleetsim, name):
    fleetsim.write("t.jsonl", json.dumps({"at": 1, "node": name, "kind": "off_bus"}) + "\n")
    options = ("replay", "t.jsonl", "--policy", "fleethealth")
    result = fleetsim(*options)
    assert not {"\x1b", "\x7f"} & set(result.stdout + result.stderr)
    assert {record["node"] for record in fleetsim.lines(*options, "--format", "jsonl")} == {name}


def test_a_full_disk_is_an_error(fleetsim):
    with open("/dev/full", "w") as full:
        assert "standard output" in fleetsim("run", THOR, stdout=full, status=2).stderr
    assert "No space" in fleetsim("run", THOR, "--summary", "/dev/full", status=2).stderr


def test_a_closed_pipe_is_an_error(fleetsim):
    reader, writer = os.pipe()
    os.close(reader)
    assert "Broken pipe" in fleetsim("run", THOR, stdout=writer, status=2).stderr
    os.close(writer)


def test_a_failed_write_leaves_the_earlier_summary_whole(fleetsim):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    fleetsim.write("s.json", "earlier")
    fleetsim("run", THOR, "--quiet", "--summary", "s.json", preexec_fn=small_disk, status=2)
    assert {path.name: path.read_text() for path in fleetsim.folder.iterdir()} == {
        "s.json": "earlier"
    }


@pytest.mark.parametrize("target", ["absent/s.json", ".", "s.yaml"])
def test_output_paths_are_checked_before_the_run(fleetsim, target):
    fleetsim.write("s.yaml", one_fault())
    assert fleetsim("run", "s.yaml", "--summary", target, status=2).stdout == ""
    assert (fleetsim.folder / "s.yaml").read_text() == one_fault()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("duration: 110s", "duraton: 110s", ["did you mean 'duration'"]),
        ("duration: 110s", "version: 1", ["version"]),
        ("duration: 110s", "duration: 110 sec", ["did you mean '110s'"]),
        ("node: spark-1,", "node: sprak-1,", ["did you mean 'spark-1'"]),
    ],
)
def test_bad_input_names_file_line_and_cause_and_writes_nothing(fleetsim, old, new, words):
    text = THOR.read_text()
    line = text[: text.index(old)].count("\n") + 1
    fleetsim.write("s.yaml", text.replace(old, new))
    result = fleetsim("run", "s.yaml", "--summary", "s.json", status=2)
    assert all(word in result.stderr for word in [f"s.yaml:{line}:", *words]), result.stderr
    assert result.stdout == ""
    assert not (fleetsim.folder / "s.json").exists()


def test_a_truncated_trace_is_refused(fleetsim):
    fleetsim.write("t.jsonl", '{"at":1,"node":"a","kind":"off_bus"}\n{"at":2,"node":"a","ki')
    assert "t.jsonl:2:" in fleetsim("replay", "t.jsonl", status=2).stderr


def test_options_are_never_abbreviated(fleetsim):
    assert "did you mean '--summary'" in fleetsim("run", THOR, "--summ", "x", status=2).stderr


def test_replay_points_a_scenario_to_run(fleetsim):
    assert "fleetsim run" in fleetsim("replay", THOR, status=2).stderr


def test_json_lines_and_csv_replay_alike(fleetsim):
    fleetsim.write("t.jsonl", '{"at":5,"node":"a","kind":"xid","code":79}\n')
    fleetsim.write("t.csv", "at,node,kind,code\n5,a,xid,79\n")
    options = ("--policy", "fleethealth", "--nodes", 4)
    first, second = (fleetsim("replay", name, *options) for name in ("t.jsonl", "t.csv"))
    assert first.stdout == second.stdout
    assert "Xid 79" in first.stdout
    assert "Inferred 1 " in first.stderr
    assert "Inferred" not in fleetsim("replay", "t.csv", "--no-infer", *options).stderr


@pytest.mark.parametrize("name", ["synthetic-week.jsonl", "synthetic-outages.csv"])
def test_the_sample_traces_replay(fleetsim, root, name):
    assert fleetsim.summary("replay", root / "traces" / name, "--nodes", 32)["repairs"] > 0


def test_a_published_year_replays_as_recorded(fleetsim, public_data):
    trace = public_data("infinitehbd/fault_trace.json")
    summary = fleetsim.summary("replay", trace, "--nodes", 400, "--policy", "as-recorded")
    assert (summary["faults"], summary["peak_out_of_service"]) == (584, 35)
    assert summary["out_of_service_node_hours"] == pytest.approx(77551.7, abs=0.05)
    assert 0 < summary["classified_share"] <= 1


def test_a_published_year_says_how_long_the_budget_held_up_repairs(fleetsim, public_data):
    trace = public_data("infinitehbd/fault_trace.json")
    told = fleetsim("replay", trace, "--nodes", 400, "--policy", "fleethealth", "--quiet").stderr
    assert "the budget held up" in told
    assert "days on average" in told
    assert "classified" in told
