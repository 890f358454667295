"""`fleethealth` decides what its reference model does: NAME.decisions, beside each NAME.yaml."""

from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parents[1] / "conformance").glob("*.yaml"))


def pinned_words(record):
    event = record["event"]
    if event == "transition":
        action = [record["action"]] if record["to"] == "Remediating" else []
        return [record["node"], record["from"], record["to"], *action]
    if event == "verdict" and record["blames"] != "node":
        return [record["blames"], record["subject"]]
    return [record["node"]] if event == "blocked" else None


def test_no_case_has_gone_missing():
    assert len(CASES) == 41


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_decides_as_the_reference_model(fleetsim, case):
    decided = [
        " ".join([str(record["at"]), record["event"], *words])
        for record in fleetsim.lines("run", case, "--format", "jsonl")
        if (words := pinned_words(record))
    ]
    assert decided == case.with_suffix(".decisions").read_text().splitlines()
