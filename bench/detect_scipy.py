#!/usr/bin/python3
"""Times the detector's sums of distances beside SciPy's, in CPU time on one core."""

import argparse
import json
import subprocess
import time
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist  # type: ignore[import]

ROOT = Path(__file__).resolve().parents[1]


def scipy_ms(peers: int) -> float:
    """The best of five. Rows go 256 at a time, so that the distances stay in the cache."""
    points = np.random.default_rng(1).random((peers, 8))
    times = []
    for _ in range(5):
        start = time.process_time()
        for first in range(0, peers, 256):
            cdist(points[first : first + 256], points).sum(axis=1)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--benchmarks", default=str(ROOT / "build" / "benchmarks"))
    command = [parser.parse_args().benchmarks, "--benchmark_filter=distance_sums"]
    output = subprocess.check_output([*command, "--benchmark_format=json"])
    scipy = {peers: scipy_ms(peers) for peers in (1024, 10_000)}
    print("| Peers | Instructions | fleetsim | SciPy `cdist` | Ratio |\n" + "| --- " * 5 + "|")
    for run in json.loads(output)["benchmarks"]:
        if run.get("error_occurred"):
            continue
        _, instructions, peers = run["name"].split("/")
        ours, theirs = run["cpu_time"], scipy[int(peers)]
        times = f"{ours:.3g} ms | {theirs:.3g} ms | {theirs / ours:.1f}"
        print(f"| {int(peers):,} | {instructions} | {times} |")


if __name__ == "__main__":
    main()
