"""Measures of the real command, as a whole process."""

import os
import resource
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from measures import Failed, Measure, Tools, Unavailable, output_of

ROOT = Path(__file__).resolve().parents[1]

# A word of a command line, or a function that makes a file and returns its path.
Word = str | Callable[[Tools], Path]


@cache
def saved_output(tools: Tools, name: str, program: str, *arguments: str) -> Path:
    path = tools.scratch / name
    with path.open("wb") as file:
        output_of(tools.build / program, *arguments, into=file)
    return path


@dataclass(frozen=True)
class Trace:
    nodes: int
    signals: int
    days: int

    def __call__(self, tools: Tools) -> Path:
        sizes = [str(size) for size in (self.nodes, self.signals, self.days)]
        name = "-".join(sizes) + ".jsonl"
        return saved_output(tools, name, "benchmarks", "--print-trace", *sizes)

    def replay(self, *options: Word) -> "Process":
        return Process(("replay", self, f"--nodes={self.nodes}", *options))

    def simdjson_time(self, tools: Tools) -> float:
        lines, seconds = output_of(tools.build / "benchmarks", "--simdjson", self(tools)).split()
        if int(lines) != self.signals:
            raise Failed(f"simdjson parsed {lines} lines of {self.signals}")
        return float(seconds)


@dataclass(frozen=True)
class GeneratedScenario:
    nodes: int
    days: int

    def __call__(self, tools: Tools) -> Path:
        sizes = f"--nodes={self.nodes}", f"--days={self.days}"
        name = f"{self.nodes}-{self.days}.yaml"
        return saved_output(tools, name, "fleetsim", "generate", *sizes)

    def run(self) -> "Process":
        return Process(("run", self, "--quiet"))


def infinitehbd(_: Tools) -> Path:
    path = Path(os.environ.get("FLEETSIM_DATA", ROOT / "traces" / "downloads"))
    path = path / "infinitehbd" / "fault_trace.json"
    if not path.exists():
        raise Unavailable("public data 'infinitehbd' is absent; set FLEETSIM_DATA")
    return path


@dataclass(frozen=True)
class Process:
    """Its standard output is written, and thrown away."""

    words: tuple[Word, ...]

    def command(self, tools: Tools) -> list[str | Path]:
        command: list[str | Path] = [tools.build / "fleetsim"]
        for word in self.words:
            command.append(word if isinstance(word, str) else word(tools))
        return command

    @property
    def wall_time(self) -> Measure:
        return Cost(self, wall_time)

    @property
    def cpu_time(self) -> Measure:
        return Cost(self, cpu_time)

    @property
    def peak_megabytes(self) -> Measure:
        return Cost(self, peak_megabytes)


@dataclass(frozen=True)
class Cost:
    """Equal costs are measured once, however many rows show them."""

    process: Process
    meter: Callable[[list[str | Path], Tools], float]

    def __call__(self, tools: Tools) -> float:
        return self.meter(self.process.command(tools), tools)


def wall_time(command: list[str | Path], _: Tools) -> float:
    start = time.perf_counter()
    output_of(*command, into=subprocess.DEVNULL)
    return time.perf_counter() - start


def cpu_time(command: list[str | Path], _: Tools) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output_of(*command, into=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def peak_megabytes(command: list[str | Path], tools: Tools) -> float:
    # A child's peak starts from its parent's size, so Python cannot be the parent.
    gnu_time = shutil.which("time")
    if gnu_time is None:
        raise Unavailable("GNU time is not installed")
    report = tools.scratch / "peak"
    output_of(gnu_time, "--format=%M", f"--output={report}", *command, into=subprocess.DEVNULL)
    return int(report.read_text()) * 1024 / 1e6
