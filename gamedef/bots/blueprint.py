"""What a search needs to know of a game, worked out once, and the way back from words and views to numbers."""

import struct
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from gamedef.bots.search import rules
from gamedef.bots.search.sampler import ANY, MOST_PARAMETERS
from gamedef.dsl import ir, limits
from gamedef.dsl.program import Decide, Finish, Position, Program, Run
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, Type, Value, blank, pack, spell
from gamedef.native.layout import Layout, size_in_bytes
from gamedef.runtime.game import CHANCE, LoadedGame
from gamedef.runtime.moves import HIDDEN
from gamedef.runtime.visibility import Visibility, is_public, sees_arguments, sees_entry

MOST_MOVES_REMEMBERED = 100_000
MOST_HABITS = 1 << 17  # roughly
Part = tuple[int, ...]  # the fields of `rules.Part`
_WAYS = {Scalar: [rules.NUMBERS], SetOf: [rules.MEMBERS, rules.SET_SIZE], BagOf: [rules.COUNTS, rules.BAG_SIZE]}

_known: WeakKeyDictionary[LoadedGame, "Blueprint"] = WeakKeyDictionary()


class Unreadable(Exception):
    """The words are no move of this game."""


def to_words(data: bytes) -> list[int]:
    return list(struct.unpack(f"<{len(data) // 8}q", data))


def to_bytes(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}q", *words)


def blueprint_of(game: LoadedGame) -> "Blueprint":
    if game not in _known:
        _known[game] = Blueprint(game.program, game.visibility, game.interpreter.start())
    return _known[game]


