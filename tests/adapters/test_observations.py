import json

import numpy as np
import pytest

import gamedef
from gamedef.adapters.observations import Encoder
from gamedef.adapters.recall import Moment
from gamedef.game import unwrap_game
from tests.adapters.support import PEEK, SHIPPED, random_states, written
from tests.support import after

SAMPLER = """
name: Sampler
players: [ann, bob]
board: {grid: square, map: "- . .\\n. . .\\n", shared: a1}
components: {pieces: [pawn], dice: {die: 1..3}}
types: {mood: [calm, wild]}
state:
  debt: {type: -5..5, start: -2}
  face: die
  lit: {type: set of cell, start: "{b1, c2}"}
  height: {type: 0..9, per: [cell, player]}
  moods: {type: list of mood, max: 2}
  purse: {type: bag of die, per: player, seen_by: owner, start: "[3, 3, 1]"}
actions:
  place:
    with: to in cells, flag in {false, true}, unread in die
    do: |
      put(pawn(me), to)
      height[to, me] += 4
      moods = [wild]
  whisper: {with: word in mood, seen_by: me}
turn:
  - {name: opening, choose: whisper}
  - {name: building, choose: place, times: 2}
  - {name: closing, choose: place, when: last.to and not last.flag and last.word}
end: [{when: true, winner: me}]
"""


def planes(game, state, seat):
    encoder = Encoder(game)
    return dict(zip(encoder.names(), np.moveaxis(encoder.observe(state, seat), -1, 0).tolist(), strict=True))


def test_an_observation_worked_by_hand(tmp_path):
    game = gamedef.load(written(tmp_path, SAMPLER))
    found = planes(game, after(unwrap_game(game).start(), "whisper wild", "place a1 true 1", "place a1 false 2"), 1)
    filled = {
        "viewer[bob]": 1,
        "me[ann]": 1,
        "phase[closing]": 1,
        "debt": -2,
        "moods[0, wild]": 1,
        "count(moods)": 1,
        "purse[bob, 1]": 1,
        "purse[bob, 3]": 2,
        "count(purse)[ann]": 3,
        "count(purse)[bob]": 3,
        "last.flag[present]": 1,
    }
    assert {name: plane for name, plane in found.items() if np.any(plane)} == {
        "board[pawn-ann]": [[2, 0, 0], [0, 0, 0]],
        "cells": [[1, 1, 1], [0, 1, 1]],
        "lit": [[0, 1, 0], [0, 0, 1]],
        "height[ann]": [[8, 0, 0], [0, 0, 0]],
        "last.to": [[1, 0, 0], [0, 0, 0]],
        **{name: [[value] * 3] * 2 for name, value in filled.items()},
    }
    assert not [name for name in found if name.startswith(("last.word", "last.unread"))]


def test_a_hub_fills_planes_of_its_own():
    game = gamedef.load("rings")
    found = planes(game, unwrap_game(game).start(), 0)
    assert np.all(found["board[barricade, centre]"]) and not np.any(found["board[barricade]"])


def test_a_hex_direction_is_one_offset(tmp_path):
    text = SAMPLER.replace('square, map: "- . .\\n. . .\\n"', 'hex, map: " . .\\n. . .\\n . .\\n"')
    game = gamedef.load(written(tmp_path, text))
    assert planes(game, unwrap_game(game).start(), 0)["cells"] == [[0, 1, 1], [1, 1, 1], [1, 1, 0]]


@pytest.mark.parametrize("name", SHIPPED)
def test_observations_are_alike_exactly_when_views_are(name):
    game = gamedef.load(name, engine="interpreter")
    encoder, pairs = Encoder(game), set()
    low, high = encoder.bounds()
    assert len(set(encoder.names())) == encoder.shape[-1]
    for state in random_states(game, *((2, 60) if unwrap_game(game).program.board.grid else (30, 24))):
        for seat in (0, 1, None):
            seen = encoder.observe(state, seat)
            assert seen.shape == encoder.shape and np.all((low <= seen) & (seen <= high))
            sight = json.loads(Moment(state, False).observation(seat))
            del sight["moves"], sight["result"]  # the mask and the rewards have these
            pairs.add((json.dumps(sight), seen.tobytes()))
    assert len(pairs) == len({sight for sight, _ in pairs}) == len({seen for _, seen in pairs})


@pytest.mark.parametrize(
    ("name", "one", "another", "alike"),
    [
        ("kuhn_poker", ["deal jack", "deal queen"], ["deal jack", "deal king"], [True, False]),
        ("goofspiel", ["reveal 1", "bid 2"], ["reveal 1", "bid 9"], [True, True]),
        (None, ["toss heads", "peek"], ["toss tails", "peek"], [False, True]),
    ],
)
def test_a_secret_is_not_in_an_observation(tmp_path, name, one, another, alike):
    game = gamedef.load(name or written(tmp_path, PEEK))
    encoder, states = Encoder(game), [after(unwrap_game(game).start(), *moves) for moves in (one, another)]
    assert [np.array_equal(*(encoder.observe(state, seat) for state in states)) for seat in (0, 1)] == alike


def test_which_of_two_phases_of_one_name_stays_secret(tmp_path):
    phases = "{choose: guess, when: coin == heads}, {choose: guess, when: coin == tails}"
    game = gamedef.load(written(tmp_path, PEEK.replace("choose: peek, choose: forget, choose: guess", phases)))
    heads, tails = (
        Encoder(game).observe(unwrap_game(game).start().play(f"toss {side}"), 0) for side in ("heads", "tails")
    )
    assert np.array_equal(heads, tails)


def test_too_many_planes_are_flattened_and_too_many_numbers_refused(tmp_path):
    def encoder(variable):
        text = SAMPLER.replace('map: "- . .\\n. . .\\n"', "size: [30, 30]").replace("face: die", variable)
        return Encoder(gamedef.load(written(tmp_path, text)))

    assert len(encoder("face: set of 1..100").shape) == 3
    assert len(encoder("face: set of 1..2000").shape) == 1
    with pytest.raises(gamedef.GamedefError, match=r"`trail` takes 1,800,000 \(2,000 × 900\)"):
        encoder("trail: {type: list of cell, max: 2000}")
