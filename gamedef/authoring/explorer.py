"""Steps through a game in the interpreter, counting work and not time, so that a seed gives one answer."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from gamedef.dsl import ir, limits
from gamedef.dsl.evaluator import RUN, Code, Frame
from gamedef.dsl.program import Fault, Finish, Jump, Offer, Position, Program, Run
from gamedef.dsl.types import Scalar
from gamedef.dsl.warnings.unused import rules_of
from gamedef.interpreter.engine import Interpreter, Observer
from gamedef.interpreter.evaluator import StateEvaluator, Ways, Workspace
from gamedef.runtime.moves import RawMove

Moves = list[RawMove]
SHORT_RUN = 8  # moves. Up to this, every length is tried at every place, so as to match a round of turns


class _Watched(StateEvaluator):
    """Remembers the workspace in which moves were last listed."""

    space: Workspace | None = None

    def ways(self, action: ir.Action) -> Ways:
        ways = super().ways(action)

        def run(frame: Frame) -> Iterator[int]:
            self.space = frame[RUN]
            return ways(frame)

        return run


class Explorer(Interpreter):
    """A unit of `work` is a loop round, a call, a step or a parameter's value: a few microseconds."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.evaluator = self._watched = _Watched(program)
        self.size = sum(1 for _ in ir.walk(*rules_of(program), into_calls=True))
        self.work = 0
        self.played = 0
        self._overhead = 3 + (self.size + len(program.start.values) + len(program.pieces)) // 50
        self._weight = 1 + len(program.board.names) // 80  # sets of many cells are slow
        self._slots = _steering_slots(program)

    def moves(self, position: Position) -> dict[RawMove, int]:
        self._watched.space = None
        try:
            return super().moves(position)
        finally:
            self._charge(self._watched.space)

    def _run_on(self, space: Workspace, at: int, observer: Observer | None) -> Position:
        self.played += 1
        try:
            return super()._run_on(space, at, observer)
        finally:
            self._charge(space)

    def _code(self, part: Run | Jump | Offer, together: bool = False) -> Code:
        self.work += 1
        return super()._code(part, together)

    def _charge(self, space: Workspace | None) -> None:
        if space:
            logged = sum(map(len, space.logs)) // 100
            self.work += self._overhead + logged + self._weight * (limits.WORK - space.work + sum(space.tried))

    def key(self, position: Position) -> Hashable:
        """Equal for positions from which the same games can be played, whoever wins them."""
        values = position.values
        return position.step, position.holding, position.piles, position.logs, *[values[slot] for slot in self._slots]

    def follow(self, moves: Iterable[RawMove], played: Moves, work: int) -> Iterator[Position]:
        """The start, then the position after each move that is legal when it comes, which is added to `played`."""
        limit = self.work + work
        position = self.start()
        legal = self.moves(position)
        yield position
        for move in moves:
            if move in legal and self.work < limit:
                played.append(move)
                position = self.play(position, move)
                legal = self.moves(position)
                yield position

    def shrink(self, moves: Moves, shows: Callable[[Moves], Moves | None], work: int) -> Moves:
        """Leaves out ever shorter runs of moves, while `shows` finds some of the rest that still show the problem."""
        limit, run = self.work + work, len(moves) // 2
        while run > 0 and self.work < limit:
            at, before = 0, len(moves)
            while at < len(moves) and self.work < limit:
                if (shorter := shows(moves[:at] + moves[at + run :])) is not None:
                    moves = shorter
                else:
                    at += run if run > SHORT_RUN else 1
            if len(moves) == before:
                run = run // 2 if run > SHORT_RUN else run - 1
            run = min(run, len(moves) - 1)
        return moves


def _steering_slots(program: Program) -> list[int]:
    """All values but unbounded tallies that only their own updates, `winner` and `payoff` read."""
    results = {
        node
        for step, then in zip(program.steps, program.steps[1:], strict=False)
        if isinstance(step, Run) and isinstance(then, Finish)
        for node in step.body
    }
    reads: dict[ir.Variable, int] = {}
    for node in ir.walk(*(root for root in rules_of(program) if root not in results), into_calls=True):
        if isinstance(node, ir.Read):
            reads[node.variable] = reads.get(node.variable, 0) + 1
        elif isinstance(node, ir.Store):
            own = sum(isinstance(part, ir.Read) and part.variable is node.variable for part in ir.walk(node.value))
            reads[node.variable] = reads.get(node.variable, 0) - own

    def steers(variable: ir.Variable) -> bool:
        is_tally = isinstance(variable.type, Scalar) and not variable.type.bounded and not reads.get(variable)
        return variable.needed and not is_tally

    return [each.offset + entry for each in program.variables if steers(each) for entry in range(each.entries)]


@dataclass
class Survey:
    """The positions that follow from one, breadth first, so that the moves to each are as few as can be."""

    faults: list[tuple[Fault, Moves]] = field(default_factory=list)
    doomed: set[Hashable] = field(default_factory=set)  # no moves lead from these to an end, or to a fault
    to_doom: Moves = field(default_factory=list)
    complete: bool = False


def survey(explorer: Explorer, root: Position, work: int) -> Survey:
    limit, found = explorer.work + work, Survey()
    first = explorer.key(root)
    reached_by: dict[Hashable, tuple[Hashable, RawMove] | None] = {first: None}
    sources: dict[Hashable, list[Hashable]] = {first: []}
    exits: list[Hashable] = []
    queue = deque([(first, root)])
    met = set()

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
                    reached_by[later], sources[later] = (key, move), []
                    queue.append((later, after))
                sources[later].append(key)
        except Fault as fault:
            exits.append(key)
            if (fault.code, fault.span) not in met:
                met.add((fault.code, fault.span))
                found.faults.append((fault, moves_to(key) + tried))
    found.complete = not queue and not found.faults
    exits += [key for key, _ in queue]  # what was not looked at may well lead to an end
    while exits:
        exits += sources.pop(exits.pop(), ())
    found.doomed = set(sources)
    found.to_doom = moves_to(next(iter(sources))) if sources else []
    return found
