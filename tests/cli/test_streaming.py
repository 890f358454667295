"""A long trace is streamed. Nothing but its memory may tell it from one that is held."""

import gzip
import json
import os
import resource
from datetime import datetime, timedelta

import pytest

LINES = 60_000
HELD = "--set", "events=[]"  # A trace that may be merged with other events is held in memory.


def event(index):
    line = {"at": index * 2.5, "node": f"n{index * 7919 % (50 + index // 200)}"}
    if index % 1009 == 5:
        label = ["GPU lost", "Unknown", "Power supply"][index % 3]
        return line | {"kind": "outage", "name": label, "until": line["at"] + 4000}
    if index % 211 == 0:
        return line | {"kind": "xid", "code": 79, "gpu": str(index % 8)}
    if index % 301 == 0:
        return line | {"kind": "condition", "name": "fan_failed", "clears": index % 2 == 0}
    return line | {"kind": "app_fault", "job": f"job-{index // 3}"}


def lines(change=lambda index, line: line, count=LINES):
    return [json.dumps(change(index, event(index))) + "\n" for index in range(count)]


def dated(form, start=datetime(2024, 12, 31)):
    def change(_, line):
        for key in {"at", "until"} & set(line):
            line[key] = (start + timedelta(seconds=line[key])).strftime(form)
        return line

    return change


def outputs(fleetsim, *arguments, status=0, **options):
    summary = fleetsim.folder / "summary.json"
    summary.write_text("earlier")
    arguments = "replay", *arguments, "--policy=fleethealth", "--summary", summary
    result = fleetsim(*arguments, status=status, **options)
    return result.stdout.splitlines(), result.stderr, summary.read_text()


def same_both_ways(fleetsim, content, *arguments, **options):
    path = fleetsim.write("trace", content if isinstance(content, bytes) else "".join(content))
    streamed = outputs(fleetsim, path, *arguments, **options)
    assert streamed == outputs(fleetsim, path, *arguments, *HELD, **options)
    return streamed


def as_table():
    keys = ["at", "node", "kind", "name", "until", "code", "gpu", "clears", "job"]
    rows = [keys] + [[event(index).get(key, "") for key in keys] for index in range(LINES)]
    return [",".join(map(str, row)) + "\n" for row in rows]


def shouting(index, line):
    return line | {"node": line["node"].upper()} if index > LINES * 0.8 else line


def halves_swapped():
    # The lines have one length, so the file is split right where its time goes back.
    times = [100_000 + (index + LINES // 2 + 1) % LINES for index in range(LINES)]
    return [f'{{"at":{at},"node":"n{at % 7}","kind":"off_bus"}}\n' for at in times]


CASES = {
    "text": (lines, ["--nodes=400"]),
    "jsonl": (lines, ["--format=jsonl"]),
    "no inference": (lines, ["--no-infer", "--quiet"]),
    "a period": (lines, ["--from=2h", "--to=30h", "--quiet"]),
    "an early end": (lines, ["--set", "duration=30h", "--quiet"]),
    "dates": (lambda: lines(dated("%Y-%m-%dT%H:%M:%S.%fZ")), []),
    "a new year that no line names": (lambda: lines(dated("%b %d %H:%M:%S")), ["--year=2024"]),
    "letter case": (lambda: lines(shouting), []),
    "blank lines and returns": (lambda: [line[:-1] + "\r\n\r\n" for line in lines()], []),
    "a skipped line": (lambda: [*lines(), "{oops\n"], ["--skip-bad"]),
    "unsorted at the end": (lambda: lines() + lines(count=1), []),
    "unsorted at the middle": (halves_swapped, ["--quiet"]),
    "compressed": (lambda: gzip.compress("".join(lines()).encode(), 1), []),
    "a table": (as_table, []),
}


@pytest.mark.parametrize("case", CASES)
def test_log_summary_and_messages_are_the_same(fleetsim, case):
    content, options = CASES[case]
    _, messages, summary = same_both_ways(fleetsim, content(), *options)
    assert "used 60,00" in messages
    assert json.loads(summary)["repairs"] > 0


def test_report_is_the_same(fleetsim):
    fleetsim.write("trace", "".join(lines()))
    outputs(fleetsim, "trace", "--quiet", "--report=streamed.html")
    outputs(fleetsim, "trace", "--quiet", "--report=held.html", *HELD)
    pages = {(fleetsim.folder / name).read_bytes() for name in ("streamed.html", "held.html")}
    assert len(pages) == 1


@pytest.mark.parametrize(
    "bad", ['{"at":9e5,"node":"a"', '{"at":"2025-01-01T00:00:00Z","node":"a","kind":"off_bus"}']
)
def test_a_bad_last_line_is_refused_before_anything_is_written(fleetsim, bad):
    log, messages, summary = same_both_ways(fleetsim, [*lines(), bad], status=2)
    assert (log, summary) == ([], "earlier")
    assert f"trace:{LINES + 1}:" in messages


def test_it_needs_no_room_for_a_temporary_file_and_leaves_none(fleetsim):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    expected = same_both_ways(fleetsim, lines())
    spare = fleetsim.folder / "spare"
    environment = os.environ | {"TMPDIR": str(spare)}
    assert outputs(fleetsim, "trace", env=environment) == expected
    spare.mkdir()
    assert outputs(fleetsim, "trace", env=environment, preexec_fn=small_files) == expected
    assert list(spare.iterdir()) == []


def test_standard_input_is_streamed_the_same(fleetsim):
    text = "".join(lines())
    assert outputs(fleetsim, "-", input=text) == outputs(fleetsim, "-", *HELD, input=text)
