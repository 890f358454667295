"""`sweep` on a synthetic scenario: rows, shards, resuming and the Pareto front."""

import contextlib
import csv
import io
import os
import pty
import signal
import statistics
import subprocess
import time

import pytest

SCENARIO = """
policy: probation
duration: 60d
fleet: [{nodes: "n[1-100]"}]
world: {ticket: 2d}
jobs: [{name: train, nodes: 95, checkpoint: {every: 30m, takes: 1m}, restart: 5m}]
random_faults: [{kind: off_bus, per_1000_node_days: 10}]
"""
BUDGET = "policy.budget.max_unavailable"
GRID = ("sweep", "s.yaml", "--set", f"{BUDGET}=1%..3%", "--set", "world.ticket=1d,3d", "--seeds", 2)


@pytest.fixture(autouse=True)
def scenario(fleetsim):
    fleetsim.write("s.yaml", SCENARIO)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def read(fleetsim, name):
    return (fleetsim.folder / name).read_text()


def test_each_row_is_the_run_of_its_settings(fleetsim):
    rows = rows_of(fleetsim(*GRID).stdout)
    assert len({row["digest"] for row in rows}) == len(rows) == 12
    for row in rows:
        sets = [f"--set={key}={row[key]}" for key in (BUDGET, "world.ticket")]
        summary = fleetsim.summary("run", "s.yaml", *sets, "--seed", row["seed"])
        assert row["digest"] == summary["digest"]
        assert float(row["lost_gpu_hours"]) == summary["lost_gpu_hours"]


@pytest.mark.parametrize("shards", [(0, 1, 2), (1, 2, 3)])
def test_threads_and_shards_change_nothing(fleetsim, shards):
    whole = fleetsim(*GRID, "--threads", 1).stdout
    assert fleetsim(*GRID, "--threads", 7).stdout == whole
    for shard in shards:
        fleetsim(*GRID, "--shard", f"{shard}/3", "--out", f"{shard}.csv")
    rows = [row for shard in shards for row in rows_of(read(fleetsim, f"{shard}.csv"))]
    assert sorted(rows, key=lambda row: int(row["run"])) == rows_of(whole)
    fleetsim.write("joined.csv", "".join(read(fleetsim, f"{shard}.csv") for shard in shards))
    assert fleetsim(*GRID, "--merge", "joined.csv").stdout == whole


def test_resuming_keeps_whole_rows_and_redoes_a_torn_one(fleetsim):
    lines = fleetsim(*GRID).stdout.splitlines(keepends=True)
    marked = lines[3].replace(",100,", ",777,", 1)
    fleetsim.write("rows.csv", lines[0] + marked + lines[1][:-9])
    assert "rows.csv has 1 row" in fleetsim(*GRID, "--out", "rows.csv").stderr
    assert marked != lines[3]
    assert read(fleetsim, "rows.csv") == "".join([*lines[:3], marked, *lines[4:]])


def test_another_sweeps_file_is_left_alone(fleetsim):
    fleetsim(*GRID, "--out", "rows.csv")
    before = read(fleetsim, "rows.csv")
    fleetsim.write("s.yaml", SCENARIO.replace("nodes: 95", "nodes: 90"))
    assert "another sweep" in fleetsim(*GRID, "--out", "rows.csv", status=2).stderr
    assert read(fleetsim, "rows.csv") == before
    fleetsim(*GRID, "--out", "rows.csv", "--restart")
    assert read(fleetsim, "rows.csv") == fleetsim(*GRID).stdout != before


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interruption_keeps_finished_rows(fleetsim, how):
    command = ["sweep", "s.yaml", "--seeds", "500000", "--threads", "1", "--out", "rows.csv"]
    path = fleetsim.folder / "rows.csv"

    def heed_interrupts():  # A shell's background job inherits an ignored SIGINT.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [fleetsim.binary, *command], cwd=fleetsim.folder, preexec_fn=heed_interrupts
    ) as process:
        while process.poll() is None and not (path.exists() and path.read_text().count("\n") > 3):
            time.sleep(0.01)
        process.send_signal(how)
    assert process.returncode == -how
    assert "resuming" in fleetsim(*command, "--shard", "0/500000").stderr
    kept = rows_of(path.read_text())
    assert 3 <= len(kept) < 500000
    assert kept[2]["digest"] == fleetsim.summary("run", "s.yaml", "--seed", 3)["digest"]


