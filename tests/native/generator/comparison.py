"""Compares native code with the interpreter on one definition, through every entry point."""

import random
from collections import Counter
from ctypes import CFUNCTYPE, addressof, byref, c_int64, c_void_p

from gamedef.dsl.diagnostics import Mistake
from gamedef.dsl.load import load_files
from gamedef.dsl.program import Fault
from gamedef.native import Trap, Unavailable, compiler, jit
from gamedef.native.abi import Status, int64_array
from gamedef.native.engine import NativeEngine
from tests.native.generator.oracle import Oracle, OutOfWork, OutsideType

STAGES = ("stepping", "perft", "playouts", "odds")
BUILDS = {
    "host": {},
    "quick": {"attempts": tuple(attempt._replace(level=0) for attempt in compiler.ATTEMPTS)},  # no LLVM optimisation
    "generic": {"cpu": jit.Cpu()},
    "middling": {"attempts": compiler.ATTEMPTS[-2:]},
    "plainest": {"cpu": jit.Cpu(), "attempts": compiler.ATTEMPTS[-1:]},
}
WORK = 100_000  # nodes that the interpreter may run in each stage
MAX_MOVES = 60
DRAWS = 3_000
FAULTS_OF_SIZE = ("E602", "E606", "E610", "E611", "E612")
# A chi-squared this many deviations out comes by chance less than once in a million million.
UNLIKELY = 7.2


class Disagreement(Exception):
    def __init__(self, what, detail=""):
        super().__init__(f"{what}: {detail}")
        self.what = what


def build_for(seed):
    return {0: "host", 2: "generic", 4: "middling", 6: "plainest", 8: "host"}.get(seed % 14, "quick")


def deviations(seen, odds):
    """How far counts lie from their odds, as a normal deviate (Wilson and Hilferty). Rare outcomes are pooled."""
    draws, pools = sum(seen.values()), [[0, 0.0]]
    for outcome in sorted(odds, key=odds.get, reverse=True):
        if pools[-1][1] >= 10:
            pools.append([0, 0.0])
        pools[-1] = [pools[-1][0] + seen[outcome], pools[-1][1] + draws * odds[outcome]]
    if len(pools) > 1 and pools[-1][1] < 10:
        pools[-2:] = [[pools[-2][0] + pools[-1][0], pools[-2][1] + pools[-1][1]]]
    freedom = len(pools) - 1
    if not freedom:
        return 0.0
    squared = sum((count - expected) ** 2 / expected for count, expected in pools)
    return ((squared / freedom) ** (1 / 3) - 1 + 2 / (9 * freedom)) / (2 / (9 * freedom)) ** 0.5


