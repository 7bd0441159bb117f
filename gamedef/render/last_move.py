"""Where on the board the last move was made, as far as a viewer has seen it."""

from collections import OrderedDict
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gamedef.dsl import ir
from gamedef.dsl.program import Decide, Fault, Position
from gamedef.dsl.types import bits
from gamedef.render.sight import Sight
from gamedef.runtime.game import LoadedGame
from gamedef.runtime.moves import Played

MOST_MOVES_BACK = 24
MOST_MOVES_REPLAYED = 2_000
MOST_POSITIONS_REMEMBERED = 256

# By the identity of a move that was played, which the entry keeps alive, the position after it.
_positions: WeakKeyDictionary[LoadedGame, OrderedDict[int, tuple[Played, Position]]] = WeakKeyDictionary()
_lock = Lock()


class LastMove(NamedTuple):
    cells: set[int]
    words: set[str]  # its other parameters, which may name a gate or an arrow


def last_move(sight: Sight, path_names: set[str]) -> LastMove:
    """Of the latest chooser's run of moves: the latest that names cells, or else what the last one changed."""
    program, words = sight.program, set[str]()
    chosen = [
        (played, seen)
        for played, seen in sight.latest(MOST_MOVES_BACK)
        if isinstance(step := program.steps[played.step], Decide) and not step.chance
    ]
    actions = set()
    for played, seen in chosen:
        action, arguments = played.move.action, played.move.arguments
        if played.seat != chosen[0][0].seat or not seen or action in actions:
            break
        actions.add(action)
        cells = {item for each in arguments if each.type.words is program.cell_type.words for item in each.items}
        words |= {word for each in arguments for word in each.words} & path_names
        if cells:
            return LastMove(cells, words)
    return LastMove(_filled_by(sight, chosen[0][0]) if chosen and not words else set(), words)


def _filled_by(sight: Sight, played: Played) -> set[int]:
    """The cells that gained a piece since before a move. That is no secret: everyone sees each board."""
    effect = played.move.action.effect
    if not any(isinstance(node, ir.Put) for node in ir.walk(*effect, into_calls=True)):
        return set()
    game, now = sight.state.game, sight.position
    try:
        before = _position_after(game, played.earlier)
        replayed = before and _position_after(game, sight.state.latest)
    except Fault:
        return set()
    if not before or not replayed or replayed.holding != now.holding:  # this game did not begin with its `setup`
        return set()
    return {cell for old, new in zip(before.holding, now.holding, strict=True) for cell in bits(new & ~old)}


def _position_after(game: LoadedGame, latest: Played | None) -> Position | None:
    """A state keeps its moves but not its earlier positions, so replay from the nearest one that is remembered."""
    with _lock:
        known = _positions.setdefault(game, OrderedDict())
        pending, played = list[Played](), latest
        while played and id(played) not in known and len(pending) <= MOST_MOVES_REPLAYED:
            pending.append(played)
            played = played.earlier
        position = known[id(played)][1] if played and id(played) in known else None
    if played and position is None:
        return None
    position = position or game.interpreter.start()
    for played in reversed(pending):
        if position.step != played.step:
            return None
        position = game.interpreter.play(position, played.move.raw)
    if latest:
        with _lock:
            known[id(latest)] = latest, position
            while len(known) > MOST_POSITIONS_REMEMBERED:
                known.popitem(last=False)
    return position
