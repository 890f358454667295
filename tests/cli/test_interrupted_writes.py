"""A kill or a full disk in the middle of a write leaves the earlier file whole."""

import os
import resource
import signal
import subprocess
from functools import partial

import pytest

# A limit on file size cuts a write short at a chosen byte and raises SIGXFSZ. fleetsim ignores that
# and sees a failed write, as on a full disk. With this preloaded, the signal kills it on the spot.
NO_IGNORING = 'extern "C" void* signal(int, void*) { return nullptr; }'
SIGNAL_BEFORE_RENAME = """
extern "C" int raise(int);
extern "C" int renameat(int, const char*, int, const char*);
extern "C" int rename(const char* from, const char* to) {
  raise(NUMBER);
  return renameat(-100, from, -100, to);
}"""
SCENARIO = """\
policy: fleethealth
duration: 9d
fleet: "n-[1-8]"
jobs: {name: j, nodes: 4}
random_faults: {kind: off_bus, per_1000_node_days: 100, cured_by: reboot}
"""
COMPARE = "compare s.yaml --baseline none --candidate fleethealth --seeds 2"
SWEEP = "sweep s.yaml --seeds 4 --set policy.budget.max_unavailable=1..3"
WRITERS = {
    "golden": ("check s.yaml --update", "s.golden"),
    "junit": ("check s.yaml --update --junit out", "out"),
    "summary": ("run s.yaml --summary out", "out"),
    "run report": ("run s.yaml --report out", "out"),
    "compare report": (f"{COMPARE} --report out", "out"),
    "sweep report": (f"{SWEEP} --report out", "out"),
    "sweep front": (f"{SWEEP} --pareto goodput,repairs --front out", "out"),
}


@pytest.fixture(scope="module")
def no_ignoring(tmp_path_factory):
    library = tmp_path_factory.mktemp("preload") / "no_ignoring.so"
    command = ["c++", "-shared", "-fPIC", "-xc++", "-", "-o", library]
    subprocess.run(command, input=NO_IGNORING, text=True, check=True)
    return library


@pytest.fixture(params=["kill", "full disk"])
def interrupt(request, fleetsim, no_ignoring):
    """Runs a command until a file reaches `size` bytes."""

    def run(command, size):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

        if request.param == "kill":
            environment = {**os.environ, "LD_PRELOAD": str(no_ignoring)}
            fleetsim(*command.split(), preexec_fn=limit, env=environment, status=-signal.SIGXFSZ)
        else:
            result = fleetsim(*command.split(), preexec_fn=limit, status=2)
            assert "cannot write" in result.stdout + result.stderr
        assert not list(fleetsim.folder.glob(".*"))

    fleetsim.write("s.yaml", SCENARIO)
    return run


@pytest.mark.parametrize("writer", WRITERS)
def test_the_earlier_file_stays_whole(fleetsim, interrupt, writer):
    command, name = WRITERS[writer]
    fleetsim(*command.split())
    size = (fleetsim.folder / name).stat().st_size
    fleetsim.write(name, "earlier\n")
    interrupt(command, size // 2)
    assert (fleetsim.folder / name).read_text() == "earlier\n"
    fleetsim(*command.split())
    assert (fleetsim.folder / name).stat().st_size > size // 2


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_waits_until_the_new_file_is_in_place(fleetsim, tmp_path_factory, number):
    library = tmp_path_factory.mktemp("preload") / "signalling.so"
    source = SIGNAL_BEFORE_RENAME.replace("NUMBER", str(int(number)))
    command = ["c++", "-shared", "-fPIC", "-xc++", "-", "-o", library]
    subprocess.run(command, input=source, text=True, check=True)
    environment = {**os.environ, "LD_PRELOAD": str(library)}
    run = ("run", fleetsim.write("s.yaml", SCENARIO), "--summary", "out")
    heed = partial(signal.signal, number, signal.SIG_DFL)  # A background job inherits SIG_IGN.
    fleetsim(*run, env=environment, status=-number, preexec_fn=heed)
    assert sorted(path.name for path in fleetsim.folder.iterdir()) == ["out", "s.yaml"]


@pytest.mark.parametrize("share", [0.2, 0.8], ids=["rewriting", "appending"])
def test_a_sweep_keeps_its_earlier_rows_and_resumes(fleetsim, interrupt, share):
    whole = fleetsim(*SWEEP.split()).stdout
    earlier = "".join(whole.splitlines(keepends=True)[:5])
    rows = fleetsim.folder / fleetsim.write("rows.csv", earlier)
    interrupt(f"{SWEEP} --out rows.csv", int(share * len(whole)))
    assert rows.read_text().startswith(earlier)
    fleetsim(*SWEEP.split(), "--out", "rows.csv")
    assert rows.read_text() == whole
