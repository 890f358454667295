"""Tables as people keep them and as log stores export them. All data is synthetic."""

import pytest

XID = "NVRM: Xid (PCI:0000:1b:00): 31, pid=7, name=fit"


def read(fleetsim, text, *keys, options=()):
    signals = fleetsim.lines("import", fleetsim.write("t.csv", text), *options)
    return [tuple(signal.get(key) for key in keys) for signal in signals]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Date,Start,End", "2025-03-04,23:00,01:30"),
        ("Date,Time,End", "4 Mar 2025,11:00 PM,5 Mar 2025 1:30"),
        ("Start date,Start time,End date,End time", "2025-03-04,23:00,2025-03-05,01:30"),
        ("Opened,Duration", "2025-03-04 23:00,2.5 hours"),
        ("Opened,Duration", "2025-03-04 23:00,2 Hrs 30 min"),
        ("Opened,Duration", "2025-03-04 23:00,2h 30m"),
    ],
)
def test_ways_to_write_one_outage(fleetsim, header, cells):
    text = f"{header},Node,Problem\n{cells},a; b,fan\n"
    assert read(fleetsim, text, "node", "at", "until") == [
        (node, "2025-03-04T23:00:00Z", "2025-03-05T01:30:00Z") for node in "ab"
    ]


def test_an_end_that_is_not_known_yet_leaves_the_outage_open(fleetsim):
    text = "Date,Start,End,Node\n2025-03-04,10:00,,a\n2025-03-04,11:00,TBD,b\n"
    assert read(fleetsim, text, "node", "until") == [("a", None), ("b", None)]


def test_a_zone_in_a_heading_and_a_missing_unit_are_not_passed_in_silence(fleetsim):
    path = fleetsim.write("t.csv", "Opened (CET),Node,Downtime\n2025-03-04 10:00,a,2\n")
    told = fleetsim("import", path).stderr
    assert "under 'Opened (CET)' are in UTC" in told
    assert "under 'Downtime' are seconds" in told
    assert "in UTC" not in fleetsim("import", path, "--timezone", "Europe/Berlin").stderr


def test_a_row_of_totals_is_no_job(fleetsim):
    path = fleetsim.write("t.csv", "job_id,submit,duration,gpus\nj,5,60,8\nTotal,5,60,8\n")
    assert ", 1 job and" in fleetsim("import", path).stderr


def test_exported_kernel_messages_are_not_outages(fleetsim):
    messages = [
        XID,
        "usb 1-1: new device",
        "kernel: ice 0000:17:00.0 ens1: NIC Link is Down",
        f"Mar  4 10:03:00 a kernel: {XID}",
        f"Mar  4 10:04:00 a check[4]: {XID}",
    ]
    text = "_time,host,message\n" + "".join(
        f'2025-03-04 10:0{minute},a,"{message}"\n' for minute, message in enumerate(messages)
    )
    assert read(fleetsim, text, "kind", "detail") == [
        ("xid", "fit"),
        ("link_flap", "ens1"),
        ("xid", "fit"),
    ]
    assert read(fleetsim, text, "kind", options=["--map", "name=message"]) == [("outage",)] * 5


def test_a_column_that_starts_late_with_a_dirty_cell_is_not_lost(fleetsim):
    cells = [""] * 300 + ["err", "5", "6"]
    text = "time,node,load,heat\n" + "".join(f"{at},a,1,{x}\n" for at, x in enumerate(cells))
    refused = fleetsim("import", fleetsim.write("t.csv", text), "--metrics", "heat", status=2)
    assert "'heat' holds numbers, but 'err' on line 302 is not one" in refused.stderr
    assert (6,) in read(fleetsim, text, "value", options=["--metrics", "heat", "--skip-bad"])


def test_text_in_a_metric_that_was_asked_for_is_an_error(fleetsim):
    text = "time,host,gpu,DCGM_FI_DEV_XID_ERRORS\n1,a,0,err\n2,a,0,err\n3,a,0,79\n"
    assert "t.csv:2: 'err'" in fleetsim("import", fleetsim.write("t.csv", text), status=2).stderr


def test_the_letter_case_of_a_host_or_a_repeated_header_hides_no_xid(fleetsim):
    header = "time,host,gpu,DCGM_FI_DEV_XID_ERRORS\n"
    text = f"{header}1,a,0,0\n{header.upper()}2,A,0,79\n"
    assert read(fleetsim, text, "node", "code") == [("a", 79)]


@pytest.mark.parametrize("anonymise", [[], ["--anonymise"]])
@pytest.mark.parametrize(
    ("reason", "fault"),
    [
        ("NHC: Xid 79 on GPU 0000:9d:00.0, needs reboot", "GPU off the bus"),
        ("NVRM: Xid (PCI:0000:9d:00): 64", "failed memory"),
        ("Xid 31 again", "GPU fault"),
        ("gres/gpu count reported lower than configured (7 < 8)", "GPU off the bus"),
        ("Not responding", "hung host"),
        ("Node unexpectedly rebooted", "hung host"),
        ("Kill task failed", "hung host"),
    ],
)
def test_slurm_reasons_are_classified(fleetsim, reason, fault, anonymise):
    row = f"a|2025-03-04T10:00:00|2025-03-04T11:00:00|DOWN|{reason}"
    path = fleetsim.write("e.txt", f"NodeName|TimeStart|TimeEnd|State|Reason\n{row}\n")
    trace = fleetsim.write("e.jsonl", fleetsim("import", path, *anonymise).stdout)
    assert f": {fault}." in fleetsim("replay", trace).stderr
