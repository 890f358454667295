"""`fleetsim fit`, and the fit that `replay` makes by itself."""

import re

import pytest
import yaml
from site_history import DAY, HOUR, POLICY, History, weekly_queue

FLEET = ("--nodes", 96)
HOURS = "unavailable_node_hours"


@pytest.fixture
def today(fleetsim):
    return fleetsim.write("today.yaml", POLICY)


def fit(fleetsim, records, *options):
    text = fleetsim("fit", records, *FLEET, *options).stdout
    return text, yaml.safe_load(text)


def cause(site, name):
    return next(each for each in site["inference"]["assumptions"] if each["name"] == name)


def share(text):
    return float(text.removesuffix("%")) / 100


def mixed_cures():
    """A reset cures 30 of 40, a reboot 8 more, and a person the rest."""
    history = History()
    for nth in range(40):
        actions = ("reset",) if nth < 30 else ("reset", "reboot")
        history.repair(nth * DAY, f"n{nth:02}", 48, *actions, ticket=9 * HOUR if nth > 37 else 0)
    return history


def test_times_and_cures_come_from_the_steps(fleetsim):
    text, site = fit(fleetsim, mixed_cures().save(fleetsim))
    assert site["world"]["actions"]["reset"]["takes"] == "4m"
    assert "takes: 4m  # measured, 40 runs" in text
    assert site["world"]["tests"]["long"]["takes"] == "15m"
    cures = cause(site, "Xid 48")["cured_by"]
    assert share(cures["reset"]) == pytest.approx(0.75, abs=0.02)
    assert share(cures["reboot"]) == pytest.approx(0.95, abs=0.02)


def without_results(history):
    for step in history.steps:
        step.pop("failed", None)
    return history


def test_steps_that_mark_no_failure_give_the_same_site(fleetsim):
    marked = fleetsim("fit", mixed_cures().save(fleetsim), *FLEET)
    unmarked = fleetsim("fit", without_results(mixed_cures()).save(fleetsim), *FLEET)
    assert unmarked.stdout == marked.stdout
    assert "after 12 tests; each is taken to have failed" in unmarked.stderr
    assert "failed: true" not in marked.stderr


def test_a_ticket_alone_does_not_show_that_a_test_failed(fleetsim):
    history = History()
    for nth in range(40):
        history.repair(nth * DAY, f"n{nth:02}", 48, "reset", ticket=9 * HOUR if nth < 10 else 0)
    found = fleetsim("fit", without_results(history).save(fleetsim), *FLEET)
    assert "after 10 tests; each is taken to have passed" in found.stderr
    assert share(cause(yaml.safe_load(found.stdout), "Xid 48")["cured_by"]["reset"]) > 0.9


def test_every_value_says_what_it_rests_on(fleetsim):
    text, site = fit(fleetsim, mixed_cures().save(fleetsim))
    values = re.findall(r"^ *(?:ticket|takes|catches|cured_by|harmless|effect): .*", text, re.M)
    assert len(values) > 6
    assert all(re.search("# (measured|assumed|unknowable)", line) for line in values)
    assert re.search(r"# quick: .*unknowable: 0 runs", text)
    assert "quick" not in site["world"]["tests"]


def test_thin_data_leans_on_the_table(fleetsim):
    history = History()
    history.repair(0, "a", 48, "reset", "reboot")
    text, site = fit(fleetsim, history.save(fleetsim))
    assert 0.3 < share(cause(site, "Xid 48")["cured_by"]["reset"]) < 0.8
    assert "assumed in part, 1 repair" in text


def test_open_tickets_lengthen_the_estimate(fleetsim):
    """Of 30 tickets, 10 take an hour and 8 five days; 12 are open after four days."""
    history = History()
    for nth in range(18):
        history.repair(0, f"n{nth}", "power_supply_failed", ticket=HOUR if nth < 10 else 5 * DAY)
    for nth in range(12):
        history.signal(2 * DAY, f"m{nth}", "power_supply_failed")
        history.steps.append(
            {"at": 2 * DAY, "node": f"m{nth}", "kind": "step", "state": "Quarantined"}
        )
    text, site = fit(fleetsim, history.save(fleetsim), "--to", "6d")
    assert "30 tickets, 12 still open" in text
    assert re.search(r"50%: (4d2\dh|5d)", yaml.safe_dump(site["world"]["ticket"]))


@pytest.mark.parametrize(("job", "harmless"), [("evicted", 1), ("failed", 0)])
def test_a_job_that_lives_shows_a_harmless_signal(fleetsim, job, harmless):
    history = History()
    for nth in range(20):
        history.repair(nth * DAY, f"n{nth}", 119, "reset", job=job)
    found = cause(fit(fleetsim, history.save(fleetsim))[1], "Xid 119")
    assert share(found["harmless"]) == harmless and "unsure" not in found


