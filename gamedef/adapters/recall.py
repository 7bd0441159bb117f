"""All that a viewer has seen of a game, as text."""

import json
from collections.abc import Sequence
from typing import Any

from gamedef.adapters.observations import observed
from gamedef.dsl.types import plain
from gamedef.game import Game, unwrap_game
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import RawMove, oldest_first


class Moment:
    """A state, with those before it if the game has secrets: an earlier view may have shown what no move did."""

    __slots__ = ("state", "moves", "_secrets", "_earlier", "_lines")

    def __init__(self, state: GameState, secrets: bool, earlier: "Moment | None" = None) -> None:
        self.state, self._secrets = state, secrets
        self.moves: int = earlier.moves + 1 if earlier else 0
        self._earlier = earlier if secrets else None
        self._lines: dict[int | None, str] = {}

    def followed_by(self, state: GameState) -> "Moment":
        return Moment(state, self._secrets, self)

    def __deepcopy__(self, memo: object) -> "Moment":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (
            Game(self.state.game),
            self._secrets,
            [played.move.raw for played in oldest_first(self.state.latest)],
        )

    def sight(self, viewer: int | None) -> str:
        """The view, with the `last` values of an observation."""
        program, values = self.state.game.program, self.state.position.values
        lasts = {v.name: plain(v.type, values[v.offset]) for v in observed(program) if v.role == "last"}
        return json.dumps(_view(self.state, viewer) | lasts, ensure_ascii=False)

    def private(self, viewer: int | None) -> str:
        """What the view has that an onlooker's has not."""
        return json.dumps(_changes(self.state.view(None), _view(self.state, viewer)), ensure_ascii=False)

    def memory(self, viewer: int | None) -> str:
        """A line for the start and for each move. Two are equal exactly when the viewer cannot tell the games apart."""
        if not self._secrets:
            return "\n".join(["" if viewer is None else self.state.game.players[viewer], *self.state.history()])
        lines = []
        moment: Moment | None = self
        while moment:
            if viewer not in moment._lines:
                moment._lines[viewer] = moment._news(viewer)
            lines.append(moment._lines[viewer])
            moment = moment._earlier
        return "\n".join(reversed(lines))

    def _news(self, viewer: int | None) -> str:
        view = _view(self.state, viewer)
        if not self._earlier:
            return json.dumps(view, ensure_ascii=False)
        before = self._earlier.state
        # The last pick of a `together` phase shows those before it.
        picks = before.game.visibility.pending_picks(before.position)
        moves = self.state.viewpoint(viewer).seen_moves(oldest_first(self.state.latest, picks + 1))
        return f"{', '.join(moves)} {json.dumps(_changes(_view(before, viewer), view), ensure_ascii=False)}"


def _view(state: GameState, viewer: int | None) -> dict[str, Any]:
    return state.view(None if viewer is None else state.game.players[viewer])


def _changes(before: Any, after: Any) -> Any:
    """Of two mappings, only the keys that differ. One that is gone, as an emptied cell is, gives None."""
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return after
    pairs = {key: (before.get(key), after.get(key)) for key in before | after}
    return {key: _changes(old, new) for key, (old, new) in pairs.items() if old != new}


def _replay(public: Game, secrets: bool, moves: Sequence[RawMove]) -> Moment:
    game = unwrap_game(public)
    moment = Moment(game.start(), secrets)
    for raw in moves:
        moment = moment.followed_by(moment.state.play(game.move(raw)))
    return moment
