"""What `fleetsim detect` reads, leaves out and refuses."""

import json

import pytest
from metric_tables import scaled, table


def test_a_column_of_text_is_named(fleetsim):
    text = table(lambda node, at: "5,trainer", header="at,node,load,role")
    told = fleetsim("detect", fleetsim.write("m.csv", text)).stderr
    assert "text, so not compared (see --group-by): role" in told


def test_a_partial_answer_from_prometheus_must_be_accepted(fleetsim):
    values = [[1741082400 + 60 * minute, "300"] for minute in range(60)]
    series = [
        {"metric": {"__name__": "load", "Hostname": host}, "values": values} for host in "abc"
    ]
    path = fleetsim.write("p.json", json.dumps({"data": {"result": series}, "warnings": ["cut"]}))
    assert "partial answer: cut" in fleetsim("detect", path, status=2).stderr
    assert "partial answer: cut" in fleetsim("detect", path, "--skip-bad").stdout


def test_a_machine_with_no_usable_value_is_named(fleetsim):
    path = fleetsim.write("m.csv", table(lambda node, _: 1e30 if node == 3 else 5))
    lines = fleetsim.lines("detect", path, "--format", "jsonl")
    assert lines == [{"event": "warning", "message": "left out, with no usable value: load of n3"}]


@pytest.mark.parametrize("cell", ["NaN", "[N/A]"])
@pytest.mark.parametrize("form", ["wide", "long", "prometheus"])
def test_a_machine_whose_values_are_all_missing_is_named(fleetsim, form, cell):
    cells = ["5", "5", "5", cell, "5"]
    result = [
        {
            "metric": {"__name__": "load", "Hostname": f"n{node}"},
            "values": [[1741082400 + at, value] for at in range(0, 1200, 10)],
        }
        for node, value in enumerate(cells)
    ]
    text = {
        "wide": table(lambda node, _: cells[node]),
        "long": table(lambda node, _: f"load,{cells[node]}", header="at,node,metric,value"),
        "prometheus": json.dumps({"status": "success", "data": {"result": result}}),
    }[form]
    lines = fleetsim.lines("detect", fleetsim.write("m.txt", text), "--format", "jsonl")
    assert lines == [{"event": "warning", "message": "left out, with no value at all: load of n3"}]


@pytest.mark.parametrize("name", ["sent", "node_network_transmit_bytes_total"])
def test_counters_become_rates_across_a_reset(detect, name):
    def value(node, at):
        total = 10**15 * (node + 1) + 10**9 * (at if node != 2 else min(at, 150 + at // 2))
        return 10**9 * (at - 600) if node == 0 and at >= 600 else total

    [line] = detect(table(value, header=f"at,node,{name}"))
    assert (line["node"], line["value"], line["peers_value"]) == ("n2", 5e8, 1e9)


def test_prometheus_series_name_the_gpu_and_the_time(fleetsim):
    result = [
        {
            "metric": {"__name__": "DCGM_FI_DEV_POWER_USAGE", "Hostname": host, "gpu": str(gpu)},
            "values": [
                [1741082400 + at, "300" if (host, gpu) == ("b", 2) else "600"]
                for at in range(0, 600, 15)
            ],
        }
        for host in "ab"
        for gpu in range(4)
    ]
    answer = {"status": "success", "data": {"resultType": "matrix", "result": result}}
    path = fleetsim.write("power.json", json.dumps(answer))
    [line] = fleetsim.lines("detect", path, "--metrics", "power", "--format", "jsonl")
    assert (line["node"], line["gpu"], line["at"]) == ("b", "2", 345)
    assert line["time"] == "2025-03-04T10:05:45Z"


@pytest.mark.parametrize(
    ("extra", "options", "message"),
    [
        ("", ["--metrics", "load,lod"], "m.csv: no samples of 'lod'"),
        ("", ["--group-by", "role"], "m.csv: no column or label 'role'"),
        ("", ["--map", "gpu=card"], "card"),
        ("", ["--threshold", "-1"], "--threshold"),
        ("", ["--min-effect", "18"], "not a share"),
        ("", ["--continuity", "soon"], "--continuity"),
        ("1200,n0,fast\n", [], "m.csv:602"),
        ("2025-03-04T10:00:00Z,n0,1\n", [], "m.csv:602"),
    ],
)
def test_bad_input_is_refused(fleetsim, extra, options, message):
    path = fleetsim.write("m.csv", table(scaled({})) + extra)
    assert message in fleetsim("detect", path, *options, status=2).stderr
