"""Recorded jobs keep their record. All the records here are synthetic."""

from datetime import datetime, timedelta

import pytest

AS_RECORDED = "--policy", "as-recorded"
HOURLY = "--workload", "{checkpoint: {every: 1h, takes: 0s}, restart: 15m}"


def at(hours):
    if hours is None:
        return "Unknown"
    return (datetime(2025, 3, 1) + timedelta(seconds=round(hours * 3600))).isoformat()


def job(name, start, end, nodes, state="COMPLETED", submit=0, gpus=None):
    tres = f"gres/gpu={gpus}" if gpus else ""
    return f"{name}|x|{state}|{at(submit)}|{at(start)}|{at(end)}|{nodes}|{tres}\n"


def sacct(fleetsim, *jobs):
    header = "JobID|JobName|State|Submit|Start|End|NodeList|AllocTRES\n"
    return fleetsim.write("jobs.txt", header + "".join(jobs))


def events(fleetsim, *rows, reason="bad fan"):
    """Each row is a node, a start, an end and a state."""
    lines = (f"{node}|{at(a)}|{at(b)}|{state}|{reason}\n" for node, a, b, state in rows)
    return fleetsim.write("events.txt", "NodeName|Start|End|State|Reason\n" + "".join(lines))


def job_log(fleetsim, *arguments, command="replay"):
    """The hour, the job, the outcome and the node of each line."""
    return [
        (round(line["at"] / 3600, 4), line["subject"], line["outcome"], line["node"])
        for line in fleetsim.lines(command, *arguments, "--format=jsonl")
        if line["event"] == "job"
    ]


def outcomes(log, outcome):
    return [(hours, name) for hours, name, what, _ in log if what == outcome]


@pytest.mark.parametrize("every", ["5m", "30m", "59m", "never"])
@pytest.mark.parametrize("minutes", [1, 30, 31, 32, 33, 600])
def test_a_job_starts_and_ends_when_it_did(fleetsim, every, minutes):
    end = 3 + minutes / 60
    run = sacct(fleetsim, job(1, 3, end, "g[2-3]")), "--nodes", 4
    run += "--set", f"workload.checkpoint.every={every}"
    assert job_log(fleetsim, *run) == [
        (3, "1", "started", "g2"),
        (round(end, 4), "1", "finished", "g2"),
    ]
    summary = fleetsim.summary("replay", *run)
    assert (summary["lost_gpu_hours"], summary["queue_wait_node_hours"]) == (0, 0)


def test_a_job_longer_than_the_play_out_still_ends(fleetsim):
    log = job_log(fleetsim, sacct(fleetsim, job(1, 0, 2000, "g1")), "--nodes", 1)
    assert outcomes(log, "finished") == [(2000, "1")]


def test_an_outage_hits_the_job_that_had_the_node(fleetsim):
    jobs = sacct(fleetsim, job(1, 0, 9, "g3"), job(2, 1, 9, "g1"), job(3, 0, None, "g2", "RUNNING"))
    run = jobs, events(fleetsim, ("g1", 4.5, 6, "DOWN")), "--nodes", 4, *AS_RECORDED, *HOURLY
    log = job_log(fleetsim, *run)
    assert outcomes(log, "killed") == [(4.5, "2")]
    assert outcomes(log, "finished") == [(9, "1"), (9.75, "2")]
    assert fleetsim.summary("replay", *run)["lost_gpu_hours"] == 8 * 0.75


def test_a_job_gets_nodes_that_come_free_in_its_first_second(fleetsim):
    jobs = sacct(fleetsim, job(1, 0, 2, "g2"), job(2, 2, 3, "g2"), job(3, 5, 6, "g1"))
    run = jobs, events(fleetsim, ("g1", 1, 5, "DOWN")), "--nodes", 4, *AS_RECORDED
    started = [line for line in job_log(fleetsim, *run) if line[2] == "started"]
    assert started[1:] == [(2, "2", "started", "g2"), (5, "3", "started", "g1")]


