"""Where each part of a position lies in a native state's bytes, and conversions between the two.

A scalar is an int64, with NONE for `none`. A set is a bit mask of 64-bit limbs. A bag is a padded array of 16-bit
counts. A list is its length and then its items. The board is a set of cells for each piece, and a bag for each shared
cell. A state is the header that `abi` describes, then the board, then the variables.
"""

import struct
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.program import Decide, Finish, Position, Program
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, Type, Value
from gamedef.native.abi import CHANCE, HEADER_BYTES, OVER

NONE = -(1 << 63)
Decoder = Callable[[bytes], Any]
_decode_set = partial(int.from_bytes, byteorder="little")


def set_bits(type: SetOf) -> int:
    return 64 * max(1, -(-type.element.size // 64))


def bag_lanes(type: BagOf) -> int:
    """The number of counts, padded with zeros to fill vectors of 8, 16, 32 or 64."""
    size = type.element.size
    return max(8, 1 << (size - 1).bit_length()) if size <= 64 else 64 * -(-size // 64)


def size_in_bytes(type: Type) -> int:
    if isinstance(type, Scalar):
        return 8
    if isinstance(type, SetOf):
        return set_bits(type) // 8
    if isinstance(type, BagOf):
        return 2 * bag_lanes(type)
    return 8 + max(1, type.longest) * size_in_bytes(type.element)


def encode(type: Type, value: Value) -> bytes:
    if isinstance(type, Scalar):
        return struct.pack("<q", NONE if value is None else value)
    size = size_in_bytes(type)
    if isinstance(type, SetOf):
        return int.to_bytes(value, size, "little")
    if isinstance(type, BagOf):
        return struct.pack(f"<{len(value)}H", *value).ljust(size, b"\0")
    return (struct.pack("<q", len(value)) + b"".join(encode(type.element, item) for item in value)).ljust(size, b"\0")


class Layout:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.cells = SetOf(Scalar(None, 0, len(program.board.names) - 1))  # the type of a set of cells
        self.pile = BagOf(Scalar(None, 0, len(program.pieces) - 1))  # the type of a shared cell's pieces
        self.holding = HEADER_BYTES  # `holding`, `piles`, `board_end` and `returns` are offsets in bytes
        self.piles = self.holding + len(program.pieces) * size_in_bytes(self.cells)
        self.board_end = self.size = self.piles + len(program.board.pile_of) * size_in_bytes(self.pile)
        self.offsets: dict[ir.Variable, int] = {}
        for variable in sorted(program.variables, key=lambda variable: variable.offset):
            self.offsets[variable] = self.size
            self.size += variable.entries * size_in_bytes(variable.type)
        self.returns = self.offsets[program.returns]
        self.move_int64s = 2 + max((len(action.fields) for action in program.actions), default=0)

    def encode(self, position: Position) -> bytes:
        step = self.program.steps[position.step]
        mover = OVER if isinstance(step, Finish) else CHANCE
        if isinstance(step, Decide) and not step.chance:
            mover = position.values[step.me.variable.offset]
        turns = list(zip(*position.logs, strict=True))
        parts = [struct.pack("<3q", position.step, mover, len(turns))]
        parts += [encode(self.cells, cells) for cells in position.holding]
        parts += [encode(self.pile, pile) for pile in position.piles]
        for variable in self.offsets:
            entries = position.values[variable.offset : variable.offset + variable.entries]
            parts += [encode(variable.type, value) for value in entries]
        parts += [struct.pack(f"<{len(hashes)}Q", *hashes) for hashes in turns]
        return b"".join(parts)

    def decode(self, handle: bytes) -> Position:
        unpack, optional, packed = self._decoders
        step, turns, *fields = unpack(handle)
        for at in optional:
            if fields[at] == NONE:
                fields[at] = None
        for at, read in packed:
            fields[at] = read(fields[at])
        pieces, logs = len(self.program.pieces), len(self.program.logs)
        board = pieces + len(self.program.board.pile_of)
        hashes = struct.unpack_from(f"<{turns * logs}Q", handle, self.size) if logs else ()
        by_log = tuple([hashes[at::logs] for at in range(logs)])
        return Position(step, tuple(fields[board:]), tuple(fields[:pieces]), tuple(fields[pieces:board]), by_log)

    @cached_property
    def _decoders(self) -> tuple[Decoder, list[int], list[tuple[int, Decoder]]]:
        """A function that unpacks a whole state, the fields that may be NONE, and decoders for those left as bytes."""
        types: list[Type] = [self.cells] * len(self.program.pieces) + [self.pile] * len(self.program.board.pile_of)
        types += [variable.type for variable in self.offsets for _ in range(variable.entries)]
        formats = [_struct_format(type) for type in types]
        optional = [at for at, type in enumerate(types) if isinstance(type, Scalar) and type.optional]
        packed = [(at, _decoder(type)) for at, type in enumerate(types) if formats[at].endswith("s")]
        return struct.Struct("<q8xq" + "".join(formats)).unpack_from, optional, packed


def _decoder(type: Type) -> Decoder:
    if isinstance(type, BagOf):
        return struct.Struct(f"<{type.element.size}H").unpack_from
    return partial(_decode_list, type.element) if isinstance(type, ListOf) else _decode_set


def _decode_list(element: Scalar | SetOf, data: bytes) -> tuple[Value, ...]:
    (length,) = struct.unpack_from("<q", data)
    if isinstance(element, Scalar):
        return tuple([None if item == NONE else item for item in struct.unpack_from(f"<{length}q", data, 8)])
    size = size_in_bytes(element)
    return tuple([_decode_set(data[start : start + size]) for start in range(8, 8 + length * size, size)])


def _struct_format(type: Type) -> str:
    if isinstance(type, Scalar):
        return "q"
    return "Q" if isinstance(type, SetOf) and set_bits(type) == 64 else f"{size_in_bytes(type)}s"
