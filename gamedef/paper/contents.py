"""What is in the box: how many of each card, piece and counter a game needs, and what else the table must have."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from gamedef.dsl import ir
from gamedef.dsl.types import BagOf, Scalar, Type, Value, format_value, members
from gamedef.paper.placing import Placing, effects, placings
from gamedef.paper.setup import set_up, without_turns
from gamedef.play.words import joined, spaced
from gamedef.render.forms import Forms, element_of
from gamedef.render.model import Card, Label, Piece
from gamedef.render.sources import sources_of
from gamedef.render.theme import Theme
from gamedef.runtime.game import GameState, LoadedGame

SET_UPS = 6  # that are played, to see whether they all place the same pieces
PER_SHARED_CELL = 10  # a guess, for pieces that nothing limits
MAX_COUNTERS = 60  # of one sort. A larger number is easier to write down
DIE_SIDES = 6


@dataclass(frozen=True)
class Pack:
    name: str
    cards: list[tuple[Card, int]]  # each with its copies
    extra: int  # how many of these the rules deal out beyond the pack's own copies

    @property
    def total(self) -> int:
        return sum(copies for _, copies in self.cards)


@dataclass(frozen=True)
class Supply:
    piece: Piece
    count: int
    is_guess: bool = False


class Contents:
    def __init__(self, game: LoadedGame) -> None:
        self.opening, self.program, self.display = without_turns(game), game.program, game.definition.display
        self.theme = Theme(game.program, self.display.looks)
        self.forms = Forms(game.program, game.definition.document)
        self.variables = [each for each in game.program.variables if each.role == "state"]
        self.ready = set_up(self.opening, choosing=True)
        self.chosen_from = {
            name for action in self.program.actions for each in action.parameters for name in sources_of(each)
        }
        self.placings = list(placings(game.definition, effects(self.program, in_turns=True)))
        self.reserves = {each.reserve[0] for each in self.placings if each.reserve}

    # Cards

    def packs(self) -> Iterator[Pack]:
        for name, (form, pack) in self.program.components.items():
            if form == "cards" and isinstance(pack.type, BagOf):
                own = _counts(pack.type, pack.value)
                needed = own | self._held([each for each in self.variables if self.forms.component_of(each) == name])
                type = pack.type.element
                values = type.values if type.words else sorted(needed)
                cards = [(self.theme.card(type, value), needed[value]) for value in values]
                yield Pack(name, cards, needed.total() - own.total())

    def _held(self, variables: list[ir.Variable]) -> Counter[int]:
        """The most of each item that these hold between them, at the start or after the set-up."""
        items = [*self.display.show, *self.display.show_each]
        on_table = self.chosen_from | {item.variable.variable.name for item in items if item.variable}
        starts = {each: _counts(each.type, each.start) for each in variables}
        real = [each for each in variables if each.name in on_table]
        # A variable that only repeats another's start is a record, such as of all the cards that a player owns.
        others = [v for v in variables if all(starts[v].keys() != starts[each].keys() for each in real)]
        at_start, later = Counter[int](), Counter[int]()
        for variable in dict.fromkeys(real + others):
            at_start.update({item: count * variable.entries for item, count in starts[variable].items()})
        for variable in (each for each in variables if each.name in self.chosen_from):
            for entry in range(variable.entries):
                later.update(_counts(variable.type, self.ready.position.values[variable.offset + entry]))
        return at_start | later

    # Pieces

    def pieces(self) -> list[Supply]:
        program, board = self.program, self.program.board
        shared = board.shared.bit_count()
        room = len(board.names) + (PER_SHARED_CELL - 1) * shared
        counts, free = self._set_up_pieces()
        free |= {piece for each in self.placings if not each.reserve and each.replaces is None for piece in each.pieces}
        beside = self._held(
            [
                each
                for each in self.variables
                if element_of(each.type).words is program.piece_type.words and each not in self.reserves
            ]
        )
        for piece, reserve in {
            (piece, each.reserve) for each in self.placings if each.reserve for piece in each.pieces
        }:
            counts[piece] += self._in_reserve(piece, *reserve)
        supplies = []
        for piece, drawn in enumerate(self.theme.pieces):
            origins = _origins(piece, self.placings)
            count = sum(counts[each] for each in origins)
            count = max(room, counts[piece]) if origins & free else count if shared else min(count, room)
            supplies.append(Supply(drawn, max(count, counts[piece] + beside[piece]), bool(shared and origins & free)))
        return [each for each in supplies if each.count]

    def _set_up_pieces(self) -> tuple[Counter[int], set[int]]:
        """The most of each piece on the board after a set-up, and the pieces whose number varies."""
        samples = [_on_board(self.ready)]
        if self.program.pieces and self.ready.latest:
            samples += [_on_board(set_up(self.opening, seed, choosing=True)) for seed in range(1, SET_UPS)]
        most = _on_board(self.opening.start())
        for sample in samples:
            most |= sample
        return most, {piece for piece in most if len({sample[piece] for sample in samples}) > 1}

    def _in_reserve(self, piece: int, variable: ir.Variable, entry: int) -> int:
        value = self.ready.position.values[variable.offset + entry]
        if isinstance(variable.type, Scalar):
            return max(0, int(value or 0))
        declared, held = self.program.pieces[piece], _counts(variable.type, value)
        words = element_of(variable.type).words
        named = [words.index[name] for name in (declared.label, declared.kind) if words and name in words.index]
        return held[named[0]] if named else held.total()

    # Counters

    def counters(self) -> Iterator[tuple[list[ir.Variable], Supply]]:
        """Those that the display draws, and the words in bags. Each comes with the variables that it stands for."""
        seats = range(len(self.program.players))
        for item, owners in [*product(self.display.show, [[None]]), *product(self.display.show_each, [seats])]:
            variable = item.variable.variable if item.variable else None
            if (
                variable
                and item.form == "tokens"
                and variable not in self.reserves
                and isinstance(variable.type, Scalar)
            ):
                tokens = Counter(self.theme.token(item.title, item.look, seat) for seat in owners)
                for token, sharers in tokens.items() if 0 < variable.type.high <= MAX_COUNTERS else ():
                    yield [variable], Supply(token, variable.type.high * sharers)
        bags: dict[Scalar, list[ir.Variable]] = {}
        for variable in self.variables:
            if isinstance(variable.type, BagOf) and not self.forms.component_of(variable):
                bags.setdefault(variable.type.element, []).append(variable)
        for type, variables in bags.items():
            held = self._held(variables) if type.words else Counter()
            for value in sorted(held) if max(held.values(), default=0) <= MAX_COUNTERS else ():
                if type.words and isinstance(label := self.theme.label_or_piece(type, value), Label):
                    label = self.theme.abbreviated(label, type.words.labels)
                    yield (
                        variables,
                        Supply(Piece(label.text, label.color or "#ffffff", label.glyph or label.text), held[value]),
                    )

    # What is not printed

    def dice(self) -> Iterator[str]:
        for name, (form, die) in self.program.components.items():
            if form == "dice" and isinstance(die.type, BagOf):
                yield f"{spaced(name)} ({_faces(die.type, die.value)})"

    def to_note(self, counted: set[ir.Variable]) -> list[str]:
        """What lasts from turn to turn, and has no cards, dice or counters to show it."""
        shown = (
            counted | self.reserves | {each for each in self.variables if each.type == BagOf(self.program.piece_type)}
        )
        return [
            spaced(each.name)
            for each in self.variables
            if each.needed and not (each.lasts_turn or each in shown or self.forms.component_of(each))
        ]


def _counts(type: Type, value: Value) -> Counter[int]:
    """A collection's items. A single value is left out, since it names a card more often than it is one."""
    if isinstance(type, BagOf):
        return +Counter(dict(enumerate(value, type.element.low)))
    if isinstance(type, Scalar) or not isinstance(type.element, Scalar):
        return Counter()
    return Counter(item for item in members(type, value) if item is not None)


