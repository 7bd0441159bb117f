"""Text for players: placeholders, the defaults, the result and the rulebook. Every sentence is worked out by hand."""

import json
from collections import Counter
from itertools import accumulate
from random import Random

import pytest

from gamedef.errors import DefinitionError
from gamedef.play.narration import story
from gamedef.play.questions import questions
from gamedef.play.results import outcome, winning_cells
from gamedef.play.rulebook import rulebook
from gamedef.runtime.game import load_game, rebuild

BASE = """\
name: Trial
players: [ann, bob_lee]
options: {goal: 2}
board: {grid: square, size: [3, 1], shared: c1}
components: {pieces: [man], neutral: [seed], dice: {die: 1..6}}
state:
  total: int
  biscuit: {type: bool, per: player}
  hand: {type: bag of die, per: player}
actions:
  go: {with: n in 1..3, do: total += n}
  roll: {with: face in die, do: "hand[me] += face"}
setup: [{do: ["put(man(ann), a1)", "put(seed, c1)", "put(seed, c1)"]}]
turn: [{choose: go}]
end: [{name: far, when: total >= 9, winner: me}]
"""
SECRETS = """\
state: {hand: {seen_by: owner}}
setup: [{chance: roll, times: 2}]
"""


def game_of(change, **options):
    return rebuild((("v.yaml", f"extends: base.yaml\n{change}"), ("base.yaml", BASE)), None, options, "interpreter")


def states(game, *moves):
    return [None, *accumulate(moves, lambda state, move: state.play(move), initial=game.start())]


def told(game, *moves, player=None, reveal=False):
    return [str(event) for event in story(states(game, *moves), player, reveal)]


@pytest.mark.parametrize(
    ("says", "line"),
    [
        ("{me} adds {n} to {total}, for {other}.", "ann adds 2 to 0, for bob lee."),
        ("{{{n}}} {{n}}", "{2} {n}"),
        ("{n > 1} {n > 2}", "yes no"),
        ("{players}; {cells}; { {a1, b1} - occupied}", "ann and bob lee; a1, b1 and c1; b1"),
        ("{a1.piece}, {b1.piece}, {b1.owner}, {c1.pile}, {theirs}", "ann's man, nothing, nobody, 2 seeds, nothing"),
        ("{[3, 3, 1]}; {bag(6 for i in 1..7)}", "3, 3 and 1; 7 × 6"),
        ("{1..17}", "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 and 2 more"),
        ("""{"one" if n == 1 else "{n}: isn't {'"odd"' if n == 2 else ""}?"}""", '2: isn\'t "odd"?'),
        ('{"{p} has {count(holding(p)) * n}" for p in players}.', "ann has 2 and bob lee has 0."),
        ("{i * i for i in 1..5 if i != n if i < 5}; {c for c in theirs}.", "1, 9 and 16; ."),
        ("{n // total} {viewer}", "? nobody"),
        ("“{me}” [bold]<b>", "“ann” [bold]<b>"),
    ],
)
def test_placeholders(says, line):
    assert told(game_of(f"actions:\n  go:\n    says: >\n      {says}"), "go 2") == [line]


def test_a_phase_speaks_for_each_player_and_round_before_its_work():
    phase = "{name: tick, by: players, times: 2, do: total += 1, says: '{me} sees {total}.'}"
    lines = told(game_of(f"turn: [inherit, {phase}, {{says: ''}}]"), "go 1")
    assert lines == ["ann: go 1", "ann sees 1.", "ann sees 2.", "bob lee sees 3.", "bob lee sees 4."]


@pytest.mark.parametrize(
    ("effect", "line"),
    [
        ("total += 4", "the total rises to 5"),
        ("biscuit[me] = true", "ann gets a biscuit"),
        ("hand[other] += [2, 5]", "bob lee's hand gains 2 and 5"),
        ("clear(a1)", "ann's man leaves a1"),
        ("move(a1, b1)", "ann's man moves from a1 to b1"),
        ("clear(c1)\\ntotal -= 1", "the total falls to 0, and 2 seeds leave c1"),
    ],
)
def test_what_a_named_phase_changed_is_told_by_default(effect, line):
    assert told(game_of(f'turn: [inherit, {{name: tick, do: "{effect}"}}]'), "go 1") == ["ann: go 1", line]


@pytest.mark.parametrize(
    ("says", "own", "others"),
    [
        ("{me} rolls {face}.", "ann rolls 4 and 5.", "ann rolls ? and ?."),
        ("{me} rolls {face ? a die}.", "ann rolls 4 and 5.", "ann rolls a die, twice."),
        ('{"a {face}" ? it} falls.', "a 4 and 5 falls.", "it falls, twice."),
        ("{i for i in 1..face if i < 3}.", "1 and 2, twice.", "? and ?."),
        ('{"high" if face > 3 else "low"}', "high, twice", "? and ?"),
    ],
)
def test_a_hidden_parameter_stays_hidden(says, own, others):
    game = game_of(f"{SECRETS}actions: {{roll: {{seen_by: me, says: '{says}'}}}}")
    heard = [told(game, "roll 4", "roll 5", player=player) for player in ("ann", "bob_lee", None)]
    assert heard == [[own], [others], [others]]
    assert told(game, "roll 4", "roll 5", reveal=True) == [own]


