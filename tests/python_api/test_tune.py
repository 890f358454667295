"""`tune`, here and on an executor, and an optimiser's use of the evaluator."""

import pickle
import runpy
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import fleetsim
import pytest

FAULT = {"kind": "xid", "code": 48, "cured_by": "reboot", "per_1000_node_days": 60}
FLEET = {"duration": "20d", "fleet": [{"nodes": "n[1-16]"}], "random_faults": [FAULT]}
POLICY = {"rules": [{"name": "gpu", "match": {"xid": 48}, "then": "repair"}]}
POLICY["ladder"] = ["reset", "reboot"]
EXAMPLE = Path(__file__).resolve().parents[2] / "examples/python/optuna_search.py"


def test_a_policy_in_memory_is_tuned_into_a_file_that_stands_alone():
    vary = {"policy.test": ["long", "quick"]}
    tuning = fleetsim.tune(FLEET, POLICY, storms=100, vary=vary, out="tuned.yaml")
    assert tuning.improved and "policy.test" in list(tuning.edits["key"])
    assert tuning.policy == Path("tuned.yaml").read_text()
    compared = fleetsim.compare(FLEET, POLICY, "tuned.yaml", seeds=tuning.summary["seeds"])
    gain = -compared.summary["difference"][tuning.summary["judged_by"]]
    assert tuning.edits["gain"].sum() == pytest.approx(gain)
    assert set(tuning.decisions["side"]) == {"baseline", "candidate"}
    assert len(tuning.plot().patches) == len(tuning.edits) + len(tuning.rejected)
    copy = pickle.loads(pickle.dumps(tuning))
    assert (copy.policy, str(copy), copy.html()) == (tuning.policy, str(tuning), tuning.html())


def test_an_executor_with_no_files_gives_the_same_result():
    records = EXAMPLE.parents[2] / "traces/synthetic-outages.csv"
    Path("today.yaml").write_text("extends: probation")
    options = {"nodes": 32, "storms": 100}
    here = fleetsim.tune(records, "today.yaml", **options)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        there = fleetsim.tune(records, "today.yaml", executor=pool, **options)
    assert there.summary == here.summary and there.summary["runs"] > 100
    assert there.policy == here.policy and "extends: today.yaml" in there.policy


def test_a_file_saved_from_another_folder_finds_the_original(monkeypatch):
    Path("today.yaml").write_text("extends: probation")
    tuning = fleetsim.tune(FLEET, "today.yaml", keep="policy")
    Path("below").mkdir()
    monkeypatch.chdir("below")
    tuning.save("tuned.yaml")
    assert 'extends: "../today.yaml"' in Path("tuned.yaml").read_text()


def test_saving_keeps_a_file_that_was_edited():
    tuning = fleetsim.tune(FLEET, "probation", keep="policy")
    path = tuning.save(tuning.save(Path("tuned.yaml")))
    edited = path.read_text() + "budget: {max_unavailable: 3}\n"
    path.write_text(edited)
    with pytest.raises(fleetsim.InputError, match="has changed since tune wrote it"):
        tuning.save(path)
    assert path.read_text() == edited


def test_a_class_cannot_be_tuned():
    class Idle:
        def reply(self, message):
            return None

    with pytest.raises(fleetsim.InputError, match="a controller has no settings"):
        fleetsim.tune(FLEET, Idle)


def test_the_objective_of_the_optuna_example_tells_settings_apart():
    class Trial:
        def __init__(self, pick):
            self.suggest_int = lambda name, low, high: pick(low, high)

    example = runpy.run_path(str(EXAMPLE))
    evaluator = example["make_evaluator"]()
    tight, roomy, again = (example["objective"](evaluator, Trial(end)) for end in (min, max, min))
    assert roomy < tight == again
