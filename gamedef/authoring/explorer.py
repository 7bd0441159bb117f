"""Explores a game in the interpreter. It limits work and not time, so that a seed always gives the same result."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product

from gamedef.dsl import ir, limits
from gamedef.dsl.evaluator import RUN, Code, Frame
from gamedef.dsl.measures import Measure
from gamedef.dsl.program import Fault, Finish, Jump, Offer, Position, Program, RawMove, Run, rule_roots
from gamedef.dsl.types import Scalar
from gamedef.interpreter.engine import Interpreter, Observer
from gamedef.interpreter.evaluator import MoveGenerator, MutablePosition, StateEvaluator

Moves = list[RawMove]
SHRINKING_WORK = 300_000  # the budget of `shrink`, and of each `replay`
SHORT_RUN = 8  # `shrink` tries every run of up to this many moves, so that it can drop a round of turns


class _RecordingEvaluator(StateEvaluator):
    """Records the state in which moves were last listed, so that its work can be counted."""

    state: MutablePosition | None = None

    def move_generator(self, action: ir.Action) -> MoveGenerator:
        generate = super().move_generator(action)

        def run(frame: Frame) -> Iterator[int]:
            self.state = frame[RUN]
            return generate(frame)

        return run


class Explorer(Interpreter):
    """An interpreter that counts its `work`: one for each loop round, call, step or parameter value tried.

    It counts by overriding the interpreter's methods, so that ordinary play pays nothing for the counting.
    On finding that a game is over, it takes the `measures`, so that their faults are met like those of the rules.
    """

    def __init__(self, program: Program, measures: Iterable[Measure] = ()) -> None:
        super().__init__(program)
        self.measures = list(measures)
        self.evaluator = self._recorder = _RecordingEvaluator(program)
        self.size = sum(1 for _ in ir.walk(*rule_roots(program), into_calls=True))  # the number of nodes
        self.work = 0  # a unit takes a few microseconds
        self.moves_played = 0
        self._overhead = 3 + (self.size + len(program.start.values) + len(program.pieces)) // 50  # of each call
        self._weight = 1 + len(program.board.names) // 80  # sets of many cells are slow
        self._slots = _slots_affecting_play(program)

    def moves(self, position: Position) -> dict[RawMove, int]:
        self._recorder.state = None
        try:
            legal = super().moves(position)
        finally:
            self._charge(self._recorder.state)
        if self.measures and not legal:
            state = MutablePosition(position)  # one limit on work for all, as there may be thousands of values
            try:
                for measure in self.measures:
                    self._take(measure, state)
            finally:
                self._charge(state)
        return legal

    def _take(self, measure: Measure, state: MutablePosition) -> None:
        code, players = self.evaluator.body(measure.function), self.program.players if measure.per_player else [""]
        for (seat, player), (words, case) in product(enumerate(players), measure.cases.items()):
            state.work -= 1
            try:
                code({RUN: state, **dict(zip(measure.function.parameters, (seat, *case), strict=True))})
            except Fault as fault:
                whose = " and ".join(f"`{part}`" for part in (player, words) if part)
                message = f"{fault.message}, in the measure `{measure.name}`" + f" for {whose}" * bool(whose)
                raise Fault(fault.code, message, fault.span, fault.help) from None

    def run_effect(self, state: MutablePosition, position: Position, move: RawMove) -> None:
        try:
            super().run_effect(state, position, move)
        except Fault:  # `run_to_decision` is not reached, and the effect may have used up all its work
            self._charge(state)
            raise

    def run_to_decision(self, state: MutablePosition, at: int, observer: Observer | None) -> Position:
        self.moves_played += 1
        try:
            return super().run_to_decision(state, at, observer)
        finally:
            self._charge(state)

    def code_for(self, part: Run | Jump | Offer, together: bool = False) -> Code:
        self.work += 1
        return super().code_for(part, together)

    def _charge(self, state: MutablePosition | None) -> None:
        if state:
            logged = sum(map(len, state.logs)) // 100
            self.work += self._overhead + logged + self._weight * (limits.WORK - state.work + sum(state.tried))

    def key(self, position: Position) -> Hashable:
        """Equal for positions from which the same games can be played, whoever wins them."""
        values = position.values
        return position.step, position.holding, position.piles, position.logs, *[values[slot] for slot in self._slots]

    def replay(self, moves: Iterable[RawMove], played: Moves) -> Iterator[Position]:
        """Yields the start and each later position. Skips illegal moves, and appends the others to `played`."""
        limit = self.work + SHRINKING_WORK
        position = self.start()
        legal = self.moves(position)
        yield position
        for move in moves:
            if move in legal and self.work < limit:
                played.append(move)
                position = self.play(position, move)
                legal = self.moves(position)
                yield position

    def shrink(self, moves: Moves, reproduce: Callable[[Moves], Moves | None]) -> Moves:
        """Drops ever shorter runs of moves. `reproduce` returns the moves that still lead to the problem, or None."""
        limit, run = self.work + SHRINKING_WORK, len(moves) // 2
        while run > 0 and self.work < limit:
            at, before = 0, len(moves)
            while at < len(moves) and self.work < limit:
                if (shorter := reproduce(moves[:at] + moves[at + run :])) is not None:
                    moves = shorter
                else:
                    at += run if run > SHORT_RUN else 1
            if len(moves) == before:
                run = run // 2 if run > SHORT_RUN else run - 1
            run = min(run, len(moves) - 1)
        return moves


def _slots_affecting_play(program: Program) -> list[int]:
    """All slots that the rules need, except unbounded counters read only by their own updates, `winner` or `payoff`."""
    results = {
        node
        for step, then in zip(program.steps, program.steps[1:], strict=False)
        if isinstance(step, Run) and isinstance(then, Finish)
        for node in step.body
    }
    reads: Counter[ir.Variable] = Counter()
    for node in ir.walk(*(root for root in rule_roots(program) if root not in results), into_calls=True):
        if isinstance(node, ir.Read):
            reads[node.variable] += 1
        elif isinstance(node, ir.Store):
            own = sum(isinstance(part, ir.Read) and part.variable is node.variable for part in ir.walk(node.value))
            reads[node.variable] -= own

    def matters(variable: ir.Variable) -> bool:
        is_counter = isinstance(variable.type, Scalar) and not variable.type.bounded and not reads[variable]
        return variable.needed and not is_counter

    return [each.offset + entry for each in program.variables if matters(each) for entry in range(each.entries)]


@dataclass
class Exploration:
    """What a breadth-first search from one position found. Its lists of moves are therefore the shortest."""

    faults: dict[Hashable, tuple[Fault, Moves]] = field(default_factory=dict)  # the first for each code and place
    endless: set[Hashable] = field(default_factory=set)  # keys of positions from which no end or fault can be reached
    to_endless: Moves = field(default_factory=list)
    complete: bool = False  # every position was seen, and none had a fault


def explore(explorer: Explorer, root: Position, work: int) -> Exploration:
    limit, found = explorer.work + work, Exploration()
    first = explorer.key(root)
    reached_by: dict[Hashable, tuple[Hashable, RawMove] | None] = {first: None}
    predecessors: dict[Hashable, list[Hashable]] = {first: []}
    exits: list[Hashable] = []  # positions at which a game ends or faults
    queue = deque([(first, root)])

    def moves_to(key: Hashable) -> Moves:
        moves = []
        while link := reached_by[key]:
            key = link[0]
            moves.append(link[1])
        return moves[::-1]

    while queue and explorer.work < limit:
        key, position = queue.popleft()
        tried: Moves = []
        try:
            legal = explorer.moves(position)
            exits += [] if legal else [key]
            for move in legal:
                if explorer.work >= limit:
                    queue.append((key, position))
                    break
                tried = [move]
                after = explorer.play(position, move)
                if (later := explorer.key(after)) not in reached_by:
                    reached_by[later], predecessors[later] = (key, move), []
                    queue.append((later, after))
                predecessors[later].append(key)
        except Fault as fault:
            exits.append(key)
            if (fault.code, fault.span) not in found.faults:
                found.faults[fault.code, fault.span] = fault, moves_to(key) + tried
    found.complete = not queue and not found.faults
    exits += [key for key, _ in queue]  # an unexplored position may lead to an end
    while exits:  # removes every position that leads to an exit
        exits += predecessors.pop(exits.pop(), ())
    found.endless = set(predecessors)
    found.to_endless = moves_to(next(iter(predecessors))) if predecessors else []
    return found
