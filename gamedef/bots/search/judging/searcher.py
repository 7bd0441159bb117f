"""Sets up an alpha-beta search on a simulator, and runs it in slices."""

import struct
from collections.abc import Callable
from statistics import fmean
from typing import NamedTuple

from gamedef.bots.budget import SLICE_WORK
from gamedef.bots.search.features import FeatureTable
from gamedef.bots.search.judging.priors import places
from gamedef.bots.search.kernel.alpha_beta import MAX_DEPTH, MAX_PLIES, AlphaBeta, Mobility, Ply
from gamedef.bots.search.kernel.evaluation import CellInfo, Evaluation, PieceInfo
from gamedef.bots.search.kernel.move_order import KINDS, NAMES, ROW, MoveKind, MoveOrder
from gamedef.bots.search.kernel.rules import AT_MOVER, AT_STEP
from gamedef.bots.search.model import SearchModel, to_int64s
from gamedef.bots.search.scores import teams_by_seat
from gamedef.bots.search.simulator import Simulator
from gamedef.dsl.program import Decide, RawMove
from gamedef.dsl.types import Scalar
from gamedef.native.layout import encode, size_in_bytes

MAX_TABLE_ENTRIES = 1 << 20
WORK_PER_ENTRY = 500
STACK_INT64S = 1 << 17  # besides the states
SAFE_DEPTH, SAFE_WORK = 2, 30_000_000  # a small budget may be overrun, to see the replies to each move
_HEADER = struct.Struct("<4qd")


class Judgement(NamedTuple):
    """What has been learnt of a game."""

    simulation_work: int = 0  # what one simulation of the tree search costs
    fewest: int = 0  # this and the rest are as in `Evaluation`
    most: int = 0
    chases: int = 0
    payoff_scale: float = 0.0
    weights: tuple[float, ...] = ()

    def to_bytes(self) -> bytes:
        return _HEADER.pack(*self[:-1]) + struct.pack(f"<{len(self.weights)}d", *self.weights)

    @staticmethod
    def from_bytes(data: bytes) -> "Judgement":
        weights = struct.unpack_from(f"<{(len(data) - _HEADER.size) // 8}d", data, _HEADER.size)
        return Judgement(*_HEADER.unpack_from(data))._replace(weights=weights)


def sides_of(model: SearchModel) -> list[int] | None:
    """Each seat's side, if the game has two, and neither chance nor secrets. Seat 0 is of side 0."""
    program = model.program
    if model.hides_moves or any(isinstance(step, Decide) and step.chance for step in program.steps):
        return None
    teams = teams_by_seat(program)
    return [int(team != teams[0]) for team in teams] if len(set(teams)) == 2 else None


