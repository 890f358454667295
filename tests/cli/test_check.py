"""Golden logs."""

import re
import resource
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

STORY = (Path(__file__).parents[1] / "conformance" / "thor.yaml").read_text()
WIDER = STORY.replace("max_unavailable: 2", "max_unavailable: 3")


@pytest.fixture
def golden(fleetsim):
    fleetsim.write("s/thor.yaml", STORY)
    assert "created s/thor.golden" in fleetsim("check", "s", "--update").stdout
    return fleetsim.folder / "s" / "thor.golden"


def changes(output):
    return [line for line in output.splitlines() if re.match(r"[-+](?![-+])", line)]


def test_a_golden_has_a_header_and_no_prose(fleetsim, golden):
    lines = golden.read_text().splitlines()
    assert lines[0] == "# fleetsim golden, format 1"
    assert lines[1].startswith("# events: verdict transition blocked ")
    assert "24s transition spark-1 Draining -> Remediating reset rule=hardware" in lines
    assert fleetsim("check", "s").stdout.endswith("1 passed, 0 failed\n")


def test_the_diff_starts_at_the_first_changed_decision_and_applies(fleetsim, golden):
    fleetsim.write("s/thor.yaml", WIDER)
    output = fleetsim("check", "s", status=1).stdout
    assert changes(output)[0][1:].startswith(("80s", "81s"))
    assert "finetune" not in output
    subprocess.run(["patch", "-s", golden], input=output, text=True, check=True)
    fleetsim("check", "s")


def test_a_long_diff_is_cut_and_shows_both_sides(fleetsim):
    def scenario(shift):
        events = [f"  - {{at: {at}h{shift}s, node: a, kind: off_bus}}\n" for at in range(400)]
        return "version: 1\npolicy: fleethealth\nfleet: [{nodes: a}]\nevents:\n" + "".join(events)

    fleetsim("check", fleetsim.write("s.yaml", scenario(1)), "--update")
    output = fleetsim("check", fleetsim.write("s.yaml", scenario(2)), status=1).stdout
    assert {line[0] for line in changes(output)} == {"-", "+"}
    assert len(output.splitlines()) < 200
    assert "... and more" in output


def test_update_names_only_the_goldens_that_changed(fleetsim, golden):
    fleetsim.write("s/other.yaml", STORY)
    fleetsim("check", "s", "--update")
    fleetsim.write("s/thor.yaml", WIDER)
    output = fleetsim("check", "s", "--update").stdout
    assert "updated s/thor.golden" in output
    assert "other.golden" not in output
    assert "blocked orin" not in golden.read_text()


def test_a_full_disk_leaves_the_earlier_golden_whole(fleetsim, golden):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    before = golden.read_text()
    fleetsim.write("s/thor.yaml", WIDER)
    fleetsim("check", "s", "--update", preexec_fn=small_disk, status=2)
    assert golden.read_text() == before
    assert len(list(golden.parent.iterdir())) == 2


def test_update_never_silences_an_expectation(fleetsim, golden):
    scenario = WIDER + "expect: [{happens: {event: blocked}}]\n"
    fleetsim.write("s/thor.yaml", scenario)
    assert "1 expectation not met" in fleetsim("check", "s", "--update", status=1).stdout
    assert golden.with_suffix(".yaml").read_text() == scenario


def test_a_candidate_is_held_to_the_same_goldens(fleetsim, golden):
    fleetsim.write("s/wide.yaml", "extends: fleethealth\nbudget: {max_unavailable: 3}\n")
    assert "s/wide.yaml: not a scenario" in fleetsim("check", "s").stderr
    fleetsim("check", "s", "--policy", "fleethealth")
    output = fleetsim("check", "s", "--policy", "s/wide.yaml", status=1).stdout
    assert "-81s blocked orin-nx-1 drain guard=budget" in changes(output)


def test_a_missing_golden_fails(fleetsim, golden):
    golden.unlink()
    assert "missing golden" in fleetsim("check", "s", status=1).stdout


