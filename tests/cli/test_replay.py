"""The honest replay of synthetic records: inferred faults, the load, a site, a scale, a period."""

import json

import pytest

HOUR = 3600
DAY = 24 * HOUR
CURES = ("--set", "inference.outlook=hopeful")


def trace(fleetsim, *events):
    return fleetsim.write("t.jsonl", "".join(json.dumps(event) + "\n" for event in events))


def outage(node, day, days, name="Power Supply: failed"):
    return {"at": day * DAY, "until": (day + days) * DAY, "node": node, "kind": "outage"} | {
        "name": name
    }


def xid(at, code, node="a", gpu=0):
    return {"at": at, "node": node, "kind": "xid", "code": code, "gpu": str(gpu)}


def as_recorded(fleetsim, *options):
    return fleetsim.summary("replay", "t.jsonl", "--policy", "as-recorded", *options)


def test_repeats_after_a_cure_are_set_aside(fleetsim):
    trace(fleetsim, *(xid(hour * HOUR, 79, gpu=gpu) for hour in range(35) for gpu in range(4)))
    summary = fleetsim.summary("replay", "t.jsonl", "--policy", "probation", *CURES)
    assert (summary["faults"], summary["repairs"], summary["needless_repairs"]) == (1, 1, 0)
    assert summary["set_aside_signals"] == 34 * 4


def test_an_ignored_fault_outlives_its_recorded_repair(fleetsim):
    trace(fleetsim, outage("a", 0, 1), outage("b", 0, 1, "planned maintenance"))
    summary = fleetsim.summary("replay", "t.jsonl", "--policy", "none", "--to", "10d")
    assert summary["unavailable_node_hours"] == (10 + 1) * 24
    assert (summary["missed_faults"], summary["planned_outages"]) == (1, 1)


@pytest.mark.parametrize(("lasts", "tickets"), [(600, 0), (5 * HOUR, 1)])
def test_an_alert_that_passed_quickly_is_no_broken_part(fleetsim, lasts, tickets):
    name = "gpu_hw_thermal_slowdown_active"
    trace(fleetsim, {"at": 0, "until": lasts, "node": "a", "kind": "condition", "name": name})
    assert fleetsim.summary("replay", "t.jsonl", "--policy", "probation")["tickets"] == tickets


def test_the_synthetic_load_is_stated_and_can_be_changed(fleetsim):
    trace(fleetsim, {**outage("a", 0, 1), "at": 20 * 60})
    told = fleetsim("replay", "t.jsonl", "--nodes", 400, "--quiet").stderr
    assert "synthetic training load wants 380 of 400 nodes" in told

    def lost(*options):
        return as_recorded(fleetsim, "--nodes", 400, *options)["lost_gpu_hours"]

    assert lost() == pytest.approx(32 * 8 * (20 + 10) / 60)
    assert lost("--workload", "{nodes: 4, restart: 40m}") == pytest.approx(4 * 8)
    assert lost("--workload", fleetsim.write("w.yaml", "fill: 100%")) > 16 * 8 * 23
    assert lost("--workload", "none") is None
    jobs = fleetsim.write("j.yaml", "jobs: [{name: mine, nodes: 3}]")
    assert lost("--workload", jobs) == pytest.approx(3 * 8 * 20 / 60)


def test_no_signal_is_charged_to_the_synthetic_load(fleetsim):
    trace(fleetsim, *(xid(5, 13, node) for node in "abc"))
    summary = fleetsim.summary("replay", "t.jsonl", "--policy", "fleethealth", "--nodes", 400)
    assert summary["verdicts"] == 0 and summary["goodput"] is not None


@pytest.mark.parametrize(
    ("world", "hours"),
    [
        ("drain: 0s", 72),
        ("ticket: 4h", 4),
        ("version: 1\nworld: {ticket: 5h}", 5),
        ("ticket: 4h\ninference: {repair_scale: 0.5}", 36),
        ("inference: {outlook: gloomy}", 144),
    ],
)
def test_a_site_gives_its_own_repair_times(fleetsim, world, hours):
    trace(fleetsim, outage("a", 1, 3))
    summary = as_recorded(fleetsim, "--world", fleetsim.write("w.yaml", world))
    assert summary["out_of_service_node_hours"] == hours


@pytest.mark.parametrize("cleared", [False, True])
def test_two_halves_make_the_whole(fleetsim, cleared):
    events = [outage("a", 1, 2), outage("b", 4, 3), outage("c", 5, 1), outage("a", 9, 1)]
    if cleared:
        events += [{**event, "at": event["until"], "clears": True} for event in events]
        events = [{k: v for k, v in event.items() if k != "until"} for event in events]
    trace(fleetsim, *sorted(events, key=lambda event: event["at"]))
    first, second = (as_recorded(fleetsim, "--nodes", 3, end, "5d") for end in ("--to", "--from"))
    assert (first["faults"], first["out_of_service_node_hours"]) == (2, 3 * 24)
    assert (second["faults"], second["out_of_service_node_hours"]) == (3, 4 * 24)
    assert first["nodes"] == second["nodes"] == 3 and first["duration_s"] == 5 * DAY


def test_a_period_by_date(fleetsim):
    trace(fleetsim, *(xid(f"2025-03-0{day}T12:00:00Z", 79) for day in (1, 4, 8)))
    summary = fleetsim.summary("replay", "t.jsonl", "--from", "2025-03-02", "--to", "2025-03-06")
    assert (summary["faults"], summary["duration_s"]) == (1, 4 * DAY)


def test_a_larger_fleet_keeps_the_downtime_of_each_node(fleetsim):
    trace(fleetsim, *(outage(f"n{n}", 10 * n, 2) for n in range(10)))
    small = as_recorded(fleetsim, "--nodes", 20)
    large = as_recorded(fleetsim, "--nodes", 20, "--scale-to", 1000)
    assert large["nodes"] == 1000 and large["synthetic"] and not small["synthetic"]
    assert large["out_of_service_node_hours"] == pytest.approx(50 * 10 * 48)
    assert large["peak_out_of_service"] < 35, "the copies must not fail in step"
    assert as_recorded(fleetsim, "--nodes", 20, "--scale-to", 33)["nodes"] == 33


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--from", "9d"], "--from: t.jsonl ends at 4d"),
        (["--from", "2d", "--to", "1d"], "must end after 2d"),
        (["--to", "2025-01-01"], "has no dates"),
        (["--from", "soon"], "--from"),
        (["--nodes", 5, "--scale-to", 4], "fewer than"),
        (["--workload", "heavy"], "is not a file"),
        (["--workload", "{fil: 1}"], "did you mean 'fill'"),
        (["--world", "w.yaml"], "w.yaml:2: unknown key 'tickett'"),
        (["--world", "absent.yaml"], "absent.yaml"),
    ],
)
def test_bad_options(fleetsim, options, cause):
    fleetsim.write("w.yaml", "drain: 1s\ntickett: 1h\n")
    records = trace(fleetsim, outage("a", 1, 3))
    assert cause in fleetsim("replay", records, *options, status=2).stderr


@pytest.mark.parametrize("signal", [xid(DAY - HOUR, 92), xid(DAY + HOUR, 92)])
def test_as_recorded_keeps_an_outage_that_follows_a_signal_and_another_outage(fleetsim, signal):
    first = outage("a", 1, 1) | {"until": DAY + HOUR}
    second = outage("a", 1, 1, "single bit ECC") | {"at": DAY + 2 * HOUR, "until": DAY + 5 * HOUR}
    trace(fleetsim, first, signal, second)
    assert as_recorded(fleetsim)["out_of_service_node_hours"] == 4
