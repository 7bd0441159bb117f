"""The warnings about secrets whose `seen_by` is an expression, and about secrets that routines give away."""

import random

import pytest

from gamedef.dsl.evaluator import RUN
from gamedef.dsl.warnings import warnings_of
from gamedef.interpreter.evaluator import MutablePosition
from gamedef.runtime.visibility import Secret
from tests.support import loaded_game_of

GAME = """
players: {{names: [ann, bob, cat, dan], teams: {{us: [ann, cat], them: [bob, dan]}}}}
board: {{grid: square, size: [3, 2]{board}}}
components: {{pieces: [pawn, king]}}
tables: {{partner: {{ann: cat, bob: dan, cat: ann, dan: bob}}}}
state:
  v: {{type: 0..3, per: {per}, seen_by: "{seen_by}"}}
  spy: {{type: player, start: bob}}
  shown: set of cell
define:
  of(p): v[p]
  rivals: players - me.team.members
actions:
  go: {{{action}}}
  stir:
    with: c in cells, p in players, k in [pawn, king]
    do: ["put(piece(k, p), c)", spy = p, shown = c & row(1)]
  wait:
turn: [{{chance: stir}}, {{choose: [go, wait]{phase}}}]
{more}
"""


def game_with(per, seen_by, action, phase="", more="", board=""):
    text = GAME.format(per=per, seen_by=seen_by, action=action, phase=phase, more=more, board=board)
    return loaded_game_of(text if per == "player" else text.replace("  of(p): v[p]\n", ""))


def leaks(game):
    return [found for found in warnings_of(game.definition) if found.code.startswith("W2")]


# Each audience, and the actions whose reads `me` always sees. No other action below may pass.
OTHERS = ["p in players - me if v[p]", "p in players if p != me and of(p)", "p in {other} if v[p]"]
PARTNER = ["p in me.team.members - me if v[p]", "p in {partner[me]} if v[p]"]
OWN = ["p in {me} if v[p]", "p in players if not p == me or v[p]"]
RIVALS = ["p in rivals if v[p]", "p in players if (v[p] if p.team != me.team else 0)"]
ALL = ["p in players if v[p]", "p in {spy} if v[p]", "p in players if p != me or true and v[spy]"]
MINE = ["c in mine if v[c]", "c in cells if c.owner == me and v[c]", "c in holding(king(me)) - shown if v[c]"]
OURS = ["c in holding(me.team.members) if v[c]", "c in holding(partner[me]) if v[c]"]
ANY_CELL = ["c in theirs if v[c]", "c in occupied if v[c]", "c in around(mine) if v[c]", "c in mine if v[a1]"]
MY_TEAM, ANY_TEAM = ["t in {me.team} if v[t]"], ["t in team if v[t]", "t in {other.team} if v[t]"]
READS = {"player": OTHERS + PARTNER + OWN + RIVALS + ALL, "cell": MINE + OURS + ANY_CELL, "team": MY_TEAM + ANY_TEAM}
SEEN = {
    ("player", "players - owner"): OTHERS + PARTNER + RIVALS,
    ("player", "owner.team"): PARTNER + OWN,
    ("player", "players if shown else owner"): OWN,
    ("player", "{owner, before(owner)}"): OWN + OTHERS[2:],
    ("player", "team - owner.team"): RIVALS + OTHERS[2:],
    ("player", "spy"): [],
    ("player", "active"): READS["player"],
    ("cell", "c.owner"): MINE,
    ("cell", "players if c in shown else c.owner"): MINE,
    ("cell", "c.owner.team"): MINE + OURS,
    ("team", "owner"): MY_TEAM,
}


def reads_a_secret(game):
    """Whether, in some random play, listing the moves of `go` reads what the player to move does not see."""
    rng, state, go = random.Random(0), game.start(), game.program.actions[0]
    for _ in range(24):
        if not state.decision.chance:
            seat = game.players.index(state.to_move)
            try:
                moves = game.visibility.evaluator(seat).move_generator(go)
                list(moves({RUN: MutablePosition(state.position), go.me: seat}))
            except Secret:
                return True
        state = state.play(rng.choice(state.moves()))
    return False


