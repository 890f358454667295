"""The search, its shrinking and the scenarios that it writes."""

import json
import signal
import subprocess
import time
from pathlib import Path

import pytest


def explore(fleetsim, *arguments, status=1):
    return json.loads(fleetsim("explore", *arguments, "--format", "json", status=status).stdout)


def the_one(report, name, cause=""):
    (found,) = [f for f in report["found"] if f["property"] == name and cause in f["cause"]]
    return found


def assert_run_fails_alike(fleetsim, found, folder="found"):
    failure = fleetsim("run", f"{folder}/{found['file']}", "--quiet", status=1).stderr
    assert found["property"] in failure
    assert found["cause"] in failure


def test_it_finds_the_weak_points_of_fleethealth(fleetsim):
    report = explore(fleetsim, "--policy", "fleethealth", "--seeds", 3000, "--out", "found")
    silence = the_one(report, "no-silent-wait", "quarantined nodes fill the guard 'budget'")
    buggy = the_one(report, "no-repair-for-a-job", "bad-node")
    assert silence["events"] <= 10
    assert buggy["events"] <= 10
    assert len(list((fleetsim.folder / "found").iterdir())) == len(report["found"])
    for found in report["found"]:
        assert_run_fails_alike(fleetsim, found)
    # They are about the policy: a sound one passes them.
    for found in (silence, buggy):
        fleetsim("run", f"found/{found['file']}", "--policy", "default")


def test_it_finds_the_lost_checkpoint_of_an_unfenced_store(fleetsim):
    report = explore(fleetsim, "--set", "world.store=unfenced", "--seeds", 3000, "--out", "found")
    found = the_one(report, "progress-is-kept")
    assert report["found"] == [found]
    assert_run_fails_alike(fleetsim, found)
    fleetsim("run", f"found/{found['file']}", "--set", "world.store=epoch-checked")


# No storm has a recorded outage or a broken part, which the other guards are for.
STORMY_GUARDS = ("budget", "reserve", "bad-detector", "patient")


def test_default_survives_and_the_search_reaches_it(fleetsim):
    report = explore(fleetsim, "--seeds", 20_000, status=0)
    assert (report["storms"], report["found"]) == (20_000, [])
    assert min(report["troubles"].values()) > 1000
    assert min(report["guards"][name] for name in STORMY_GUARDS) > 100
    assert report["rules"]["bad-job"] > 100
    assert report["transitions"]["Remediating -> Quarantined"] > 100


SABOTAGES = [
    ("budget={max_unavailable: 10%, round: down}", "faults-are-handled", "limit of zero"),
    ("budget.holds=null", "healthy-nodes-return", "stays Quarantined"),
    ("guards.reserve.limit=100%", "healthy-share", ""),
    ("guards.reserve.page_after=never", "no-silent-wait", "quarantined nodes fill the guard 'res"),
    ("repeat_offender.repairs=0", "no-repair-loop", ""),
    ("during_repair=drop", "faults-are-handled", "a verdict is dropped"),
    ("cooldown=1d", "faults-are-handled", "a verdict is dropped"),
    ("drain.timeout=never", "no-silent-wait", "stays Draining"),
    ("action_timeout=never", "no-silent-wait", "stays Remediating"),
    ("after_ticket=cordon", "healthy-nodes-return", "stays Cordoned"),
    ("rules.bad-node.then=repair", "no-repair-for-a-job", "bad-node"),
    ("rules.fabric.then=repair", "no-repair-for-a-switch", "fabric"),
    ("rules.unreachable.unless=null", "no-repair-for-a-switch", "unreachable"),
    ("rules.off-the-bus=null", "faults-are-handled", "serves on with off_bus"),
    ("rules.keeps-crashing.count.at_least=60", "faults-are-handled", "with crashing_gpu"),
    ("rules.unknown=null", "faults-are-handled", "with unknown_xid"),
    ("rules.keeps-alerting.then=ignore", "alerts-are-answered", "thermal"),
    ("rules.can-wait.drain=null", "jobs-may-finish", ""),
    ("climb.up_to=null", "no-wipe-after-a-cure", ""),
    ("repeat_offender.within=7d", "no-repair-loop", ""),
    ("ticket_holds_cordon=false", "cordons-are-kept", "its ticket is open"),
    ("false_alerts=null", "no-repair-loop", ""),
    ("guards.bad-detector=null", "no-silent-mass-repair", ""),
]


