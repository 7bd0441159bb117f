"""OpenSpiel's information state as numbers. Two tensors are equal exactly when the strings of `recall.py` are.

The string holds each move as the viewer saw it, and each view. Where no argument is ever hidden, the views follow from
the moves, so the tensor leaves out all but the latest.
"""

from functools import cached_property, lru_cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from gamedef.adapters.numbering import Numbering
from gamedef.adapters.observations import Encoder
from gamedef.adapters.recall import Moment
from gamedef.dsl import ir
from gamedef.dsl.program import Finish
from gamedef.runtime.game import CHANCE, MAX_CACHED_MOVES, GameState, LoadedGame
from gamedef.runtime.moves import HIDDEN, MaskedMove, item_type, offered_actions, oldest_first
from gamedef.runtime.numbering import Domain, widened
from gamedef.runtime.visibility import changes_audience

MAX_SIZE = 50_000  # `rl_environment` prefers this tensor to an observation, and agents keep thousands of them
PICK_FIGURES = 3
Array = NDArray[np.float32]


class RecallEncoder:
    def __init__(self, game: LoadedGame, encoder: Encoder, choices: Numbering) -> None:
        self._game, self._encoder, self._choices = game, encoder, choices
        self._moves = _MoveColumns(game)
        visibility = game.visibility
        self._keeps_views, self._keeps_picks = visibility.hides_arguments, visibility.has_picks
        self._reasons = list(dict.fromkeys(step.reason for step in game.program.steps if isinstance(step, Finish)))
        # An observation does not say which entries of these are shown at the end.
        changing = filter(changes_audience, visibility.shown)
        self._shown_last = [variable for variable in changing if variable not in visibility.changing_in_play]

    def shapes(self, moves: int) -> dict[str, tuple[int, ...]]:
        """The tensor's parts, in order, for games of up to that many moves."""
        view = len(self._features) * prod(self._encoder.shape[:-1])
        shapes: dict[str, tuple[int, ...]] = {"view": (view,), "moves": (moves, self._moves.width)}
        if self._keeps_views:
            shapes["views"] = moves, view + self._choices.size + PICK_FIGURES * self._keeps_picks
            entries = sum(variable.entries for variable in self._shown_last)
            shapes["result"] = (len(self._reasons) + 1 + 2 * len(self._game.players) + entries,)
        return shapes

    def size(self, moves: int) -> int:
        return sum(map(prod, self.shapes(moves).values()))

    def most_moves(self) -> int:
        """The longest game for which the tensor is within its limit. It may be negative."""
        return (MAX_SIZE - self.size(0)) // max(1, self.size(1) - self.size(0))

    def write(self, parts: dict[str, Array], moment: Moment, viewer: int | None) -> None:
        """Fills arrays that have those shapes."""
        for part in parts.values():
            part.fill(0)
        state = moment.state
        parts["view"][:] = self._view(state, viewer)
        history = oldest_first(state.latest)
        for row, played, seen in zip(parts["moves"], history, state.viewpoint(viewer).history(history), strict=False):
            if seen.action:
                shown = seen.seen if isinstance(seen, MaskedMove) else None
                for column in self._moves.columns(played.move.raw, shown, seen.words.count(HIDDEN)):
                    row[column] += 1
            else:
                row[-1] = 1
        if self._keeps_views:
            if state.result:
                parts["result"][:] = self._result(state, viewer)
            while moment.earlier:
                if viewer not in moment.rows:
                    moment.rows[viewer] = self._row(moment.earlier.state, moment.state, viewer)
                parts["views"][moment.move_count - 1], moment = moment.rows[viewer], moment.earlier

    @cached_property
    def _features(self) -> list[int]:
        """Those of an observation, without `last`: a view does not show when a new turn clears it."""
        return [at for at, name in enumerate(self._encoder.names()) if "last." not in name.partition("[")[0]]

    def _view(self, state: GameState, viewer: int | None) -> Array:
        return np.moveaxis(self._encoder.observe(state, viewer), -1, 0)[self._features].ravel()

    def _row(self, before: GameState, state: GameState, viewer: int | None) -> Array:
        """What the viewer learnt from a move, beyond its words as they now stand."""
        legal = np.zeros(self._choices.size, np.float32)
        if state.me == viewer and state.to_move not in (None, CHANCE):
            # A view lists the moves in an order, which a secret may decide. In the order of their numbers, each is 1.
            numbers = np.array(self._choices.legal(state))
            legal[np.sort(numbers)] = 1 + (numbers.argsort() - np.arange(len(numbers))) / len(numbers)
        picks = []
        if self._keeps_picks:  # whether it followed a pending pick, and how it looked when it was made
            words = state.viewpoint(viewer).history_words(oldest_first(state.latest, 1))[0].split(" ")
            picks = [before.game.visibility.pending_picks(before.position) > 0, len(words), words.count(HIDDEN)]
        return np.concatenate([self._view(state, viewer), legal, picks], dtype=np.float32)

    def _result(self, state: GameState, viewer: int | None) -> list[int]:
        result, viewpoint = state.result, state.viewpoint(viewer)
        assert result
        return [
            *(reason == result.reason for reason in self._reasons),
            result.draw,
            *(player in result.winners for player in self._game.players),
            *result.returns,
            *(viewpoint.sees(variable, entry) for variable in self._shown_last for entry in range(variable.entries)),
        ]


class _MoveColumns:
    """A move's row has a column for each action, and for each value of each of its parameters.

    A selection also has one that counts its `?`. With picks, the last column is for a move whose action is hidden.
    """

    def __init__(self, game: LoadedGame) -> None:
        self._game, program = game, game.program
        self._firsts: dict[int, int] = {}  # by the action's index
        self._domains: dict[ir.Binding, Domain] = {}
        self.columns = lru_cache(MAX_CACHED_MOVES)(self._columns)
        self.width = 0
        for action in dict.fromkeys(offered_actions(program, True) + offered_actions(program, False)):
            self._domains |= {each: Domain(program, each) for each in action.parameters}
            self._firsts[action.index] = self.width
            self.width += 1 + sum(map(self._width_of, action.parameters))
        self.width += game.visibility.has_picks

    def _width_of(self, parameter: ir.Binding) -> int:
        if isinstance(parameter, ir.Selection):
            return 1 + widened(self._game.program, item_type(parameter)).size
        return self._domains[parameter].size

    def _columns(self, raw: tuple[int, ...], shown: tuple[bool, ...] | None, hidden_words: int) -> list[int]:
        """Each column, as many times as it counts. `shown` says which arguments are seen, unless all are."""
        move = self._game.move(raw)
        columns = [first := self._firsts[move.action.index]]
        for at, (parameter, items) in enumerate(move.arguments):
            is_seen = shown is None or shown[at]
            if isinstance(parameter, ir.Selection):  # it is the last, so it has any `?` that is left
                low = widened(self._game.program, item_type(parameter)).low
                columns += [first + 2 + item - low for item in items] if is_seen else [first + 1] * hidden_words
            elif is_seen:
                columns.append(first + 1 + self._domains[parameter].number(items))
            else:
                hidden_words -= 1
            first += self._width_of(parameter)
        return columns