@pytest.mark.parametrize(("nodes", "start"), [(3, 3), (2, 12)])
def test_a_job_whose_node_the_policy_has_out_takes_another_or_waits(fleetsim, nodes, start):
    fleetsim.write("slow.yaml", "ticket: 11h")
    records = sacct(fleetsim, job(1, 3, 4, "g[1-2]")), events(fleetsim, ("g1", 1, 2, "DOWN"))
    log = job_log(fleetsim, *records, "--nodes", nodes, *AS_RECORDED, "--world", "slow.yaml")
    assert outcomes(log, "finished") == [(start + 1, "1")]


@pytest.mark.parametrize("late", [0, 2 / 60])
def test_a_job_that_died_with_its_node_pays_once(fleetsim, late):
    jobs = sacct(
        fleetsim,
        job(1, 0, 4.5 + late, "g[1-2]", "NODE_FAIL"),
        job(1, 5, 8, "g[2-3]", submit=4.6),
    )
    run = jobs, events(fleetsim, ("g1", 4.5, 50, "DOWN")), "--nodes", 3, *AS_RECORDED, *HOURLY
    log = job_log(fleetsim, *run)
    assert outcomes(log, "killed") == [(4.5, "1")]
    assert outcomes(log, "finished") == [(4.5, "1"), (8, "1#2")]
    assert fleetsim.summary("replay", *run)["lost_gpu_hours"] == 16 * 0.75


def test_a_job_that_completed_as_its_node_was_drained_loses_nothing(fleetsim):
    records = sacct(fleetsim, job(1, 0, 4.25, "g1")), events(fleetsim, ("g1", 4.25, 6, "DRAIN"))
    summary = fleetsim.summary("replay", *records, "--nodes", 1, *AS_RECORDED)
    assert (summary["lost_gpu_hours"], summary["job_interruptions"]) == (0, 0)


def test_jobs_that_shared_a_node_share_it(fleetsim):
    jobs = sacct(fleetsim, job(1, 0, 5, "g1", gpus=2), job(2, 1, 4, "g1", gpus=1))
    assert outcomes(job_log(fleetsim, jobs, "--nodes", 1), "finished") == [(4, "2"), (5, "1")]
    run = jobs, events(fleetsim, ("g1", 2.5, 3, "DOWN")), "--nodes", 3, *AS_RECORDED, *HOURLY
    assert fleetsim.summary("replay", *run)["lost_gpu_hours"] == 3 * 0.75
    fleetsim.write("jobs.csv", "job_id,start,end,nodelist\na,0,100,g1\nb,50,100,g1\n")
    warned = fleetsim("replay", "jobs.csv", "--nodes", 1).stderr
    assert "1 recorded job with no count of GPUs started on a node" in warned


def test_jobs_without_nodes_that_overfill_the_fleet_draw_a_warning(fleetsim):
    fleetsim.write("jobs.csv", "job_id,start,end,num_gpu\na,0,100,5\nb,50,100,4\n")
    assert "want 2 whole nodes at once" in fleetsim("replay", "jobs.csv", "--nodes", 1).stderr


def test_the_checkpoints_are_a_stated_assumption(fleetsim):
    def stated(*arguments):
        result = fleetsim(*arguments)
        text = " ".join((result.stdout + result.stderr).split())
        assert "workload is not used" not in text
        return text

    replay = "replay", sacct(fleetsim, job(1, 0, 5, "g1")), "--nodes", 1
    assert "2m every 30m, within their recorded run time, and a restart of 10m" in stated(*replay)
    fleetsim.write("load.yaml", "checkpoint: {every: 1h}")
    for option in "--workload={checkpoint: {every: 1h}}", "--workload=load.yaml":
        assert "2m every 1h" in stated(*replay, option)
    fleetsim.write("s.yaml", "traces: [{path: jobs.txt, jobs: {checkpoint: 2h, restart: 1m}}]")
    assert "every 2h, within their recorded run time, and a restart of 1m" in stated(
        "run", "s.yaml"
    )


