"""Files of version 1 keep their meaning. The samples in tests/compatibility are never rewritten."""

import json

import pytest


@pytest.fixture
def v1(root):
    return root / "tests" / "compatibility" / "v1"


def holds_all_of(today, then):
    """Later versions may add keys."""
    return {key: today.get(key, "absent") for key in then} == then


def test_scenarios_and_policies_still_give_their_goldens(fleetsim, v1):
    assert "2 passed" in fleetsim("check", v1).stdout


@pytest.mark.parametrize("name", ["trace.jsonl", "trace.csv"])
def test_a_trace_reads_and_is_written_as_it_was(fleetsim, v1, name):
    assert fleetsim("import", v1 / name).stdout == (v1 / "trace.jsonl").read_text()


def test_the_summary_keeps_its_keys_and_values(fleetsim, v1):
    then = json.loads((v1 / "summary.json").read_text())
    today = fleetsim.summary("run", v1 / "figures.yaml")
    assert today["policy"].endswith(then.pop("policy"))
    assert holds_all_of(today, then)


def test_the_json_log_keeps_its_keys_and_values(fleetsim, v1):
    then = [json.loads(line) for line in (v1 / "log.jsonl").read_text().splitlines()]
    events = {line["event"] for line in then}
    log = fleetsim.lines("run", v1 / "log.yaml", "--format", "jsonl")
    for new, old in zip((line for line in log if line["event"] in events), then, strict=True):
        old.pop("reason", None)  # Prose may change.
        assert holds_all_of(new, old)
