"""Comparisons with OpenSpiel for games of chance and secrets. GAMEDEF_BATCH=50 plays fifty times as many games."""

import json
import os
import random

import pyspiel
import pytest

import gamedef

BATCH = int(os.environ.get("GAMEDEF_BATCH", "1"))


def random_generators(games):
    return map(random.Random, range(games * BATCH))


def seat(game, state):
    """Who is to move, as OpenSpiel numbers them."""
    special = {None: pyspiel.PlayerId.TERMINAL, gamedef.CHANCE: pyspiel.PlayerId.CHANCE}
    return int(special[state.to_move]) if state.to_move in special else game.players.index(state.to_move)


def same_choice(game, ours, theirs, number):
    """Checks the player, the moves and the odds, and returns each of our moves with OpenSpiel's action."""
    assert seat(game, ours) == theirs.current_player(), ours.history()
    pairs = [(move, number(move)) for move in ours.moves()]
    assert sorted(action for _, action in pairs) == theirs.legal_actions(), ours.history()
    if theirs.is_chance_node():
        odds = {number(move): float(chance) for move, chance in ours.chances()}
        assert odds == pytest.approx(dict(theirs.chance_outcomes()))
    return pairs


def play_out(game, ours, theirs, number, rng):
    """Plays at random until OpenSpiel's game is over, and returns our last state."""
    while not theirs.is_terminal():
        move, action = rng.choice(same_choice(game, ours, theirs, number))
        ours = ours.play(move)
        theirs.apply_action(action)
    return ours


def whole_tree(game, ours, theirs, number):
    """Every pair of states at which the game goes on. The returns are compared where it does not."""
    pairs = same_choice(game, ours, theirs, number)
    if not pairs:
        assert list(ours.result.returns) == theirs.returns(), ours.history()
        return
    yield ours, theirs
    for move, action in pairs:
        yield from whole_tree(game, ours.play(move), theirs.child(action), number)


def knowledge(state, player):
    return json.dumps([state.history(player), state.view(player)])


def assert_same_partition(pairs):
    """Two things have the same first label exactly when they have the same second one."""
    pairs = set(pairs)
    assert len(pairs) == len({ours for ours, _ in pairs}) == len({theirs for _, theirs in pairs})


def assert_same_shares(ours, theirs):
    """OpenSpiel shares 1 among the winners and -1 among the rest, where each of ours has a whole one."""
    assert list(ours.result.returns) == [(share > 0) - (share < 0) for share in theirs.returns()], ours.history()
