"""Synthetic series for `fleetsim detect`."""

import math
import random


def table(value, nodes=5, seconds=1200, step=10, header="at,node,load"):
    """`value(node, at)` gives a row's last cells, or None for no row."""
    rows = [
        f"{at},n{node},{cells}"
        for at in range(0, seconds, step)
        for node in range(nodes)
        if (cells := value(node, at)) is not None
    ]
    return "\n".join([header, *rows]) + "\n"


def scaled(factors, start=300, end=math.inf, noise=0.02):
    """Peers that share a wave, of which some are off by a factor for a while."""
    draw = random.Random(1)

    def value(node, at):
        factor = factors.get(node, 1) if start <= at < end else 1
        return round((100 + 30 * math.sin(at / 50)) * factor * draw.gauss(1, noise), 2)

    return value


def named(lines):
    return sorted({line["node"] for line in lines if line["event"] == "outlier"})