@pytest.mark.parametrize(("change", "name", "cause"), SABOTAGES, ids=[s[0] for s in SABOTAGES])
def test_it_catches_a_sabotage_of_default(fleetsim, change, name, cause):
    seeds = 12_000 if change == "during_repair=drop" else 3000  # Few faults signal only once.
    report = explore(fleetsim, "--set", f"policy.{change}", "--seeds", seeds, "--out", "found")
    found = the_one(report, name, cause)
    assert found["events"] <= 10
    assert_run_fails_alike(fleetsim, found)
    fleetsim("run", f"found/{found['file']}", "--policy", "default")


def test_results_do_not_depend_on_threads(fleetsim):
    search = ("--policy", "karpenter", "--seeds", 500, "--seed", 77)
    assert explore(fleetsim, *search, "--threads", 1) == explore(fleetsim, *search, "--threads", 5)


def test_a_search_that_runs_out_of_time_is_a_shorter_search(fleetsim):
    def search(*limit):
        """Without what shrinking gives, which a slow build may have no time to finish."""
        report = explore(fleetsim, "--policy", "none", *limit)
        keys = "property", "storms", "seed", "events_before"
        return report | {"found": [[each[key] for key in keys] for each in report["found"]]}

    timed = search("--time-limit", "300ms")
    assert timed == search("--seeds", timed["storms"])


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_an_unanswered_alert_is_named_alike_in_any_order_of_writing(fleetsim, names):
    """Or a storm that there was no time to shrink would fail for another cause once written."""
    events = [{"at": "0s", "node": "n", "kind": "condition", "name": name} for name in names]
    written = {"fleet": "n", "policy": "none", "duration": "1d", "events": events}
    text = json.dumps(written | {"expect": [{"property": "alerts-are-answered"}]})
    said = fleetsim("run", fleetsim.write("s.yaml", text), status=1).stderr
    assert "nothing is done about a\n" in said


def test_an_interrupted_search_reports_what_it_has_found(fleetsim):
    words = [fleetsim.binary, "explore", "--policy", "none", "--time-limit", "5m", "--out", "found"]
    with subprocess.Popen(words, cwd=fleetsim.folder, stdout=subprocess.PIPE, text=True) as search:
        tasks = Path(f"/proc/{search.pid}/task")
        while len(list(tasks.iterdir())) < 2:
            time.sleep(0.01)
        time.sleep(0.5)
        search.send_signal(signal.SIGTERM)
        report = search.communicate(timeout=60)[0]
    assert search.returncode == -signal.SIGTERM
    assert "distinct violation" in report
    assert list((fleetsim.folder / "found").iterdir())


def test_a_finding_follows_the_policy_file_that_it_was_found_in(fleetsim):
    fleetsim.write("ours/policy.yaml", "version: 1\nextends: default\naction_timeout: never\n")
    report = explore(fleetsim, "--policy", "ours/policy.yaml", "--seeds", 500, "--out", "a/b")
    found = the_one(report, "no-silent-wait", "stays Remediating")
    assert_run_fails_alike(fleetsim, found, "a/b")
    fleetsim.write("ours/policy.yaml", "version: 1\nextends: default\n")
    fleetsim("check", "a/b", "--update")


def test_without_a_folder_it_prints_the_scenario_and_writes_nothing(fleetsim):
    text = fleetsim("explore", "--set", "policy.repeat_offender=null", "--seeds", 500, status=1)
    assert "FAIL  no-repair-loop" in text.stdout
    assert "- {property: no-repair-loop}" in text.stdout
    assert "planned-work" in text.stdout
    assert "500 storms in" in text.stderr
    assert list(fleetsim.folder.iterdir()) == []