def test_without_job_exits_the_harmless_share_is_unknowable(fleetsim):
    history = History()
    for nth in range(20):
        history.repair(nth * DAY, f"n{nth}", 119, "reset", job=None)
    text, site = fit(fleetsim, history.save(fleetsim))
    assert cause(site, "Xid 119")["unsure"] and re.search("harmless: .*unknowable", text)


@pytest.mark.parametrize(("repairs", "resisted", "harmless"), [(70, 9, 0), (200, 0, 1)])
def test_a_fault_that_is_easier_to_cure_than_the_others_is_not_harmless(
    fleetsim, repairs, resisted, harmless
):
    """No reset cures Xid 48. Only a signal that never outlives one is taken to be harmless."""
    history = History()
    for nth in range(40):
        history.repair(nth * DAY, f"m{nth}", 48, "reset", "reboot", job=None)
    for nth in range(repairs):
        actions = ("reset", "reboot") if nth < resisted else ("reset",)
        history.repair(nth * DAY, f"n{nth % 50}", 119, *actions, job=None)
    found = cause(fit(fleetsim, history.save(fleetsim))[1], "Xid 119")
    assert share(found["harmless"]) == pytest.approx(harmless, abs=0.02) and found["unsure"]


@pytest.mark.parametrize(
    ("detail", "repairs", "reset"), [("outages", 40, 0.52), ("steps", 60, 0.67)]
)
def test_only_steps_show_what_cured_a_repeat_offender(fleetsim, detail, repairs, reset):
    """A reset cures half the first faults. It cures each second one, which still gets a ticket."""
    history = History()
    for nth in range(20):
        history.repair(nth * DAY, f"n{nth}", 48, "reset", "reboot")
        history.repair(nth * DAY + 12 * HOUR, f"m{nth}", 48, "reset")
        history.repair((nth + 20) * DAY, f"n{nth}", 48, "reset", ticket=9 * HOUR)
        del history.steps[-3]["failed"]
    policy = fleetsim.write("p.yaml", POLICY + "repeat_offender: {repairs: 2, within: 30d}")
    text, site = fit(fleetsim, history.save(fleetsim, detail), "--policy", policy)
    assert share(cause(site, "Xid 48")["cured_by"]["reset"]) == pytest.approx(reset, abs=0.02)
    assert f"measured, {repairs} repairs" in text


def test_an_action_that_never_ran_has_no_measured_cure(fleetsim):
    history = History()
    for nth in range(20):
        history.repair(nth * DAY, f"n{nth}", 48, "reboot")
    text, site = fit(fleetsim, history.save(fleetsim))
    assert "measured, 20 repairs; unknowable: reset" in text and cause(site, "Xid 48")["unsure"]


def test_a_test_that_fails_sound_nodes_proves_no_fault(fleetsim):
    """A quarter fail after a ticket, and so do a quarter after the reset for a harmless signal."""
    history = History()
    for nth in range(40):
        history.repair(nth * DAY, f"p{nth}", "power_supply_failed", ticket=HOUR)
        history.steps[-1]["failed"] = nth % 4 == 0
        actions = ("reset", "reboot") if nth % 4 == 0 else ("reset",)
        history.repair(nth * DAY, f"n{nth}", 119, *actions, job="evicted")
    site = fit(fleetsim, history.save(fleetsim))[1]
    assert share(site["world"]["tests"]["long"]["false_alarms"]) == pytest.approx(0.25, abs=0.02)
    assert share(cause(site, "Xid 119")["harmless"]) == 1


def test_the_wait_for_an_approval_is_learned_only_from_a_policy_that_asks(fleetsim, today):
    history = History()
    for nth in range(25):
        history.repair(nth * DAY, f"n{nth}", 48, "reset", waits=3 * HOUR)
    asks = fleetsim.write("asks.yaml", POLICY + "approval: {required: true, cordon: true}")
    records = history.save(fleetsim)
    assert fit(fleetsim, records, "--policy", asks)[1]["world"]["people"] == {"approve": "3h"}
    assert "people" not in fit(fleetsim, records, "--policy", today)[1]["world"]


@pytest.mark.parametrize("detail", ["steps", "outages"])
def test_signals_from_before_a_late_cordon_are_one_fault(fleetsim, today, detail):
    history = mixed_cures()
    for hours in (0, 1, 3, 7):
        history.signal(hours * HOUR, "late", 48)
    history.repair(15 * HOUR, "late", 48, "reset")
    options = ("--policy", today, "--format", "jsonl")
    log = fleetsim.lines("replay", history.save(fleetsim, detail), *FLEET, *options)
    cordons = [
        each["at"] for each in log if each.get("to") == "Cordoned" and each["node"] == "late"
    ]
    assert cordons == [0]


