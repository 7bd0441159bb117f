"""What the search needs to know of a game, worked out once: the kernel's tables, and states and moves as int64s."""

import struct
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from gamedef.bots.search.kernel import rules
from gamedef.bots.search.kernel.fields import ANY
from gamedef.dsl import ir, limits
from gamedef.dsl.program import Decide, Position, RawMove, return_type, rule_roots
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, Type
from gamedef.native.layout import Layout, size_in_bytes
from gamedef.runtime.game import LoadedGame
from gamedef.runtime.moves import MaskedMove, item_type
from gamedef.runtime.visibility import RedactedState, SeenMove, Viewpoint

MAX_FEATURES = 1 << 17  # of the playout policy, roughly
Fields = tuple[int, ...]  # of a struct, in order
_ALWAYS = (0, 0, 0)  # the last fields of a `ViewField` that does not depend on the sight
_SEEN_BY: dict[ir.SeenBy, int] = {"everyone": rules.SEEN_BY_ALL, "me": rules.SEEN_BY_ME, "nobody": rules.SEEN_BY_NOBODY}

_models: WeakKeyDictionary[LoadedGame, "SearchModel"] = WeakKeyDictionary()


class Expression(NamedTuple):
    """The `seen_by` of a variable, or of one of an action's parameters."""

    owner: ir.Variable | ir.Action
    parameter: int


def to_int64s(data: bytes) -> list[int]:
    return list(struct.unpack(f"<{len(data) // 8}q", data))


def to_bytes(int64s: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(int64s)}q", *int64s)


def model_of(game: LoadedGame) -> "SearchModel":
    if game not in _models:
        _models[game] = SearchModel(game)
    return _models[game]


