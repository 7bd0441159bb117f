"""Plays a definition at one setting, in search of faults and of games that never end."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import groupby, islice
from random import Random
from time import thread_time
from typing import TYPE_CHECKING

from gamedef.authoring.explorer import Explorer, Moves, explore
from gamedef.dsl import ir
from gamedef.dsl.diagnostics import Diagnostic, counted
from gamedef.dsl.program import Decide, Fault, Position, rule_roots
from gamedef.dsl.source import Span
from gamedef.dsl.types import Scalar
from gamedef.native import Trap
from gamedef.runtime.chance import draw_move, from_generator
from gamedef.runtime.game import LoadedGame

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine

# Budgets are in the explorer's units of work.
CYCLE_SEARCH_WORK = 60_000
NATIVE_WORK = 60_000_000
# A last resort, for a game whose late moves cost far more than the opening that the interpreter measured.
MAX_NATIVE_SECONDS = 3
MAX_GAMES = 200
MAX_NATIVE_GAMES = 5_000
MAX_NATIVE_MOVES = 1_000_000
MAX_GAME_LENGTH = 100_000
MAX_LOGGED_GAME_LENGTH = 10_000  # `repeats` reads back through the whole game at each turn
MIN_SUSPECT_LENGTH = 10_000  # shorter unfinished games are not reported
MEASURED_NATIVE_GAMES = 5  # whose measures are taken, if the interpreter finished no game
STALE_MOVES = 50  # after this many repeated positions in a row, the game may be in a cycle
MAX_RUNS_SHOWN = 100
NO_END_HELP = "add an end rule that is sure to come, such as `when: turns >= 200` with `winner: draw`"

Problems = dict[tuple[str, str], Diagnostic]  # by `problem_key`


def problem_key(found: Diagnostic | Fault) -> tuple[str, str]:
    """Problems with the same code and place count as one."""
    return found.code, str(found.span)


class Trial:
    """The games played at one setting. All trials share `problems`, so that each is shrunk and reported only once."""

    def __init__(self, game: LoadedGame, flags: str, seed: int, problems: Problems) -> None:
        self.game, self.program, self.flags, self.problems = game, game.program, flags, problems
        self.rng = Random(f"{seed} {flags}")
        self.explorer = Explorer(self.program, game.definition.measures.values())
        self.finished = 0  # how many games were played to their end
        self.cut_off_at = 0  # the most moves that an unfinished game was given
        self.is_conclusive = False  # all positions were seen, or a problem was found
        self._opening: Moves = []  # how one game began, for a report
        self._end_span = self.program.ends[0].span if self.program.ends else game.definition.document.root.span

    def play_interpreted(self, work: int) -> None:
        """Searches from the start, and then plays random games, in the interpreter."""
        explorer = self.explorer
        try:
            start = explorer.start()
        except Fault as fault:
            self._report_fault(fault, [])
            return
        found = explore(explorer, start, work // 4)
        for met, moves in found.faults.values():
            self._report_fault(met, moves, is_shortest=True)
        if found.endless:
            self._report_endless(found.to_endless)
        self.is_conclusive |= found.complete
        for _ in range(MAX_GAMES // (10 if self.is_conclusive else 1)):
            if explorer.work < work and not found.endless:
                self._play_one(start, work)

    def _play_one(self, position: Position, work: int) -> None:
        explorer = self.explorer
        played: Moves = []

        def positions(position: Position) -> Iterator[Position]:
            while legal := explorer.moves(position):
                yield position
                if explorer.work >= work:
                    self.cut_off_at = max(self.cut_off_at, len(played))
                    return
                step = self.program.steps[position.step]
                played.append(draw_move(legal, from_generator(self.rng), isinstance(step, Decide) and step.chance))
                position = explorer.play(position, played[-1])
            self.finished += 1

        self._check_game(positions(position), played)
        self._opening = self._opening or played[:10]

    def _check_game(self, positions: Iterator[Position], played: Moves) -> None:
        """Runs through a game's positions. When they have long been repeating, checks that an end can be reached."""
        explorer, stale, patience = self.explorer, 0, STALE_MOVES
        seen: set[int] = set()
        try:
            for position in positions:
                key = hash(explorer.key(position))
                stale = stale + 1 if key in seen else 0
                seen.add(key)
                if stale > patience:
                    patience *= 4
                    found = explore(explorer, position, CYCLE_SEARCH_WORK)
                    if found.endless:
                        self._report_endless(played + found.to_endless, found.endless)
                        return
        except Fault as fault:
            self._report_fault(fault, played)

    def play_natively(self, native: "NativeEngine") -> None:
        """Plays many more games than the interpreter can, and longer ones."""
        max_moves = min(MAX_NATIVE_MOVES, NATIVE_WORK * self.explorer.moves_played // (self.explorer.work + 1))
        max_length = min(MAX_LOGGED_GAME_LENGTH if self.program.logs else MAX_GAME_LENGTH, max_moves)
        try:
            start, interpreted = native.adopt(self.explorer.start()), self.finished
            try:
                self._play_batches(native, start, max_moves, max_length)
                for _ in range(MEASURED_NATIVE_GAMES if self.explorer.measures and not interpreted else 0):
                    if self.finished and not self.is_conclusive:
                        moves = native.playout_moves(start, self.rng.getrandbits(63), max_length)
                        self._check_last_move(native, start, moves)
            except Trap as trap:
                self._check_last_move(native, start, self._shorten_trap(native, start, trap.moves, max_moves))
        except Trap:  # a position that native code cannot hold
            return

    def _play_batches(self, native: "NativeEngine", start: bytes, max_moves: int, max_length: int) -> None:
        """Each batch at most doubles the games played, so that their lengths so far can size the next."""
        games = spent = unfinished = 0
        native.playouts(start, 0, 0, max_length)  # compiles
        deadline = thread_time() + MAX_NATIVE_SECONDS
        while spent < max_moves and games < MAX_NATIVE_GAMES and thread_time() < deadline:
            count = max(1, min(games, MAX_NATIVE_GAMES - games, (max_moves - spent) * games // (spent + 1)))
            batch = native.playouts(start, self.rng.getrandbits(63), count, max_length)
            games, spent, unfinished = games + count, spent + batch.moves + count, unfinished + batch.unfinished
        self.finished += games - unfinished
        if unfinished:
            self.cut_off_at = max(self.cut_off_at, max_length)
            # Find a game that is ten times as long as the finished ones, and see whether it is in a cycle.
            sample = min(max_length, max(5_000, 10 * (spent - unfinished * max_length) // (games - unfinished + 1)))
            for _ in range(5 * games // unfinished):
                if len(played := native.playout_moves(start, self.rng.getrandbits(63), sample)) == sample:
                    replayed: Moves = []
                    self._check_game(self.explorer.replay(played, replayed), replayed)
                    break

    def _shorten_trap(self, native: "NativeEngine", start: bytes, shortest: Moves, max_moves: int) -> Moves:
        """Plays ever shorter games for as long as one of them still traps."""
        for _ in range(30):
            if len(shortest) <= 1:
                break
            try:
                count = max(1, min(10 * MAX_NATIVE_GAMES, max_moves // len(shortest)))
                native.playouts(start, self.rng.getrandbits(63), count, len(shortest) * 4 // 5)
                break
            except Trap as trap:
                shortest = min(shortest, trap.moves, key=len)
        return shortest

    def _check_last_move(self, native: "NativeEngine", handle: bytes, moves: Moves) -> None:
        """The game may be very long, so the interpreter repeats only its last move, and reports any fault."""
        for move in moves[:-1]:
            handle = native.play(handle, move)
        position = native.position(handle)
        try:
            self.explorer.moves(self.explorer.play(position, moves[-1]) if moves else position)
        except Fault as fault:
            self._report_fault(fault, moves)

    def check_termination(self, magnitude: int) -> None:
        """Reports it if no game finished. An option of that `magnitude` may rightly make games long."""
        if self.is_conclusive or self.finished:
            return
        if all(isinstance(rule.when, ir.Const) and not rule.when.value for rule in self.program.ends):
            self._report_endless([])
        elif self.cut_off_at >= max(MIN_SUSPECT_LENGTH, 100 * magnitude):
            # Only a warning if random play may just have failed to arrange the pieces, or to reach a large number.
            reads_board = any(
                isinstance(node, ir.Holding | ir.PieceAt | ir.Pile)
                for node in ir.walk(*(rule.when for rule in self.program.ends), into_calls=True)
            )
            code = "W300" if reads_board or 100 * self._largest_number() > self.cut_off_at else "E811"
            message = f"no random game had ended after {self.cut_off_at:,} moves"
            self._report(code, message, self._end_span, NO_END_HELP, self._opening, "one of them began")

    def _largest_number(self) -> int:
        nodes = list(ir.walk(*rule_roots(self.program), into_calls=True))
        values = [(node.type, node.value) for node in nodes if isinstance(node, ir.Const)]
        values += [(variable.type, variable.start) for variable in self.program.variables]
        tables = {node.table for node in nodes if isinstance(node, ir.Lookup)}
        values += [(table.type, value) for table in tables for value in table.entries.values()]
        return max(
            (abs(value or 0) for type, value in values if isinstance(type, Scalar) and not type.words), default=0
        )

    # Reports

    def _report_fault(self, fault: Fault, moves: Moves, is_shortest: bool = False) -> None:
        def reproduce(fewer: Moves) -> Moves | None:
            nonlocal fault
            played: Moves = []
            try:
                for _ in self.explorer.replay(fewer, played):
                    pass
            except Fault as met:
                if (met.code, met.span) == (fault.code, fault.span):
                    fault = met  # its message has the values of the shorter game
                    return played
            return None

        self.is_conclusive = True
        if problem_key(fault) not in self.problems:
            moves = moves if is_shortest else self.explorer.shrink(moves, reproduce)
            self._report(fault.code, fault.message, fault.span, fault.help, moves)

    def _report_endless(self, moves: Moves, endless: set[Hashable] | None = None) -> None:
        """Reports moves after which the game cannot end. Given the `endless` positions, it first shrinks them."""
        explorer = self.explorer

        def reproduce(fewer: Moves) -> Moves | None:
            assert endless
            played: Moves = []
            with suppress(Fault):
                for position in explorer.replay(fewer, played):
                    if explorer.key(position) in endless:
                        return played
                endless.update(explore(explorer, position, CYCLE_SEARCH_WORK // 50).endless)
                return played if explorer.key(position) in endless else None
            return None

        self.is_conclusive = True
        if ("E810", str(self._end_span)) in self.problems:
            return
        if endless and (first := reproduce(moves)) is not None:
            moves = explorer.shrink(first, reproduce)
        message = "the game can reach a position from which it never ends" if moves else "the game can never end"
        caption = "" if moves else "whatever is played, no end rule ever holds; a game may begin"
        self._report("E810", message, self._end_span, NO_END_HELP, moves or self._first_moves(), caption)

    def _first_moves(self) -> Moves:
        moves: Moves = []
        with suppress(Fault):
            position = self.explorer.start()
            while len(moves) < 4 and (legal := self.explorer.moves(position)):
                moves.extend(islice(legal, 1))
                position = self.explorer.play(position, moves[-1])
        return moves

    def _report(self, code: str, message: str, span: Span, help: str, moves: Moves, caption: str = "") -> None:
        """The moves need a `caption` only if they do not lead to the problem."""
        words = [self.game.move(raw).words for raw in moves]
        caption = caption or f"after {counted(len(words), 'move')}"
        notes = [f"with `{self.flags}`"] * bool(self.flags)
        notes.append(f"{caption}: {_abridged(words)}" if words else "before any move")
        diagnostic = Diagnostic(code, message, span, help, tuple(notes))
        self.problems.setdefault(problem_key(diagnostic), diagnostic)


def _abridged(words: list[str]) -> str:
    if len(words) <= MAX_RUNS_SHOWN:
        return ", ".join(words)
    runs = [move if (count := len(list(run))) == 1 else f"{move} ({count:,} times)" for move, run in groupby(words)]
    half = MAX_RUNS_SHOWN // 2
    return ", ".join(runs if len(runs) <= MAX_RUNS_SHOWN else [*runs[:half], "…", *runs[-half:]])
