"""No output replaces an input, and no output is lost to a closed pipe."""

import json
import os

import pytest

TABLE = "at,node,kind\n5,n1,off_bus\n"
LOG = "2025-03-04T10:00:00Z n1 kernel: NVRM: Xid (PCI:0000:1b:00): 79, pid=1\n"
FILES = {
    "t.csv": TABLE,
    "k1.log": LOG,
    "k2.log": LOG,
    "s.yaml": "fleet: n1\ntraces: [t.csv]\nlabels: labels\npolicy: {extends: parent}\n",
    "s.golden": "earlier\n",
    "parent": "extends: default\n",
    "child": "extends: parent\n",
    "labels": "- {label: x, kind: off_bus}\n",
    "site": "ticket: 1d\n",
    "records/t.csv": TABLE,
    "records/README": "Where these came from.\n",
    "records/notes": "To do.\n",
    "own1.csv": "Seen,Box\n5,n1\n",
    "own2.csv": "Seen,Box\n5,n1\n",
}
REPLAY = "replay t.csv --nodes 4"
SIDES = "--nodes 4 --baseline none --candidate child"
OVERWRITES = [
    "run s.yaml --summary t.csv",
    "run s.yaml --summary parent",
    "run s.yaml --report labels",
    "run s.yaml --summary link",
    "run s.yaml --summary hard-link",
    f"{REPLAY} --policy child --summary parent",
    f"{REPLAY} --labels labels --report labels",
    f"{REPLAY} --world site --summary site",
    "replay records --summary records/README",
    "replay records --report records/notes",
    "replay --summary k1.log k2.log",
    "replay --map at=Seen --map node=Box --summary own1.csv own2.csv",
    "replay records --exclude notes --summary records/notes",
    "run s.yaml --summary s.golden",
    f"compare t.csv {SIDES} --report parent",
    f"compare records {SIDES} --report records/notes",
    "sweep t.csv --nodes 4 --set policy=none,child --restart --out parent",
    "sweep t.csv --nodes 4 --merge site --pareto repairs --front site",
    "check s.yaml --junit s.golden",
    "check s.yaml --update --junit s.golden",
    "check s.yaml --junit parent",
    "check --junit s.yaml records",
    "import t.csv --scenario t.csv --force",
    "import records --scenario records/notes --force",
    "import --scenario k1.log k2.log",
]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", OVERWRITES)
def test_an_input_is_never_replaced(fleetsim, command):
    for name, text in FILES.items():
        fleetsim.write(name, text)
    (fleetsim.folder / "link").symlink_to("parent")
    os.link(fleetsim.folder / "labels", fleetsim.folder / "hard-link")
    before = contents(fleetsim.folder)
    refusal = fleetsim(*command.split(), status=2).stderr
    assert any(why in refusal for why in ("would overwrite", "also the file", "--force"))
    assert contents(fleetsim.folder) == before


def test_an_output_replaces_its_earlier_self(fleetsim):
    fleetsim.write("s.yaml", "fleet: n1\n")
    for _ in range(2):
        fleetsim("check", ".", "--update", "--junit", "out.xml")
        fleetsim("run", "s.yaml", "--summary", "out.json", "--report", "out.html")


@pytest.mark.parametrize("edited", ["night.yaml", "night.yaml.jsonl"])
def test_import_replaces_only_its_own_unedited_output(fleetsim, edited):
    flaps = "".join(f"{second},n1,link_flap\n" for second in range(6000))
    command = ("import", fleetsim.write("t.csv", TABLE + flaps), "--scenario", "night.yaml")
    fleetsim(*command)
    fleetsim(*command, "--nodes", 4)
    with (fleetsim.folder / edited).open("a") as file:
        file.write("\n")
    before = contents(fleetsim.folder)
    assert f"{edited} exists" in fleetsim(*command, status=2).stderr
    assert contents(fleetsim.folder) == before
    fleetsim(*command, "--force")
    assert fleetsim.summary("run", "night.yaml")["nodes"] == 1


@pytest.mark.parametrize(
    "command",
    [
        "replay --summary out.json",
        "compare --baseline none --candidate default",
        "sweep --pareto repairs",
    ],
)
def test_a_closed_pipe_does_not_cost_the_files(fleetsim, command):
    rows = "".join(f"{hour * 3600},n{hour % 9},off_bus\n" for hour in range(900))
    reader, writer = os.pipe()
    os.close(reader)
    arguments = (fleetsim.write("t.csv", TABLE + rows), "--nodes", 9, "--report", "out.html")
    result = fleetsim(*command.split(), *arguments, stdout=writer, status=2)
    os.close(writer)
    assert "standard output" in result.stderr
    assert (fleetsim.folder / "out.html").read_text().rstrip().endswith("</html>")
    if "--summary" in command:
        assert json.loads((fleetsim.folder / "out.json").read_text())["repairs"] > 0


@pytest.mark.parametrize(
    "command",
    [
        "replay records --nodes 4 --summary records/s.json --report records/r.html",
        "sweep records --nodes 4 --out records/rows.csv",
    ],
)
def test_a_result_among_the_records_is_not_taken_for_one(fleetsim, command):
    fleetsim.write("records/t.csv", TABLE)
    fleetsim(*command.split())
    assert "warning" not in fleetsim(*command.split()).stderr
