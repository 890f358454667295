"""What takes a Python process of its own."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from .conftest import ROOT, STORMY, THOR

# Each call would take hours. The other thread can only speak if the GIL is free.
ENDLESS = f"""
import signal, threading, time, fleetsim
signal.signal(signal.SIGINT, signal.default_int_handler)
long = {STORMY!r} | {{"duration": "300000d", "fleet": [{{"nodes": "n[1-50000]"}}]}}
for call in (
    lambda: fleetsim.run(long),
    lambda: fleetsim.sweep(long, seeds=4),
    lambda: fleetsim.compare(long, "default", "none"),
    lambda: fleetsim.explore(seeds=10**10),
):
    threading.Timer(0.4, lambda: print("running", flush=True)).start()
    try:
        call()
    except KeyboardInterrupt:
        print("interrupted", flush=True)
print(fleetsim.run({str(THOR)!r}).passed)
"""


def test_the_gil_is_released_and_ctrl_c_stops_the_work():
    script = subprocess.Popen([sys.executable, "-c", ENDLESS], stdout=subprocess.PIPE, text=True)
    try:
        for _ in range(4):
            assert script.stdout.readline() == "running\n"
            script.send_signal(signal.SIGINT)
            assert script.stdout.readline() == "interrupted\n"
        # Python waits for the library's threads, so an exit shows that they have stopped.
        assert (script.communicate(timeout=120)[0], script.returncode) == ("True\n", 0)
    finally:
        script.kill()


def python(*words, **environment):
    options = {"env": {**os.environ, **environment}, "capture_output": True, "text": True}
    return subprocess.run([sys.executable, *words], check=False, timeout=300, **options)


def test_goldens_run_in_a_users_repository():
    Path("scenarios").mkdir()
    for name in ("good", "changed", "new"):
        shutil.copy(THOR, f"scenarios/{name}.yaml")
    golden = THOR.with_suffix(".golden").read_text()
    Path("scenarios/good.golden").write_text(golden)
    Path("scenarios/orphan.golden").write_text(golden)
    Path("scenarios/changed.golden").write_text(golden.replace("spark-1", "spark-9"))
    Path("test_policy.py").write_text(
        "from fleetsim.testing import golden_tests\ntest_scenario = golden_tests('scenarios')\n"
    )
    report = python("-m", "pytest", "-q").stdout
    assert "3 failed, 1 passed" in report
    assert all(part in report for part in ("[changed.yaml]", "spark-9", "FLEETSIM_UPDATE=1"))
    assert "1 failed, 3 passed" in python("-m", "pytest", "-q", FLEETSIM_UPDATE="1").stdout
    assert Path("scenarios/new.golden").read_text() == golden


def test_finding_no_scenario_fails():
    from fleetsim.testing import golden_tests

    with pytest.raises(ValueError, match="no scenarios"):
        golden_tests(".")


def test_the_worked_example_goes_from_a_log_to_a_decision():
    done = python(ROOT / "examples" / "python" / "log_to_decision.py")
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-1].startswith("Decision: ship")
    assert "<html" in Path("comparison.html").read_text()
    assert Path("comparison.png").read_bytes().startswith(b"\x89PNG")
