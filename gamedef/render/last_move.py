"""Finds the cells, gates and arrows to highlight as the last move, using only what the viewer has seen of it."""

from collections import OrderedDict
from itertools import compress
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gamedef.dsl import ir
from gamedef.dsl.program import Decide, Fault, Position
from gamedef.dsl.types import bits
from gamedef.runtime.game import GameState, LoadedGame
from gamedef.runtime.moves import MaskedMove, Played, oldest_first
from gamedef.runtime.visibility import Viewpoint

MAX_MOVES_BACK = 24
MAX_MOVES_REPLAYED = 2_000
MAX_CACHED_POSITIONS = 256

# The position after each played move, by the move's `id`. An entry holds the move too, so that its `id` stays unique.
_positions: WeakKeyDictionary[LoadedGame, OrderedDict[int, tuple[Played, Position]]] = WeakKeyDictionary()
_lock = Lock()


class LastMove(NamedTuple):
    cells: set[int]
    paths: set[str]  # the names of gates and arrows


def last_move(state: GameState, viewpoint: Viewpoint, path_names: set[str]) -> LastMove:
    """Looks back through the last player's turn for a move that names cells, or else finds where it put a piece."""
    program, recent = state.game.program, oldest_first(state.latest, MAX_MOVES_BACK)
    decisions = [
        (played, seen)
        for played, seen in zip(recent, viewpoint.history(recent), strict=True)
        if isinstance(step := program.steps[played.step], Decide) and not step.chance
    ][::-1]
    actions, paths = set[ir.Action](), set[str]()
    for played, seen in decisions:
        action, arguments = played.move.action, played.move.arguments
        if isinstance(seen, MaskedMove) and not (arguments := list(compress(arguments, seen.seen))):
            break
        if played.seat != decisions[0][0].seat or action in actions:
            break
        actions.add(action)
        cells = {item for each in arguments if each.type.words is program.cell_type.words for item in each.items}
        paths |= {word for each in arguments for word in each.words} & path_names
        if cells:
            return LastMove(cells, paths)
    return LastMove(_filled_cells(state, decisions[0][0]) if decisions and not paths else set(), paths)


def _filled_cells(state: GameState, played: Played) -> set[int]:
    """The cells that have gained a piece since just before a move. Pieces on the board are never secret."""
    effect = played.move.action.effect
    if not any(isinstance(node, ir.Put) for node in ir.walk(*effect, into_calls=True)):
        return set()
    game, now = state.game, state.position
    try:
        before = _position_after(game, played.earlier)
        replayed = before and _position_after(game, state.latest)
    except Fault:
        return set()
    if not before or not replayed or replayed.holding != now.holding:  # this game did not begin with its `setup`
        return set()
    return {cell for old, new in zip(before.holding, now.holding, strict=True) for cell in bits(new & ~old)}


def _position_after(game: LoadedGame, latest: Played | None) -> Position | None:
    """A state keeps its moves but not its earlier positions, so replay from the nearest one in the cache."""
    with _lock:
        cache = _positions.setdefault(game, OrderedDict())
        pending, played = list[Played](), latest
        while played and id(played) not in cache:
            if len(pending) > MAX_MOVES_REPLAYED:
                return None
            pending.append(played)
            played = played.earlier
        position = cache[id(played)][1] if played else None
    position = position or game.interpreter.start()
    for played in reversed(pending):
        if position.step != played.step:
            return None
        position = game.interpreter.play(position, played.move.raw)
    if latest:
        with _lock:
            cache[id(latest)] = latest, position
            while len(cache) > MAX_CACHED_POSITIONS:
                cache.popitem(last=False)
    return position
