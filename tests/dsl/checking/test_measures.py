"""`measures`: their values, their mistakes, variants, and what `validate` and the result make of them."""

import pytest

from gamedef.authoring import validation
from gamedef.authoring.validation import validate
from gamedef.dsl.diagnostics import Mistake
from gamedef.dsl.load import load_definition, load_files
from gamedef.dsl.reading.printer import to_yaml
from gamedef.dsl.warnings import warnings_of
from gamedef.play.results import explanation
from gamedef.runtime.game import load_game
from gamedef.runtime.visibility import REFEREE
from tests.support import after, completed, loaded_game_of

# After MOVES, red has a1 and c1, blue has b1, and red has won.
ROW = """\
options: {size: {default: 3, range: 2..3}, bonus: false}
board: {grid: square, size: [size, 1]}
components: {pieces: [stone]}
types: {metal: [gold, tin_plate]}
state:
  latest: {type: 0..3, per: player, seen_by: owner}
define:
  held: count(mine)
  spoil: [clear(a1), return 1]
actions:
  place: {with: to in empty, do: ["put(stone(me), to)", "latest[me] = to.column"]}
turn: [{choose: place}]
end: [{when: full, winner: "best(count(holding(p)) for p in players)"}]
"""
MOVES = ("place a1", "place b1", "place c1")
TEAMS = "players: {names: [ann, bob, cy, di], teams: {odd: [ann, cy], even: [bob, di]}}\n"


def row(*measures):
    return ROW + "measures:\n" + "".join(f"  {measure}\n" for measure in measures)


def definition_of(text, players=None, **options):
    return load_files([("test.yaml", completed(text))], players, options)


def mistakes(text, players=None, **options):
    with pytest.raises(Mistake) as raised:
        definition_of(text, players, **options)
    return raised.value.diagnostics


def taken(end, name):
    """By case, the measure's value, or the list of the players' values."""
    measure, call = end.game.definition.measures[name], end.game.visibility.evaluator(REFEREE).call
    seats = range(len(end.game.players))
    rows = {
        key: [call(end.position, measure.function, seat, *case) for seat in seats]
        for key, case in measure.cases.items()
    }
    assert all(measure.type.holds(value) for values in rows.values() for value in values)
    return {key: values if measure.per_player else values[0] for key, values in rows.items()}


def written(tmp_path, text, name="game.yaml"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("turns", {"": 3}),
        ("7", {"": 7}),
        ("last.to.column", {"": 3}),
        ("active == red", {"": True}),
        ("held", {"": [2, 1]}),
        ("latest[other]", {"": [2, 3]}),
        ("me in winners", {"": [True, False]}),
        ("can(place)", {"": [False, False]}),
        ("can(place, red)", {"": False}),
        ("held if me in winners else none", {"": [2, None]}),
        ("turns if bonus else none", {"": None}),
        ("{with: c in cells, value: c in mine}", {"a1": [True, False], "b1": [False, True], "c1": [True, False]}),
        ("{with: p in players, value: 'latest[p]'}", {"red": 3, "blue": 2}),
        ("{with: 'n in [3, none, 1, 3]', value: n * turns}", {"3": 9, "1": 3}),
        ("{with: c in cells if c != b1, value: c.column}", {"a1": 1, "c1": 3}),
        ("{with: c in cells if c.owner == red, value: c.column}", {"a1": 1, "b1": None, "c1": 3}),
        ("{with: c in cells if c in mine if c != a1, value: 5}", {"b1": [None, 5], "c1": [5, None]}),
        ("{with: 'a in 1..3, b in a + 1..3', value: 10 * a + b}", {"1 2": 12, "1 3": 13, "2 3": 23}),
        ("{with: [c in cells - b1, d in around(c)], value: c.owner == d.owner}", {"a1 b1": False, "c1 b1": False}),
        ("{with: n in 0..1 if n > 0, value: 6 // n}", {"1": 6}),
    ],
)
def test_values(measure, expected):
    assert taken(after(loaded_game_of(row(f"m: {measure}")), *MOVES), "m") == expected


@pytest.mark.parametrize("value", ["held", "me == solo", "me in players", "latest[me]", "other == solo", "can(place)"])
def test_one_player_is_still_a_player(value):
    assert definition_of(row(f"m: {value}") + "players: [solo]\n").measures["m"].per_player


def test_a_measure_may_have_any_other_things_name():
    names = ["held", "latest", "place", "turns", "red", "a1", "value", "start"]
    measures = definition_of(row(*(f"{name}: held" for name in names), "empty: {with: c in cells - cells, value: 1}"))
    assert list(measures.measures) == names


