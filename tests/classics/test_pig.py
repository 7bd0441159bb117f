import pyspiel
import pytest

import gamedef
from tests.classics.odds import assert_same_shares, play_out, random_generators


def number(move):
    return move.args[0] - 1 if move.args else ["throw", "hold"].index(move.action)


@pytest.mark.parametrize(
    ("players", "target", "sides", "games"), [(2, 100, 6, 15), (3, 20, 2, 10), (6, 1, 20, 10), (6, 1000, 20, 1)]
)
def test_lock_step(players, target, sides, games):
    game = gamedef.load("pig", players, {"target": target, "sides": sides})
    peer = pyspiel.load_game("pig", {"players": players, "winscore": target, "diceoutcomes": sides, "horizon": 10**6})
    for rng in random_generators(games):
        theirs = peer.new_initial_state()
        assert_same_shares(play_out(game, game.start(), theirs, number, rng), theirs)