@pytest.fixture
def week(fleetsim):
    jobs = sacct(
        fleetsim,
        job(1, 1, 20, "g[3-4]"),
        job(2, 2, 10.25, "g[1-2]", "NODE_FAIL"),
        job(2, 11, 30, "g[2,5]", submit=10.25, gpus=12),
        job(3, 25, None, "g4", "RUNNING"),
    )
    return jobs, events(
        fleetsim, ("g1", 10.25, 40, "DOWN"), ("g3", 5, 20, "DRNG"), ("g3", 20, 22, "DRAIN")
    )


@pytest.mark.parametrize("policy", ["default", "as-recorded"])
@pytest.mark.parametrize("period", [[], ["--from", at(8), "--to", at(35)], ["--from", at(21)]])
def test_an_imported_scenario_decides_as_the_replay_does(fleetsim, week, policy, period):
    options = "--policy", policy, "--set", "workload.checkpoint.every=1h"
    replayed = fleetsim.summary("replay", *week, *period, "--nodes", 8, *options)
    fleetsim("import", *week, *period, "--nodes", 8, "--scenario", "s.yaml")
    assert fleetsim.summary("run", "s.yaml", *options)["digest"] == replayed["digest"]
    fleetsim("import", *week, *period, "--nodes", 8, "--scenario", "s.yaml", "--anonymise")
    hidden = fleetsim.summary("run", "s.yaml", *options)
    for figure in "lost_gpu_hours", "job_interruptions":
        assert hidden[figure] == replayed[figure]


def test_a_period_that_begins_in_a_drain_keeps_the_ends(fleetsim, week):
    log = job_log(fleetsim, *week, "--nodes", 8, "--from", at(12), *AS_RECORDED)
    assert outcomes(log, "finished") == [(8, "1"), (18, "2#2")]
    assert outcomes(log, "killed") == []


def test_copies_of_the_fleet_meet_the_faults_that_their_jobs_met(fleetsim, week):
    log = job_log(fleetsim, *week, "--nodes", 8, "--scale-to", 40, *AS_RECORDED)
    assert sorted(name.split("~")[0] for _, name in outcomes(log, "killed")) == ["2"] * 5
    assert outcomes(log, "resumed") == []


DRAINS = {
    "emptied": [("g1", 2, 8, "DRNG"), ("g1", 8, 9, "DRAIN")],
    "long names": [("g1", 2, 8, "DRAINING"), ("g1", 8, 9, "DRAINED")],
    "flags": [
        ("g1", 2, 4, "ALLOCATED+DRAIN"),
        ("g1", 4, 8, "MIXED+DRAIN"),
        ("g1", 8, 9, "IDLE+DRAIN"),
    ],
    "rebooted": [("g1", 2, 8, "DRNG@"), ("g1", 8, 9, "BOOT^")],
    "resumed": [("g1", 2, 9, "DRNG")],
}


@pytest.mark.parametrize("reason", ["bad fan", "Xid 79", "planned maintenance"])
@pytest.mark.parametrize("load", ["recorded", "synthetic", "none"])
@pytest.mark.parametrize("drain", DRAINS)
def test_a_graceful_drain_loses_no_work(fleetsim, drain, load, reason):
    run = [events(fleetsim, *DRAINS[drain], reason=reason), "--nodes", 4, *AS_RECORDED]
    if load == "recorded":
        run.append(sacct(fleetsim, job(1, 0, 12 if drain == "resumed" else 8, "g[1-4]")))
    summary = fleetsim.summary("replay", *run, *["--workload=none"] * (load == "none"))
    assert summary["unavailable_node_hours"] == 7
    assert not summary["lost_gpu_hours"]
    assert not summary["job_interruptions"]


def test_a_drain_that_follows_an_alert_is_graceful_too(fleetsim):
    fleetsim.write("t.jsonl", f'{{"at":"{at(1.99)}Z","node":"g1","kind":"xid","code":63}}\n')
    records = "t.jsonl", events(fleetsim, *DRAINS["emptied"]), sacct(fleetsim, job(1, 0, 8, "g1"))
    summary = fleetsim.summary("replay", *records, "--nodes", 1, *AS_RECORDED)
    assert (summary["unavailable_node_hours"], summary["lost_gpu_hours"]) == (7, 0)


