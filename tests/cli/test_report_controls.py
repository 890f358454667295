"""The address, the panel, the slider and the search of a run's page, in a real browser."""

import json

import pytest
from browser import ENTER, ESCAPE, HOME, LEFT, PHONE, RIGHT, WIDE

QUIET = """
version: 1
duration: 3d
fleet: [{nodes: "n[001-120]", link: "leaf-[1-3]", nodes_per_link: 40}]
events: [{at: 1h, node: n001, kind: off_bus}, {at: 2d, node: n050, kind: xid, code: 79}]
"""


@pytest.fixture
def thor(root):
    return root / "scenarios" / "thor-switch-flap.yaml"


def now(page):
    return page.one("#now").get_property("value")


def view_of(page):
    parts = ["#range", "#board", "#log", "#detail:not([hidden])", ".lanes", ".lane.chosen"]
    return now(page), [page.texts(part) for part in parts]


def test_the_address_holds_the_node_the_time_the_zoom_and_the_search(fleetsim, report):
    page = report("run", fleetsim.write("s.yaml", QUIET))
    usual = view_of(page)
    assert page.script("return location.hash") == ""
    page.type("#search", "n050")
    page.click("#places button")
    page.replace("#now", "2d 00:05" + ENTER)
    page.click("#zoom-in")
    page.click("#log .entry:last-child")
    chosen = view_of(page)
    assert all(a != b for a, b in zip(usual[1], chosen[1], strict=True)) and usual[0] != chosen[0]
    assert view_of(page.send_address()) == chosen
    assert page.in_sight(page.strips("n050")[0])
    page.driver.refresh()
    page.settle()
    assert view_of(page) == chosen


def test_a_damaged_address_gives_the_usual_view(report, thor):
    page = report("run", thor)
    usual = view_of(page)
    damaged = "#from=9&to=x&at=NaN&node=<b>&rows=length.99&entry=1.5&side=7&kinds=no"
    assert view_of(page.open(page.path, fragment=damaged)) == usual


def test_a_quarantine_lists_the_actions_and_the_failed_tests(report, thor):
    page = report("run", thor)
    page.click("[data-state=Quarantined] button")
    assert page.text("#steps").startswith("3 actions (reset, reboot, reimage), 3 failed tests")
    steps = [row.split("\t")[1::2] for row in page.texts("#steps tbody tr")]
    failed = ["test burn_in", "failed"]
    ladder = [
        step for it in ("reset", "reboot", "reimage") for step in ([f"run {it}", "done"], failed)
    ]
    assert steps == [*ladder, ["Quarantined", "goes on"]]


@pytest.mark.parametrize("width", [WIDE, PHONE])
def test_the_panel_neither_moves_nor_hides_what_opened_it(report, thor, width):
    page = report("run", thor, width=width)
    page.click("#zoom-in")  # The quarantine then began before the range.
    # Not `type`: after Firefox's driver has sent keys to an element, the next scroll may be undone.
    page.script("arguments[0].focus()", page.reach(".chart"))
    page.press("+", RIGHT, RIGHT, RIGHT)
    [bar] = page.strips("thor-4")
    for target in (page.one("[data-state=Quarantined] button"), page.one("#log .entry"), bar):
        for height in (200, 700):
            page.script("scrollBy(0, arguments[0])", page.box(target)["top"] - height)
            before = page.box(target), page.text("#range")
            target.click()
            page.settle()
            assert page.in_sight(page.one("#detail h2")) and page.in_sight(target)
            assert (page.box(target), page.text("#range")) == before
            page.press(ESCAPE)
            assert page.focused() == target


def test_on_a_phone_the_timeline_is_shown_and_not_covered(report, thor):
    page = report("run", thor, width=PHONE)
    assert page.fits_across()
    page.click("[data-state=Quarantined] button")
    page.one("#locate").click()
    page.settle()
    [strip] = page.strips("thor-4")
    assert page.in_sight(strip) and page.focused() == strip
    assert not page.one("#detail").is_displayed()
    assert page.pixel(strip, 0.97, 0.2) == page.legend_colour("Quarantined")


def test_the_slider_steps_by_events_and_a_time_can_be_typed(report, thor):
    page = report("run", thor)
    page.type("#scrub", HOME)
    seen = []
    for key in (RIGHT, RIGHT, RIGHT, RIGHT, RIGHT, LEFT):
        page.press(key)
        seen.append(now(page))
    assert seen == ["5s", "9s", "14s", "20s", "24s", "20s"]
    for typed, shown, state in (("45", "45s", "Remediating"), ("1m 2.5s", "62.5s", "Quarantined")):
        page.replace("#now", typed + ENTER)
        assert now(page) == shown and "thor-4" in page.text(f"[data-state={state}]")
    for typed in ("soon", "3h"):
        page.replace("#now", typed + ENTER)
        assert page.text("#now-note") == f"“{typed}” is not a time from 0s to 110s."


def test_a_typed_date_is_in_the_zone_of_the_page(fleetsim, report):
    events = [("2025-03-29T12:00:00Z", "a"), ("2025-03-31T12:00:00Z", "b")]
    lines = [json.dumps({"at": at, "node": node, "kind": "off_bus"}) for at, node in events]
    page = report(
        "replay", fleetsim.write("t.jsonl", "\n".join(lines)), "--timezone", "Europe/Berlin"
    )
    for typed, healthy in (("2025-03-31 13:59:59", True), ("2025-03-31 14:00:00", False)):
        page.replace("#now", typed + ENTER)
        assert now(page) == typed
        assert ("b" in page.texts("[data-state=Healthy] button")) == healthy


def test_a_search_finds_quiet_nodes_and_switches_across_the_whole_run(fleetsim, report):
    page = report("run", fleetsim.write("s.yaml", QUIET))
    page.type(".chart", "+", "+", "+")
    assert set(page.texts("#log .who")) == {"n001"}
    page.replace("#search", "leaf-2")
    assert set(page.texts("#log .who")) == {"n050"}
    assert "40 nodes" in page.text("#places")
    page.replace("#search", "N119")
    assert "nothing logged" in page.text("#places")
    page.click("#places button")
    assert page.focused() == page.strips("n119")[0] and page.in_sight(page.focused())


def test_a_search_finds_a_line_of_either_log(fleetsim, report, thor):
    [printed] = [it for it in fleetsim("run", thor).stdout.splitlines() if "run reboot" in it]
    page = report("run", thor)
    [shown] = [it for it in page.texts("#log .entry") if "run reboot" in it]
    assert "->" in printed and "→" in shown
    for line in (printed, shown):
        page.replace("#search", " ".join(line.split()))
        assert page.texts("#log .entry") == [shown]
