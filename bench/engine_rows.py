"""Rows on the cost of one run, and on inputs that could make it grow faster than they do."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measures import Tools, Unavailable, benchmark
from processes import GeneratedScenario, Process, cpu_time, infinitehbd
from rows import AnyRow, Growth, Limit, Row

BUDGETS = "--set=policy.budget.max_unavailable=1%..10%"
SWEEP = Process(("sweep", infinitehbd, "--nodes=400", BUDGETS, "--seeds=100", "--threads=1"))


def released_sweep(tools: Tools) -> float:
    binary = os.environ.get("FLEETSIM_RELEASED")
    if binary is None:
        raise Unavailable("set FLEETSIM_RELEASED to a fleetsim that was built from version 1.0")
    return cpu_time([binary, *SWEEP.command(tools)[1:]], tools)


def lean_runs(tools: Tools) -> float:
    os.environ["FLEETSIM_DATA"] = str(infinitehbd(tools).parents[1])
    return benchmark("recorded_years_lean")(tools)


@dataclass(frozen=True)
class Written:
    """A synthetic input of this size."""

    text: Callable[[int], str]
    size: int
    suffix: str

    def __call__(self, tools: Tools) -> Path:
        path = tools.scratch / f"{self.text.__name__}-{self.size}.{self.suffix}"
        if not path.exists():
            path.write_text(self.text(self.size))
        return path


def on_one_node(count: int, kind: str, name: str) -> str:
    """All of them overlap."""
    records = (
        {"at": 10 * n, "until": 10 * (n + count), "node": "a", "kind": kind, "name": f"{name}{n}"}
        for n in range(count)
    )
    return "".join(json.dumps(record) + "\n" for record in records)


def alerts(count: int) -> str:
    return on_one_node(count, "condition", "thermal")


def outages(count: int) -> str:
    return on_one_node(count, "outage", "reason")


def guarded_racks(racks: int) -> str:
    guard = "    - {{name: g{0}, limit: 2, match: {{labels: {{rack: r{0}}}}}}}\n"
    return (
        f'duration: 30d\nfleet: {{nodes: "n[1-{10 * racks}]", rack: "r[1-{racks}]", '
        "nodes_per_rack: 10}\n"
        "random_faults: {kind: off_bus, per_1000_node_days: 10, cured_by: reboot}\n"
        "policy:\n  extends: default\n  guards:\n"
    ) + "".join(guard.format(rack + 1) for rack in range(racks))


def switched_fleet(nodes: int) -> str:
    return f'fleet: {{nodes: "n[1-{nodes}]", link: "s[1-{nodes // 20}]", nodes_per_link: 20}}\n'


def growth(work: str, usual: Written, command: str, *options: str) -> Growth:
    tenfold = Written(usual.text, 10 * usual.size, usual.suffix)
    costs = (Process((command, file, *options)).cpu_time for file in (usual, tenfold))
    return Growth(work, next(costs), next(costs))


def backlog(racks: int) -> str:
    """Every node waits for the one technician."""
    return (
        f'fleet: {{nodes: "n[1-{4 * racks}]", rack: "r[1-{racks}]", nodes_per_rack: 4}}\n'
        "domain: rack\npolicy: as-recorded\nplay_out: 3650d\n"
        "world: {ticket: 1m, people: {technicians: 1, hands_on: 1m, queue: whole-domain-first}}\n"
        f'faults: {{at: 0s, nodes: "n[1-{4 * racks}]", kind: outage, cured_by: person}}\n'
    )


FAULTS = "duration: 10d\nrandom_faults: {kind: off_bus, per_1000_node_days: 20, cured_by: reboot}\n"


def small_jobs(nodes: int) -> str:
    jobs = f"{{name: j, copies: {nodes * 9 // 10}, nodes: 1, work: 9d}}"
    return f'fleet: {{nodes: "n[1-{nodes}]"}}\njobs: {jobs}\n{FAULTS}'


def elastic_job(nodes: int) -> str:
    job = f"{{name: j, elastic: true, nodes: {nodes}}}"
    return f'fleet: {{nodes: "n[1-{nodes}]"}}\njobs: {job}\n{FAULTS}'


def job_for_each_rack(racks: int) -> str:
    fleet = f'{{nodes: "n[1-{10 * racks}]", rack: "r[1-{racks}]", nodes_per_rack: 10}}'
    job = "  - {{name: j{0}, nodes: 9, selector: {{rack: r{0}}}}}\n"
    return f"fleet: {fleet}\n{FAULTS}jobs:\n" + "".join(job.format(n + 1) for n in range(racks))


def replaced_copies(jobs: int) -> str:
    return (
        f'fleet: {{nodes: "n[1-{2 * jobs}]"}}\nduration: 3d\n'
        f"jobs: {{name: j, copies: {jobs}, checkpoint: {{every: 12h, takes: 1m}}}}\n"
        f'faults: {{at: 1h, nodes: "n[1-{jobs}]", spread: 1d, name: cut, signals: [], '
        "effect: partition, lasts: 1d}\n"
    )


def rule_for_each_alert(count: int) -> str:
    event = "  - {{at: {0}s, node: a, kind: condition, name: a{0}}}\n"
    rule = "    - {{name: r{0}, match: {{name: a{0}}}, count: {{at_least: 3}}, then: page}}\n"
    events, rules = ("".join(line.format(n) for n in range(count)) for line in (event, rule))
    return f"fleet: a\nevents:\n{events}policy:\n  rules:\n{rules}"


LARGE_COMPARISON = Process(
    (
        "compare",
        GeneratedScenario(nodes=100_000, days=365),
        *("--baseline=default", "--candidate=escalation", "--seeds=2", "--threads=2"),
    )
)
RUN = "run", "--quiet"
ONE_NODE = "replay", "--nodes=10", "--quiet"
ENGINE_ROWS: list[AnyRow] = [
    Row("Sweep of the InfiniteHBD year", SWEEP.cpu_time, "version 1.0", released_sweep, 2),
    Row("Its runs, figures only", lean_runs, "version 1.0", released_sweep, 4),
    growth("Distinct alerts on one node", Written(alerts, 3000, "jsonl"), *ONE_NODE),
    growth("Overlapping outages on one node", Written(outages, 3000, "jsonl"), *ONE_NODE),
    growth("Racks, with a guard for each", Written(guarded_racks, 100, "yaml"), *RUN),
    growth("Tickets in the crew's backlog", Written(backlog, 1000, "yaml"), *RUN),
    growth("One-node jobs", Written(small_jobs, 10_000, "yaml"), *RUN),
    growth("Replicas of an elastic job", Written(elastic_job, 5000, "yaml"), *RUN),
    growth("Racks, with a job for each", Written(job_for_each_rack, 300, "yaml"), *RUN),
    growth("Replaced copies of jobs", Written(replaced_copies, 3000, "yaml"), *RUN),
    growth("Alerts, with a rule for each", Written(rule_for_each_alert, 500, "yaml"), *RUN),
    Limit("Comparison of 100,000 nodes, peak memory", LARGE_COMPARISON.peak_megabytes, 250, "MB"),
    growth(
        "Explore: nodes",
        Written(switched_fleet, 1000, "yaml"),
        "explore",
        "--seeds=40",
        "--only=no-repair-loop",
    ),
]
