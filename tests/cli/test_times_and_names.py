"""Years, zones and host names across files, and refusals that name their cause. All synthetic."""

import itertools
import json

import pytest

XID = "NVRM: Xid (PCI:0000:9d:00): 62, pid=7"


def syslog(host, *days):
    return "".join(f"{day} 08:00:00 {host} kernel: {XID}\n" for day in days)


def trace(*nodes):
    events = ({"at": at, "node": node, "kind": "off_bus"} for at, node in enumerate(nodes))
    return "".join(json.dumps(event) + "\n" for event in events)


@pytest.mark.parametrize(
    ("logs", "months"),
    [
        (
            {"k.log.2": syslog("a", "Sep 3"), "k.log.1": syslog("a", "Dec 3"),
             "k.log": syslog("a", "Jun 3")},
            "23-09 23-12 24-06",
        ),
        (
            {"k.log.1": syslog("a", "Mar 3", "Nov 3", "Apr 3"), "k.log": syslog("a", "Apr 9")},
            "23-03 23-11 24-04 24-04",
        ),
        (
            {"messages-20230310": syslog("a", "Mar 3"), "messages-20230910": syslog("a", "Sep 3"),
             "messages": syslog("a", "Feb 29")},
            "23-03 23-09 24-02",
        ),
        (
            {"a.log": syslog("a", "Jan 9"), "b.log": syslog("b", "Oct 3"),
             "c.log": syslog("c", "Mar 3")},
            "23-10 24-01 24-03",
        ),
        (
            {"a.log": syslog("a", "Feb 9"), "b.log": syslog("b", "Jul 3", "Dec 3", "Mar 3")},
            "23-07 23-12 24-02 24-03",
        ),
        (  # One log runs through the year, so the other lies inside it.
            {"a.log": syslog("a", "Jan 9", "Jun 9", "Dec 9"), "b.log": syslog("b", "Nov 3")},
            "23-01 23-06 23-11 23-12",
        ),
        (  # No gap is long enough to be the start.
            {"a.log": syslog("a", "Jan 9"), "b.log": syslog("b", "Jun 9"),
             "c.log": syslog("c", "Oct 9")},
            "23-01 23-06 23-10",
        ),
        (  # These numbers are hosts.
            {"192.0.2.1": syslog("a", "Mar 3"), "192.0.2.2": syslog("b", "May 3")},
            "23-03 23-05",
        ),
    ],
)  # fmt: skip
def test_logs_get_their_years_in_any_order(fleetsim, logs, months):
    for order in itertools.permutations(fleetsim.write(*log) for log in logs.items()):
        signals = fleetsim.lines("import", *order, "--year", 2023)
        assert " ".join(signal["at"][2:7] for signal in signals) == months


def test_a_later_year_is_stated(fleetsim):
    fleetsim.write("logs/a.log", syslog("a", "Jan 9"))
    fleetsim.write("logs/b.log", syslog("b", "Dec 9"))
    assert "a.log begins in 2024" in fleetsim("import", "logs", "--year", 2023).stderr


def test_times_with_no_zone_need_one_beside_times_that_are_not_in_utc(fleetsim):
    fleetsim.write("k.log", f"2025-07-01T09:00:00+02:00 a kernel: {XID}\n")
    fleetsim.write("utc.log", f"2025-07-01T09:00:00+00:00 a kernel: {XID}\n")
    fleetsim.write("rows.csv", "opened,host,reason\n2025-07-01 09:01,a,fan\n")
    fleetsim.write("days.csv", "opened,host,reason\n2025-07-01,a,fan\n")
    for files in itertools.permutations(["k.log", "rows.csv"]):
        refusal = fleetsim("import", *files, status=2).stderr
        assert "rows.csv: it has times with no zone, and k.log has times 2h ahead" in refusal
    for zone, opened in ("Europe/Paris", "07:01"), ("UTC", "09:01"):
        signals = fleetsim.lines("import", "k.log", "rows.csv", "--timezone", zone)
        assert signals[1]["at"][11:16] == opened
    assert len(fleetsim.lines("import", "utc.log", "rows.csv")) == 2
    assert len(fleetsim.lines("import", "k.log", "days.csv")) == 2
    scenario = "traces: [{path: [k.log, rows.csv]}]\n"
    assert "--timezone" in fleetsim("run", fleetsim.write("s.yaml", scenario), status=2).stderr
    fleetsim("run", fleetsim.write("s.yaml", scenario + "timezone: UTC\n"))


def nodes_of(fleetsim, *nodes):
    return [e["node"] for e in fleetsim.lines("import", fleetsim.write("t.jsonl", trace(*nodes)))]


def test_names_of_one_host_match_in_any_order(fleetsim):
    for names in itertools.permutations(["g1", "G1.lab", "g1.lab.example"]):
        assert nodes_of(fleetsim, *names) == ["g1"] * 3
    apart = ["g1.east", "g1.west", "g10", "192.0.2.1", "192", "r1", "r1.2"]
    assert nodes_of(fleetsim, *apart) == apart