def test_an_orphan_fails_and_is_never_deleted(fleetsim, golden):
    fleetsim.write("s/deep/gone.golden", golden.read_text())
    assert "gone.golden: orphaned" in fleetsim("check", "s", "--update", status=1).stdout
    assert (golden.parent / "deep" / "gone.golden").exists()


def test_finding_no_scenario_fails(fleetsim):
    fleetsim.write("s/policy.yaml", "extends: fleethealth\n")
    assert "no scenarios" in fleetsim("check", "s", status=1).stdout
    assert "no such file" in fleetsim("check", "absent", status=2).stderr


def test_a_broken_scenario_is_an_error_and_the_rest_still_run(fleetsim, golden):
    fleetsim.write("s/broken.yaml", STORY.replace("fleet:", "flet:"))
    result = fleetsim("check", "s", status=2)
    assert "s/broken.yaml:6:" in result.stderr
    assert "1 passed, 1 failed" in result.stdout


def test_a_golden_survives_windows(fleetsim, golden):
    golden.write_bytes(b"\xef\xbb\xbf" + golden.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    fleetsim("check", "s")


def test_kinds_of_event_that_the_header_lacks_are_ignored(fleetsim, golden):
    title, header, *lines = golden.read_text().splitlines()
    kept = [line for line in lines if " blocked " not in line]
    golden.write_text("\n".join([title, header, *kept]))
    fleetsim("check", "s", status=1)
    golden.write_text("\n".join([title, header.replace(" blocked", ""), *kept]))
    fleetsim("check", "s")


@pytest.mark.parametrize(
    "text",
    ["", "junk\nmore\n", "# fleetsim golden, format 2\n# events: page\n"]
    + ["# fleetsim golden, format 1\n# events:\n"],
)
def test_an_unreadable_golden_fails_and_can_be_rewritten(fleetsim, golden, text):
    golden.write_text(text)
    assert re.search(r"thor\.golden:[12]: ", fleetsim("check", "s", status=1).stdout)
    fleetsim("check", "s", "--update")
    fleetsim("check", "s")


def test_a_long_run_can_pin_its_summary(fleetsim, golden):
    fleetsim.write("s/thor.yaml", STORY + "golden: summary\n")
    assert "pins its summary" in fleetsim("check", "s", status=1).stdout
    fleetsim("check", "s", "--update")
    assert f"digest {fleetsim.summary('run', 's/thor.yaml')['digest']}\n" in golden.read_text()
    assert "Cordoned" not in golden.read_text()
    fleetsim.write("s/thor.yaml", WIDER + "golden: summary\n")
    assert "+peak_out_of_service 3" in changes(fleetsim("check", "s", status=1).stdout)


def test_results_come_in_order_and_once_each(fleetsim):
    names = [fleetsim.write(f"s/{index:02}.yaml", STORY) for index in range(20)]
    fleetsim("check", "s", "--update")
    lines = fleetsim("check", "s", "./s/03.yaml", "s/04.golden").stdout.splitlines()
    assert [line.split()[1] for line in lines[:-1]] == names


def test_junit_holds_failures_errors_and_odd_names(fleetsim, golden):
    fleetsim.write("s/thor.yaml", WIDER)
    fleetsim.write('s/<a&"\x1b>.yaml', "fleet: [")
    fleetsim("check", "s", "--junit", "junit.xml", status=2)
    suite = ElementTree.parse(fleetsim.folder / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["2", "1", "1"]
    assert suite[0].get("name") == 's/<a&"\\x1b>.yaml'
    assert "-81s blocked orin-nx-1" in suite.find("testcase/failure").text


def test_coverage_lists_rules_that_decided_nothing(fleetsim, golden):
    output = fleetsim("check", "s", "--coverage").stdout
    assert "not exercised: bad-node (matched 3 signals but decided none)" in output
    assert "Coverage of fleethealth: 3 of 4" in output
    assert "not exercised: hardware" not in output
