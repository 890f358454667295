"""Rules about the C++ source that no compiler enforces."""

import functools
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PUBLIC = "libfleet/include/fleet"
TRANSCENDENTALS = (
    "a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma"
)

# What is banned, how it is recognised, and a line that must be caught.
BANS = {
    "a wall clock": (
        r"\b\w+_clock::now|\b(system|steady|high_resolution|utc|file)_clock\b"
        r"|\b(clock_gettime|gettimeofday|timespec_get|__rdtsc|__DATE__|__TIME__)\b"
        r"|(?<![\w.>])(time\((nullptr|NULL|0|&)|std::clock\()",
        "auto now = std::time(nullptr);",
    ),
    "the library's randomness": (
        r"<random>|boost/random|\w+_distribution\b|\b(random_device|mt19937\w*|s?rand|[dl]rand48)\b"
        r"|std::(ranges::)?(shuffle|sample)\b",
        "std::normal_distribution<double> noise;",
    ),
    "a transcendental function": (
        rf"(std::|__builtin_)({TRANSCENDENTALS})[fl]?\(|\.({TRANSCENDENTALS})\(\)|<math\.h>",
        "return -std::log(uniform());",
    ),
    "the library's hash": (r"std::hash\b", "seed = std::hash<std::string>{}(name);"),
    "the host's locale or zone": (
        r"<cctype>|<ctype\.h>|<locale>|\b(setlocale|localtime\w*|mktime|local_time_zone|strftime"
        r"|strto(d|f|ld)|sto(d|f|ld)|atof|strcoll|fnmatch|strcasecmp|to(lower|upper)|is(alpha|alnum))\(",
        "value = std::strtod(text, &end);",
    ),
}
CORE_BANS = {
    "an unordered container": (r"\bunordered_\w+", "std::unordered_set<Id> seen;"),
    "input, output or threads": (
        r"<(\w*stream|cstdio|cstdlib|filesystem|thread|mutex|atomic|future|chrono|ctime|unistd\.h)>",
        "#include <fstream>",
    ),
    "a range algorithm, which libc++ 14 lacks": (
        r"\bstd::(ranges|views)::",
        "std::ranges::sort(all);",
    ),
    "a global variable": (
        r"\bthread_local\b|^\s*(static|inline) (?!const|inline|.*\()\w.*;$",
        "  static int calls = 0;",
    ),
}
# Each of these reads a clock only to report how long it took, or to know when to stop.
MAY_READ_A_CLOCK = {
    "libfleet/src/analysis/check/check.cpp",
    "libfleet/src/analysis/explore/explore.cpp",
    "libfleet/src/analysis/tune/dispatch.hpp",
}
COMMENT_OR_TEXT = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"\(.*?\)"|(?<!\w)'(\\.|[^'\\])'|"(\\.|[^"\\\n])*\"""", re.DOTALL
)


def sources(folder):
    found = sorted((ROOT / folder).rglob("*.[ch]pp"))
    assert found, f"{folder} holds no source"
    return {path.relative_to(ROOT).as_posix(): path.read_text() for path in found}


def core_sources():
    compiled = (f"{PUBLIC}/io/", f"{PUBLIC}/study/")
    return {path: text for path, text in sources(PUBLIC).items() if not path.startswith(compiled)}


def uses(pattern, text):
    code = COMMENT_OR_TEXT.sub(lambda match: "\n" * match[0].count("\n"), text)
    return [number for number, line in enumerate(code.split("\n"), 1) if re.search(pattern, line)]


@pytest.mark.parametrize("ban", [*BANS, *CORE_BANS])
def test_the_code_that_decides_is_free_of(ban):
    pattern, example = (BANS | CORE_BANS)[ban]
    assert uses(pattern, f"// {example}\n{example}") == [2]
    found = [
        f"{path}:{line}"
        for path, text in (core_sources() if ban in CORE_BANS else sources("libfleet")).items()
        if not (ban == "a wall clock" and path in MAY_READ_A_CLOCK)
        for line in uses(pattern, text)
    ]
    assert found == []


