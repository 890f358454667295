#!/usr/bin/env python3
"""The fleethealth policy as an event-driven SimPy model, for the day that `--write-day` saves.

It prints the CPU time of the simulation alone, and the decisions, as one JSON object.
"""

import json
import sys
import time
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Generator
from pathlib import Path
from typing import Any

import simpy  # type: ignore[import]

LADDER = ("reset", "reboot", "reimage")
Signal = tuple[int, int, str, str]  # second, node, kind, job
Process = Generator[Any, None, None]


def seconds(text: str) -> int:
    return int(text.removesuffix("s"))


class Model:
    """One process feeds the signals, and each repair is a process. Nothing polls.

    A second is divided into turns: the first for signals, then one for each node in fleet order.
    """

    def __init__(self, scenario: dict[str, Any]) -> None:
        self.env = simpy.Environment()
        self.link_of: list[str] = []
        for group in scenario["fleet"]:
            first, last = map(int, group["nodes"].strip("n[]").split("-"))
            self.link_of += [group["link"]] * (last - first + 1)
        self.second = len(self.link_of) + 1
        world = scenario["world"]
        self.drain = seconds(world["drain"]) * self.second
        self.actions = [(name, seconds(world["actions"][name]) * self.second) for name in LADDER]
        self.test = seconds(world["tests"]["burn_in"]) * self.second
        self.failures = {int(name[1:]): count for name, count in world["failed_tests"].items()}
        self.end = (seconds(scenario["duration"]) + 1) * self.second
        self.free_slots: int = scenario["policy"]["budget"]["max_unavailable"]
        self.queue: list[int] = []
        self.calls: dict[int, Any] = {}
        self.in_repair: set[int] = set()
        self.jobs_of_node: defaultdict[int, set[str]] = defaultdict(set)
        self.log: list[tuple[int | str, ...]] = []

    def run(self, signals: list[Signal]) -> None:
        self.env.process(self.triage(signals))
        self.env.run(self.end)

    def triage(self, signals: list[Signal]) -> Process:
        nodes_of_job: defaultdict[str, set[int]] = defaultdict(set)
        flaps: defaultdict[str, dict[int, int]] = defaultdict(dict)
        blamed: set[str] = set()
        now = 0
        for at, node, kind, job in signals:
            if at > now:
                yield self.env.timeout((at - now) * self.second)
                now = at
            if kind == "app_fault":
                nodes, jobs = nodes_of_job[job], self.jobs_of_node[node]
                nodes.add(node)
                jobs.add(job)
                if len(nodes) < 3:
                    if len(jobs) >= 3:
                        self.cordon(at, node)
                elif job not in blamed:
                    blamed.add(job)
                    self.log.append((at, "verdict", "job", job))
            elif kind != "link_flap":
                self.cordon(at, node)
            elif (link := self.link_of[node]) not in blamed:
                recent = flaps[link] = {n: t for n, t in flaps[link].items() if at - t <= 5}
                recent[node] = at
                if len(recent) >= 3:
                    blamed.add(link)
                    self.log.append((at, "verdict", "link", link))

    def cordon(self, at: int, node: int) -> None:
        if node not in self.in_repair:
            self.in_repair.add(node)
            self.log.append((at, "transition", node, "Healthy", "Cordoned"))
            self.env.process(self.repair(node))

    def move(self, node: int, *words: str) -> None:
        self.log.append((self.env.now // self.second, "transition", node, *words))

    def offer_slot(self, node: int) -> None:
        """Calls the waiting node whose turn comes next after this one's."""
        if self.free_slots and self.queue:
            waiter = self.queue.pop(bisect_right(self.queue, node) % len(self.queue))
            self.calls.pop(waiter).succeed((waiter - node) % self.second)

    def repair(self, node: int) -> Process:
        env = self.env
        yield env.timeout(node + 1)
        if not self.free_slots:
            yield env.timeout(self.second)
            if not self.free_slots:
                self.log.append((env.now // self.second, "blocked", node))
        while not self.free_slots:
            insort(self.queue, node)
            call = self.calls[node] = env.event()
            yield call
            yield env.timeout(call.value)
        self.free_slots -= 1
        self.offer_slot(node)
        self.move(node, "Cordoned", "Draining")
        yield env.timeout(self.drain)
        state = "Draining"
        for action, takes in self.actions:
            self.move(node, state, "Remediating", action)
            yield env.timeout(takes)
            state = "Validating"
            self.move(node, "Remediating", state)
            yield env.timeout(self.test)
            if not self.failures.get(node):
                self.move(node, state, "Healthy")
                self.in_repair.remove(node)
                self.jobs_of_node.pop(node, None)
                self.free_slots += 1
                self.offer_slot(node)
                return
            self.failures[node] -= 1
        self.move(node, state, "Quarantined")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: simpy_day.py FOLDER")
    folder = Path(sys.argv[1])
    scenario = json.loads((folder / "day.yaml").read_text())
    signals = [
        (line["at"], int(line["node"][1:]), line["kind"], line.get("job", ""))
        for line in map(json.loads, (folder / "day.jsonl").read_text().splitlines())
    ]
    start = time.process_time()
    model = Model(scenario)
    model.run(signals)
    spent = time.process_time() - start
    decisions = [
        " ".join([str(at), *(f"n{word}" if isinstance(word, int) else word for word in words)])
        for at, *words in model.log
    ]
    json.dump({"seconds": spent, "decisions": decisions}, sys.stdout)


if __name__ == "__main__":
    main()
