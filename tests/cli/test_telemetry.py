"""The detector inside a run: synthetic telemetry, and recorded metrics."""

import pytest

SCENARIO = """\
version: 1
policy: {extends: default, rules: [{name: odd, match: {kind: outlier}, then: repair}]}
duration: 3h
fleet: [{nodes: "n[1-6]"}]
jobs: [{name: train, nodes: 6, checkpoint: {every: 20m, takes: 5m}, restart: 10m}]
telemetry:
  synthetic: {metrics: [power, nvlink_bandwidth], every: 20s}
"""
FAULT = "faults: [{at: 30m, node: n2, effect: slows, cured_by: reset, signature: {power: 0.6}}]\n"


def events(fleetsim, text, event, *options):
    lines = fleetsim.lines("run", fleetsim.write("s.yaml", text), "--format", "jsonl", *options)
    return [line for line in lines if line["event"] == event]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_phases_noise_and_gaps_convict_nobody(fleetsim, seed):
    rough = ["--set", "telemetry.synthetic.noise=15%", "--set", "telemetry.synthetic.gaps=20%"]
    assert events(fleetsim, SCENARIO, "outlier", "--seed", seed, *rough) == []


@pytest.mark.parametrize("gaps", ["30%", "60%"])
def test_lost_scrapes_are_not_silence(fleetsim, gaps):
    sparse = ["--set", "telemetry.synthetic.every=60s", "--set", f"telemetry.synthetic.gaps={gaps}"]
    assert events(fleetsim, SCENARIO.replace("3h", "10d"), "outlier", *sparse) == []


def test_a_recording_warns_of_what_it_left_out(fleetsim):
    rows = [f"{at},n{node},5,{'' if node else 7}" for at in range(0, 900, 10) for node in range(5)]
    fleetsim.write("m.csv", "\n".join(["at,node,load,rare", *rows]))
    text = SCENARIO.split("fleet:")[0] + "telemetry: {recorded: m.csv}"
    assert "fewer than 3 machines: rare" in fleetsim("run", fleetsim.write("s.yaml", text)).stderr


def test_a_signature_is_found_repaired_and_then_cleared(fleetsim):
    found, cleared = events(fleetsim, SCENARIO + FAULT, "outlier")
    assert (found["node"], found["metric"], found["outcome"]) == ("n2", "power", "set")
    assert found["reason"].startswith("low, score ")
    assert 1800 + 240 < found["at"] < 1800 + 400
    *_, back = events(fleetsim, SCENARIO + FAULT, "transition")
    assert (back["node"], back["to"]) == ("n2", "Healthy")
    assert cleared["outcome"] == "cleared"
    assert cleared["at"] > back["at"] + 600 + 240


def test_a_fault_that_the_repair_missed_is_found_again(fleetsim):
    stubborn = FAULT.replace("cured_by: reset", "slips: 100%")
    outcomes = [line["outcome"] for line in events(fleetsim, SCENARIO + stubborn, "outlier")]
    assert outcomes.count("set") >= 2
    assert "cleared" not in outcomes


def test_the_detector_takes_its_settings(fleetsim):
    slow = ["--set", "telemetry.detector.continuity=15m"]
    assert events(fleetsim, SCENARIO + FAULT, "outlier", *slow)[0]["at"] > 1800 + 900
    deaf = ["--set", "telemetry.detector.min_effect=90%"]
    assert events(fleetsim, SCENARIO + FAULT, "outlier", *deaf) == []


def test_replicas_of_a_serving_job_are_peers(fleetsim):
    serving = SCENARIO.replace("checkpoint: {every: 20m, takes: 5m}", "kind: serving")
    fault = FAULT.replace("slows", "none")
    assert events(fleetsim, serving + fault, "outlier")[0]["node"] == "n2"


def test_a_signature_that_nothing_samples_draws_a_warning(fleetsim):
    path = fleetsim.write("s.yaml", SCENARIO + FAULT.replace("power", "powr"))
    assert "a signature moves 'powr'" in fleetsim("run", path).stderr


def test_recorded_metrics_give_the_fleet_the_start_and_signals(fleetsim):
    rows = [
        f"2025-03-04T10:{minute:02}:00Z,m{node},{20 if node == 3 and 10 <= minute < 30 else 50}"
        for minute in range(60)
        for node in range(5)
    ]
    fleetsim.write("data/m.csv", "\n".join(["when,box,speed", *rows]))
    [alone] = fleetsim.lines("detect", "data/m.csv", "--map", "node=box", "--format", "jsonl")
    text = (
        SCENARIO.split("fleet:")[0] + "telemetry: {recorded: {path: data/m.csv, map: {node: box}}}"
    )
    found, cleared = events(fleetsim, text, "outlier")
    assert (found["at"], found["node"], found["metric"]) == (alone["at"], "m3", "speed")
    assert cleared["at"] == alone["until"]
    summary = fleetsim.summary("run", "s.yaml")
    assert (summary["nodes"], summary["repairs"]) == (5, 1)


@pytest.mark.parametrize(
    ("telemetry", "message"),
    [
        ("{detector: {continuity: 1m}}", "needs 'synthetic' or 'recorded'"),
        ("{synthetic: {evry: 1s}}", "did you mean 'every'"),
        ("{synthetic: {every: 0s}}", "every"),
        ("{synthetic: {metrics: [power, power]}}", "each once"),
        ("{recorded: absent.csv}", "absent.csv"),
        ("{recorded: two.csv}", "fewer than 3 machines"),
    ],
)
def test_bad_telemetry_is_refused_at_its_line(fleetsim, telemetry, message):
    fleetsim.write("two.csv", "at,node,load\n0,n1,50\n0,n2,50\n")
    text = SCENARIO.split("telemetry:")[0] + f"telemetry: {telemetry}\n"
    error = fleetsim("run", fleetsim.write("s.yaml", text), status=2).stderr
    assert "s.yaml:6" in error
    assert message in error
