"""The same results from every compiler, and the suite under sanitizers. See docs/testing.md."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
RELEASE = Path(os.environ.get("FLEETSIM", ROOT / "build" / "fleetsim")).resolve().parent
CORES = len(os.sched_getaffinity(0))
HAS_AVX2 = platform.system() == "Linux" and "avx2" in Path("/proc/cpuinfo").read_text()
WIDE = "-mavx2 -mfma" if HAS_AVX2 else ""
SANITIZE = (
    "-fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link -fno-sanitize-recover=all"
    # These two make coverage depend on addresses, so that a seed would not repeat its run.
    " -fno-sanitize=vptr -fno-sanitize-coverage=stack-depth"
)

CORE_BUILDS = {
    "gcc-O3-avx2": ("g++", f"-O3 {WIDE}"),
    "libc++-O3-avx2": ("clang++", f"-O3 {WIDE} -stdlib=libc++"),
    "libc++-O0": ("clang++", "-O0 -stdlib=libc++"),
}
# Exit statuses 1 and 2 are fleetsim's own, and tests expect them.
SANITIZED = {
    **os.environ,
    "FLEETSIM_SANITIZED": "1",
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
    "TSAN_OPTIONS": "exitcode=99:halt_on_error=1",
}


def run(*command, **options):
    words = [str(word) for word in command]
    result = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, f"{words}\n{result.stdout[-8000:]}\n{result.stderr[-8000:]}"
    return result.stdout


def compile_in(folder, *targets):
    run("cmake", "--build", folder, "--parallel", CORES, "--target", *targets)
    return folder


def build(name, source, compiler, flags, targets, *settings):
    folder = RELEASE / "matrix" / name
    tools = [f"-DCMAKE_CXX_COMPILER={compiler}", f"-DCMAKE_CXX_FLAGS={flags}"]
    cache = (RELEASE / "CMakeCache.txt").read_text()
    tools += ["-D" + line for line in re.findall(r"^CMAKE_CXX_COMPILER_LAUNCHER.*", cache, re.M)]
    run("cmake", "-S", source, "-B", folder, "-DCMAKE_BUILD_TYPE=None", *tools, *settings)
    return compile_in(folder, *targets)


def suite(folder, *selection):
    environment = {**SANITIZED, "FLEETSIM": str(folder / "fleetsim")}
    options = ["-q", "-m", "not slow", "-p", "no:cacheprovider", "--tb=short"]
    options += ["-n", CORES]
    assert " passed" in run(sys.executable, "-m", "pytest", *options, *selection, env=environment)


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    """Every scenario under its own policy, and a long one under every preset: file to outcome."""
    folder = tmp_path_factory.mktemp("frozen")
    freeze = compile_in(RELEASE, "freeze") / "freeze"
    goldens = sorted((ROOT / "scenarios").rglob("*.golden"))
    runs = [(golden.with_suffix(".yaml"), "") for golden in goldens]
    long_run = ROOT / "scenarios" / "llama3-54-days.yaml"
    runs += [(long_run, preset.stem) for preset in sorted((ROOT / "policies").glob("*.yaml"))]
    outcomes = {}
    for scenario, policy in runs:
        path = folder / f"{scenario.parent.name}-{scenario.stem}-{policy}"
        if outcome := run(freeze, scenario, policy, path).strip():
            outcomes[path] = outcome
    assert len(outcomes) > 0.9 * len(runs)
    return outcomes


@pytest.fixture(scope="module")
def cores():
    source = ROOT / "tests" / "matrix" / "core"
    return {name: build(name, source, *how, ["thaw"]) / "thaw" for name, how in CORE_BUILDS.items()}


@pytest.mark.parametrize("name", CORE_BUILDS)
def test_the_core_gives_the_digests_and_figures_of_the_release(frozen, cores, name):
    if "avx2" in name and not HAS_AVX2:
        pytest.skip("this processor has no AVX2")
    assert dict(zip(frozen, run(cores[name], *frozen).splitlines(), strict=True)) == frozen


def test_the_detector_gives_the_same_bits_in_every_build(cores):
    (findings,) = {run(thaw) for thaw in cores.values()}
    assert {"robust", "minder"} == set(re.findall(r"^(\w+) peer 41 ", findings, re.MULTILINE))


@pytest.fixture(scope="module")
def fuzzer():
    flags = f"-O1 -gline-tables-only {WIDE} -D_GLIBCXX_ASSERTIONS {SANITIZE}"
    settings = ["-DFLEETSIM_TESTS=ON", "-DFLEETSIM_LIBFUZZER=ON"]
    return build("address", ROOT, "clang++", flags, ["fuzz"], *settings)


@pytest.fixture(scope="module")
def address(fuzzer):
    return compile_in(fuzzer, "fleetsim", "unit_tests")


def test_goldens_and_unit_tests_under_asan_and_ubsan(address):
    run(address / "fleetsim", "check", "scenarios", env=SANITIZED)
    run(address / "unit_tests", env=SANITIZED)


def test_the_suite_under_asan_and_ubsan(address):
    suite(address, "tests/cli")


def test_libfuzzer_under_asan_and_ubsan(fuzzer):
    test = "tests/fuzz/test_fuzz.py::test_nothing_breaks_the_parser"
    targets = os.environ.get("FLEETSIM_FUZZ_TARGETS", "").split()
    suite(fuzzer, *([f"{test}[{target}]" for target in targets] or [test]))


@pytest.fixture(scope="module")
def thread():
    return build("thread", ROOT, "g++", "-O0 -g1 -fsanitize=thread", ["fleetsim"])


def test_goldens_unoptimised_under_tsan(thread):
    run(thread / "fleetsim", "check", "scenarios", env=SANITIZED)


def test_threaded_commands_under_tsan(thread):
    chosen = "every_output_is_the_same or threads or resum or interruption or messages_are_the_same"
    suite(thread, "tests/cli", "-k", chosen)