class Blueprint:
    def __init__(self, program: Program, visibility: Visibility, start: Position) -> None:
        self.program, self.layout = program, Layout(program)
        self.start = to_words(self.layout.encode(start))
        self.hides_moves, self.has_picks = visibility.hides_arguments, visibility.has_picks
        self.tables: dict[type, Any] = {}  # for each kind of host, its copy of what `Rules` only reads
        self.training: dict[type, Any] = {}  # and what practice taught it
        self._actions = {action.name: action for action in program.actions}
        words = dict.fromkeys(type.words for action in program.actions for type in _parameter_types(action))
        self._kinds = {kind: number for number, kind in enumerate(words, 1)}
        self._moves: dict[str, list[int]] = {}
        self._steps = {_look(step): at for at, step in enumerate(program.steps) if isinstance(step, Decide | Finish)}

    @cached_property
    def top(self) -> int:
        """No return is greater."""
        program = self.program
        nodes = ir.walk(*(node for step in program.steps if isinstance(step, Run) for node in step.body))
        stored = (node.value for node in nodes if isinstance(node, ir.Store) and node.variable is program.returns)
        types = ((value.value if isinstance(value, ir.Convert) else value).type for value in stored)
        return max((type.high for type in types if isinstance(type, Scalar)), default=limits.INT_MAX)

    @cached_property
    def actions(self) -> list[tuple[int, ...]]:
        """Each action's index, and the fields of its `rules.Action`."""
        rows: list[tuple[int, ...]] = []
        first = 0
        room = max(1, MOST_HABITS // (len(self.program.players) * len(self.program.actions) * MOST_PARAMETERS))
        for action in self.program.actions:
            types = _parameter_types(action)
            values = 1 << (min(room, max((type.size for type in types), default=1)) - 1).bit_length()
            rows.append((action.index, len(types), is_public(action), sees_arguments(0, action, 0), first, values - 1))
            first += 1 + len(types) * values
        return rows

    @cached_property
    def habits_per_seat(self) -> int:
        _, arity, _, _, first, mask = self.actions[-1]
        return first + 1 + arity * (mask + 1)

    def stops(self) -> Iterator[tuple[int, int, int, bool]]:
        """Each step at which a state can rest, and the fields of its `rules.Stop`."""
        for at, step in enumerate(self.program.steps):
            if isinstance(step, Decide):
                yield at, self._steps[_look(step)], self.layout.offsets[step.me.variable] // 8, step.together
            elif isinstance(step, Finish):
                yield at, self._steps[None], rules.AT_MOVER, False

    @cached_property
    def kinds(self) -> list[int]:
        """As `Sampler.kinds`."""
        kinds = [0] * (MOST_PARAMETERS * len(self.program.actions))
        for action in self.program.actions:
            for place, type in enumerate(_parameter_types(action)):
                kinds[action.index * MOST_PARAMETERS + place] = self._kinds[type.words]
        return kinds

    def parts(self, viewer: int) -> Iterator[Part]:
        """Where a state holds all that `views.view` shows of the board and the variables."""
        program, layout = self.program, self.layout
        runs: list[tuple[Type, int, int, list[bool]]] = [
            (SetOf(program.cell_type), layout.holding, size_in_bytes(layout.cells), [True] * len(program.pieces)),
            (BagOf(program.piece_type), layout.piles, size_in_bytes(layout.pile), [True] * len(program.board.pile_of)),
            *(
                (
                    v.type,
                    layout.offsets[v],
                    size_in_bytes(v.type),
                    [sees_entry(viewer, v, at) for at in range(v.entries)],
                )
                for v in self._shown
            ),
        ]
        for type, offset, size, visible in runs:
            item = type if isinstance(type, Scalar) else type.element
            kind, low = (self._kinds.get(item.words, 0), item.low) if isinstance(item, Scalar) else (0, 0)
            for entry, seen in enumerate(visible):
                at = (offset + entry * size) // 8
                if isinstance(type, ListOf):
                    words = size_in_bytes(type.element) // 8
                    yield (rules.ITEMS, at, words, kind, low) if seen else (rules.NUMBERS, at, 1, 0, 0)
                elif seen or not isinstance(type, Scalar):
                    yield _WAYS[type.__class__][not seen], at, size // 8, kind, low

    def move(self, words: str) -> list[int]:
        """As it is listed, with ANY for each `?`."""
        listed = self._moves.get(words)
        if listed is None:
            try:
                listed = [1, *self._numbers(words.split(" "))]
            except (LookupError, ValueError):
                raise Unreadable(words) from None
            listed += [0] * (self.layout.move_words - len(listed))
            if len(self._moves) < MOST_MOVES_REMEMBERED:
                self._moves[words] = listed
        return listed

    def picture(self, view: dict[str, Any], viewer: int) -> list[int]:
        """A state that looks like the view of a game that is not over. What is hidden in it is made up."""
        program = self.program
        at = self._steps[view["phase"], view["to_move"] == CHANCE]
        step, values = program.steps[at], list(program.start.values)
        assert isinstance(step, Decide)
        values[step.me.variable.offset] = program.players.index(view["me"])
        for variable in self._shown:
            for entry, shown in enumerate(_flattened(variable.per, view["state"][variable.name])):
                read = _value if sees_entry(viewer, variable, entry) else _stand_in
                values[variable.offset + entry] = read(variable.type, shown)
        holding, piles = [0] * len(program.pieces), [(0,) * len(program.pieces)] * len(program.board.pile_of)
        for name, held in view["board"].items():
            cell = _value(program.cell_type, name)
            for label in held if isinstance(held, list) else [held]:
                holding[_value(program.piece_type, label)] |= 1 << cell
            if isinstance(held, list):
                piles[program.board.pile_of[cell]] = _value(BagOf(program.piece_type), held)
        return to_words(self.layout.encode(Position(at, tuple(values), tuple(holding), tuple(piles))))

    @cached_property
    def _shown(self) -> list[ir.Variable]:
        return [variable for variable in self.layout.offsets if variable.role == "state"]

    def _numbers(self, words: list[str]) -> list[int]:
        if words == [HIDDEN]:
            return [ANY] * (self.layout.move_words - 1)
        action = self._actions[words[0]]
        typed = zip(_parameter_types(action), words[1:], strict=True)
        return [action.index, *(ANY if w == HIDDEN else t.words.index[w] if t.words else int(w) for t, w in typed)]


def _look(step: Decide | Finish) -> tuple[str, bool] | None:
    return (step.phase.label, step.chance) if isinstance(step, Decide) else None


def _parameter_types(action: ir.Action) -> list[Scalar]:
    return [binding.local.type for binding in action.parameters if isinstance(binding.local.type, Scalar)]


def _flattened(per: tuple[Scalar, ...], nested: Any) -> list[Any]:
    if not per:
        return [nested]
    return [entry for index in per[0].values for entry in _flattened(per[1:], nested[spell(per[0], index)])]


def _value(type: Type, shown: Any) -> Value:
    """The reverse of `types.plain`."""
    if not isinstance(type, Scalar):
        return pack(type, (_value(type.element, item) for item in shown))
    return type.words.index[shown] if type.words and isinstance(shown, str) else shown


def _stand_in(type: Type, shown: Any) -> Value:
    """Any value of the size that is seen."""
    if isinstance(type, Scalar):
        return None
    size = shown["size"]
    if isinstance(type, BagOf):
        return tuple(max(0, min(size - at * limits.BAG_COUNT, limits.BAG_COUNT)) for at in range(type.element.size))
    return (1 << size) - 1 if isinstance(type, SetOf) else (blank(type.element),) * size
