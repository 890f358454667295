"""Each way to install, tried from outside the checkout. `./dev package` runs this.

Every build lies one folder below its sources, as build/ does, so ccache serves them all.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
THOR = "thor-switch-flap.yaml"
RUNS = [[THOR], [THOR, "--policy", "probation", "--set", "expect=null"]]
IN_PYTHON = f"""
import fleetsim, numpy, sys
assert fleetsim.__file__.startswith(sys.prefix) and int(numpy.__version__.split(".")[0]) >= 2
print(fleetsim.run("{THOR}").digest)
print(fleetsim.run("{THOR}", policy="probation").digest)
"""


def call(*words, status=0, env=None, **options):
    done = subprocess.run(
        [str(word) for word in words],
        env={**os.environ, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
        **options,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


@pytest.fixture(autouse=True)
def outside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    shutil.copy(ROOT / "scenarios" / THOR, tmp_path)


def digests(command):
    found = []
    for words in RUNS:
        call(command, "run", *words, "--summary", "summary.json")
        found.append(json.loads(Path("summary.json").read_text())["digest"])
    assert found[0] != found[1]
    return found


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it stands, committed, without what git ignores."""
    copy = tmp_path_factory.mktemp("repository")
    ignored = shutil.ignore_patterns(".git", "__pycache__")
    for path in ROOT.iterdir():
        if path.name.startswith((".", "build")):
            continue
        if path.is_dir():
            shutil.copytree(path, copy / path.name, ignore=ignored)
        else:
            shutil.copy(path, copy)
    shutil.copy(ROOT / ".gitignore", copy)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Test"]):
        call("git", *words, cwd=copy)
    return copy


@pytest.fixture
def pip(tmp_path):
    """Of a new environment, which borrows this one's NumPy and build tools."""
    call(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "env")
    (tmp_path / "tmp").mkdir()
    settings = {
        "CCACHE_BASEDIR": str(tmp_path.parent),
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "CXX": "c++",
        "SKBUILD_BUILD_DIR": "build",
        "CMAKE_BUILD_PARALLEL_LEVEL": str(len(os.sched_getaffinity(0))),
        "TMPDIR": str(tmp_path / "tmp"),
    }
    offline = ["--no-build-isolation", "--no-index", "--no-cache-dir"]
    return lambda *words: call("env/bin/python", "-m", "pip", *words, *offline, env=settings)


def check_environment():
    expected = digests(BUILD / "fleetsim")
    assert digests("env/bin/fleetsim") == expected
    assert call("env/bin/python", "-c", IN_PYTHON).split() == expected
    [package] = Path("env/lib").glob("python*/site-packages/fleetsim")
    assert (package / "py.typed").exists() and (package / "_native.pyi").exists()


def test_a_wheel_which_passes_the_python_tests_under_numpy_2(repository, pip):
    pip("wheel", "--no-deps", repository)
    pip("install", *Path().glob("fleetsim-*.whl"))
    shutil.rmtree(repository / "build")
    check_environment()
    installed = {"FLEETSIM": os.path.abspath("env/bin/fleetsim"), "FLEETSIM_INSTALLED": "1"}
    tests = [ROOT / "tests" / "python_api", "-q", "-p", "no:cacheprovider"]
    call("env/bin/python", "-m", "pytest", *tests, env=installed)


def test_a_git_url(repository, pip):
    pip("install", f"git+{repository.as_uri()}")
    check_environment()


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    """The package, and the /usr that it unpacks to."""
    folder = tmp_path_factory.mktemp("deb")
    call("cpack", "-B", folder, cwd=BUILD)
    [package] = folder.glob("fleetsim_*.deb")
    call("dpkg-deb", "--extract", package, folder / "root")
    return package, folder / "root" / "usr"


def test_the_deb(deb):
    package, usr = deb
    depends = call("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libyaml-cpp", "libcctz", "tzdata"))
    assert "Inst fleetsim" in call("apt-get", "--simulate", "install", package)
    assert digests(usr / "bin" / "fleetsim") == digests(BUILD / "fleetsim")


def test_the_example_controller_builds_against_the_deb_and_decides_as_the_simulator_does(deb):
    shutil.copytree(ROOT / "examples" / "controller", "example")
    call("cmake", "-S", "example", "-B", "build", f"-DCMAKE_PREFIX_PATH={deb[1]}")
    call("cmake", "--build", "build")
    events = Path("example/events.txt").read_text()
    printed = call("build/controller", "fleethealth", "gpu-1", "gpu-2", "gpu-3", input=events)
    moves = [line.split()[:5] for line in printed.splitlines() if " transition " in line]

    lines = [line.split() for line in events.splitlines()]
    scenario = {
        "version": 1,
        "policy": "fleethealth",
        "fleet": [{"nodes": "gpu-[1-3]"}],
        "world": {"drain": "1m", "actions": {"reset": "1m"}, "tests": {"burn_in": "1m"}},
        "events": [{"at": f"{at}s", "node": node, "kind": kind} for at, node, kind in lines],
    }
    Path("same.yaml").write_text(json.dumps(scenario))
    log = call(BUILD / "fleetsim", "run", "same.yaml", "--format", "jsonl").splitlines()
    simulated = [json.loads(line) for line in log if '"event":"transition"' in line]
    assert len(moves) == 15
    assert moves == [[f"{d['at']}s", d["event"], d["node"], d["from"], d["to"]] for d in simulated]


def configure(finding, target, status=0, without=()):
    Path("CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.22)\nproject(user CXX)\n{finding}\n"
        f"add_executable(user user.cpp)\ntarget_link_libraries(user PRIVATE {target})\n"
    )
    Path("user.cpp").write_text(
        "#include <fleet/repair/controller.hpp>\n#include <fleet/triage/triage.hpp>\n"
        "int main() { return fleet::Names().size(); }\n"
    )
    absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in without]
    return call("cmake", "-S", ".", "-B", "build", *absent, status=status)


def fetching(repository):
    return (
        "include(FetchContent)\n"
        f"FetchContent_Declare(fleetsim GIT_REPOSITORY {repository.as_uri()} GIT_TAG HEAD)\n"
        "FetchContent_MakeAvailable(fleetsim)"
    )


@pytest.mark.parametrize("route", ["find_package", "FetchContent"])
def test_the_core_needs_no_other_library(deb, repository, route):
    finding = {
        "find_package": f"find_package(fleetsim 1 REQUIRED COMPONENTS core PATHS {deb[1]})",
        "FetchContent": "set(FLEETSIM_CORE_ONLY ON)\n" + fetching(repository),
    }
    configure(finding[route], "fleet::core", without=["Boost", "Eigen3", "fmt", "yaml-cpp"])
    assert "-ffp-contract=off" in call("cmake", "--build", "build", "--verbose")
    call("build/user")


def test_a_missing_dependency_is_named(deb):
    finding = f"find_package(fleetsim REQUIRED COMPONENTS io PATHS {deb[1]})"
    assert "fleet::io needs simdjson" in configure(finding, "fleet::io", 1, without=["simdjson"])


def test_fetch_content_offers_the_compiled_libraries_and_installs_nothing(repository):
    configure(fetching(repository), "fleet::io fleet::study")
    assert "Installing" not in call("cmake", "--install", "build", "--prefix", "prefix")
