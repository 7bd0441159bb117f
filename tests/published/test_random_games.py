"""Thousands of seeded random games of the three published games end, keep their invariants, and replay."""

from collections import Counter

import pytest

from gamedef.runtime.game import GameState, load_game
from tests.support import after

GAMES = 400
LOOK_EVERY = 64  # moves; each game starts at another offset, and its last state is always looked at
REPLAYED = 2  # games, in the interpreter, with every state looked at
TOTEM_PAWNS = {2: [4, 4], 3: [3, 4, 3], 4: [2, 2, 2, 2]}


def pieces(view):
    return Counter(piece for held in view["board"].values() for piece in ([held] if isinstance(held, str) else held))


def rings(game, view, earlier):
    on_board = pieces(view)
    assert all(on_board[f"pawn-{player}"] + view["state"]["reserve"][player] == 17 for player in game.players)
    assert on_board["barricade"] <= pieces(earlier)["barricade"]


def totem(game, view, earlier):
    if view["phase"] not in ("flip", "place"):
        assert [pieces(view)[f"pawn-{player}"] for player in game.players] == TOTEM_PAWNS[len(game.players)]
    finished = {cell for cell, piece in earlier["board"].items() if piece == "pawn-red" and cell.endswith("10")}
    assert all(view["board"].get(cell) == "pawn-red" for cell in finished)


def mont_saint_michel(game, view, earlier):
    tide, now, before = view["state"]["tide"], pieces(view), pieces(earlier)
    assert now == before if tide == earlier["state"]["tide"] else now <= before
    lanes = [1 if cell == "bec" else int(cell[1:]) for cell in view["board"] if cell not in ("mont", "tombelaine")]
    assert all(tide < lane + 4 for lane in lanes)
    assert Counter(earlier["board"].get("mont", [])) <= Counter(view["board"].get("mont", []))
    assert max(Counter(view["board"].get("tombelaine", [])).values(), default=0) <= 1
    assert sum(view["state"]["cubes"].values()) <= 7


CASES = [("rings", 2, rings, GAMES)]
CASES += [("totem", players, totem, GAMES) for players in (2, 3, 4)]
CASES += [("mont_saint_michel", players, mont_saint_michel, GAMES) for players in range(2, 8)]
CASES += [("totem_app", 3, totem, 200)]
CASES += [(f"mont_saint_michel_{variant}", 3, mont_saint_michel, 200) for variant in ("quick", "maths")]


@pytest.mark.parametrize(("name", "players", "invariant", "games"), CASES)
def test_random_games(name, players, invariant, games):
    game = load_game(name, players=players, engine="native")
    reference = load_game(name, players=players, engine="interpreter")
    native, first = game.engine.try_native(lambda native: native), game.start().view(None)
    start = native.start()
    for seed in range(games):
        moves = native.playout_moves(start, seed * 0x9E3779B97F4A7C15 % 2**64, 10_000)
        handle, earlier = start, first
        for at, move in enumerate(moves, 1):
            handle = native.play(handle, move)
            if (at + seed) % LOOK_EVERY == 0 or at == len(moves):
                state = GameState(game, None, handle)
                invariant(game, view := state.view(None), earlier)
                earlier = view
        assert state.result is not None
        if seed < REPLAYED:
            replayed = reference.start()
            for move in moves:
                earlier, replayed = replayed.view(None), after(replayed, str(game.move(move)))
                invariant(game, replayed.view(None), earlier)
            assert (replayed, replayed.result) == (state, state.result)
