"""`--method minder` against a naive implementation of the published steps."""

import math
import random
import statistics

import pytest

WINDOW = 8


def embed(window):
    inner = [statistics.median(window[k - 1 : k + 2]) for k in range(1, WINDOW - 1)]
    smooth = [inner[0], *inner, inner[-1]]
    return [
        math.sqrt((2 if order else 1) / WINDOW)
        * sum(x * math.cos(math.pi * order * (k + 0.5) / WINDOW) for k, x in enumerate(smooth))
        for order in range(4)
    ]


def candidate(series, times, threshold):
    points = {}
    for node, samples in series.items():
        known = [at for at in samples if at <= times[-1]]
        if known and max(known) >= times[0]:
            nearest = [min(known, key=lambda at, t=t: abs(at - t)) for t in times]
            points[node] = embed([samples[at] / 1500 for at in nearest])
    sums = {node: sum(math.dist(p, q) for q in points.values()) for node, p in points.items()}
    top = max(sums, key=sums.get)
    score = (sums[top] - statistics.fmean(sums.values())) / statistics.pstdev(sums.values())
    return (top, score) if score > threshold else (None, 0)


def naive(series, times, threshold, continuity):
    findings, leader, since, convicted = [], None, 0, False
    for end in range(WINDOW, len(times) + 1):
        at = times[end - 1]
        node, score = candidate(series, times[end - WINDOW : end], threshold)
        if node != leader:
            if convicted:
                findings[-1]["until"] = at
            leader, since, convicted = node, at, False
        if node and not convicted and at - since >= continuity:
            convicted = True
            score = pytest.approx(score, rel=1e-3)
            findings.append({"node": node, "at": at, "until": None, "score": score})
    return findings


def drawn_series(seed, times):
    """Spells of every size, so that z-scores land on both sides of the threshold."""
    draw = random.Random(seed)
    series = {}
    for node in range(draw.choice([12, 19, 35])):
        start, factor = draw.uniform(0, 1000), draw.uniform(0.7, 0.97) if node < 3 else 1
        series[f"n{node}"] = {
            at: round(draw.gauss(600, 12) * (factor if start < at < start + 400 else 1), 2)
            for at in times[15 if node == 5 else 0 :]
            if draw.random() > 0.05
        }
    return series


@pytest.mark.parametrize("seed", range(9))
def test_same_findings_as_the_naive_steps(fleetsim, seed):
    times = list(range(0, 1200, 10))
    series = drawn_series(seed, times)
    threshold, continuity = [(3, 60), (2, 0), (2.5, 120)][seed % 3]
    rows = [f"{at},{node},{x}" for node, samples in series.items() for at, x in samples.items()]
    path = fleetsim.write("power.csv", "\n".join(["at,node,power", *rows]))
    expected = naive(series, times, threshold, continuity)
    assert expected
    options = ["--method=minder", f"--threshold={threshold}", f"--continuity={continuity}s"]
    options.append("--false-alarms=1e30")  # The published steps do not allow for chance.
    for widest in ["portable", "avx2", "avx512"]:
        lines = fleetsim.lines("detect", path, *options, "--format=jsonl", "--instructions", widest)
        assert [{key: line.get(key) for key in expected[0]} for line in lines] == expected
