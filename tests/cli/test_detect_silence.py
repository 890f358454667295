"""Machines that stop reporting: silent, ended, or only scraped seldom."""

import random

import pytest
from metric_tables import scaled, table


@pytest.mark.parametrize(("factor", "found"), [(6, ["n3"]), (1, [])])
def test_a_machine_that_reports_seldom_is_compared_at_its_own_pace(detect, factor, found):
    value = scaled({3: factor})
    lines = detect(
        table(lambda node, at: None if node == 3 and at >= 300 and at % 60 else value(node, at))
    )
    assert [line["node"] for line in lines] == found


def test_a_host_that_changes_its_letter_case_has_not_fallen_silent(detect):
    text = table(scaled({}))
    assert detect(text[:3000] + text[3000:].replace("n3", "N3")) == []


@pytest.mark.parametrize("cells", [None, "NA,NA"])
def test_silence_is_one_finding_and_not_a_flat_line(detect, cells):
    value = scaled({})
    text = table(
        lambda node, at: cells if node == 1 and 400 <= at < 900 else f"{value(node, at)},7.5",
        header="at,node,load,other",
    )
    [line] = detect(text)
    assert (line["node"], line["kind"], line["since"], line["until"]) == ("n1", "silent", 400, 900)


def pods(lives):
    """Each pod reports from its first time until its second."""
    value = scaled({})
    return table(
        lambda pod, at: value(pod, at) if lives[pod][0] <= at < lives[pod][1] else None,
        len(lives),
        7200,
    )


@pytest.mark.parametrize("method", ["robust", "minder"])
@pytest.mark.parametrize("latest_start", [0, 6000])
@pytest.mark.parametrize("seed", range(3))
def test_pods_that_end_are_not_silent(detect, method, latest_start, seed):
    draw = random.Random(seed)
    starts = [draw.uniform(0, latest_start) for _ in range(40)]
    text = pods([(start, start + draw.uniform(600, 9000)) for start in starts])
    assert detect(text, "--method", method) == []


def test_a_pod_that_ends_long_before_its_time_is_silent(detect):
    lives = [(100 * pod, 100 * pod + (600 if pod == 20 else 2000)) for pod in range(50)]
    assert [(line["node"], line["since"]) for line in detect(pods(lives))] == [("n20", 2600)]


def test_a_pod_that_falls_silent_and_returns_did_not_end(detect):
    lives = [(100 * pod, 100 * pod + 2000) for pod in range(50)]
    rows = [row.split(",") for row in pods(lives).splitlines()]
    kept = [",".join(row) for row in rows if row[1] != "n20" or not 2500 <= int(row[0]) < 3000]
    [line] = detect("\n".join(kept))
    assert (line["node"], line["since"], line["until"]) == ("n20", 2500, 3000)


@pytest.mark.parametrize("method", ["robust", "minder"])
@pytest.mark.parametrize("deaths", [[3000] * 8, [1000, 3000, 5000], [900, 2000, 3000, 4000, 5000]])
def test_a_lost_rack_or_a_few_deaths_are_not_turnover(detect, method, deaths):
    text = pods([(0, end) for end in deaths] + [(0, 7200)] * 16)
    lines = detect(text, "--method", method)
    assert [(line["kind"], line["since"]) for line in lines] == [("silent", at) for at in deaths]


def by_minute(fleetsim, reports):
    """The silences and the warnings among 16 machines. `reports(node, minute)` for 5 hours."""
    text = table(lambda node, at: 300 if reports(node, at // 60) else None, 16, 18000, 60)
    lines = fleetsim.lines("detect", fleetsim.write("m.csv", text), "--format", "jsonl")
    return (
        [(line["node"], line["since"] // 60) for line in lines if line["event"] == "outlier"],
        [line["message"] for line in lines if line["event"] == "warning"],
    )


@pytest.mark.parametrize("every", [2, 5, 30])
@pytest.mark.parametrize(("end", "found"), [(300, []), (150, [("n1", 150)])])
def test_a_machine_that_is_scraped_seldom_is_silent_only_if_it_stops(fleetsim, every, end, found):
    def reports(node, minute):
        return (node >= 3 or minute % every == 0) and (node != 1 or minute < end)

    assert by_minute(fleetsim, reports) == (found, [])


@pytest.mark.parametrize(
    ("ends", "found", "ended"),
    [
        ([280 + node % 8 for node in range(16)], [], "n0, n1, n2, n3 and 4 more"),
        ([300] * 8 + [200] * 8, [], "n8, n9, n10, n11 and 4 more"),
        ([300] * 8 + [190] + [200] * 7, [("n8", 190)], "n9, n10, n11, n12 and 3 more"),
        (
            [300] * 8 + [50, 100] + [200] * 6,
            [("n8", 50), ("n9", 100)],
            "n10, n11, n12, n13 and 2 more",
        ),
        ([300] * 8 + list(range(40, 280, 30)), [], "n8, n9, n10, n11 and 4 more"),
    ],
)
def test_many_machines_that_stop_have_ended_and_are_named(fleetsim, ends, found, ended):
    warning = f"taken to have ended, since many machines stop for good: {ended}"
    assert by_minute(fleetsim, lambda node, minute: minute < ends[node]) == (found, [warning])


@pytest.mark.parametrize(("end", "found"), [(300, []), (200, ["n0"])])
def test_a_machine_whose_scrapes_become_rarer_is_silent_only_if_it_stops(detect, end, found):
    def value(node, at):
        minute = at // 60
        return None if node == 0 and (minute >= end or (minute > 100 and minute % 5)) else 300

    lines = detect(table(value, nodes=16, seconds=300 * 60, step=60))
    assert [line["node"] for line in lines] == found


def test_jobs_are_compared_apart_and_a_move_is_not_silence(detect):
    def value(node, at):
        return "b,500" if node < 3 or (node == 3 and at > 500) else "a,100"

    assert detect(table(value, 10, header="at,node,job,load")) == []