def walks_of_unordered(texts):
    names = set(re.findall(r"\bunordered_\w+<.*>&? (\w+)", "\n".join(texts.values())))
    walk = "|".join(rf"for \(.* : (.*\W)?{name}\)|\b{name}\.c?begin\(" for name in names)
    return [f"{path}:{line}" for path in texts if names for line in uses(walk, texts[path])]


def test_unordered_containers_are_never_iterated():
    example = "std::unordered_set<Id> seen;\nfor (Id id : seen) {}"
    assert walks_of_unordered({"example": example}) == ["example:2"]
    texts = sources("libfleet") | sources("sim")
    for unit in {Path(path).stem for path in texts}:  # A source file with its header.
        assert not walks_of_unordered({at: texts[at] for at in texts if Path(at).stem == unit})


def test_the_command_imports_no_transcendental_function():
    """This also sees calls that are unqualified, or hidden in a library's header."""
    binary = os.environ.get("FLEETSIM", ROOT / "build" / "fleetsim")
    symbols = subprocess.check_output(["nm", "--undefined-only", "-D", binary], text=True)
    assert " write@" in symbols
    assert not re.search(rf" ({TRANSCENDENTALS}|sincos)[fl]?@", symbols)


@functools.cache
def layers():
    """From the architecture page: each layer's folder, and all the layers that it may include."""
    page = (ROOT / "docs" / "architecture.md").read_text()
    table = page.split("## Layers")[1].split("\n## ")[0]
    folders, reach = {}, {}
    for folder, below in re.findall(r"^\| `(.+?)` \|.*\|(.*)\|$", table, re.MULTILINE):
        name = Path(folder).name
        folders[name] = folder
        # A row may name only rows above it, so there can be no cycle.
        reach[name] = {name}.union(*(reach[each] for each in re.findall(r"`(\w+)`", below)))
    return folders, reach


def may_include(layer, path, header):
    """A layer offers the headers at its top. Those in its subfolders are its own."""
    folders, reach = layers()
    if header.startswith("fleet/"):
        return header.split("/")[1] in reach[layer]
    if (ROOT / path).parent.joinpath(header).is_file():
        return (ROOT / path).parent.joinpath(header).resolve().is_relative_to(ROOT / folders[layer])
    other, *rest = header.split("/")
    if not rest:
        return any((ROOT / folders[each] / header).is_file() for each in reach[layer])
    return other == layer or (other in reach[layer] and len(rest) == 1)


def test_includes_follow_the_architecture_page():
    here = "libfleet/src/config/keys.cpp"
    assert may_include("config", here, "util/text.hpp")
    assert not may_include("config", here, "ingest/trace/trace_lines.hpp")
    assert not may_include("config", here, "output/page.hpp")
    assert not may_include("native", "python/native/run.cpp", "command.hpp")
    assert not may_include("sim", "sim/main.cpp", "ingest/table.hpp")
    wrong = [
        f"{path} includes {header}"
        for layer, folder in layers()[0].items()
        for path, text in sources(folder).items()
        for header in re.findall(r'^#\s*include (?:"|<(?=fleet/))(.+)[">]', text, re.M)
        if not may_include(layer, path, header)
    ]
    assert wrong == []


def test_every_source_file_is_in_a_layer():
    layered = {path for folder in layers()[0].values() for path in sources(folder)}
    assert {*sources("libfleet"), *sources("sim"), *sources("python")} - layered == set()


@pytest.mark.parametrize(
    ("part", "allowed"), [("faults", set()), ("scheduler", set()), ("people", {"faults"})]
)
def test_the_parts_of_the_world_include_only_what_the_architecture_page_says(part, allowed):
    text = "".join(sources(f"{PUBLIC}/world/{part}").values())
    assert set(re.findall(r'#include "fleet/world/(\w+)/', text)) - {part} == allowed
