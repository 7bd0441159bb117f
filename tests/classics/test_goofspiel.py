import pyspiel
import pytest

import gamedef
from tests.classics.odds import (
    assert_same_partition,
    assert_same_shares,
    knowledge,
    play_out,
    random_generators,
    same_choice,
)


def number(move):
    return move.args[0] - 1


def load(players, ranks):
    peer = pyspiel.load_game_as_turn_based("goofspiel", {"players": players, "num_cards": ranks})
    return gamedef.load("goofspiel", players, {"ranks": ranks}, engine="interpreter"), peer


@pytest.mark.parametrize(("players", "ranks"), [(2, 13), (2, 2), (3, 4), (6, 2), (6, 13)])
def test_lock_step(players, ranks):
    game, peer = load(players, ranks)
    for rng in random_generators(20):
        theirs = peer.new_initial_state()
        ours = play_out(game, game.start(), theirs, number, rng)
        for _ in range(1 + players):  # OpenSpiel plays the last round unasked
            (forced,) = ours.moves()
            ours = ours.play(forced)
        assert_same_shares(ours, theirs)


@pytest.mark.parametrize(("players", "ranks"), [(2, 3), (3, 3)])
def test_a_bid_is_secret_until_all_have_bid(players, ranks):
    game, peer = load(players, ranks)

    def labels(ours, theirs, seat, recalled):
        if theirs.is_terminal():
            return
        # OpenSpiel's string shows the hands, and forgets the order in which they were spent.
        recalled = (*recalled, theirs.information_state_string(seat))
        yield knowledge(ours, game.players[seat]), recalled
        for move, action in same_choice(game, ours, theirs, number):
            yield from labels(ours.play(move), theirs.child(action), seat, recalled)

    for seat in range(players):
        assert_same_partition(labels(game.start(), peer.new_initial_state(), seat, ()))
