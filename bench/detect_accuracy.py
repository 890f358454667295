#!/usr/bin/python3
"""Measures the precision, recall and delay of `fleetsim detect`, and prints Markdown tables.

Public data is read from $FLEETSIM_DATA or traces/downloads, and passed over where it is absent.
"""

import argparse
import csv
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("FLEETSIM_DATA", ROOT / "traces" / "downloads"))
METHODS: dict[str, list[str]] = {
    "robust": [],
    "minder": ["--method", "minder"],
    "minder, threshold 2": ["--method", "minder", "--threshold", "2"],
}


@dataclass
class Score:
    found: int = 0
    false: int = 0
    missed: int = 0
    delays: list[float] = field(default_factory=list)

    def add(self, convicted: dict[str, float], onsets: dict[str, float]) -> None:
        """A conviction before the fault began is a false alarm."""
        found = {node for node, at in convicted.items() if at >= onsets.get(node, math.inf)}
        self.found += len(found)
        self.false += len(convicted) - len(found)
        self.missed += len(onsets) - len(found)
        self.delays += [convicted[node] - onsets[node] for node in found]

    def cells(self) -> list[str]:
        def share(part: int, rest: int) -> str:
            return f"{part / (part + rest):.2f}" if part + rest else "–"

        return [
            f"{self.found} / {self.false} / {self.missed}",
            share(self.found, self.false),
            share(self.found, self.missed),
            share(2 * self.found, self.false + self.missed),
            f"{statistics.median(self.delays):,.0f} s" if self.delays else "–",
        ]


def convictions(command: list[str], path: Path, *options: str) -> dict[str, float]:
    """When each machine was first convicted."""
    words = [*command, str(path), "--format", "jsonl", *options]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if "nothing could be compared" not in done.stderr:  # That counts as finding nobody.
        done.check_returncode()
    events = map(json.loads, reversed(done.stdout.splitlines()))
    return {line["node"]: line["at"] for line in events if line["event"] == "outlier"}


def perseus(command: list[str]) -> Score:
    """A drive is called slow if it is flagged on a third of its days. The labels have no onset,
    so the delay is from the start of a day's record."""
    with (DATA / "perseus" / "slow_drives.csv").open() as labels:
        slow = [(row["host"], row["disk_id"]) for row in csv.DictReader(labels)]
    options = ["--map", "at=ts", "--map", "node=disk_id", "--metrics", "latency"]
    score = Score()
    for host in sorted(path for path in (DATA / "perseus").iterdir() if path.is_dir()):
        days = [convictions(command, day, *options) for day in sorted(host.glob("*.csv.gz"))]
        flagged = Counter(drive for day in days for drive in day)
        called = {
            drive: statistics.median(day[drive] for day in days if drive in day)
            for drive, count in flagged.items()
            if 3 * count >= len(days)
        }
        score.add(called, {drive: 0 for name, drive in slow if name == host.name})
    return score


def bytedance(command: list[str]) -> Score:
    folder, score = DATA / "bytedance-stragglers", Score()
    score.add(convictions(command, folder / "AR.csv"), {"rank-0": 0})
    score.add(convictions(command, folder / "SE.csv", "--group-by", "stage"), {})
    return score


def pai(command: list[str]) -> Score:
    path, score = DATA / "pai-stragglers" / "job_1_norm.csv", Score()
    score.add(convictions(command, path, "--continuity", "60s"), {"6": 1811})
    return score


def synthetic_job(path: Path, seed: int) -> dict[str, float]:
    """Writes 30 minutes of a job with checkpoint dips, noise, lasting differences of up to 5% and
    lost samples. None, one or two machines fall to between 30% and 80% of their level."""
    draw = random.Random(seed)
    nodes = [f"node-{index}" for index in range(draw.choice([5, 8, 16, 64]))]
    level = {node: draw.uniform(0.95, 1.05) for node in nodes}
    onsets = {node: draw.uniform(300, 900) for node in draw.sample(nodes, seed % 3)}
    factor = {node: draw.uniform(0.3, 0.8) for node in onsets}
    noise = draw.uniform(0.01, 0.08)
    rows = ["at,node,throughput"]
    for at in range(0, 1800, 5):
        shared = 10 if at % 600 >= 570 else 100 + 10 * math.sin(at / 40)
        for node in nodes:
            value = shared * level[node] * draw.gauss(1, noise)
            value *= factor[node] if at >= onsets.get(node, math.inf) else 1
            if draw.random() > 0.02:
                rows.append(f"{at},{node},{value:.2f}")
    path.write_text("\n".join(rows) + "\n")
    return onsets


def synthetic(command: list[str]) -> Score:
    score = Score()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "job.csv"
        for seed in range(150):
            onsets = synthetic_job(path, seed)
            score.add(convictions(command, path), onsets)
    return score


def accuracy_rows(command: list[str]) -> Iterator[list[str]]:
    yield ["Data", "Method", "Found / false / missed", "Precision", "Recall", "F1", "Median delay"]
    for name, folder, measure in [
        ("Perseus", DATA / "perseus", perseus),
        ("ByteDance", DATA / "bytedance-stragglers", bytedance),
        ("PAI", DATA / "pai-stragglers", pai),
        ("Synthetic", ROOT, synthetic),
    ]:
        if not folder.exists():
            print(f"{name} is absent from {DATA}; set FLEETSIM_DATA", file=sys.stderr)
            continue
        for method, options in METHODS.items():
            yield [name, method, *measure(command + options).cells()]


def sensitivity_rows(command: list[str]) -> Iterator[list[str]]:
    thresholds = ["3", "4", "5", "6", "8", "10"]
    yield ["`--min-effect`", *(f"threshold {threshold}" for threshold in thresholds)]
    for effect in ["10%", "14%", "18%", "25%", "35%"]:
        runs = ([*command, "--min-effect", effect, "--threshold", one] for one in thresholds)
        yield [effect, *(perseus(run).cells()[3] for run in runs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fleetsim", default=str(ROOT / "build" / "fleetsim"))
    parser.add_argument("--sensitivity", action="store_true", help="F1 on Perseus by setting")
    arguments = parser.parse_args()
    rows = sensitivity_rows if arguments.sensitivity else accuracy_rows
    for number, row in enumerate(rows([arguments.fleetsim, "detect"])):
        print("|", " | ".join(row), "|", flush=True)
        if number == 0:
            print("|" + " --- |" * len(row))


if __name__ == "__main__":
    main()