def test_a_node_that_goes_down_while_it_drains_kills_its_job(fleetsim):
    records = events(fleetsim, ("g1", 2, 5.5, "DRNG"), ("g1", 5.5, 9, "DOWN*"))
    jobs = sacct(fleetsim, job(1, 0, 5.5, "g1", "NODE_FAIL"))
    fleetsim.write("trace.jsonl", fleetsim("import", records).stdout)
    for source in records, "trace.jsonl":
        run = source, jobs, "--nodes", 1, *AS_RECORDED
        assert outcomes(job_log(fleetsim, *run), "killed") == [(5.5, "1")]
        assert fleetsim.summary("replay", *run)["unavailable_node_hours"] == 7


def test_a_node_is_not_broken_while_it_drained(fleetsim):
    records = events(fleetsim, *DRAINS["emptied"])
    log = job_log(fleetsim, records, "--nodes", 4, "--policy", "none")
    assert outcomes(log, "killed") == [(6, "synthetic-1")]


def test_a_technician_does_not_wait_out_the_recorded_drain(fleetsim):
    fleetsim.write("hasty.yaml", "{extends: as-recorded, drain: {wait: none}}")
    run = events(fleetsim, *DRAINS["emptied"]), "--nodes", 4, "--policy", "hasty.yaml"
    assert fleetsim.summary("replay", *run)["unavailable_node_hours"] == 1


def test_drains_and_reboots_are_history_beside_the_outage(fleetsim):
    rows = *DRAINS["flags"], ("g1", 9, 10, "REBOOT^"), ("g2", 11, None, "DRNG")
    trace = fleetsim("import", events(fleetsim, *rows)).stdout
    keys = "kind", "at", "until", "draining", "state"
    lines = fleetsim.lines("import", fleetsim.write("trace.jsonl", trace))
    assert [tuple(line.get(key) for key in keys) for line in lines] == [
        ("outage", at(2) + "Z", at(10) + "Z", "6h", None),
        ("step", at(2) + "Z", at(8) + "Z", None, "Draining"),
        ("step", at(9) + "Z", at(10) + "Z", None, "Remediating"),
        ("outage", at(11) + "Z", None, "never", None),
        ("step", at(11) + "Z", None, None, "Draining"),
    ]
    assert lines[2]["name"] == "reboot"


def test_a_drain_of_no_length_and_no_end_is_kept(fleetsim):
    lines = (
        '{"at":1,"node":"a","kind":"off_bus"}\n{"at":2,"node":"b","kind":"outage","draining":0}\n'
    )
    assert fleetsim.lines("import", fleetsim.write("t.jsonl", lines))[1]["draining"] == "0s"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('"kind":"off_bus","draining":5', "takes no 'draining'"),
        ('"kind":"outage","went_down":true', "needs 'draining'"),
        ('"kind":"outage","draining":"soon"', "soon"),
    ],
)
def test_a_bad_drain_in_a_trace_is_refused(fleetsim, keys, cause):
    fleetsim.write("t.jsonl", f'{{"at":1,"node":"a",{keys}}}\n')
    message = fleetsim("import", "t.jsonl", status=2).stderr
    assert cause in message
    assert "t.jsonl:1" in message


def test_an_id_that_is_used_again_is_another_job_but_a_requeued_one_is_not(fleetsim):
    jobs = sacct(
        fleetsim,
        job(7, 0, 1, "g1", "REQUEUED"),
        job(7, 2, 3, "g2", submit=1),
        job(7, 400, 410, "g[1-4]", submit=400),
    )
    faults = (0.5, "g1"), (2.5, "g2"), (405, "g3")
    lines = (f'{{"at":"{at(a)}Z","node":"{node}","kind":"app_fault"}}\n' for a, node in faults)
    trace = fleetsim.write("t.jsonl", "".join(lines))
    assert [line["job"] for line in fleetsim.lines("import", jobs, trace)] == ["7", "7", "7#3"]
    log = job_log(fleetsim, jobs, "--nodes", 4)
    assert outcomes(log, "finished") == [(1, "7"), (3, "7#2"), (410, "7#3")]