@pytest.mark.parametrize(("per", "seen_by"), SEEN)
def test_moves_may_depend_on_just_what_the_mover_sees(per, seen_by):
    for read in READS[per]:
        game, is_seen = game_with(per, seen_by, f'with: "{read}"'), read in SEEN[per, seen_by]
        assert [found.code for found in leaks(game)] == ["W200"] * (not is_seen), read
        assert reads_a_secret(game) != is_seen, read


@pytest.mark.parametrize(
    ("seen_by", "action", "phase", "is_silent"),
    [
        ("players - owner", 'with: p in players, when: ["v[p]", p != me]', "", True),
        ("players - owner", 'with: "ps in some(players - me, 0..2)", when: "all(v[p] for p in ps)"', "", True),
        ("players - owner", 'with: "ps in some(players, 0..2)", when: "all(v[p] for p in ps)"', "", False),
        ("players - owner", 'when: "v[active]"', ", by: other", True),
        ("players - owner", 'when: "v[active]"', ", by: players", False),
        ("{ann, bob}", 'when: "v[cat]"', ", by: [ann, bob]", True),
        ("{ann, bob}", 'when: "v[cat]"', ", by: [ann, dan]", False),
        ("{ann, bob}", 'when: "me in {ann, bob} and v[cat]"', "", True),
        ("spy", 'when: "v[cat]"', ", by: spy", True),
        ("spy", 'when: "v[cat]"', ", by: spy, times: 2", False),  # a move may change `spy`
        ("spy", 'when: [me == spy, "v[cat]"]', "", True),
        ("spy", 'do: spy = me, ensure: "me == spy and v[cat]"', "", False),
    ],
)
def test_what_else_shows_who_moves(seen_by, action, phase, is_silent):
    assert (leaks(game_with("player", seen_by, action, phase)) == []) == is_silent


def test_a_cell_is_not_sure_to_be_seen_after_the_effect_or_if_it_is_shared():
    taking = 'with: c in cells, do: "put(pawn(me), c)", ensure: "c in mine and v[c]"'
    assert leaks(game_with("cell", "c.owner", taking))
    assert not leaks(game_with("cell", "c.owner", taking.replace("c in cells", "c in mine")))
    assert leaks(game_with("cell", "c.owner", f'with: "{MINE[0]}"', board=", shared: a1"))


def test_the_note_says_who_sees():
    (found,) = leaks(game_with("player", "players - owner", 'when: "v[me]"'))
    assert found.notes == ("`v` is seen only by `players - owner`",)


@pytest.mark.parametrize(("label", "codes"), [("v[c]", []), ("v[c] + 1", ["W201"]), ("v[c] if c in mine else 0", [])])
def test_a_label_for_those_who_see_it(label, codes):
    game = game_with("cell", "c.owner", "", more=f"display: {{cells: {{ranks: {{label: '{label}'}}}}}}")
    assert [found.code for found in leaks(game)] == codes


ROUTINES = """
state:
  n: {type: 0..3, seen_by: nobody}
  who: {type: player, seen_by: nobody}
  hand: {type: set of 1..3, per: player, seen_by: owner}
actions: {go: {}, own: {with: "k in hand[active]"}}
routines:
  red: {says: Red.}
  tell: {run: red}
  quiet: {choose: go}
  loop(k): {times: k, says: Again., run: inner(k)}
  inner(k): {when: k, says: Inside.}
  ask: {choose: own}
turn: [%s]
"""


@pytest.mark.parametrize(
    ("phase", "found"),
    [
        ("{run: who}", [("W203", "who")]),
        ("{run: loop(n)}", [("W203", "n")]),  # and none for the uses of the parameter
        ("{run: 'loop(count(hand[me]))'}", []),
        ("{run: tell, when: n}", [("W202", "n")]),
        ("{when: n, phases: [{run: me}]}", [("W202", "n")]),
        ("{run: quiet, when: n}, {run: tell}", []),
        ("{run: ask}", []),
        ("{run: ask, by: players}", [("W200", "hand[active]")]),
    ],
)
def test_what_a_run_gives_away(phase, found):
    assert [(each.code, each.span.text) for each in leaks(loaded_game_of(ROUTINES % phase))] == found