def _on_board(state: GameState) -> Counter[int]:
    position, shared = state.position, state.game.program.board.shared
    return Counter(
        {
            piece: (cells & ~shared).bit_count() + sum(pile[piece] for pile in position.piles)
            for piece, cells in enumerate(position.holding)
        }
    )


def _origins(piece: int, among: list[Placing]) -> set[int]:
    """The piece, and all that can turn into it."""
    found, size = {piece}, 0
    while size < len(found):
        size = len(found)
        found = found.union(*(each.replaces or () for each in among if each.pieces & found and not each.reserve))
    return found


def _faces(type: BagOf, value: Value) -> str:
    """With the rolls of an ordinary die that stand for each face, where one will do."""
    counts = _counts(type, value)
    faces = {spaced(format_value(type.element, face)): count for face, count in counts.items()}
    if (
        not type.element.words
        and list(counts) == list(range(min(counts), max(counts) + 1))
        and counts.total() == len(counts) > 2
    ):
        return f"{min(counts)} to {max(counts)}"
    if DIE_SIDES % counts.total():
        return ", ".join(face + f" ×{count}" * (count > 1) for face, count in faces.items())
    parts, first = [], 1
    for face, count in faces.items():
        last = first + count * DIE_SIDES // counts.total() - 1
        parts.append(f"{first}{f'–{last}' * (last > first)} is {face}")
        first = last + 1
    return f"on an ordinary die, {joined(parts)}"
