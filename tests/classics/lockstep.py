"""Plays a game of ours and OpenSpiel's side by side, and compares them before every move."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import pyspiel

import gamedef

AGREED = "agreed"


class Departure(NamedTuple):
    """A place where OpenSpiel leaves the real rules, so that the two games cannot go on together."""

    name: str
    returns: list | None  # by the real rules; None if the real game goes on


class Referee:
    """Follows one game of OpenSpiel's, and judges it by the real rules without looking at ours."""

    def forbids(self, state, action) -> bool:
        """Whether the real rules forbid a move that OpenSpiel lists."""
        return False

    def after(self, before, action, state) -> Departure | None:
        return None


@dataclass(frozen=True)
class Pairing:
    """One of our games, without chance or secrets, and OpenSpiel's version of it."""

    name: str
    peer: str
    words: Callable  # (their state, their action) -> our move
    options: dict = field(default_factory=dict)
    their_seats: tuple = (0, 1)  # by our seat
    referee: Callable = Referee


def play_in_lock_step(pairing, seeds, engine="auto"):
    """Counts the games by how they stopped: in agreement at the end, or at a departure."""
    game = gamedef.load(pairing.name, options=pairing.options, engine=engine)
    peer = pyspiel.load_game(pairing.peer)
    return Counter(_one_game(pairing, game, peer, seed) for seed in seeds)


def _one_game(pairing, game, peer, seed):
    rng, referee = random.Random(seed), pairing.referee()
    ours, theirs = game.start(), peer.new_initial_state()

    def where():
        return f"seed {seed}, after {', '.join(ours.history())}:\n{theirs}"

    while not theirs.is_terminal():
        actions = {pairing.words(theirs, action): action for action in theirs.legal_actions()}
        assert len(actions) == len(theirs.legal_actions()), where()
        assert ours.to_move == game.players[pairing.their_seats.index(theirs.current_player())], where()
        # Asking about every move would be slow, so the referee judges those that we leave out, and the one played.
        listed = sorted(map(str, ours.moves()))
        forbidden = {words for words in actions.keys() - set(listed) if referee.forbids(theirs, actions[words])}
        assert listed == sorted(actions.keys() - forbidden), where()
        words = rng.choice(listed)
        assert not referee.forbids(theirs, actions[words]), f"{words}, {where()}"
        before, ours, theirs = theirs, ours.play(words), theirs.child(actions[words])
        if departure := referee.after(before, actions[words], theirs):
            assert _returns(ours) == departure.returns, f"{departure}, {where()}"
            return departure.name
    assert _returns(ours) == [theirs.returns()[seat] for seat in pairing.their_seats], where()
    return AGREED


def _returns(state):
    return state.result and list(state.result.returns)


def differing_once(game, choices, theirs, rng, moves):
    """Plays two games here and in the peer, alike but for one early move. Yields each move's number and the states."""
    ours, changed_at = [game.start()] * 2, rng.randrange(15)
    for at in range(moves):
        shared = [pair for pair in choices(game, ours[0], theirs[0]) if pair[0] in ours[1].moves()]
        if not shared:
            return
        picked = rng.sample(shared, 2) if at == changed_at else [rng.choice(shared)] * 2
        ours = [state.play(move) for state, (move, _) in zip(ours, picked, strict=True)]
        theirs = [state.child(action) for state, (_, action) in zip(theirs, picked, strict=True)]
        yield at, ours, theirs
