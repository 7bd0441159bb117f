"""The example definitions, kept as format 1 was first written, load and play in every release."""

import random
from pathlib import Path

import pytest

import gamedef

EXAMPLES = Path(__file__).parents[1] / "examples"


def leaves(state, depth):
    counts, level = [], [state]
    for _ in range(depth - 1):
        level = [state.play(move) for state in level for move in state.moves()]
        counts.append(len(level))
    return [*counts, sum(len(state.moves()) for state in level)]


@pytest.mark.parametrize("engine", ["interpreter", "native"])
@pytest.mark.parametrize(
    ("source", "counts"),
    [  # from OpenSpiel 2.0.2
        (EXAMPLES / "reversi.yaml", [4, 12, 56, 244, 1396, 8200]),
        (EXAMPLES / "kuhn_poker.yaml", [3, 6, 12, 24, 12]),
        (EXAMPLES / "pig.yaml", [2, 8, 20, 68, 188, 596]),
        ("tic_tac_toe", [9, 72, 504, 3024, 15120, 54720]),
    ],
)
def test_perft(source, counts, engine):
    assert leaves(gamedef.load(source, engine=engine).start(), len(counts)) == counts


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.yaml")), ids=lambda path: path.stem)
def test_an_example_plays_to_its_end(path):
    game, rng = gamedef.load(path, engine="interpreter"), random.Random(1)
    state = game.start()
    while state.result is None:
        state = state.play(rng.choice(state.moves()))
    assert len(state.result.returns) == len(game.players)


@pytest.mark.parametrize("name", ["rings", "totem", "totem_app", "mont_saint_michel", "mont_saint_michel_maths"])
def test_a_shipped_game_keeps_the_moves_that_saved_games_hold(name):
    ours, first = (gamedef.load(source, engine="interpreter").start() for source in (name, EXAMPLES / f"{name}.yaml"))
    rng = random.Random(2)
    while first.result is None:
        assert (ours.to_move, ours.moves()) == (first.to_move, first.moves())
        move = rng.choice(first.moves())
        ours, first = ours.play(move), first.play(move)
    assert ours.result == first.result