class Searcher:
    def __init__(self, simulator: Simulator, sides: list[int]) -> None:
        self.simulator, self.sides = simulator, sides
        self.table = FeatureTable(simulator.model.layout)
        self.evaluation = self._new_evaluation()
        host, rules, program, layout = simulator.host, simulator.rules, self.table.program, simulator.model.layout
        self.search = search = host.new(AlphaBeta)
        search.order = order = host.new(MoveOrder)
        search.rules = order.rules = rules
        search.evaluation = order.evaluation = self.evaluation
        search.mobility = host.array(Mobility, 2 * (MAX_PLIES + 1))
        is_cell = [
            [isinstance(type := field.local.type, Scalar) and type.words is program.cell_type.words for field in fields]
            for fields in (action.parameters[: -1 if action.selection else None] for action in program.actions)
        ]
        order.cell_fields = simulator.int64s([sum(bit << at for at, bit in enumerate(bits[:8])) for bits in is_cell])
        keyed = [AT_STEP, AT_MOVER, *range(layout.holding // 8, layout.board_end // 8)]
        for variable, offset in layout.offsets.items():
            if variable.needed:
                keyed += range(offset // 8, (offset + variable.entries * size_in_bytes(variable.type)) // 8)
        search.keyed, search.keyed_count = simulator.int64s(keyed), len(keyed)

    def _new_evaluation(self) -> Evaluation:
        simulator, host, layout = self.simulator, self.simulator.host, self.simulator.model.layout
        program, features = layout.program, len(self.table.keys) + 2
        evaluation = host.new(Evaluation)
        evaluation.rules, evaluation.features = simulator.rules, self.table.on(host)
        evaluation.weights, evaluation.first_extra = host.array(float, 2 * features), len(self.table.keys)
        evaluation.sides, evaluation.rival = simulator.int64s(self.sides), self.sides.index(1)
        evaluation.cell_count, evaluation.piece_count = len(program.board.names), len(program.pieces)
        evaluation.cells = host.array(CellInfo, evaluation.cell_count)
        for at, place in enumerate(places(program.board)):
            evaluation.cells[at].x, evaluation.cells[at].y = place
        evaluation.pieces = host.array(PieceInfo, evaluation.piece_count)
        for at, piece in enumerate(program.pieces):
            evaluation.pieces[at].side = -1 if piece.owner is None else self.sides[piece.owner]
        single = to_int64s(encode(layout.cells, (1 << evaluation.cell_count) - 1 & ~program.board.shared))
        evaluation.board_at, evaluation.limbs = layout.holding // 8, len(single)
        evaluation.single = simulator.int64s(single)
        return evaluation

    def adopt(self, judgement: Judgement) -> None:
        evaluation, weights = self.evaluation, judgement.weights
        evaluation.fewest, evaluation.most = judgement.fewest, judgement.most
        evaluation.chases, evaluation.payoff_scale = judgement.chases, judgement.payoff_scale
        evaluation.weights[: len(weights)] = weights
        size = evaluation.cell_count + 1  # a piece's features: one for each cell, then its count
        for piece in range(evaluation.piece_count):
            *on_cells, count = weights[2 * size * piece : 2 * size * (piece + 1) : 2]
            evaluation.pieces[piece].worth = count + fmean(on_cells or [0.0])

    def forget(self, work: int) -> None:
        """Clears all that earlier searches left, and makes a table to suit that much work."""
        host, rules, search = self.simulator.host, self.simulator.rules, self.search
        states = MAX_PLIES * (rules.size + self.evaluation.piece_count)
        capacity = states + max(STACK_INT64S, 4 * rules.list_capacity * (ROW + rules.width))
        if capacity > search.capacity:
            search.stack = search.order.stack = host.array(int, capacity)
            search.capacity = capacity
        entries = min(1 << (work // WORK_PER_ENTRY).bit_length(), MAX_TABLE_ENTRIES)
        search.table, search.table_mask = host.scratch("positions", int, 2 * entries), entries - 1
        search.plies = host.scratch("plies", Ply, MAX_PLIES + 1)
        search.order.kinds = host.scratch("kinds", MoveKind, KINDS)
        search.order.history = host.scratch("history", int, NAMES)

    def best_move(self, work: int, noise: int, time_left: Callable[[], float] = lambda: SLICE_WORK) -> RawMove | None:
        """Searches the first world. `time_left` gives the work that there is time for. Use it inside `attempt`."""
        simulator, search, rules = self.simulator, self.search, self.simulator.rules
        self.forget(work)
        if not simulator.call(AlphaBeta.start, search, noise):
            return None
        done = simulator.call(AlphaBeta.run, search, min(SAFE_WORK, 4 * work), SAFE_DEPTH)
        while not done and (more := int(min(SLICE_WORK, work - rules.work, time_left()))) > 0:
            done = simulator.call(AlphaBeta.run, search, rules.work + more, MAX_DEPTH)
        return self.first_move()

    def first_move(self) -> RawMove:
        """The best so far. Before any search, it is a random one."""
        return self.simulator.model.decode_move(self.search.stack, self.search.root + ROW)
