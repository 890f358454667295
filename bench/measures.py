"""Ways to time a piece of work. A measure takes the tools and returns seconds, or another cost."""

import json
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, Any

SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}


class Unavailable(Exception):
    """An optional program, data set or instruction set is absent, so the row is skipped."""


class Failed(Exception):
    """The work went wrong, so its time means nothing."""


@dataclass(frozen=True)
class Tools:
    build: Path
    scratch: Path
    simpy_python: str


Measure = Callable[[Tools], float]


def output_of(*command: str | Path, into: int | IO[bytes] = subprocess.PIPE) -> str:
    try:
        done = subprocess.run(command, stdout=into, stderr=subprocess.PIPE, text=True)
    except OSError as error:
        raise Failed(f"{command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise Failed(f"{command[0]} exited with {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def benchmark_run(tools: Tools, name: str) -> dict[str, Any]:
    report = output_of(
        tools.build / "benchmarks",
        f"--benchmark_filter=^{re.escape(name)}$",
        "--benchmark_format=json",
        "--benchmark_min_time=0.2",
    )
    runs: list[dict[str, Any]] = json.loads(report)["benchmarks"] if report.strip() else []
    if not runs:
        raise Failed(f"there is no benchmark {name}")
    if runs[0].get("error_occurred"):
        message = runs[0]["error_message"]
        raise (Unavailable if "processor lacks" in message else Failed)(f"{name}: {message}")
    return runs[0]


@cache
def benchmark(name: str, clock: str = "cpu_time") -> Measure:
    """One round of the Google Benchmark with this full name. `real_time` is the other clock."""

    def measure(tools: Tools) -> float:
        run = benchmark_run(tools, name)
        return float(run[clock]) * SECONDS[run["time_unit"]]

    return measure


def seconds_per_megabyte(name: str) -> Measure:
    return lambda tools: 1e6 / float(benchmark_run(tools, name)["bytes_per_second"])


@cache
def busy_day_decisions(tools: Tools) -> list[str]:
    """Saves the day in the scratch folder, and returns what the real command decides on it."""
    output_of(tools.build / "benchmarks", "--write-day", tools.scratch)
    log = output_of(tools.build / "fleetsim", "run", tools.scratch / "day.yaml", "--format=jsonl")
    decisions = []
    for line in map(json.loads, log.splitlines()):
        if line["event"] == "transition":
            keys = ["node", "from", "to", *(["action"] if line["to"] == "Remediating" else [])]
        elif line["event"] == "verdict" and line["blames"] in ("job", "link"):
            keys = ["blames", "subject"]
        elif line["event"] == "blocked":
            keys = ["node"]
        else:
            continue
        decisions.append(" ".join(str(line[key]) for key in ["at", "event", *keys]))
    return decisions


def simpy_day(tools: Tools) -> float:
    try:
        output_of(tools.simpy_python, "-c", "import simpy")
    except Failed as error:
        raise Unavailable(f"{tools.simpy_python} has no SimPy; see --simpy-python") from error
    expected = busy_day_decisions(tools)
    model = Path(__file__).with_name("simpy_day.py")
    result = json.loads(output_of(tools.simpy_python, model, tools.scratch))
    if result["decisions"] != expected:
        raise Failed("the SimPy model and fleetsim decide differently")
    return float(result["seconds"])
