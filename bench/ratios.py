#!/usr/bin/python3
"""Times fleetsim beside its yardsticks in one run, and prints a Markdown table.

A missed target is reported and exits with 0. Work that fails or decides wrongly exits with 1.
"""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measures import Failed, Measure, Tools, Unavailable, benchmark, simpy_day


@dataclass(frozen=True)
class Row:
    work: str
    ours: Measure
    beside: str
    theirs: Measure
    target: float | None = None  # The least speed, as a multiple of theirs.


def sweep(threads: int) -> Measure:
    return benchmark(f"sweep_year/{threads}/real_time", "real_time")


BARE_LOOP = "a bare loop", benchmark("triage_bare")
TICK_MODEL = "the tick model", benchmark("day_tick_model")

ROWS = [
    Row("Triage, `fleethealth`", benchmark("triage_policy/fleethealth"), *BARE_LOOP, 1 / 3),
    Row("Triage, `default`", benchmark("triage_policy/default"), *BARE_LOOP, 1 / 5),
    Row("Busy day", benchmark("day_engine"), "SimPy", simpy_day, 30),
    Row("Busy day", benchmark("day_engine"), *TICK_MODEL),
    Row("Busy day, text log written", benchmark("day_logged/text"), *TICK_MODEL),
    Row("Busy day, JSON log written", benchmark("day_logged/jsonl"), *TICK_MODEL),
    Row("Sweep of 1,000 years, two cores", sweep(2), "one core", sweep(1), 1.8),
]


def best_times(rows: list[Row], tools: Tools, rounds: int) -> dict[Measure, float | Exception]:
    """The measures take turns, so that a busy spell does not fall on one side of a ratio."""
    measures = dict.fromkeys(measure for row in rows for measure in (row.ours, row.theirs))
    best: dict[Measure, float | Exception] = {}
    for number in range(1, rounds + 1):
        print(f"round {number} of {rounds}", file=sys.stderr)
        for measure in measures:
            so_far = best.get(measure, float("inf"))
            if not isinstance(so_far, Exception):
                try:
                    best[measure] = min(so_far, measure(tools))
                except (Failed, Unavailable) as error:
                    best[measure] = error
    return best


def cells(row: Row, ours: float | Exception, theirs: float | Exception) -> list[str]:
    target = "" if row.target is None else f"{row.target:.2f}"
    if isinstance(ours, Exception) or isinstance(theirs, Exception):
        failed = isinstance(ours, Failed) or isinstance(theirs, Failed)
        return [row.work, "", row.beside, "", "", target, "failed" if failed else "skipped"]
    speed = theirs / ours
    result = "" if row.target is None else "met" if speed >= row.target else "missed"
    our_time, their_time = (f"{1000 * seconds:,.2f} ms" for seconds in (ours, theirs))
    return [row.work, our_time, row.beside, their_time, f"{speed:.2f}", target, result]


def print_table(lines: list[list[str]]) -> None:
    header = ["Work", "Time", "Beside", "Its time", "Speed ratio", "Target", "Result"]
    widths = [max(map(len, column)) for column in zip(header, *lines, strict=True)]
    for line in (header, ["-" * width for width in widths], *lines):
        padded = (cell.ljust(width) for cell, width in zip(line, widths, strict=True))
        print("| " + " | ".join(padded) + " |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("only", nargs="?", default="", help="run the rows that hold this text")
    parser.add_argument(
        "--build",
        type=Path,
        default=Path(__file__).resolve().parents[1] / "build",
        help="the folder that holds fleetsim and benchmarks",
    )
    parser.add_argument("--rounds", type=int, default=3, help="each time is the best of this many")
    parser.add_argument("--simpy-python", default=sys.executable, help="a Python that has SimPy")
    options = parser.parse_args()
    rows = [row for row in ROWS if options.only.lower() in f"{row.work} {row.beside}".lower()]
    if not rows:
        parser.error(f"no row holds {options.only!r}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    with tempfile.TemporaryDirectory(prefix="fleetsim-bench-") as scratch:
        tools = Tools(options.build.resolve(), Path(scratch), options.simpy_python)
        best = best_times(rows, tools, options.rounds)
    print_table([cells(row, best[row.ours], best[row.theirs]) for row in rows])
    for outcome in best.values():
        if isinstance(outcome, Exception):
            print(outcome, file=sys.stderr)
    return int(any(isinstance(outcome, Failed) for outcome in best.values()))


if __name__ == "__main__":
    sys.exit(main())
