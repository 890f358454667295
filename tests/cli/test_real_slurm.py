"""Drives Debian's slurmctld and six slurmds, and reads back all that they write."""

import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

HERE = Path(__file__).resolve().parent
# With no network but its own loopback, and no process left behind.
APART = ["unshare", "--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
FAN = "fan 3 stopped | see ticket=41, bay [2]"
STILL_OUT = {"g2": FAN, "g4": "Not responding", "g5": "bad DIMM"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    packages = Path(os.environ.get("FLEETSIM_SLURM", HERE.parents[1] / "build" / "slurm"))
    if not packages.is_dir():
        pytest.skip("Slurm's packages are absent; ./dev test --full unpacks them")
    if subprocess.run([*APART, "true"], check=False).returncode != 0:
        pytest.skip("Slurm runs only in namespaces of its own, which need root")
    folder = tmp_path_factory.mktemp("slurm")
    # The shell is the first process there, and so reaps the orphans that slurmd waits for.
    drive = ["sh", "-c", '"$@"; exit', "sh", sys.executable, HERE / "slurm_cluster.py"]
    subprocess.run(
        [*APART, *drive, packages, folder], env={**os.environ, "TZ": "UTC"}, timeout=600, check=True
    )
    return folder


def of_kind(events, kind, *keys):
    return [tuple(each.get(key) for key in keys) for each in events if each["kind"] == kind]


def seconds(time):
    return datetime.fromisoformat(time).timestamp()


def test_the_log_tells_the_whole_day(fleetsim, site):
    events = fleetsim.lines("import", site / "slurmctld.log")
    outages = {each["node"]: each for each in events if each["kind"] == "outage"}
    assert of_kind(events, "outage", "node", "name") == [
        ("g1", "NHC: Xid 79"),
        ("g2", FAN),
        ("g3", "firmware upgrade"),
        ("g5", "bad DIMM"),
        ("g4", "Not responding"),
    ]
    assert {node for node, each in outages.items() if "until" in each} == {"g1", "g3"}
    assert of_kind(events, "job_exit", "node", "job") == [("g2", "2"), ("g4", "3")]
    assert of_kind(events, "step", "node", "state", "name") == [
        ("g1", "Draining", None),
        ("g1", "Remediating", "reboot"),
        ("g5", "Draining", None),
    ]
    (drain, drained), (reboot, back), (_, never) = of_kind(events, "step", "at", "until")
    assert (drain, back, never) == (outages["g1"]["at"], outages["g1"]["until"], None)
    assert seconds(drain) + 2 <= seconds(drained) <= seconds(reboot) <= seconds(back) - 2


@pytest.mark.parametrize(
    "export",
    ["reasons.txt", "reasons-long.txt", "reasons-bars.txt", "reasons-wide.txt", "all-columns.txt",
     "nodes.txt", "nodes-one-line.txt", "nodes.json"],
)  # fmt: skip
def test_a_snapshot_has_the_outages_that_the_log_leaves_open(fleetsim, site, export):
    log = fleetsim.lines("import", site / "slurmctld.log")
    began = dict(of_kind(log, "outage", "node", "at"))
    found = of_kind(fleetsim.lines("import", site / export), "outage", "node", "name", "at")
    cut = export in ("reasons.txt", "reasons-long.txt")
    assert sorted(each[:2] for each in found) == [
        (node, reason[:20].strip() if cut else reason) for node, reason in STILL_OUT.items()
    ]
    assert all(abs(seconds(at) - seconds(began[node])) < 5 for node, _, at in found)
    assert ("cut 1 reason short" in fleetsim("import", site / export).stderr) == cut
    assert fleetsim.lines("import", site / export, site / "slurmctld.log") == log


@pytest.mark.parametrize("export", ["sinfo.txt", "reasons-by-node.txt"])
def test_a_snapshot_without_times_says_what_it_lacks(fleetsim, site, export):
    assert "out since an unknown time" in fleetsim("import", site / export).stderr


def test_the_queue_and_the_log_agree_on_the_job_that_died(fleetsim, site):
    log = site / "slurmctld.log"
    assert fleetsim.lines("import", site / "jobs.json", log) == fleetsim.lines("import", log)
    fleetsim("import", site / "jobs.json", "--scenario", "jobs.yaml")
    text = (fleetsim.folder / "jobs.yaml").read_text()
    [running] = [line for line in text.splitlines() if "nodes: g5" in line and "recorded" in line]
    assert "work:" not in running


def test_scontrol_shows_the_topology_of_its_files(fleetsim, site):
    def network(name):
        fleetsim("import", site / name, "--scenario", f"{name}.yaml")
        text = (fleetsim.folder / f"{name}.yaml").read_text()
        return text[text.index("fleet:") : text.index("workload")]

    assert network("topology.txt") == network("topology.conf")
    assert '{nodes: "g[1-6]", link: "s[1-2]", nodes_per_link: 3}' in network("topology.txt")


def test_all_of_it_replays_as_one_fleet(fleetsim, site):
    files = [site / name for name in ("slurmctld.log", "nodes.json", "jobs.json", "topology.txt")]
    summary = fleetsim.summary("replay", *files, "--policy", "as-recorded")
    assert (summary["nodes"], summary["signals"] >= 5) == (6, True)