def test_repeats_is_read_where_the_game_counts_them():
    rules = "end: [{when: repeats >= 2, winner: draw}]\nmeasures: {m: repeats}"
    assert taken(after(loaded_game_of(rules), *["go"] * 4), "m") == {"": 2}


@pytest.mark.parametrize(
    ("measure", "code", "place", "words"),
    [
        ("m: mine", "E300", "mine", "count("),
        ("m: {a1, b1}", "E300", "{a1, b1}", "count("),
        ("m: {value: {a1, b1}}", "E300", "{a1, b1}", "count("),
        ("m: [1, 2]", "E300", "[1, 2]", "count("),
        ("m: first(winners)", "E300", "first(winners)", "compare it"),
        ("m: none", "E300", "none", "not `none`"),
        ("m: hled", "E203", "hled", "`held`"),
        ("m: viewer", "E203", "viewer", "there is no"),
        ("m: spoil", "E330", "spoil", "changes the state"),
        ("m: repeats", "E332", "repeats", "does not keep count"),
        ("cells left: 1", "E200", "cells left", "`cells_left`"),
        ("m:", "E102", "m", "the measure `m` has no `value`"),
        ("m: {with: c in cells}", "E102", "m", "has no `value`"),
        ("m: {value: }", "E105", None, "`value` is empty"),
        ("m: {wiht: c in cells, value: c.row}", "E101", "wiht", "`with`"),
        ("m: {vaule: 1}", "E101", "vaule", "`value`"),
        ("m: {value turns}", "E101", "value turns", "a colon"),
        ("m: {with: a in cells, b in cells, value: a == b}", "E015", "b in cells", "quote it"),
        ("m: null", "E134", "null", "extends nothing"),
        ("m: {with: c in mine, value: c.row}", "E320", "mine", "`if c in mine`"),
        ("m: {with: p in players - me, value: 1}", "E320", "me", "`if p in players - me`"),
        ("m: {with: 'c in cells, c in cells', value: 1}", "E201", "c", "two names"),
        ("m: {with: 'l in [cells, {a1}]', value: count(l)}", "E300", "[cells, {a1}]", "single values"),
        ("m: {with: 'l in some(cells, 2)', value: count(l)}", None, "some(cells, 2)", "last parameter"),
        ("m: {with: n in 0..1 if 6 // n > 1, value: 1}", None, "6 // n", "zero"),
        ("m: {with: n in 1..2000000000, value: 1}", "E500", "m", "4,096"),
        ("m: {with: n in 1..2000000000 if n < 0, value: 1}", "E500", None, "100,000"),
        (f"m: {{with: [{', '.join(f'{n} in 1..1' for n in 'abcdefghi')}], value: 1}}", "E500", "i in 1..1", "8 names"),
    ],
)
def test_mistakes(measure, code, place, words):
    (found,) = mistakes(row(measure))
    assert code in (None, found.code) and place in (None, found.span.text), found
    assert words in f"{found.message} {found.help}"


def test_the_limit_is_on_all_the_measures_together():
    full = ["a: {with: n in 1..4000, value: n}", "b: {with: n in 1..96, value: held}"]
    assert sum(len(measure.cases) for measure in definition_of(row(*full)).measures.values()) == 4096
    assert [(found.code, found.span.text) for found in mistakes(row(*full, "c: 1"))] == [("E500", "c")]


def test_a_measure_leaves_the_program_alone():
    def shape(program):
        return [
            (v.name, v.type.low, v.offset, v.needed) for v in program.variables if v.name != "winners"
        ], program.logs

    with_measures = definition_of(row("a: turns", "b: last.to.row", "c: played(place, me)", "d: can(place)"))
    assert shape(with_measures.program) == shape(definition_of(ROW).program)
    assert not with_measures.program.turns.needed


def test_what_only_a_measure_reads_is_used_and_leaks_nothing():
    rules = """
        options: {bonus: 1}
        state: {hand: {type: int, per: player, seen_by: owner}}
        define: {worth(p): "hand[p] + bonus"}
        actions: {go: {do: "hand[me] = 1"}, stop: {when: turns > 3}}
    """
    assert {found.code for found in warnings_of(definition_of(rules))} == {"W100", "W101"}
    assert not warnings_of(definition_of(rules + "    measures: {score: worth(other), stops: can(stop)}"))


def test_a_measure_that_does_not_fit_a_setting_is_left_out():
    text = row("corner: c1 in mine", "length: turns")
    assert list(definition_of(text).measures) == ["corner", "length"]
    assert list(definition_of(text, size=2).measures) == ["length"]


