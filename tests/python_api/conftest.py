"""Finds the package that was built beside the command."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("FLEETSIM", ROOT / "build" / "fleetsim")).resolve()
THOR = ROOT / "scenarios" / "thor-switch-flap.yaml"
WEEK = ROOT / "traces" / "synthetic-week.jsonl"
STORMY = {
    "duration": "60d",
    "fleet": [{"nodes": "gpu-[1-64]"}],
    "jobs": [{"name": "train", "nodes": 48, "checkpoint": {"every": "1h", "takes": "2m"}}],
    "world": {"ticket": "2d"},
    "random_faults": [{"kind": "off_bus", "per_1000_node_days": 20, "cured_by": "reboot"}],
}
BUDGET = "policy.budget.max_unavailable"

if not os.environ.get("FLEETSIM_INSTALLED"):
    sys.path.insert(0, str(COMMAND.parent / "python"))
    os.environ["PYTHONPATH"] = sys.path[0]  # For workers and scripts.
os.environ["MPLBACKEND"] = "agg"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*words, status=0):
    done = subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done.stdout
