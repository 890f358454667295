"""The default method of `fleetsim detect`, on synthetic series."""

import random

import pytest
from metric_tables import named, scaled, table


def test_one_of_five_is_convicted_after_the_continuity(detect):
    [line] = detect(table(scaled({3: 0.5})))
    assert (line["event"], line["node"], line["metric"]) == ("outlier", "n3", "load")
    assert line["kind"] == "low"
    assert line["since"] == 300
    assert 540 <= line["at"] <= 590
    assert line["value"] == pytest.approx(line["peers_value"] / 2, rel=0.15)


@pytest.mark.parametrize(("nodes", "bad"), [(3, [0]), (5, [1, 4]), (12, [0, 1, 2, 3])])
def test_bad_machines_do_not_hide_each_other(detect, nodes, bad):
    healthy = {node: 0.96 + 0.04 * (node % 3) for node in range(nodes)}
    lines = detect(table(scaled(healthy | dict.fromkeys(bad, 0.6)), nodes))
    assert named(lines) == [f"n{node}" for node in bad]


def test_a_small_lasting_difference_is_no_fault_unless_asked(detect):
    text = table(scaled({2: 1.03}, start=0, noise=0), 16)
    assert detect(text) == []
    assert named(detect(text, "--min-effect", "2%")) == ["n2"]
    assert named(detect(text, "--method", "minder")) == ["n2"]


def test_a_spike_shorter_than_the_continuity_is_no_fault(detect):
    text = table(scaled({2: 50}, end=480))
    assert detect(text) == []
    [line] = detect(text, "--continuity", "60s")
    assert 480 < line["until"] < 650


def test_separate_spikes_do_not_add_up(detect):
    assert detect(table(lambda node, at: 300 if node == 1 and at % 300 < 180 else 100)) == []


def test_a_hole_in_the_record_is_not_evidence(detect):
    value = scaled({2: 3}, start=200, end=3700)
    assert detect(table(lambda n, at: None if 300 < at < 3600 else value(n, at), 5, 4800)) == []


def test_a_lasting_fault_shows_through_heavy_noise(detect):
    assert named(detect(table(scaled({7: 1.7}, noise=0.2), 12, 2400))) == ["n7"]


def test_a_machine_that_keeps_the_mean_but_not_the_rhythm(detect):
    lines = detect(table(lambda node, at: 50 if node == 4 else 10 + 80 * (at // 10 % 2)))
    assert [(line["node"], line["kind"]) for line in lines] == [("n4", "erratic")]


def test_lost_samples_and_uneven_clocks_change_nothing(detect):
    draw, value = random.Random(2), scaled({5: 0.6})
    rows = [
        f"{at + node * 1.2 + draw.random():.2f},n{node},{value(node, at)}"
        for at in range(0, 1200, 10)
        for node in range(8)
        if draw.random() > 0.1
    ]
    draw.shuffle(rows)
    assert named(detect("\n".join(["at,node,load", *rows]))) == ["n5"]


@pytest.mark.parametrize("method", ["robust", "minder"])
@pytest.mark.parametrize("start", [0, 30, 400])
@pytest.mark.parametrize("continuity", ["1m", "1h"])
def test_since_is_the_onset(detect, method, start, continuity):
    text = table(scaled({3: 2}, start=start), 16, 4800)
    [line] = detect(text, "--method", method, "--continuity", continuity)
    assert (line["since"], line.get("from_first_sample", False)) == (start, start == 0)


@pytest.mark.parametrize("values", [[1, 1, 1, 2], [0, 0, 0, 0, 1, 2, 3], [1, 2, 3]])
def test_few_values_convict_only_the_machine_that_is_stuck(detect, values):
    draw = random.Random(3)
    text = table(
        lambda node, at: values[-1] if node == 2 and at > 9000 else draw.choice(values),
        nodes=16,
        seconds=18000,
        step=60,
    )
    assert named(detect(text)) == ["n2"]


def test_more_false_alarms_can_be_allowed(detect):
    draw = random.Random(3)
    text = table(lambda node, at: draw.choice([0, 100, 100, 100]), 16, 18000, 60)
    assert detect(text) == []
    assert detect(text, "--false-alarms", "1e6") != []


def test_a_warning_is_in_every_form_of_the_result(fleetsim):
    text = table(lambda node, _: "5," + ("7" if node < 2 else ""), header="at,node,load,rare")
    path = fleetsim.write("m.csv", text)
    warning = "left out, with fewer than 3 machines: rare"
    assert f"warning: {warning}" in fleetsim("detect", path, "--report", "page.html").stdout
    assert warning in (fleetsim.folder / "page.html").read_text()
    lines = fleetsim.lines("detect", path, "--format", "jsonl")
    assert lines == [{"event": "warning", "message": warning}]


def test_roles_are_compared_apart(detect):
    def value(node, _):
        return f"{'loader' if node < 3 else 'trainer'},{200 if node < 3 or node == 9 else 100}"

    text = table(value, 12, header="at,node,role,load")
    assert named(detect(text)) == ["n0", "n1", "n2", "n9"]
    [line] = detect(text, "--group-by", "role")
    assert (line["node"], line["group"], line["peers"]) == ("n9", "role=trainer", 9)


def test_known_limits_excuse_idle_gpus_but_not_another_unit(detect):
    assert detect(table(lambda n, _: 3 * (n == 1), header="at,node,DCGM_FI_DEV_GPU_UTIL")) == []
    gigabytes = table(scaled({1: 0.5}), header="at,node,nvlink_bandwidth")
    assert named(detect(gigabytes)) == ["n1"]


def test_text_gives_the_evidence_and_keeps_names_as_text(fleetsim):
    text = table(lambda node, _: 50 if node == 3 else 100).replace("n3", "n\x1b[2J")
    assert fleetsim("detect", fleetsim.write("m.csv", text)).stdout.splitlines() == [
        "310s  n\\x1b[2J  load  low: 50 against 100 for 4 peers, score 1000.0, "
        "from the first sample",
        "1 outlier among 5 machines, on 1 metric over 19.8 minutes.",
    ]


@pytest.mark.parametrize(
    ("shape", "options", "why"),
    [
        ({"nodes": 2}, [], "fewer than 3 machines"),
        ({"seconds": 50}, [], "fewer than 8 samples"),
        ({"seconds": 200}, [], "continuity of 4m"),
        ({}, ["--method", "minder"], "among 5 machines is at most 2.00"),
    ],
)
def test_it_says_when_it_could_not_have_found_anything(fleetsim, shape, options, why):
    path = fleetsim.write("m.csv", table(scaled({}), **shape))
    result = fleetsim("detect", path, *options, status=2)
    assert result.stdout == ""
    assert "nothing could be compared" in result.stderr
    assert why in result.stderr