SITE = """
version: 1
policy: {extends: default, rules: [{name: unknown, remove: true}]}
fleet:
  - {nodes: "h100-[001-040]", link: "leaf-[1-4]", nodes_per_link: 10, pool: a, labels: {zone: x}}
  - {nodes: reserve, link: leaf-1, spare: true, gpus: 4}
topology: {switch: "leaf-[1-4]", uplinks: core}
world: {actions: {reboot: 7m, reseat: 1h}, ticket: 3h}
fault_types:
  coolant_leak: {kind: condition, name: coolant_leak, effect: slows, speed: 0.9, cured_by: reseat}
jobs: [{name: ours, nodes: 8, work: 1d}]
"""


def test_it_takes_the_users_fleet_world_and_faults(fleetsim):
    result = fleetsim("explore", fleetsim.write("site.yaml", SITE), "--seeds", 500, status=1)
    assert "do not use the scenario's jobs" in result.stderr
    report = explore(fleetsim, "site.yaml", "--seeds", 500, "--out", "found")
    found = the_one(report, "faults-are-handled", "coolant_leak")
    assert (found["events"], found["nodes"]) == (1, 1)
    assert "h100-0" in found["scenario"]
    assert "reboot: {takes: 7m}" in found["scenario"]
    assert_run_fails_alike(fleetsim, found)


def test_a_scenarios_seed_is_not_dropped_in_silence(fleetsim):
    assert "scenario's seed" in fleetsim("explore", "--set", "seed=5", "--seeds", 1).stderr


def properties(fleetsim, *lines):
    text = "version: 1\nexpect:\n" + "".join(f"  - {line}\n" for line in lines)
    return fleetsim.write("properties.yaml", text)


def test_a_property_can_be_tuned(fleetsim):
    path = properties(fleetsim, "{property: healthy-share, limit: 1}")
    found = the_one(explore(fleetsim, path, "--seeds", 300, "--out", "found"), "healthy-share")
    assert found["nodes"] == 2
    assert_run_fails_alike(fleetsim, found)


def test_a_property_can_be_waived(fleetsim):
    broken = ("--set", "policy.repeat_offender=null", "--seeds", 400)
    assert the_one(explore(fleetsim, *broken), "no-repair-loop")
    fleetsim("explore", *broken, "--waive", "no-repair-loop")
    fleetsim("explore", *broken, "--only", "healthy-share")
    fleetsim("explore", properties(fleetsim, "{property: no-repair-loop, waive: true}"), *broken)


def test_a_property_can_be_added(fleetsim):
    path = properties(
        fleetsim,
        "{property: keep-scratch, never: {action: reimage}}",
        '{property: let-us-sleep, summary: {pages: "< 1"}}',
        '{property: some-work, summary: {goodput: ">= 0"}}',
    )
    report = explore(fleetsim, path, "--seeds", 300, "--out", "found")
    assert {found["property"] for found in report["found"]} == {"keep-scratch", "let-us-sleep"}
    for found in report["found"]:
        failure = fleetsim("run", f"found/{found['file']}", "--quiet", status=1).stderr
        assert found["cause"] in failure


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{property: no-repair-lop}", "did you mean 'no-repair-loop'"),
        ("{property: no-repair-loop, longest: 1h}", "a setting of the property no-silent-wait"),
        ("{property: mine, happens: {event: page}}", "needs 'never' or 'summary'"),
        ("{property: no-repair-loop, never: {event: page}}", "a line of its own"),
        ("{property: mine, never: {rule: of-the-bus}}", "did you mean 'off-the-bus'"),
        ("{property: engine, never: {event: page}}", "kept for"),
    ],
)
def test_a_bad_property_is_refused_with_its_line(fleetsim, line, cause):
    error = fleetsim("explore", properties(fleetsim, line), status=2).stderr
    assert "properties.yaml:3" in error
    assert cause in error


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--waive", "healthy-shar"), "did you mean 'healthy-share'"),
        (("--only", "healthy-share", "--waive", "healthy-share"), "none could fail"),
        (("--seeds", "0"), "--seeds"),
        (("--time-limit", "soon"), "--time-limit"),
        (("--out", "taken"), "taken"),
    ],
)
def test_bad_options_are_refused(fleetsim, arguments, cause):
    fleetsim.write("taken", "a file")
    assert cause in fleetsim("explore", *arguments, status=2).stderr