def test_a_name_that_fits_two_hosts_is_refused(fleetsim):
    for names in itertools.permutations(["g1", "g1.east", "g1.west"]):
        path = fleetsim.write("t.jsonl", trace(*names))
        assert "'g1' may be 'g1.east' or 'g1.west'" in fleetsim("import", path, status=2).stderr
    assert {e["node"] for e in fleetsim.lines("import", path, "--short-hosts")} == {"g1"}


def test_names_match_between_the_parts_of_a_long_trace(fleetsim):
    assert set(nodes_of(fleetsim, *["g1.lab"] * 40000, *["g1"] * 20000)) == {"g1"}


def test_a_fault_is_charged_to_a_job_that_names_its_host_in_short(fleetsim):
    fleetsim.write("k.log", f"2025-07-01T09:00:00Z g1.lab kernel: {XID}\n")
    fleetsim.write(
        "jobs.txt", "JobID|Start|End|NodeList\n7|2025-07-01T08:00:00|2025-07-01T10:00:00|g[1-2]\n"
    )
    for files in itertools.permutations(["k.log", "jobs.txt"]):
        [signal] = fleetsim.lines("import", *files)
        assert (signal["node"], signal["job"]) == ("g1", "7")


def test_a_spreadsheets_day_numbers_are_not_taken_for_seconds(fleetsim):
    rows = ",Host,Reason\n45200.25,a,fan\n45230,b,fan\n"
    refusal = fleetsim("import", fleetsim.write("t.csv", "Start" + rows), status=2).stderr
    assert "t.csv:2: '45200.25' may be a spreadsheet's number for a day" in refusal
    for text in "Start (seconds)" + rows, "Start" + rows + "99000,c,fan\n":
        assert fleetsim.lines("import", fleetsim.write("t.csv", text))[0]["at"] == 45200.25


@pytest.mark.parametrize(
    "key", ["regarding", "healthEvent", "__REALTIME_TIMESTAMP", "apiVersion", "signals", "events"]
)
def test_a_stray_key_in_a_trace_is_named(fleetsim, key):
    event = {"at": 1, "node": "a", "kind": "off_bus"}
    events = [event, {key: {"x": "}"}, **event}]
    for text in json.dumps(events), "".join(json.dumps(one) + "\n" for one in events[::-1]):
        assert f"'{key}'" in fleetsim("import", fleetsim.write("t.json", text), status=2).stderr


def test_a_trace_that_quotes_a_kubernetes_event_is_still_a_trace(fleetsim):
    detail = json.dumps({"involvedObject": {"kind": "Node", "name": "b"}})
    event = {"at": 5, "node": "a", "kind": "xid", "code": 79, "detail": detail}
    written = fleetsim("import", fleetsim.write("t.jsonl", json.dumps(event))).stdout
    assert json.loads(written) == event


def test_a_stray_column_does_not_turn_a_recovery_into_a_fault(fleetsim):
    path = fleetsim.write("t.csv", "at,node,kind,clears,owner\n5,a,off_bus,true,sam\n")
    assert "unknown column 'owner'" in fleetsim("import", path, status=2).stderr


@pytest.mark.parametrize(
    ("heading", "cells"), [("nodes", ["2", "8", "four"]), ("nodes", ["4x"]), ("NNodes", ["four"])]
)
def test_an_unreadable_count_of_nodes_is_a_bad_row(fleetsim, heading, cells):
    rows = "".join(f"j{n},0,60,{cell}\n" for n, cell in enumerate(cells))
    path = fleetsim.write("jobs.csv", f"job_id,start,end,{heading}\n{rows}")
    refusal = fleetsim("import", path, status=2).stderr
    assert f"jobs.csv:{len(cells) + 1}: '{cells[-1]}' in the column '{heading}'" in refusal


def test_a_column_of_nodes_may_name_them(fleetsim):
    path = fleetsim.write("jobs.csv", "job_id,start,end,nodes\nj1,0,60,g[1-3]\nj2,0,60,login\n")
    assert "4 nodes, 2 jobs" in fleetsim("import", path).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("I0701 09:00:00.1 77 main.go:5] started, with 8 GPUs\n" * 2, "it looks like a log"),
        (f"day 3 at nine, NVRM: {XID}\n" * 2, "it has kernel messages"),
        ("level=info msg=up, gpus=8\n" * 2, "no known format"),
        ("Seen,Box\nyesterday,a\n", "no column gives 'at'"),
    ],
)
def test_a_line_with_a_comma_is_no_heading(fleetsim, text, cause):
    assert cause in fleetsim("import", fleetsim.write("file", text), status=2).stderr


@pytest.mark.parametrize("date", ["4 marketing 2025", "4 decent 2025", "4 xyz 2025"])
def test_a_word_that_only_begins_like_a_month_is_none(fleetsim, date):
    path = fleetsim.write("t.csv", f"date,node,reason\n{date},a,fan\n")
    assert f"bad time '{date}'" in fleetsim("import", path, status=2).stderr
