import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fleetsim
import pytest

from .conftest import BUDGET, STORMY, THOR, WEEK
from .test_frames import HOT


def test_it_gives_the_figures_of_a_replay_though_its_files_are_gone():
    shutil.copy(WEEK, "week.jsonl")
    Path("ours.yaml").write_text("version: 1\nextends: probation\n")
    evaluator = fleetsim.Evaluator("week.jsonl", nodes=32, policy="ours.yaml")
    cases = [({}, None), ({BUDGET: 1}, 2), ({BUDGET: 1, "world.drain": "9m"}, 3)]
    runs = [
        fleetsim.replay("week.jsonl", nodes=32, policy="ours.yaml", set=settings, seed=seed)
        for settings, seed in cases
    ]
    Path("week.jsonl").unlink()
    Path("ours.yaml").unlink()
    for case, run in zip(cases, runs, strict=True):
        assert evaluator.evaluate(*case).items() <= run.summary.items()
    assert len({run.digest for run in runs}) == len(cases)


def test_threads_get_the_rows_of_a_sweep():
    table = fleetsim.sweep(STORMY, {BUDGET: [1, 4]}, seeds=3).table
    evaluate = fleetsim.Evaluator(STORMY).evaluate
    with ThreadPoolExecutor(3) as threads:
        found = threads.map(evaluate, [{BUDGET: each} for each in table[BUDGET]], table["seed"])
        assert [each["digest"] for each in found] == list(table["digest"])


def test_a_later_policy_sees_a_metric_that_the_first_did_not_watch():
    Path("heat.csv").write_text("at,node,metric,value\n1,a,temp,95\n2,b,temp,40\n")
    Path("xids.csv").write_text("at,node,kind\n5,b,off_bus\n")
    inputs, settings = ["heat.csv", "xids.csv"], {"policy.rules": [HOT]}
    figures = fleetsim.Evaluator(inputs, nodes=8).evaluate(settings)
    run = fleetsim.replay(inputs, nodes=8, set=settings)
    assert "a" in set(run.decisions.query("event == 'transition'")["node"])
    assert figures["digest"] == run.digest


def test_bad_input_is_refused():
    with pytest.raises(fleetsim.InputError, match="one scenario"):
        fleetsim.Evaluator([THOR, STORMY])
    evaluator = fleetsim.Evaluator(STORMY)
    with pytest.raises(fleetsim.InputError, match="tickt"):
        evaluator.evaluate({"world.tickt": "1d"})
    with pytest.raises(fleetsim.InputError, match="seed: '-1'"):
        evaluator.evaluate(seed=-1)
