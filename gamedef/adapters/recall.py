"""OpenSpiel's strings for a viewer: what they see now, and all that they have seen of a game."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from gamedef.adapters.observations import observed_variables
from gamedef.dsl.program import RawMove
from gamedef.dsl.types import json_value
from gamedef.game import Game, unwrap_game
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import oldest_first

View = dict[str, Any]
_to_json = partial(json.dumps, ensure_ascii=False)


class Moment:
    """A state of a game. With secrets it links to earlier ones, since a view may show something that no move does."""

    __slots__ = ("state", "move_count", "earlier", "rows", "_has_secrets", "_lines")

    def __init__(self, state: GameState, has_secrets: bool, earlier: "Moment | None" = None) -> None:
        self.state, self._has_secrets = state, has_secrets
        self.move_count: int = earlier.move_count + 1 if earlier else 0
        self.earlier = earlier if has_secrets else None
        self._lines: dict[int | None, str] = {}  # by viewer: what they learnt at this moment
        self.rows: dict[int | None, Any] = {}  # and the same in numbers, which `recall_tensor.py` keeps here

    def followed_by(self, state: GameState) -> "Moment":
        return Moment(state, self._has_secrets, self)

    def __deepcopy__(self, memo: object) -> "Moment":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        moves = [played.move.raw for played in oldest_first(self.state.latest)]
        return _replay, (Game(self.state.game), self._has_secrets, moves)

    def observation(self, viewer: int | None) -> str:
        """The view, with the `last` values that an observation tensor has."""
        program, values = self.state.game.program, self.state.position.values
        lasts = {v.name: json_value(v.type, values[v.offset]) for v in observed_variables(program) if v.role == "last"}
        return _to_json(_view(self.state, viewer) | lasts)

    def private_observation(self, viewer: int | None) -> str:
        """The parts of the view that differ from an onlooker's."""
        return _to_json(_changes(self.state.view(None), _view(self.state, viewer)))

    def information_state(self, viewer: int | None) -> str:
        """A line for the start and for each move. Two are equal exactly when the viewer cannot tell the games apart."""
        if not self._has_secrets:
            return "\n".join(["" if viewer is None else self.state.game.players[viewer], *self.state.history()])
        return "\n".join(self.lines(viewer))

    def path(self) -> list["Moment"]:
        """In a game with secrets, every moment from the start to this one."""
        moments = [self]
        while earlier := moments[-1].earlier:
            moments.append(earlier)
        return moments[::-1]

    def lines(self, viewer: int | None) -> list[str]:
        """What the viewer learnt at each moment: the first view, and then the moves seen and the view's changes."""
        lines, view = [], None
        for moment in self.path():
            line, view = moment.line(viewer, view)
            lines.append(line)
        return lines

    def line(self, viewer: int | None, earlier_view: View | None) -> tuple[str, View | None]:
        """Also gives the view if it had to be worked out, so that the next line need not do so again."""
        if viewer in self._lines:
            return self._lines[viewer], None
        view = _view(self.state, viewer)
        if self.earlier:
            before = self.earlier.state
            picks = before.game.visibility.pending_picks(before.position)  # the last pick reveals those before it
            moves = self.state.viewpoint(viewer).history_words(oldest_first(self.state.latest, picks + 1))
            line = f"{', '.join(moves)} {_to_json(_changes(earlier_view or _view(before, viewer), view))}"
        else:
            line = _to_json(view)
        self._lines[viewer] = line
        return line, view


def _view(state: GameState, viewer: int | None) -> View:
    return state.view(None if viewer is None else state.game.players[viewer])


def _changes(before: Any, after: Any) -> Any:
    """`after`, without the keys whose values are as before. A key that is gone, such as an emptied cell, gets None."""
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return after
    pairs = {key: (before.get(key), after.get(key)) for key in before | after}
    return {key: _changes(old, new) for key, (old, new) in pairs.items() if old != new}


def _replay(public: Game, has_secrets: bool, moves: Sequence[RawMove]) -> Moment:
    """Stored pickles name this function and its parameters."""
    game = unwrap_game(public)
    moment = Moment(game.start(), has_secrets)
    for raw in moves:
        moment = moment.followed_by(moment.state.play(game.move(raw)))
    return moment