class SearchModel:
    def __init__(self, game: LoadedGame) -> None:
        self.program = program = game.program
        self.visibility, self.layout = game.visibility, Layout(program)
        self.start = self.encode_state(game.interpreter.start())
        self.hides_moves = game.visibility.hides_arguments or game.visibility.has_picks
        self.tables: dict[type, dict[str, Any]] = {}  # by class of host: its copy of `SearchRules`' tables, by name
        self.audience_code: Any = None  # what the native host compiles for `expressions`
        self.training: dict[type, Any] = {}  # by class of host: its trained playout policy
        used = dict.fromkeys(item_type(each).words for action in program.actions for each in action.fields)
        self._type_id_of = {words: number for number, words in enumerate(used, 1)}  # of each parameter type

        # The `seen_by` expressions that the search works out as it goes, by number, each with what it belongs to.
        changing = self.visibility.changing_in_play if self.hides_moves else []
        self.expressions = [Expression(variable, 0) for variable in changing]
        self.changing = [(at, entry) for at, variable in enumerate(changing) for entry in range(variable.entries)]
        slots = (changing[at].offset + entry for at, entry in self.changing)
        self._sight_bits = {slot: divmod(bit, rules.SIGHT_BITS) for bit, slot in enumerate(slots)}
        self.sight_size = -(-len(self.changing) // rules.SIGHT_BITS)

        self.actions: list[Fields] = []  # an `ActionInfo` for each
        self.fields: list[Fields] = []  # a `FieldInfo` for each field of each action
        self.features_per_seat = 0
        max_values = max(1, MAX_FEATURES // (len(program.players) * len(program.actions) * limits.PARAMETERS))
        for action in program.actions:
            types = list(map(item_type, action.fields))
            values = 1 << (min(max_values, max((type.size for type in types), default=1)) - 1).bit_length()
            size_field = 1 + len(action.parameters) if action.selection else 0
            self.actions.append((len(types), self.features_per_seat, values - 1, size_field, len(self.fields)))
            self.fields += self._fields(action)
            self.features_per_seat += 1 + len(types) * values

    def _fields(self, action: ir.Action) -> Iterator[Fields]:
        numbers = dict(_SEEN_BY)
        for at, (parameter, seen_by) in enumerate(zip(action.parameters, action.seen_by, strict=True)):
            if seen_by not in numbers:
                numbers[seen_by] = len(self.expressions)
                self.expressions.append(Expression(action, at))
            field = self._type_id_of.get(item_type(parameter).words, 0), numbers[seen_by]
            if isinstance(parameter, ir.Selection):
                yield from [(0, rules.SEEN_BY_ALL), *[field] * len(parameter.items)]
            else:
                yield field

    def encode_sight(self, state: RedactedState) -> list[int]:
        """The `SearchRules.sight` of the player for whom the state was redacted."""
        sight = [0] * self.sight_size
        for slot, (at, bit) in self._sight_bits.items():
            sight[at] |= (slot not in state.hidden) << bit
        return sight

    def encode_state(self, position: Position) -> list[int]:
        return to_int64s(self.layout.encode(position))

    def encode_move(self, move: RawMove) -> list[int]:
        """The move's row, as the compiled game lists it, with a weight of 1."""
        return [1, *move, *[0] * (self.layout.move_int64s - 1 - len(move))]

    def encode_seen(self, move: SeenMove) -> list[int]:
        """As `encode_move`, with ANY for whatever is hidden."""
        if not isinstance(move, MaskedMove):
            return self.encode_move(move.raw)
        if move.action is None:
            return self.encode_move((ANY,) * (self.layout.move_int64s - 1))
        return self.encode_move((move.action.index, *(ANY if value is None else value for value in move.fields)))

    def decode_move(self, rows: list[int], at: int) -> RawMove:
        return tuple(rows[at + 1 : at + 2 + len(self.program.actions[rows[at + 1]].fields)])

    @cached_property
    def max_return(self) -> int:
        return return_type(self.program).high

    def steps(self) -> Iterator[Fields]:
        """A `StepInfo` for each step of the program."""
        for at, step in enumerate(self.program.steps):
            if isinstance(step, Decide):
                yield self.visibility.apparent_steps[at], self.layout.offsets[step.me.variable] // 8, step.together
            else:
                yield -1, rules.AT_MOVER, False

    def traits(self) -> Iterator[Fields]:
        """A `Trait` for each entry of the rules' tables that lead from one type of parameter to another."""
        nodes = ir.walk(*rule_roots(self.program), into_calls=True)
        for table in dict.fromkeys(node.table for node in nodes if isinstance(node, ir.Lookup)):
            if len(table.keys) == 1 and isinstance(table.type, Scalar):
                key_id, trait_id = (self._type_id_of.get(type.words, 0) for type in (table.keys[0], table.type))
                for (key,), trait in table.entries.items() if key_id and trait_id and key_id != trait_id else ():
                    if key is not None and trait is not None:
                        yield key_id, key, trait_id, trait

    def view_fields(self, viewer: int) -> Iterator[Fields]:
        """A `ViewField` for each value of the board and the variables that the viewer's redacted states may keep."""
        program, layout = self.program, self.layout
        at_start = Viewpoint(self.visibility, program.start, viewer)
        for piece in range(len(program.pieces)):
            yield from self._view_field(SetOf(program.cell_type), layout.holding, piece, -1, True)
        for pile in range(len(program.board.pile_of)):
            yield from self._view_field(BagOf(program.piece_type), layout.piles, pile, -1, True)
        for variable in sorted(self.visibility.shown, key=layout.offsets.__getitem__):
            for entry, indexes in enumerate(product(*(type.values for type in variable.per))):
                seats = (at for at, type in zip(indexes, variable.per, strict=True) if type == program.player_type)
                place = variable.type, layout.offsets[variable], entry, next(seats, -1)
                if variable.offset + entry in self._sight_bits:
                    at, bit = self._sight_bits[variable.offset + entry]
                    for seen in (True, False):
                        yield from self._view_field(*place, seen, (at, 1 << bit, seen << bit))
                else:
                    yield from self._view_field(*place, at_start.sees(variable, entry))

    def _view_field(
        self, type: Type, offset: int, entry: int, owner: int, seen: bool, when: Fields = _ALWAYS
    ) -> Iterator[Fields]:
        """The field for one entry of an array that starts at that byte offset. A hidden scalar has none."""
        size, item = size_in_bytes(type) // 8, type if isinstance(type, Scalar) else type.element
        at = offset // 8 + entry * size
        items = 0, 0, False, owner
        if isinstance(item, Scalar):
            items = self._type_id_of.get(item.words, 0), item.low, item.words is None, owner
        if isinstance(type, ListOf) and seen:
            yield rules.LIST, at, size_in_bytes(item) // 8, *items, *when
        elif isinstance(type, ListOf):  # it begins with its length
            yield rules.SCALAR, at, 1, 0, 0, True, owner, *when
        elif isinstance(type, SetOf):
            yield rules.SET if seen else rules.SET_SIZE, at, size, *items, *when
        elif isinstance(type, BagOf):
            yield rules.BAG if seen else rules.BAG_SIZE, at, size, *items, *when
        elif seen:
            yield rules.SCALAR, at, size, *items, *when
