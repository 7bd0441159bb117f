"""An exhaustive search of a small game, for what its rules do not prove."""

import random
from collections.abc import Hashable
from contextlib import suppress
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import NamedTuple

from gamedef.dsl.program import Fault, Position, Program
from gamedef.interpreter.engine import Interpreter

MAX_MOVES_SEARCHED = 20_000
MAX_TREE_SIZE = 1_000_000  # far more than is searched, since many lines of play lead to one position
MAX_PATH = 500  # moves
SIZE_ESTIMATES = 9  # random paths, most of which must suggest a small game


class Survey(NamedTuple):
    returns: set[tuple[int, ...]]  # of every finished game
    longest: int | None  # the most moves in a game, chance's included. None if play can go round in a circle


@lru_cache(maxsize=1)  # the payoffs and the length both ask
def survey(program: Program) -> Survey | None:
    """None if the game is too large to search, or has a fault."""
    engine = Interpreter(program)
    with suppress(Fault):
        too_large = (seed for seed in range(SIZE_ESTIMATES) if not _seems_small(engine, random.Random(seed)))
        if next(islice(too_large, SIZE_ESTIMATES // 2, None), None) is None:
            return _search(engine)
    return None


def _seems_small(engine: Interpreter, rng: random.Random) -> bool:
    """Knuth's estimate of a tree's size from one random path, so that a large game is not searched in vain."""
    position, width, size = engine.start(), 1, 1
    for _ in range(MAX_PATH):
        if not (moves := list(engine.moves(position))):
            return True
        width *= len(moves)
        if (size := size + width) > MAX_TREE_SIZE:
            break
        position = engine.play(position, rng.choice(moves))
    return False


def _search(engine: Interpreter) -> Survey | None:
    program, budget = engine.program, MAX_MOVES_SEARCHED
    slots = [each.offset + entry for each in program.variables if each.needed for entry in range(each.entries)]
    numbers: dict[Hashable, int] = {}
    positions: list[Position] = []

    def number_of(position: Position) -> int:
        step, values, holding, piles, logs = position
        number = numbers.setdefault((step, holding, piles, logs, *map(values.__getitem__, slots)), len(numbers))
        if number == len(positions):
            positions.append(position)
        return number

    number_of(engine.start())
    returns, first, following = set(), program.returns.offset, {}
    for number, position in enumerate(positions):  # the list grows on the way
        moves = engine.moves(position)
        if not moves:
            returns.add(position.values[first : first + len(program.players)])
        if (budget := budget - len(moves)) < 0:
            return None
        following[number] = {number_of(engine.play(position, move)) for move in moves}
    return Survey(returns, _longest_path(following))


def _longest_path(following: dict[int, set[int]]) -> int | None:
    lengths: dict[int, int] = {}
    try:
        for number in TopologicalSorter(following).static_order():
            lengths[number] = max((1 + lengths[later] for later in following[number]), default=0)
    except CycleError:
        return None
    return lengths[0]
