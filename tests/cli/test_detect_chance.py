"""How often chance convicts a healthy machine, on synthetic metrics that switch at random."""

import random

import pytest

DAY = 1440
# The usual value, the other one, and the other's chance after the usual one and after itself.
HABITS = {
    "seldom off": (100, 0, 0.03, 0.03),
    "a fifth off": (100, 0, 0.2, 0.2),
    "half off": (100, 0, 0.5, 0.5),
    "off in bursts": (100, 0, 0.05, 0.8),
    "few values": (1, 2, 0.25, 0.25),
    "30% lost": (400, None, 0.3, 0.3),
    "60% lost": (400, None, 0.6, 0.6),
    "lost in bursts": (400, None, 0.05, 0.8),
}


def one_day(habit, draw):
    """A sample each minute."""
    usual, other, enters, stays = HABITS[habit]
    switched = False
    return [
        other if (switched := draw.random() < (stays if switched else enters)) else usual
        for _ in range(DAY)
    ]


def write_jobs(fleetsim, jobs):
    rows = [
        f"{60 * minute},{job},{job}-{node},{value}\n"
        for job, machines in enumerate(jobs)
        for node, values in enumerate(machines)
        for minute, value in enumerate(values)
        if value is not None
    ]
    return fleetsim.write("m.csv", "at,job,node,load\n" + "".join(rows))


def outliers(fleetsim, path, *options):
    lines = fleetsim.lines("detect", path, "--format", "jsonl", *options)
    return [line for line in lines if line["event"] == "outlier"]


def test_under_one_conviction_in_1000_healthy_machine_days(fleetsim):
    draw, sizes = random.Random(1), [4, 12, 24, 64] * 4
    convictions = {"robust": 0, "minder": 0}
    for habit in HABITS:
        path = write_jobs(fleetsim, [[one_day(habit, draw) for _ in range(n)] for n in sizes])
        for method in convictions:
            convictions[method] += len(outliers(fleetsim, path, "--method", method))
    machine_days = len(HABITS) * sum(sizes)
    assert max(convictions.values()) < machine_days / 1000, convictions


@pytest.mark.parametrize("habit", HABITS)
def test_stuck_or_dead_machines_are_found_among_such_peers(fleetsim, habit):
    draw, onsets = random.Random(2), [600, 900]
    usual, other, *_ = HABITS[habit]
    machines = [one_day(habit, draw) for _ in range(16)]
    for values, onset in zip(machines, onsets, strict=False):
        values[onset - 1 :] = [usual] + [other] * (DAY - onset)
    found = outliers(fleetsim, write_jobs(fleetsim, [machines]))
    assert [(line["node"], line["since"]) for line in found] == [("0-0", 36000), ("0-1", 54000)]
    assert all(line["at"] < line["since"] + 3 * 3600 and "until" not in line for line in found)


def wandering_day(draw):
    """An AR(1) series about 300, with a standard deviation of 50."""
    offset = draw.gauss(0, 50)
    return [round(300 + (offset := 0.98 * offset + draw.gauss(0, 10))) for _ in range(DAY)]


def test_values_that_wander_slowly_convict_only_the_machine_that_leaves_their_range(fleetsim):
    draw = random.Random(3)
    jobs = [[wandering_day(draw) for _ in range(16)] for _ in range(64)]
    jobs[0][5][900:] = [value + 500 for value in jobs[0][5][900:]]
    found = outliers(fleetsim, write_jobs(fleetsim, jobs))
    assert [line["since"] for line in found if line["node"] == "0-5"] == [54000]
    assert len(found) <= 2
