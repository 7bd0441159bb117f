"""Plays a game of ours beside a model of its rules in plain Python, and compares them before every move."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from gamedef import CHANCE


class Ask(NamedTuple):
    """What a model waits for. A move is a tuple of words, and chance's are listed once for each way to get them."""

    who: str
    moves: list
    secret: tuple = ()  # the places of the words that only `audience` sees
    audience: tuple = ()


class Model:
    """`play` is a generator that yields each `Ask`, is sent the move, and returns the ending's name and the winners."""

    def __init__(self, players, **options):
        self.players, self.options, self.reached = list(players), options, set()

    def pick(self, rng, moves):
        """A model may favour some of a player's moves, to reach what even odds would not."""
        return rng.choice(moves)

    def board(self):
        return {}

    def starting_with(self, player):
        at = self.players.index(player)
        return self.players[at:] + self.players[:at]


def greatest(players, key):
    return [player for player in players if key(player) == max(map(key, players))]


def face_down(items, is_seen=False):
    return items if is_seen else {"size": len(items)}


def play_beside(game, model, rng):
    """Plays one game, and returns what it reached: the model's notes, and the name of the ending."""
    state, rules, move = game.start(), model.play(), None
    histories = {viewer: [] for viewer in (*game.players, None)}
    while True:
        try:
            ask = rules.send(move)
        except StopIteration as stop:
            ending, winners = stop.value
            break
        ways = Counter(map(" ".join, ask.moves))
        assert state.to_move == ask.who, state.history()
        assert sorted(map(str, state.moves())) == sorted(ways), state.history()
        if ask.who == CHANCE:
            odds = {words: Fraction(count, len(ask.moves)) for words, count in ways.items()}
            assert {str(move): chance for move, chance in state.chances()} == odds, state.history()
        _same_view(state, model, rng.choice(list(histories)))
        move = rng.choice(ask.moves) if ask.who == CHANCE else model.pick(rng, sorted(set(ask.moves)))
        state = state.play(" ".join(move))
        masked = ["?" if at in ask.secret else word for at, word in enumerate(move)]
        for viewer, history in histories.items():
            history.append(" ".join(move if viewer in ask.audience else masked))
    returns = [0 if len(winners) == len(game.players) else 1 if player in winners else -1 for player in game.players]
    assert state.result and (state.result.reason, list(state.result.returns)) == (ending, returns), state.history()
    for viewer, history in histories.items():
        _same_view(state, model, viewer)
        assert state.history(viewer) == history
    return model.reached | {ending}


def _same_view(state, model, viewer):
    view = state.view(viewer)
    assert _unordered(view["state"]) == _unordered(model.view(viewer)), (viewer, state.history())
    assert view["board"] == model.board(), state.history()


def _unordered(value):
    if isinstance(value, dict):
        return {key: _unordered(each) for key, each in value.items()}
    return sorted(value) if isinstance(value, list | set) else value
