"""Emits the log that `repeats` searches: for each turn, a hash of the position for each use of `repeats`."""

from typing import Any

from gamedef.dsl import hashing, ir
from gamedef.dsl.program import Program
from gamedef.dsl.types import BagOf, ListOf, SetOf
from gamedef.native.abi import Status
from gamedef.native.codegen import bits, piles
from gamedef.native.codegen.builder import TRUE, ZERO, Builder, Val, number
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.frame import FunctionFrame
from gamedef.native.layout import size_in_bytes
from gamedef.native.optimiser.build import WIDE_INT
from gamedef.native.optimiser.operators import Op, Region
from gamedef.native.optimiser.terms import LogRead, Term, intern

FILTER_LIMBS = 256


def _hashed_int64s(type: Any) -> int:
    """How many the hash takes from a scalar or a set. It takes none from a set that can have no members."""
    return size_in_bytes(type) // 8 if not isinstance(type, SetOf) or type.element.size else 0


def _position_hash(frame: FunctionFrame, log: int, player: ir.Variable) -> Val:
    """As `hashing.position_hash`."""
    b, layout, program = frame.b, frame.layout, frame.program
    state = b.variable(number(hashing.SEED))

    def mix(int64: Val) -> None:
        product = b.op("mul", b.resize(b.op("xor", b.load("i64", state), int64), "i128"), hashing.MULTIPLIER)
        b.store(b.op("add", b.op("xor", b.resize(product), b.resize(b.op("lshr", product, 64))), hashing.SEED), state)

    def mix_array(type: str, address: Val, count: Val | int) -> None:
        for index in b.indexes(count, max_unrolled=16):
            mix(b.resize(b.load(type, b.at(address, index, int(type[1:]) // 8))))

    def mix_values(type: Any, address: Val, count: int) -> None:
        if not isinstance(type, BagOf | ListOf):
            mix_array("i64", address, count * _hashed_int64s(type))
        elif count:
            with b.counting(count) as at:
                value = b.at(address, at, size_in_bytes(type))
                if isinstance(type, BagOf):
                    mix_array("i16", value, type.element.size)
                else:
                    items = b.op("mul", b.load("i64", value), _hashed_int64s(type.element))
                    mix_array("i64", value, b.op("add", items, 1))

    mix(b.load("i64", frame.address(player)))
    mix_values(layout.cells, frame.address(Region.BOARD), len(program.pieces))
    if program.board.pile_of:
        with b.counting(len(program.board.pile_of)) as pile:
            mix_values(layout.pile, piles.as_bag(frame, piles.address(frame, pile)), 1)
    for variable in program.logs[log]:
        mix_values(variable.type, frame.address(variable), variable.entries)
    return b.load("i64", state)


def keep_hashes(e: Emitter) -> None:
    """From here on, a turn that begins where `repeats` was just asked logs the hash that was computed for it."""
    for log, compared in enumerate(e.frame.program.logs):
        position = intern(Op.REPEATS, WIDE_INT, payload=LogRead(log, compared))  # it only says what the hash reads
        e.cache([position])
        e.kept_hashes[log] = position, e.b.slot("i64", ZERO)


def _hash(e: Emitter, log: int, player: ir.Variable, may_be_kept: bool) -> Val:
    b, frame = e.b, e.frame
    if log not in e.kept_hashes:
        return _position_hash(frame, log, player)
    position, kept_seat = e.kept_hashes[log]
    (hash, valid), seat = e.cached[position], b.load("i64", frame.address(player))
    is_kept = b.op("and", b.load("i1", valid), b.compare("eq", b.load("i64", kept_seat), seat))
    with b.when(b.invert(is_kept) if may_be_kept else TRUE):
        b.store(_position_hash(frame, log, player), hash)
        b.store(seat, kept_seat)
        b.store(TRUE, valid)
    return b.load("i64", hash)


def _entry_address(frame: FunctionFrame, log: int, turn: Val) -> Val:
    b = frame.b
    return b.at(b.at(b.load("ptr", frame.field("log")), log, 8), turn, 8 * len(frame.program.logs))


def _filter_bit(b: Builder, filter: Val, hash: Val) -> tuple[Val, Val]:
    """The address of the limb that has a hash's bit, and the bit."""
    limb = b.op("and", b.op("lshr", hash, 6), FILTER_LIMBS - 1)
    return b.at(filter, limb, 8), bits.bit(b, "i64", b.op("and", hash, 63))


def _add_to_filter(frame: FunctionFrame, hash: Val) -> None:
    if frame.log_filter:
        address, bit = _filter_bit(frame.b, frame.log_filter, hash)
        frame.b.update(address, "or", bit)


def is_searched_for_moves(program: Program) -> bool:
    """Whether an `ensure` uses `repeats`, so that the log is searched for each move that is tried."""
    ensures = [action.ensure for action in program.actions if action.ensure]
    return bool(program.logs) and any(isinstance(node, ir.Repeats) for node in ir.walk(*ensures, into_calls=True))


def begin_filter(frame: FunctionFrame) -> None:
    """Builds a Bloom filter of the log. From here on, `repeats` searches the log only if the hash may be in it."""
    if frame.program.logs:
        b, frame.log_filter = frame.b, frame.allocate(8 * FILTER_LIMBS)
        b.zero(frame.log_filter, 8 * FILTER_LIMBS)
        with b.counting(b.op("mul", b.load("i64", frame.address(Region.LOG)), len(frame.program.logs))) as at:
            _add_to_filter(frame, b.load("i64", b.at(b.load("ptr", frame.field("log")), at, 8)))


def emit_repeats(e: Emitter, term: Term) -> Val:
    b, frame, log = e.b, e.frame, term.log.number
    wanted, found = _hash(e, log, frame.program.next, may_be_kept=False), b.variable(ZERO)
    turns = b.load("i64", frame.address(Region.LOG))
    if frame.log_filter:
        address, bit = _filter_bit(b, frame.log_filter, wanted)
        turns = b.select(b.compare("ne", b.op("and", b.load("i64", address), bit), 0), turns, 0)
    if is_searched_for_moves(frame.program):  # `append_turn` accounts for only one search in a turn
        b.increase(frame.fuel, b.op("sub", ZERO, b.op("lshr", turns, 1)))
    with b.counting(turns) as turn:
        b.increase(found, b.resize(b.compare("eq", b.load("i64", _entry_address(frame, log, turn)), wanted)))
    return b.load("i64", found)


def append_turn(e: Emitter) -> None:
    b, frame = e.b, e.frame
    if frame.program.logs:
        turn = b.load("i64", frame.address(Region.LOG))
        frame.stop_if(b.compare("sge", turn, b.load("i64", frame.field("log_capacity"))), Status.LOG_FULL)
        b.increase(frame.fuel, b.op("sub", ZERO, b.op("lshr", turn, 1)))  # a long log takes long to search
        frame.use_fuel(200)
        for log in range(len(frame.program.logs)):
            hash = _hash(e, log, frame.program.active, may_be_kept=True)
            b.store(hash, _entry_address(frame, log, turn))
            _add_to_filter(frame, hash)
        b.increase(frame.address(Region.LOG), 1)
        e.wrote(Region.LOG)