def test_a_secret_stays_hidden_in_the_result_until_it_is_turned_up():
    game = game_of(
        SECRETS + "end: {far: {when: total > 0, says: '{winners} held {hand[me]}, {count(hand[me])} dice.'}}"
    )
    end = states(game, "roll 4", "roll 5", "go 1")[-1]
    assert outcome(end, "bob_lee") == "Game over: ann wins (far). ann held ?, 2 dice."
    assert outcome(end, "ann") == outcome(end, None, True) == "Game over: ann wins (far). ann held 4 and 5, 2 dice."


def test_a_result_gives_the_scores_by_default():
    game = game_of("end: {far: {when: total, about: Most men win., winner: best(count(holding(p)) for p in players)}}")
    assert outcome(states(game, "go 1")[-1]) == "Game over: ann wins (far). Most men win. Scores: ann 1, bob lee 0."


@pytest.mark.parametrize(
    ("name", "moves", "cells"),
    [
        ("tic_tac_toe", "place a1,place a2,place c3,place b1,place b2", "a1 b2 c3"),
        ("chess", "move f2 f3,move e7 e5,move g2 g4,move d8 h4", "d1 e1 f1 d2 e2 h4"),
        ("tic_tac_toe", ",".join(f"place {c}" for c in ["a1", "b2", "c3", "a2", "c2", "c1", "a3", "b3", "b1"]), ""),
    ],
)
def test_the_cells_that_won(name, moves, cells):
    end = states(load_game(name, engine="interpreter"), *moves.split(","))[-1]
    assert end.result and set(winning_cells(end, None)) == set(cells.split())


def test_questions():
    assert questions(game_of("name: A").start()) == ["Go: which number?"]
    assert questions(game_of("actions: {go: {asks: {n: 'How far?'}}}").start()) == ["How far?"]
    assert questions(game_of("turn: [{choose: [go, roll]}]").start()) == ["What do you do?"]


def test_the_rulebook_follows_the_options():
    game = game_of("rules:\n  Goal: |\n    Get {goal}, and\n    no more.\n    Then stop.\n", goal=7)
    assert [s.paragraphs for s in rulebook(game) if s.title == "Goal"] == [["Get 7, and no more.", "Then stop."]]


@pytest.mark.parametrize(
    ("change", "code", "marked"),
    [
        ("rules: {Goal: 'Reach {total}.'}", "E320", "total"),
        ("actions: {go: {says: 'Go {totl} far'}}", "E203", "totl"),
        ("actions: {go: {says: 'Go {} far'}}", "E710", "{"),
        ("actions: {go: {says: 'Go } far'}}", "E710", "}"),
        ("actions: {go: {says: 'Go {\"far}'}}", "E710", "}"),
        ("actions: {go: {says: '{[\"a\"]}'}}", "E710", '["a"]'),
        ("rules: {Goal: '{total + i for i in 1..2}'}", "E320", "total"),
        ("actions: {go: {says: '{totl for p in players}'}}", "E203", "totl"),
        ("turn: [inherit, {says: '{n}'}]", "E203", "n"),
    ],
)
def test_a_mistake_has_its_place(change, code, marked):
    with pytest.raises(DefinitionError) as error:
        game_of(change)
    assert [(found.code, found.span.text) for found in error.value.diagnostics] == [(code, marked)]


def test_a_variant_loads_though_its_bases_text_no_longer_fits(tmp_path):
    (tmp_path / "v.yaml").write_text("extends: rings\nactions: {insert: {with: way in entry, do: 'put(pawn(me), a1)'}}")
    assert told(load_game(tmp_path / "v.yaml"), "insert north") == ["white: insert north"]


def test_any_text_loads_and_is_told_or_gets_a_message():
    rng, outcomes = Random(13), Counter()
    marks = ["{", "}", "{", "}", '"', "'", " ? ", " for p in players", " if n ", " else ", "n", "me", "p", "hand[me]"]
    marks += [
        " ",
        "(",
        ")",
        "[",
        "\n",
        "null",
        "007",
        "{n}",
        '"a"',
        '{"{me}" for p in players}',
        "é",
        "\x1b",
        "a1.pile",
    ]
    for _ in range(250):
        text = "".join(rng.choices(marks, k=rng.randrange(1, 7)))
        text = json.dumps(f"{{{text}}}" if rng.random() < 0.6 else text)
        try:
            game = game_of(rng.choice(["actions: {go: {says: %s}}", "rules: {Goal: %s}"]) % text)
        except DefinitionError as error:
            assert all(found.file == "v.yaml" and found.line == 2 for found in error.diagnostics), text
            outcomes["refused"] += 1
        else:
            outcomes["told"] += len(told(game, "go 1")) <= 1 < len(rulebook(game))
    assert outcomes.total() == 250 and min(outcomes.values()) > 25
