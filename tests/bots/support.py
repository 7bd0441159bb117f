"""Asking bots, and playing whole games with them."""

import signal
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from random import Random

import pytest

import gamedef
from gamedef.bots.seats import bot_factory
from gamedef.play.briefing import ask
from gamedef.play.match import Match
from gamedef.play.records import Record
from gamedef.runtime.game import load_game

GAMES = Path(__file__).parent / "games"


@cache
def loaded(name, players=None, **options):
    """A shipped game or one of ours, compiled once for all tests."""
    own = GAMES / f"{name}.yaml"
    return load_game(own if own.exists() else name, players, options, engine="native")


def seated(who, state, seed=0):
    return bot_factory(who)(gamedef.Game(state.game), state.to_move, Random(seed))


def choice(who, state, seed=0):
    return str(ask(seated(who, state, seed), state)[0])


@contextmanager
def interrupted():
    """As by Ctrl-C, after a moment of processor time."""
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGVTALRM, before)


def match_of(game, bots, seed, moves=()):
    return Match(Record(game, dict(zip(game.players, bots, strict=True)), seed, list(moves)), bot_factory)


def played_out(match, max_moves=10_000):
    """Plays to the end, and returns the bots' remarks: one for each move that was not forced."""
    remarks = []
    while match.state.to_move and match.played < max_moves:
        move, remark = match.automatic_move()
        if match.state.to_move != gamedef.CHANCE and len(match.state.moves()) > 1:
            remarks.append(remark)
        match.play(move)
    return remarks


def wins_against_random(who, game, games):
    won = 0
    for seed in range(games):
        seat = seed % len(game.players)
        match = match_of(game, [who if at == seat else "random" for at in range(len(game.players))], seed)
        played_out(match)
        won += game.players[seat] in match.state.result.winners
    return won
