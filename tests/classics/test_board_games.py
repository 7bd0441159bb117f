"""The board games against OpenSpiel, and at the ends of their options' ranges.

GAMEDEF_LOCKSTEP_SCALE=50 plays fifty times as many games.
"""

import os
import random

import pytest

import gamedef
from tests.classics import board_pairings as pairings
from tests.classics.lockstep import AGREED, play_in_lock_step

SCALE = int(os.environ.get("GAMEDEF_LOCKSTEP_SCALE", 1))

AT_DEFAULTS = [
    (pairings.tic_tac_toe(), 100),
    (pairings.connect_four(), 100),
    (pairings.hex_game(), 15),
    (pairings.reversi(), 50),
    (pairings.breakthrough(), 30),
    (pairings.mancala(), 100),
    (pairings.nine_mens_morris(), 60),
    (pairings.checkers(), 60),
    (pairings.chess(), 15),
    (pairings.go(), 15),
]
AT_OTHER_SIZES = [
    (pairings.connect_four(1, 1, 2), 1),
    (pairings.connect_four(20, 20, 8), 3),
    (pairings.hex_game(2, swap_rule=True), 20),
    (pairings.hex_game(19, swap_rule=True), 1),
    (pairings.breakthrough(2, 6), 20),
    (pairings.breakthrough(16, 16), 2),
    (pairings.go(2, komi_halves=0), 100),
    (pairings.go(19, komi_halves=200), 1),
]


def title(value):
    return getattr(value, "peer", None)


@pytest.mark.parametrize(("pairing", "games"), AT_DEFAULTS + AT_OTHER_SIZES, ids=title)
def test_lock_step(pairing, games):
    stops = play_in_lock_step(pairing, range(games * SCALE), engine="native")
    assert stops[AGREED] > stops.total() / 2, stops


@pytest.mark.parametrize("pairing", [pairing for pairing, _ in AT_DEFAULTS if pairing.name != "chess"], ids=title)
def test_lock_step_in_the_interpreter(pairing):
    assert play_in_lock_step(pairing, range(SCALE), engine="interpreter").total() == SCALE


@pytest.mark.parametrize(
    ("name", "options", "start"),
    [
        ("tic_tac_toe", {"size": 2}, "count(empty) == 4"),
        ("tic_tac_toe", {"size": 9}, "count(empty) == 81"),
        ("reversi", {"size": 4}, "mine == {b3, c2} and theirs == {b2, c3}"),
        ("reversi", {"size": 16}, "mine == {h9, i8} and theirs == {h8, i9}"),
        ("breakthrough", {"columns": 2, "rows": 5}, "empty == row(3)"),
        ("mancala", {"houses": 1, "seeds": 1}, "occupied == {b1, b2}"),
        ("mancala", {"houses": 1, "seeds": 12}, "total(south) == 12"),
        ("mancala", {"houses": 6, "seeds": 12}, "total(north) == 72"),
        ("nine_mens_morris", {"men": 3, "flying": False}, "men_left(white) == 3"),
        ("nine_mens_morris", {"men": 11}, "men_left(black) == 11"),
        ("checkers", {"size": 4}, "mine == {a1, c1} and theirs == {b4, d4}"),
        ("checkers", {"size": 12}, "count(mine) == 30 and count(theirs) == 30"),
    ],
    ids=str,
)
def test_extremes_that_openspiel_lacks_start_right_and_end(name, options, start):
    game = gamedef.load(name, options=options)
    assert game.start().eval(start) is True
    for seed in range(2 * SCALE):
        rng, state = random.Random(seed), game.start()
        for _ in range(5000):
            if state.result:
                break
            state = state.play(rng.choice(state.moves()))
        assert state.result and sum(state.result.returns) == 0
