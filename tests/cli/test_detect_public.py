"""`fleetsim detect` on public data."""

import csv
from collections import Counter

import pytest
from metric_tables import named


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("bytedance-stragglers/AR.csv", [], ["rank-0"]),
        ("bytedance-stragglers/SE.csv", ["--group-by", "stage"], []),
        ("pai-stragglers/job_1_norm.csv", ["--continuity", "60s"], ["6"]),
    ],
)
def test_published_stragglers(fleetsim, public_data, name, options, expected):
    lines = fleetsim.lines("detect", public_data(name), "--format", "jsonl", *options)
    assert named(lines) == expected


def test_the_manual_quotes_what_the_command_prints(fleetsim, public_data, root):
    manual = (root / "docs/detect.md").read_text()
    text = fleetsim("detect", public_data("bytedance-stragglers/AR.csv")).stdout
    assert f"$ fleetsim detect AR.csv\n{text}```" in manual
    options = ["--continuity", "60s", "--format", "jsonl"]
    lines = fleetsim("detect", public_data("pai-stragglers/job_1_norm.csv"), *options).stdout
    assert f"```json\n{lines}```" in manual
    convicted = {
        (path, line["gpu"])
        for path in public_data("gwdg").glob("*.csv.bz2")
        for line in fleetsim.lines("detect", path, "--format", "jsonl")
        if line["event"] == "outlier"
    }
    assert f"convicts {len(convicted)} of the 12" in manual


def test_gwdg_gpus_are_not_all_convicted(fleetsim, public_data):
    """The GPUs of a node run separate jobs. GPU 3 of ggpu129 fell off the bus."""
    for path in public_data("gwdg").glob("*.csv.bz2"):
        lines = fleetsim.lines("detect", path, "--format", "jsonl")
        gpus = {line["gpu"] for line in lines if line["event"] == "outlier"}
        assert len(gpus) <= 2
        assert "3" in gpus or "ggpu129" not in path.name


def test_perseus_slow_drives(fleetsim, public_data):
    folder = public_data("perseus")
    with (folder / "slow_drives.csv").open() as labels:
        slow = {(row["host"], row["disk_id"]) for row in csv.DictReader(labels)}
    options = ["--map=at=ts", "--map=node=disk_id", "--metrics=latency", "--format=jsonl"]
    called = set()
    for host in folder.glob("*-host_*"):
        days = [named(fleetsim.lines("detect", day, *options)) for day in host.glob("*.csv.gz")]
        flagged = Counter(drive for day in days for drive in day)
        called |= {(host.name, drive) for drive, count in flagged.items() if 3 * count >= len(days)}
    assert 2 * len(called & slow) / (len(called) + len(slow)) >= 0.97