@pytest.mark.parametrize("second_start", [0, 2])
def test_a_resized_job_has_each_size_in_turn(fleetsim, second_start):
    jobs = sacct(fleetsim, job(7, 0, 2, "g[1-4]", "RESIZING"), job(7, second_start, 5, "g[1-2]"))
    log = job_log(fleetsim, jobs, events(fleetsim, ("g4", 3, 4, "DOWN")), "--nodes", 4)
    assert outcomes(log, "started") == [(0, "7"), (2, "7#2")]
    assert outcomes(log, "finished") == [(2, "7"), (5, "7#2")]


def test_a_suspended_job_ends_when_it_did(fleetsim):
    fleetsim.write(
        "j.txt", f"JobID|Start|Elapsed|Suspended|NodeList\n7|{at(0)}|03:00:00|02:00:00|g1"
    )
    assert outcomes(job_log(fleetsim, "j.txt", "--nodes", 1), "finished") == [(5, "7")]
    assert "suspended counts as running" in fleetsim("import", "j.txt").stderr


def test_node_fail_is_a_job_exit_on_the_failed_node(fleetsim):
    rows = [(1, "g[1-2]", "g2"), (2, "g3", ""), (3, "g[4-6]", ""), (4, "g[7-8]", "")]
    lines = (f"{n}|NODE_FAIL|{at(0)}|{at(n)}|{nodes}|{failed}\n" for n, nodes, failed in rows)
    fleetsim.write("j.txt", "JobID|State|Start|End|NodeList|FailedNode\n" + "".join(lines))
    outages = events(fleetsim, ("g4", 1, 9, "DRNG"), ("g5", 3, 9, "DOWN"), ("g7", 6, 9, "DOWN"))
    exits = [
        (line["at"], line["node"], line["job"], line["name"])
        for line in fleetsim.lines("import", "j.txt", outages)
        if line["kind"] == "job_exit"
    ]
    assert exits == [(at(n) + "Z", f"g{g}", str(n), "failed") for n, g in [(1, 2), (2, 3), (3, 5)]]
    warning = fleetsim("import", "j.txt", outages).stderr
    assert "1 job ended with NODE_FAIL, but no record tells on which node" in warning
    assert "j.txt:5" in warning


@pytest.mark.parametrize("delimiter", ["^|^", "@", "||", "\x1f", ";"])
@pytest.mark.parametrize("ending", [False, True])
def test_slurms_delimiter_may_be_any_text(fleetsim, week, delimiter, ending):
    expected = fleetsim.summary("replay", *week, "--nodes", 8)["digest"]
    for name in week:
        text = (fleetsim.folder / name).read_text().replace("\n", "|\n" if ending else "\n")
        fleetsim.write(name, text.replace("|", delimiter).replace("bad fan", "bad|fan"))
    assert fleetsim.summary("replay", *week, "--nodes", 8)["digest"] == expected


@pytest.mark.parametrize(
    "table",
    [
        "REASON|GRES|TIMESTAMP|PRIO|NODELIST|LOAD\nfan|gpu:8|{0}|40|g1|2|",
        "JobID|JobName|State|Start|End|Constraints|NodeList\n1|x|NODE_FAIL|{0}|{0}|a|b|g1",
        "JobID|JobName|State|Start|End|Constraints|NodeList\n1|x|NODE_FAIL|{0}|{0}|a|g1|",
    ],
)
def test_a_stray_bar_shifts_no_column(fleetsim, table):
    fleetsim.write("t.txt", table.format(at(1)) + "\n")
    if table.endswith("a|g1|"):
        assert "its node may be '' or 'g1'" in fleetsim("import", "t.txt", status=2).stderr
    else:
        (line,) = fleetsim.lines("import", "t.txt")
        assert (line["at"], line["node"]) == (at(1) + "Z", "g1")


def test_ids_that_a_data_frame_gave_a_point_are_not_dropped_in_silence(fleetsim):
    assert (
        "are steps and not jobs" in fleetsim("import", sacct(fleetsim, job(7.0, 0, 1, "g1"))).stderr
    )