def test_progress_shows_only_on_a_terminal(fleetsim):
    assert fleetsim(*GRID).stderr == ""
    ours, theirs = pty.openpty()
    command = [fleetsim.binary, "sweep", "s.yaml", "--seeds", "500000", "--out", "rows.csv"]
    with subprocess.Popen(command, cwd=fleetsim.folder, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while b"left" not in shown:
                shown += os.read(ours, 1000)
        process.terminate()
    os.close(ours)
    assert b" of 500,000 (" in shown


def test_the_front_has_just_the_points_that_none_beats(fleetsim):
    goals = ("budget_wait_node_hours", "peak_out_of_service")
    rows = rows_of(fleetsim(*GRID, "--pareto", ",".join(goals), "--front", "front.csv").stdout)
    means = {
        (first[BUDGET], first["world.ticket"]): [
            statistics.mean([float(first[goal]), float(second[goal])]) for goal in goals
        ]
        for first, second in zip(rows[::2], rows[1::2], strict=True)
    }
    unbeaten = {
        point
        for point, (a, b) in means.items()
        if not any(x <= a and y <= b and (x, y) != (a, b) for x, y in means.values())
    }
    front = rows_of(read(fleetsim, "front.csv"))
    assert {(row[BUDGET], row["world.ticket"]) for row in front} == unbeaten
    assert 1 < len(unbeaten) < len(means)
    table = fleetsim(*GRID, "--pareto", "goodput", "--out", "rows.csv").stdout
    assert "1 of 6 points" in table and table.splitlines()[2].split()[:2] == ["3%", "1d"]


def test_a_sample_is_distinct_and_seeded(fleetsim):
    def sample(seed):
        axes = ("--set", f"{BUDGET}=1..1000", "--set", "world.ticket=0.5h..500h:0.5h")
        rows = rows_of(fleetsim("sweep", "s.yaml", *axes, "--sample", 9, "--seed", seed).stdout)
        return {(row[BUDGET], row["world.ticket"]) for row in rows}

    assert len(sample(1)) == 9 and sample(1) == sample(1) != sample(2)


def test_policies_lists_and_records_from_a_pipe(fleetsim):
    axes = ("--set", "policy=probation,none", "--set", "policy.ladder=[reset,reboot],[reboot]")
    axes = (*axes, "--set", "inference.outlook=hopeful", "--set", "world.drain=1s,2s")
    line = '{"at": 5, "node": "a", "kind": "off_bus"}\n'
    rows = rows_of(fleetsim("sweep", "-", *axes, "--workload", "none", input=line).stdout)
    assert [row["actions"] for row in rows] == list("22110000")
    assert rows[0]["policy.ladder"] == "[reset,reboot]"
    assert rows[0]["input"] == "'-" and rows[0]["goodput"] == ""


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", f"{BUDGET}=1%,lots"], "lots"),
        (["--set", "world.ticket=1d,1fortnight"], "1fortnight"),
        (["--set", "world.ticket=1d,,2d"], "empty"),
        (["--set", "world.ticket=1h..2d"], "one unit"),
        (["--set", "world.ticket=1d", "--set", "world.ticket=2d"], "twice"),
        (["--set", "policy=none,default", "--policy", "none"], "already"),
        (["--set", "seed=1..2000", "--seeds", 1000], "--sample"),
        (["--shard", "4/3"], "I/N"),
        (["--shard", "1"], "I/N"),
        (["--shard", "1/0"], "I/N"),
        (["--pareto", "goodpt"], "did you mean 'goodput'"),
        (["--front", "f.csv"], "--pareto"),
        (["--out", "s.yaml"], "overwrite"),
    ],
)
def test_bad_requests_fail_before_any_row(fleetsim, options, cause):
    result = fleetsim("sweep", "s.yaml", *options, status=2)
    assert cause in result.stderr and result.stdout == ""


def test_means_are_shown_for_every_point(fleetsim):
    shown = fleetsim(*GRID, "--out", "rows.csv", "--means", "repairs,nodes").stdout.splitlines()
    assert shown[1].split() == [BUDGET, "world.ticket", "repairs", "nodes"]
    rows = list(csv.DictReader(io.StringIO((fleetsim.folder / "rows.csv").read_text())))
    for line, *seeds in zip(shown[2:], rows[::2], rows[1::2], strict=True):
        budget, ticket, repairs, _ = line.split()
        assert (budget, ticket) == (seeds[0][BUDGET], seeds[0]["world.ticket"])
        assert float(repairs) == statistics.mean(int(row["repairs"]) for row in seeds)
    assert "every shard" in fleetsim(*GRID, "--shard", "0/2", "--means", "repairs").stderr
    assert "--means" in fleetsim(*GRID, "--means", "repair", status=2).stderr
