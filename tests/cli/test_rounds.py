"""A recorded signal that is only counted takes no round, and that must change nothing."""

import json
import random

import pytest


def synthetic_signals():
    luck = random.Random(1)
    at = 0
    for _ in range(4000):
        at += luck.choice([0, 0, 1, 7, 30])
        (kind,) = luck.choices(["app_fault", "link_flap", "memory_ecc"], [60, 39, 1])
        job = {"job": f"j{luck.randrange(500)}"} if kind == "app_fault" else {}
        yield {"at": at, "node": f"n{luck.randrange(60)}", "kind": kind, **job}


@pytest.mark.parametrize("policy", ["default", "fleethealth", "escalation"])
def test_a_round_for_every_signal_gives_the_same_log(fleetsim, policy):
    def log(signals):
        trace = fleetsim.write("t.jsonl", "\n".join(map(json.dumps, signals)))
        return fleetsim("replay", trace, "--nodes", 60, "--policy", policy).stdout

    def after_an_idle_clear(signal):
        place = {"at": signal["at"], "node": signal["node"]}
        return [{**place, "kind": "condition", "name": "never-raised", "clears": True}, signal]

    plain = log(synthetic_signals())
    assert plain.count("-> Cordoned") > 10
    assert log(each for one in synthetic_signals() for each in after_an_idle_clear(one)) == plain
