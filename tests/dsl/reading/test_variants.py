import pytest

from tests.dsl.reading.support import data, only_mistake

BASE = """\
name: Base
players: [red, blue]
options: {size: {default: 3, range: 1..5}, fast: false}
board: {grid: graph, map: ". *", legend: {"*": star}, links: a1-b1, shared: {a1, b1}}
components: {pieces: pawn, neutral: , dice: {die: 1..6}}
tables: {home: {red: {a1}, blue: {b1}}}
state:
  mood: [calm, cross]
  seen: {type: set of cell, per: player, start: {a1, b1}}
define: {near(a): around(a), far: cells}
actions:
  go: {with: to in cells, when: {a1}, do: x = 1}
  stop:
setup:
turn:
  - name: round
    phases:
      - {name: walk, choose: go, when: fast}
      - {name: bid, choose: stop, by: players, together: true}
end:
  - {name: over, when: full, winner: me}
"""
WALK = {"name": "walk", "choose": ["go"], "when": "fast"}
BID = {"name": "bid", "choose": ["stop"], "by": "players", "together": True}


def merged(change):
    return data(f"extends: base\n{change}\n", BASE)


def inner_phases(change):
    return merged(change)["turn"][0]["phases"]


def test_short_forms_are_written_out():
    base = data(BASE)
    assert base["players"] == {"names": ["red", "blue"]}
    assert base["options"]["fast"] == {"default": False}
    assert (base["board"]["legend"], base["board"]["links"]) == ({"*": {"region": "star"}}, ["a1-b1"])
    assert base["components"] == {"pieces": ["pawn"], "neutral": [], "dice": {"die": "1..6"}}
    assert (base["state"]["mood"], base["state"]["seen"]["per"]) == ({"type": ["calm", "cross"]}, ["player"])
    assert base["actions"] == {"go": {"with": ["to in cells"], "when": [{"a1": {}}], "do": ["x = 1"]}, "stop": {}}
    assert (base["setup"], base["turn"][0]["phases"]) == ([], [WALK, BID])


def test_null_in_a_file_with_no_base_is_as_other_programs_write_an_empty_value():
    assert data(BASE.replace("stop:\n", "stop: null\n") + "about: null\n") == data(BASE)


@pytest.mark.parametrize(
    ("change", "path", "expected"),
    [
        ("options: {size: 4}", "options size", {"default": 4, "range": "1..5"}),
        ("options: {size: null}", "options", {"fast": {"default": False}}),
        (
            "actions: {go: {do: [inherit, y = 2], when: null, with: }}",
            "actions go",
            {"with": [], "do": ["x = 1", "y = 2"]},
        ),
        ("actions: {stop: {when: [inherit, fast]}}", "actions stop", {"when": ["fast"]}),
        ("actions: {stop: null, go: null, rest: }", "actions", {"rest": {}}),
        ("players: [inherit, green]", "players names", ["red", "blue", "green"]),
        ("board: {links: [inherit, b1-c1]}", "board links", ["a1-b1", "b1-c1"]),
        ("board: {shared: {b1}}", "board shared", {"b1": {}}),
        ("components: {dice: {die: [inherit, 9]}}", "components dice die", ["1..6", 9]),
        ("state: {seen: {start: {}}}", "state seen start", {}),
        ("tables: {home: {red: {b1}}}", "tables home", {"red": {"b1": {}}, "blue": {"b1": {}}}),
        ("define:\n  near(a, b): b", "define", {"near(a, b)": "b", "far": "cells"}),
        ("define: {near: null}", "define", {"far": "cells"}),
        ("end: {over: {winner: draw}}", "end", [{"name": "over", "when": "full", "winner": "draw"}]),
        ("turn: [{check: end}]", "turn", [{"check": ["end"]}]),
    ],
)
def test_merging(change, path, expected):
    found = merged(change)
    assert "extends" not in found
    for key in path.split():
        found = found[key]
    assert found == expected


def test_a_changed_entry_keeps_its_place():
    assert list(merged("define: {new: 1, near(b): b}")["define"]) == ["near(b)", "far", "new"]


def test_phases_are_changed_by_name_at_any_depth():
    assert inner_phases("turn: {walk: {choose: [inherit, stop]}}") == [WALK | {"choose": ["go", "stop"]}, BID]
    assert inner_phases("turn: {walk: null}") == [BID]
    assert inner_phases("turn: {walk: {do: x = 2}}")[0] == {"name": "walk", "when": "fast", "do": ["x = 2"]}
    assert inner_phases("turn: {round: {phases: [inherit, {check: end}]}, walk: null}") == [BID, {"check": ["end"]}]


def test_inherit_in_phases_stands_for_what_the_phase_did():
    walk, bid = inner_phases("turn: {walk: &more {phases: [inherit, {check: end}]}, bid: *more}")
    assert walk == {"name": "walk", "when": "fast", "phases": [{"choose": ["go"]}, {"check": ["end"]}]}
    assert bid == {
        "name": "bid",
        "phases": [{"choose": ["stop"], "by": "players", "together": True}, {"check": ["end"]}],
    }


@pytest.mark.parametrize(
    ("change", "code", "at", "fix"),
    [
        ("turn: {wlak: {when: x}}", "E133", "wlak", "`walk`"),
        ("turn: {choose: go}", "E133", "choose", "`- `"),
        ("actions: {stpo: null}", "E133", "stpo", "`stop`"),
        ("turn: {walk: go}", "E135", "go", "null"),
        ("turn: {walk: {do: [inherit, x = 1]}}", "E134", "inherit", "phases"),
        ("turn: [inherit, inherit]", "E134", "inherit", "keep one"),
        ("turn: {walk: {choose: null}}", "E106", "{name: walk, choose: go, when: fast}", "choose"),
        ("options: {sise: {range: 1..3}}", "E102", "sise", "`size`"),
    ],
)
def test_mistakes(change, code, at, fix):
    diagnostic = only_mistake(f"extends: base\n{change}\n", BASE)
    assert (diagnostic.code, diagnostic.span.text) == (code, at)
    assert fix in diagnostic.help


def test_a_mistake_in_a_base_is_shown_in_the_base():
    diagnostic = only_mistake("extends: base\nactions: {go: {about: Go.}}\n", BASE.replace("with:", "wiht:"))
    assert (diagnostic.file, diagnostic.line, diagnostic.column) == ("1.yaml", 12, 8)


def test_variants_cannot_nest_phases_without_bound():
    deeper = "extends: x\nturn: {walk: " + "{phases: [" * 20 + "{name: walk2, do: x}" + "]}" * 20 + "}"
    assert only_mistake(deeper.replace("walk:", "walk2:"), deeper, BASE).code == "E022"