class Comparison:
    def __init__(self, text, build="host", careful=False):
        self.careful, self.counts, self.stage = careful, Counter(), "loading"
        self._text, self._build = text, build

    def run(self, stages=STAGES):
        """Raises `Disagreement`, or gives counts of what was compared."""
        try:
            self.program = load_files([("generated.yaml", self._text)]).program
        except Mistake as found:
            first = found.diagnostics[0]
            if first.code.startswith("E50"):
                return Counter({"past a limit": 1})
            raise Disagreement(f"refused with {first.code}", f"{first.message}: `{first.span.text}`") from None
        self.oracle, self.native = Oracle(self.program), NativeEngine(self.program, **BUILDS[self._build])
        self.counts["definitions"] += 1
        for self.stage in stages:
            self.rng, self.oracle.evaluator.work = random.Random(0), WORK
            try:
                getattr(self, "_" + self.stage)()
            except OutOfWork:
                self.counts["stages cut short"] += 1
            except Unavailable as reason:
                raise Disagreement("native code is unavailable", reason) from None
            except OutsideType as found:
                raise Disagreement("a value is outside its type", found) from None
        return self.counts

    def _same(self, what, native, expected, moves):
        if native != expected:
            raise Disagreement(what, f"after {moves}\n  native      {native}\n  interpreter {expected}")

    def _both(self, what, ask, ask_native, shown, moves):
        """Both answers, or None after a fault."""
        try:
            expected = ask(self.oracle)
        except Fault as fault:
            self._expect_trap(fault, ask, ask_native, shown, moves)
            return None
        try:
            answer = ask_native()
        except Trap:
            raise Disagreement(f"a fault was invented in {what}", f"after {moves}") from None
        self._same(f"{what} differ", shown(answer), expected, moves)
        return expected, answer

    def _expect_trap(self, fault, ask, ask_native, shown, moves):
        told = f"{fault.code} {fault.message}: `{fault.span.text}` after {moves}"
        if self.careful and fault.code not in FAULTS_OF_SIZE:
            raise Disagreement(f"a guarded game met {fault.code}", told)
        try:
            answer = shown(ask_native())
        except Trap:
            self.counts["faults met"] += 1
            return
        self.counts["unused faults skipped"] += 1
        if any(outcome != answer for outcome in self.oracle.outcomes_despite_faults(ask)):
            raise Disagreement("a fault was missed", told)

    def _stepping(self):
        for _ in range(4):
            self._step_through()

    def _step_through(self):
        native, played = self.native, []
        both = self._both("positions", Oracle.start, native.start, native.position, played)
        while both and len(played) < MAX_MOVES:
            both = self._step(*both, played)

    def _step(self, position, handle, played):
        native = self.native
        self._same("rests differ", native.step_and_seat(handle), self.oracle.step_and_seat(position), played)
        self._same("adopted positions differ", native.position(native.adopt(position)), position, played)
        both = self._both(
            "moves",
            lambda engine: list(engine.moves(position).items()),
            lambda: native.moves(handle),
            lambda moves: list(moves.items()),
            played,
        )
        if not both or not both[0]:
            return None
        move = self.rng.choice(both[0])[0]
        played.append(move)
        self.counts["moves stepped"] += 1
        return self._both(
            "positions",
            lambda engine: engine.play(position, move),
            lambda: native.play(handle, move),
            native.position,
            played,
        )

    def _wander(self, length):
        """A position some moves into a game that is not over, or None."""
        found = None
        try:
            position = self.oracle.start()
            while (moves := self.oracle.moves(position)) and length >= 0:
                found, length = position, length - 1
                position = self.oracle.play(position, self.rng.choice(list(moves)))
        except Fault:
            pass
        return found

    def _odds_at(self, position):
        moves = self.oracle.moves(position)
        weighted = moves and self.program.steps[position.step].chance
        return {move: weight / sum(moves.values()) if weighted else 1 / len(moves) for move, weight in moves.items()}

    def _tree(self, root, most):
        """The number of lines of play at each depth, while they are few and do not fault, and the odds of each."""
        counts, level, odds = [], {(): (root, 1.0)}, {}
        try:
            while len(counts) < 5:
                offers = {line: self._odds_at(position) for line, (position, _) in level.items()}
                if counts and sum(map(len, offers.values())) > most:
                    break
                deeper = {line: found for line, found in level.items() if not offers[line]}
                for line, (position, chance) in level.items():
                    for move, share in offers[line].items():
                        deeper[*line, move] = self.oracle.play(position, move), chance * share
                for position, _ in deeper.values() if len(deeper) < most else ():
                    self.oracle.moves(position)
                counts.append(sum(map(len, offers.values())))
                level, odds = deeper, {line: chance for line, (_, chance) in deeper.items()}
        except Fault:
            pass
        return counts, odds

    def _perft(self):
        if (root := self._wander(3)) and (counts := self._tree(root, 40)[0]):
            try:
                found = self.native.perft(self.native.adopt(root), len(counts))
            except Trap as trap:
                raise Disagreement("a fault was invented in perft", trap.moves) from None
            self._same("perft counts differ", found, counts, root)
            self.counts["moves in perft"] += sum(counts)

    def _odds(self):
        for length in (0, 3, 4, 9):
            counts, odds = self._tree(root, 40) if (root := self._wander(length)) else ([], {})
            if len(odds) < 2:
                continue
            _, workspace, moves = self._batch("traced", root, self.rng.getrandbits(64), DRAWS, len(counts))
            seen, line = Counter(), ()
            for move in moves:
                line += (move,)
                if line in odds:
                    seen[line], line = seen[line] + 1, ()
                elif len(line) == len(counts):
                    raise Disagreement("a playout drew an illegal line", f"{line} from {root}")
            if seen.total() >= DRAWS // 2 and deviations(seen, odds) > UNLIKELY:  # a fault may end the batch early
                table = {line: (seen[line], round(DRAWS * chance, 1)) for line, chance in odds.items()}
                raise Disagreement("the odds differ", f"(drawn, expected) {table} from {root}")
            self.counts["odds tested"] += seen.total() >= DRAWS // 2

    def _batch(self, name, root, start, count, max_moves=MAX_MOVES):
        """Whether it trapped, its workspace, and the moves if it is `traced`."""
        native, width = self.native, self.native.layout.move_int64s
        function = CFUNCTYPE(c_int64, c_void_p, c_void_p, c_int64, c_int64)(native.address(name))
        workspace, trace = native.workspace(), int64_array(count * max_moves * width)
        workspace.random, workspace.trace, workspace.trace_capacity = start, addressof(trace), count * max_moves
        status = function(workspace.load(native.adopt(root)), byref(workspace), count, max_moves)
        assert status == Status.FAULT or workspace.check(status)
        flat, lengths = trace[: workspace.traced * width], [len(action.fields) for action in self.program.actions]
        moves = [tuple(flat[at + 1 : at + 2 + lengths[flat[at + 1]]]) for at in range(0, len(flat), width)]
        return status == Status.FAULT, workspace, moves

    def _playouts(self):
        for length in (0, 5):
            if root := self._wander(length):
                start = following = self.rng.getrandbits(64)
                together = self._batch("traced", root, start, 3)
                if self._build != "quick":  # the others take the time to compile the same again, without the trace
                    trapped, workspace, _ = self._batch("playouts", root, start, 3)
                    found, traced = (trapped, self._totals(workspace)), (together[0], self._totals(together[1]))
                    self._same("tracing changes the playouts", found, traced, root)
                apart = []
                for _ in range(3):
                    trapped, workspace, moves = self._batch("traced", root, following, 1)
                    self._check_playout(root, trapped, workspace, moves)
                    apart, following = apart + moves, workspace.random
                    if trapped:
                        break
                self._same("a playout depends on the one before", together[2], apart, root)

    def _check_playout(self, position, trapped, workspace, moves):
        try:
            for at, move in enumerate(moves, 1):
                if move not in self.oracle.moves(position):
                    raise Disagreement("a playout made an illegal move", f"the last of {moves[:at]}")
                self.counts["moves played out"] += 1
                position = self._replay(position, move, trapped or at == MAX_MOVES, moves[:at])
            over = not self.oracle.moves(position)
        except Fault:  # a playout does not try every move, so it may miss a fault in listing them
            return
        if trapped:
            raise Disagreement("a fault was invented in a playout", f"after {moves}")
        self._same("a playout stopped early", over or len(moves) == MAX_MOVES, True, moves)
        self._same("a playout's totals differ", self._totals(workspace), self._result(position, over, moves), moves)

    def _replay(self, position, move, excused, moves):
        try:
            return self.oracle.play(position, move)
        except Fault as fault:
            outcomes = self.oracle.outcomes_despite_faults(lambda engine: engine.play(position, move))
            if not excused and len({outcome and self._visible(outcome) for outcome in outcomes} | {0}) > 2:
                told = f"{fault.code} {fault.message}: `{fault.span.text}` after {moves}"
                raise Disagreement("a playout missed a fault", told) from None
            raise

    def _visible(self, position):
        """The parts of a position that a playout must get right. It may drop a variable that nothing reads."""
        returns = self.program.returns
        return position.step, position.values[returns.offset : returns.offset + returns.entries]

    def _totals(self, workspace):
        seats = len(self.program.players)
        ending = workspace.unfinished, workspace.draws, workspace.nobody
        return workspace.moves, ending, workspace.wins[:seats], workspace.returns[:seats]

    def _result(self, position, over, moves):
        program, seats = self.program, len(self.program.players)
        if not over:
            return len(moves), (1, 0, 0), [0] * seats, [0] * seats
        winners, drawn = (position.values[variable.offset] for variable in (program.winners, program.drawn))
        wins = [0 if drawn else winners >> seat & 1 for seat in range(seats)]
        return len(moves), (0, drawn, not winners), wins, list(self._visible(position)[1])