def test_a_wrong_measure_is_reported_at_every_setting():
    text = row("corner: c1 in mine", "length: trns") + "players: {names: [red, blue, green], count: 2..3}\n"
    for found in (mistakes(text), mistakes(text, size=2), mistakes(text, 3)):
        assert [each.span.text for each in found] == ["trns"]


def test_a_variant_merges_measures_by_name(tmp_path):
    written(tmp_path, completed(row("a: 1", "b: {with: n in 1..2, value: n}", "c: 3", "d: held")), "base.yaml")
    changes = "extends: base.yaml\ndefine: {held: mine}\nmeasures: {a: null, b: 2 * n, e: 5}"
    end = after(load_game(written(tmp_path, changes), engine="interpreter"), *MOVES)
    found = {name: taken(end, name) for name in end.game.definition.measures}
    assert found == {"b": {"1": 2, "2": 4}, "c": {"": 3}, "e": {"": 5}}
    for change, code in {"f: null": "E133", "b: m": "E203"}.items():
        with pytest.raises(Mistake) as raised:
            load_definition(written(tmp_path, f"extends: base.yaml\nmeasures: {{{change}}}"))
        assert [each.code for each in raised.value.diagnostics] == [code]


def test_a_variant_with_its_bases_file_name_still_inherits():
    base = completed(row("a: held", "b: 1"))
    variant = "extends: game\ndefine: {held: null}"
    assert list(load_files([("game.yaml", variant), ("game.yaml", base)]).measures) == ["b"]


def test_expand_keeps_the_short_forms():
    text = to_yaml(definition_of(row("a: held", "b: {with: 'c in cells, n in 1..2', value: c.row > n}")).document)
    assert 'measures:\n  a: held\n  b: {with: "c in cells, n in 1..2", value: c.row > n}\n' in text
    assert len(definition_of(text).measures["b"].cases) == 6


def test_validate_reports_a_fault_in_a_measure(tmp_path):
    text = completed(row("m: {with: n in 1..1, value: n // (held - 1)}"))
    (found,) = [
        each for each in validate(written(tmp_path, text), options={"size": 3}).diagnostics if each.code[0] == "E"
    ]
    assert found.span.text == "n // (held - 1)" and found.message.endswith("in the measure `m` for `blue` and `1`")
    assert found.notes[-1] == "after 3 moves: place a1, place b1, place c1"


def test_validate_measures_games_too_long_for_the_interpreter(tmp_path, monkeypatch):
    pytest.importorskip("llvmlite")
    monkeypatch.setattr(validation, "INTERPRETED_WORK", 0)
    monkeypatch.setattr(validation, "MIN_WORK", 100)
    monkeypatch.setattr("gamedef.authoring.explorer.SHRINKING_WORK", 100)
    path = written(tmp_path, completed("measures: {m: 1 // (turns - 50)}"))
    assert not validate(path, engine="interpreter").diagnostics
    assert [found.span.text for found in validate(path).diagnostics] == ["1 // (turns - 50)"]


@pytest.mark.parametrize(
    ("score", "more", "told"),
    [
        ("10 * held", "", "Scores: red 20, blue 10."),
        ("latest[me]", "", "Scores: red 3, blue 2."),
        ("turns", "", "Score: 3."),
        ("me in winners", "", "Scores: red yes, blue no."),
        ("held if me == blue else none", "", "Scores: blue 1."),
        ("turns if bonus else none", "", ""),
        ("1 // (held - 1)", "", ""),
        ("{with: m in metal, value: 2 if m == gold else 0}", "", "Scores: gold 2, tin plate 0."),
        ("{with: m in metal, value: held}", "", "Scores: red has gold 2, tin plate 2; blue has gold 1, tin plate 1."),
        ("{with: n in 1..20 if n == turns, value: 9}", "", "Scores: 3 9 and 4 more."),
        ("held", "payoff: held", "Scores: red 2, blue 1."),
        ("turns", "payoff: 3", "Score: 3."),
        ("held", "payoff: -held", "Scores: red 2, blue 1. Payoff: red -2, blue -1."),
        ("sum(count(holding(p)) for p in me.team.members)", TEAMS, "Scores: ann and cy 2, bob and di 1."),
        ("held", TEAMS, "Scores: ann 1, bob 1, cy 1, di 0."),
        ("{with: t in team, value: count(t.members & winners)}", TEAMS, "Scores: odd 2, even 1."),
    ],
)
def test_everyone_is_told_the_score(score, more, told):
    end = after(loaded_game_of(row(f"score: {score}") + more), *MOVES)
    assert {explanation(end, reader) for reader in (None, *end.game.players)} == {told}