def test_relapses_and_warnings_are_found(fleetsim):
    history = mixed_cures()
    for nth in range(12):
        history.signal(nth * DAY + HOUR, f"w{nth}", 63)
        history.repair(nth * DAY + 9 * HOUR, f"w{nth}", 119, "reset")
        history.repair((nth + 2) * DAY + 3 * HOUR, f"n{nth:02}", 48, "reset")
    text = fit(fleetsim, history.save(fleetsim))[0]
    assert "Xid 63 came before 12 of the faults, typically by 8 hours" in text
    assert "measured, 12 relapses" in text
    assert "relapse" not in fit(fleetsim, mixed_cures().save(fleetsim))[0]


@pytest.mark.parametrize("detail", ["steps", "outages"])
def test_the_old_queue_is_not_read_as_repair_time(fleetsim, today, detail):
    history = weekly_queue()
    replay = ("replay", history.save(fleetsim, detail), *FLEET, "--to", "84d", "--policy", today)
    assert fleetsim.summary(*replay)[HOURS] == pytest.approx(history.downtime(), rel=0.01)
    roomy = fleetsim.summary(*replay, "--set", "policy.budget.max_unavailable=8")
    assert roomy[HOURS] == pytest.approx(12 * (30.25 + 2 * 19 / 60), rel=0.01)


@pytest.mark.parametrize("detail", ["steps", "outages"])
def test_as_recorded_gives_the_recorded_figures(fleetsim, detail):
    history = weekly_queue()
    records = history.save(fleetsim, detail)
    got = fleetsim.summary("replay", records, *FLEET, "--policy", "as-recorded")
    assert got[HOURS] == pytest.approx(history.downtime())


def test_recorded_under_names_the_maker(fleetsim, today):
    records = weekly_queue().save(fleetsim, "outages")
    roomy = fleetsim.write("roomy.yaml", "{extends: today.yaml, budget: {max_unavailable: 8}}")
    replay = ("replay", records, *FLEET, "--to", "84d", "--policy", roomy)
    assert "not taken to have been made under roomy" in fleetsim(*replay, "--details").stderr
    got = fleetsim.summary(*replay, "--recorded-under", today)
    assert got[HOURS] == pytest.approx(12 * (30.25 + 2 * 19 / 60), rel=0.01)


def test_the_site_file_changes_nothing_on_its_own_records_and_serves_others(fleetsim, today):
    records = mixed_cures().save(fleetsim)
    fleetsim("fit", records, *FLEET, "--out", "site.yaml")
    replay = ("replay", records, *FLEET, "--policy", today)
    assert fleetsim.summary(*replay, "--world", "site.yaml")[HOURS] == pytest.approx(
        fleetsim.summary(*replay)[HOURS], rel=0.01
    )
    fleetsim.write("new.jsonl", '{"at": 0, "node": "a", "kind": "xid", "code": 48}\n')
    options = ("--policy", today, "--world", "site.yaml", "--format", "jsonl")
    log = fleetsim.lines("replay", "new.jsonl", *FLEET, *options)
    times = {each["to"]: each["at"] for each in reversed(log) if each["event"] == "transition"}
    assert times["Validating"] - times["Remediating"] == 4 * 60


def test_a_ticket_that_is_edited_in_the_site_file_takes_effect(fleetsim, today):
    records = weekly_queue().save(fleetsim)
    text = fit(fleetsim, records)[0]
    fleetsim.write("site.yaml", re.sub(r"ticket: \S+", "ticket: 30m", text))
    got = fleetsim.summary("replay", records, *FLEET, "--policy", today, "--world", "site.yaml")
    assert got[HOURS] == pytest.approx(12 * (0.75 + 2 * 19 / 60))


def test_working_hours_stay_in_the_site_file(fleetsim):
    hours = {"days": "mon-fri", "from": "09:00", "to": "17:00"}
    fleetsim.write("w.yaml", yaml.safe_dump({"people": {"hours": hours}}))
    site = fit(fleetsim, weekly_queue().save(fleetsim), "--world", "w.yaml")[1]
    assert site["world"]["people"]["hours"] == hours


def test_a_value_that_is_given_beats_the_fit(fleetsim, today):
    history = weekly_queue()
    replay = ("replay", history.save(fleetsim), *FLEET, "--to", "84d", "--policy", today)
    roomy = ("--set", "policy.budget.max_unavailable=8", "--set", "world.actions.reset=34m")
    assert fleetsim.summary(*replay, *roomy)[HOURS] == pytest.approx(12 * (30.25 + 2 * 49 / 60))


def test_names_stay_text_in_the_site_file(fleetsim):
    history = History()
    name = "a: {b} # 'c'\nworld: 1"
    history.repair(0, "a", name, "reset")
    site = fit(fleetsim, history.save(fleetsim))[1]
    assert cause(site, name)["match"] == {"kind": "condition", "name": name}


def test_records_with_no_history_cannot_be_fitted(fleetsim):
    fleetsim.write("t.jsonl", '{"at": 0, "node": "a", "kind": "xid", "code": 48}\n')
    assert "do not say what the fleet did" in fleetsim("fit", "t.jsonl", status=2).stderr
