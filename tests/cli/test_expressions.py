"""CEL in our own rules, and the keys that came with it."""

import json

import pytest

FLEET = [{"nodes": "a", "labels": {"zone": "east"}}, {"nodes": "b"}]
EVENTS = [
    {
        "at": "0s",
        "node": "a",
        "kind": "xid",
        "code": 79,
        "attributes": {"tags": ["x", "y"], "label.team": "ml"},
    },
    {"at": "0s", "node": "b", "kind": "condition", "name": "Hot", "fatal": False, "action": "WAIT"},
]


def scenario(fleetsim, rules, events=EVENTS, **policy):
    written = {"fleet": FLEET, "events": events, "policy": {"rules": rules, **policy}}
    return fleetsim.write("s.yaml", json.dumps(written))


def verdicts(fleetsim, *arguments, **policy):
    lines = fleetsim.lines("run", scenario(fleetsim, *arguments, **policy), "--format", "jsonl")
    return [line for line in lines if line["event"] == "verdict"]


def paging(when, **more):
    return [{"name": "r", "match": {"when": when}, "then": "page", **more}]


@pytest.mark.parametrize(
    ("when", "nodes"),
    [
        ("signal.kind == 'xid' && signal.code == 79.0 && signal.xid_action == 'RESTART_BM'", "a"),
        ("signal.fatal == null", "a"),
        ("signal.fatal == false && signal.action.lowerAscii() == 'wait'", "b"),
        ("signal.attributes.tags == 'x' && signal.lists.tags == ['x', 'y']", "a"),
        ("signal.attributes.label.team == 'ml'", "a"),
        ("signal.labels.zone != 'west'", "a"),  # An error on b.
        ("signal.labels.zone == 'west' || signal.node == 'b'", "b"),
        ("!(signal.labels.zone == 'west' && signal.node == 'a')", "ab"),
        ("'zone' in fleet.labels", "ab"),
        ("signal.name", ""),
        ("9223372036854775807 + signal.code > 0", "b"),
        (["true", "signal.node < 'b'"], "a"),
    ],
)
def test_a_match_holds_where_its_expression_is_true(fleetsim, when, nodes):
    assert "".join(each["node"] for each in verdicts(fleetsim, paging(when))) == nodes


def test_a_remembered_answer_is_never_given_for_another_signal(fleetsim):
    events = [
        {
            "at": f"{index}s",
            "node": "ab"[index % 2],
            "kind": "xid",
            "code": 1 + index % 3,
            "attributes": {"n": index % 5},
        }
        for index in range(90)
    ]
    when = "signal.code == 1 ? signal.node == 'a' : signal.attributes.n == '4'"
    wanted = [
        index for index in range(90) if (index % 2 == 0 if index % 3 == 0 else index % 5 == 4)
    ]
    assert [each["at"] for each in verdicts(fleetsim, paging(when), events)] == wanted


@pytest.mark.parametrize(
    ("when", "other"),
    [
        ("signal.source == 'm'", {"source": "m"}),
        ("signal.action == 'WAIT'", {"action": "WAIT"}),
        ("signal.fatal == true", {"fatal": True}),
        ("signal.detail == 'p'", {"detail": "p"}),
        ("has(signal.attributes.n)", {"attributes": {"n": 1}}),
        ("has(signal.lists.n)", {"attributes": {"n": 1}, "detail": "q"}),
        ("signal.gpu == '1'", {"gpu": 1}),
        ("signal.job == 'j'", {"job": "j"}),
        ("has(signal.labels.zone)", {"node": "a"}),
    ],
)
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("usual", [{}, {"code": 13, "kind": "xid", "detail": "q"}])
def test_signals_that_differ_in_one_key_are_told_apart(fleetsim, when, other, first, usual):
    plain = {"node": "b", "kind": "app_fault"} | usual
    events = [{"at": f"{at}s"} | plain | (other if at % 2 == first else {}) for at in range(4)]
    assert [each["at"] for each in verdicts(fleetsim, paging(when), events)] == [first, first + 2]


def test_variables_name_expressions_and_records(fleetsim):
    variables = {"codes": "[48, 79]", "gpu": {"broken": "codes.exists(c, c == signal.code)"}}
    rules = paging("[1].all(c, gpu.broken && c == 1) && has(gpu.broken) && !has(gpu.other)")
    assert [each["node"] for each in verdicts(fleetsim, rules, variables=variables)] == ["a"]


@pytest.mark.parametrize(
    ("when", "cause"),
    [
        ("signal.name.matches('a')", "does not support the function 'matches'"),
        ("1u == 1u", "unsigned integers"),
        ("sigal.code == 1", "did you mean 'signal'"),
        ("signal.code = 1", "an unexpected character, at: = 1"),
        ("signal.name == 'a", "never closed"),
        ("(" * 101 + "true" + ")" * 101, "limit of 100"),
        ("1" + " + 1" * 101, "limit of 100"),
        ("true" + " || true" * 2100, "limit of 16,384"),
    ],
)
def test_a_bad_expression_is_refused_with_its_line(fleetsim, when, cause):
    message = fleetsim("run", scenario(fleetsim, paging(when)), status=2).stderr
    assert "s.yaml:1: CEL: " in message
    assert cause in message


@pytest.mark.parametrize(
    "when",
    [
        "lists.range(200).all(a, lists.range(200).all(b, lists.range(200).all(c, true))) || true",
        "size(lists.range(9000000000)) > 0",
        "size(['x']" + ".map(s, s + s)" * 60 + ") > 0",
    ],
)
def test_an_expression_that_costs_too_much_stops_the_run(fleetsim, when):
    assert (
        "limit of 1,000,000 steps"
        in fleetsim("run", scenario(fleetsim, paging(when)), status=2).stderr
    )


def test_repeats_holds_within_a_window_that_a_clearing_ends(fleetsim):
    events = [
        {"at": f"{at}m", "node": "a", "kind": "condition", "name": "x"} for at in (0, 2, 4, 5, 6, 8)
    ]
    events.append({"at": "7m", "node": "a", "kind": "condition", "name": "x", "clears": True})
    assert [
        each["at"] / 60 for each in verdicts(fleetsim, paging("true", repeats="5m"), events)
    ] == [2, 4, 6]


def test_a_count_per_alert_keeps_codes_apart(fleetsim):
    events = [
        {"at": f"{at}s", "node": "a", "kind": "xid", "code": code}
        for at, code in enumerate((48, 79, 95, 79))
    ]
    rules = paging("true", count={"per": "alert", "at_least": 2})
    assert [each["at"] for each in verdicts(fleetsim, rules, events)] == [3]


@pytest.mark.parametrize(("hides", "pages"), [(False, 1), (True, 0)])
def test_a_hidden_signal_is_not_counted(fleetsim, hides, pages):
    rules = [
        {"name": "first", "match": {"node": "a"}, "then": "ignore", "hides": hides},
        *paging("true", count={"per": "fleet", "at_least": 2}),
    ]
    assert len(verdicts(fleetsim, rules)) == pages
