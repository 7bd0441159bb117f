"""Plays a definition at one setting, in search of faults and of games that never end."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice
from random import Random
from time import thread_time
from typing import TYPE_CHECKING

from gamedef.authoring.explorer import Explorer, Moves, survey
from gamedef.dsl import ir
from gamedef.dsl.diagnostics import Diagnostic
from gamedef.dsl.program import Decide, Fault, Position
from gamedef.dsl.source import Span
from gamedef.dsl.types import Scalar
from gamedef.dsl.warnings.unused import rules_of
from gamedef.native import Trap
from gamedef.runtime.chance import draw_move, from_generator
from gamedef.runtime.game import LoadedGame

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine

# Budgets are in the explorer's units of work.
SHRINKING_WORK = 300_000
CIRCLING_WORK = 60_000
NATIVE_WORK = 60_000_000
# A last resort, for a game whose late moves cost far more than the opening that the interpreter measured.
MOST_NATIVE_SECONDS = 3
MOST_GAMES = 200
MOST_NATIVE_GAMES = 5_000
MOST_NATIVE_MOVES = 1_000_000
LONGEST_GAME = 100_000
LONGEST_LOGGED_GAME = 10_000  # `repeats` reads back through the whole game at each turn
FEWEST_MOVES_TO_DOUBT = 10_000
STALE_MOVES = 50  # so many in a row to known positions, and play may be going round in a circle
MOST_RUNS_SHOWN = 100
NO_END_REMEDY = "add an end rule that is sure to come, such as `when: turns >= 200` with `winner: draw`"


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    span: Span
    help: str
    moves: Moves
    caption: str = ""  # of the moves, if they do not lead to the problem


class Trial:
    """`findings` may be shared by the trials of several settings, so that each problem is worked on once."""

    def __init__(self, game: LoadedGame, flags: str, seed: int, findings: dict[tuple[str, str], Diagnostic]) -> None:
        self.game, self.program, self.flags, self.findings = game, game.program, flags, findings
        self.rng = Random(f"{seed} {flags}")
        self.explorer = Explorer(self.program)
        self.ended = 0
        self.cut_off_at = 0  # the most moves that an unfinished game was given
        self.is_settled = False  # all positions were seen, or a problem was found
        self._opening: Moves = []
        self._end_span = self.program.ends[0].span if self.program.ends else game.definition.document.root.span

    def interpret(self, work: int) -> None:
        explorer = self.explorer
        try:
            start = explorer.start()
        except Fault as fault:
            self._report_fault(fault, [])
            return
        found = survey(explorer, start, work // 4)
        for met, moves in found.faults:
            self._report_fault(met, moves, is_shortest=True)
        if found.doomed:
            self._report_doom(found.to_doom)
        self.is_settled |= found.complete
        for _ in range(MOST_GAMES // (10 if self.is_settled else 1)):
            if explorer.work < work and not found.doomed:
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
            self.ended += 1

        self._watch(positions(position), played)
        self._opening = self._opening or played[:10]

    def _watch(self, positions: Iterator[Position], played: Moves) -> None:
        """Follows a game, and looks for a way out whenever it has long been among positions that it has seen."""
        explorer, stale, patience = self.explorer, 0, STALE_MOVES
        seen: set[int] = set()
        try:
            for position in positions:
                key = hash(explorer.key(position))
                stale = stale + 1 if key in seen else 0
                seen.add(key)
                if stale > patience:
                    patience *= 4
                    found = survey(explorer, position, CIRCLING_WORK)
                    if found.doomed:
                        self._report_doom(played + found.to_doom, found.doomed)
                        return
        except Fault as fault:
            self._report_fault(fault, played)

    def compile_and_play(self) -> None:
        """Many more games, and longer ones, in native code if that can run."""
        self.game.engine.try_native(self._play_natively)

    def _play_natively(self, native: "NativeEngine") -> None:
        moves = min(MOST_NATIVE_MOVES, NATIVE_WORK * self.explorer.played // (self.explorer.work + 1))
        longest = min(LONGEST_LOGGED_GAME if self.program.logs else LONGEST_GAME, moves)
        try:
            start = native.adopt(self.explorer.start())
            try:
                self._play_batches(native, start, moves, longest)
            except Trap as trap:
                self._word_trap(native, start, self._shorter_trap(native, start, trap.moves, moves))
        except Trap:  # a position that native code cannot hold
            return

    def _play_batches(self, native: "NativeEngine", start: bytes, moves: int, longest: int) -> None:
        games = spent = unfinished = 0
        native.playouts(start, 0, 0, longest)  # compiles
        deadline = thread_time() + MOST_NATIVE_SECONDS
        while spent < moves and games < MOST_NATIVE_GAMES and thread_time() < deadline:
            count = max(1, min(games, MOST_NATIVE_GAMES - games, (moves - spent) * games // (spent + 1)))
            batch = native.playouts(start, self.rng.getrandbits(63), count, longest)
            games, spent, unfinished = games + count, spent + batch.moves + count, unfinished + batch.unfinished
        self.ended += games - unfinished
        if unfinished:
            self.cut_off_at = max(self.cut_off_at, longest)
            sample = min(longest, max(5_000, 10 * (spent - unfinished * longest) // (games - unfinished + 1)))
            for _ in range(5 * games // unfinished):
                if len(played := native.playout_moves(start, self.rng.getrandbits(63), sample)) == sample:
                    followed: Moves = []
                    self._watch(self.explorer.follow(played, followed, SHRINKING_WORK), followed)
                    break

    def _shorter_trap(self, native: "NativeEngine", start: bytes, shortest: Moves, moves: int) -> Moves:
        for _ in range(30):
            if len(shortest) <= 1:
                break
            try:
                count = max(1, min(10 * MOST_NATIVE_GAMES, moves // len(shortest)))
                native.playouts(start, self.rng.getrandbits(63), count, len(shortest) * 4 // 5)
                break
            except Trap as trap:
                shortest = min(shortest, trap.moves, key=len)
        return shortest

    def _word_trap(self, native: "NativeEngine", handle: bytes, moves: Moves) -> None:
        """The interpreter repeats only the last move of a game that may be very long."""
        for move in moves[:-1]:
            handle = native.play(handle, tuple(move))
        position = native.position(handle)
        try:
            self.explorer.moves(self.explorer.play(position, tuple(moves[-1])) if moves else position)
        except Fault as fault:
            self._report_fault(fault, moves)

    def doubt_the_end(self, extreme: int) -> None:
        """Once all games are played. `extreme` is the size of an option's value that this setting tries."""
        if self.is_settled or self.ended:
            return
        if all(isinstance(rule.when, ir.Const) and not rule.when.value for rule in self.program.ends):
            self._report_doom([])
        elif self.cut_off_at >= max(FEWEST_MOVES_TO_DOUBT, 100 * extreme):
            # Aimless play may never bring pieces where they must go, or count up to a large number.
            board = any(
                isinstance(node, ir.Holding | ir.PieceAt | ir.Pile)
                for node in ir.walk(*(rule.when for rule in self.program.ends), into_calls=True)
            )
            code = "W300" if board or 100 * self._largest_number() > self.cut_off_at else "E811"
            message = f"no random game had ended after {self.cut_off_at:,} moves"
            self._report(Finding(code, message, self._end_span, NO_END_REMEDY, self._opening, "one of them began"))

    def _largest_number(self) -> int:
        nodes = list(ir.walk(*rules_of(self.program), into_calls=True))
        values = [(node.type, node.value) for node in nodes if isinstance(node, ir.Const)]
        values += [(variable.type, variable.start) for variable in self.program.variables]
        tables = {node.table for node in nodes if isinstance(node, ir.Lookup)}
        values += [(table.type, value) for table in tables for value in table.entries.values()]
        return max(
            (abs(value or 0) for type, value in values if isinstance(type, Scalar) and not type.words), default=0
        )

    # Reports

    def _is_new(self, code: str, span: Span) -> bool:
        self.is_settled = True
        return (code, str(span)) not in self.findings

    def _report_fault(self, fault: Fault, moves: Moves, is_shortest: bool = False) -> None:
        def shows(fewer: Moves) -> Moves | None:
            nonlocal fault
            played: Moves = []
            try:
                for _ in self.explorer.follow(fewer, played, SHRINKING_WORK):
                    pass
            except Fault as met:
                if (met.code, met.span) == (fault.code, fault.span):
                    fault = met  # its words name the values that it met
                    return played
            return None

        if self._is_new(fault.code, fault.span):
            moves = moves if is_shortest else self.explorer.shrink(moves, shows, SHRINKING_WORK)
            self._report(Finding(fault.code, fault.message, fault.span, fault.help, moves))

    def _report_doom(self, moves: Moves, doomed: set[Hashable] | None = None) -> None:
        """With the `doomed` positions, the moves may not be the fewest that lead to one."""
        explorer = self.explorer

        def shows(fewer: Moves) -> Moves | None:
            assert doomed
            played: Moves = []
            with suppress(Fault):
                for position in explorer.follow(fewer, played, SHRINKING_WORK):
                    if explorer.key(position) in doomed:
                        return played
                doomed.update(survey(explorer, position, CIRCLING_WORK // 50).doomed)
                return played if explorer.key(position) in doomed else None
            return None

        if not self._is_new("E810", self._end_span):
            return
        if doomed and (first := shows(moves)) is not None:
            moves = explorer.shrink(first, shows, SHRINKING_WORK)
        message = "the game can reach a position from which it never ends" if moves else "the game can never end"
        caption = "" if moves else "whatever is played, no end rule ever holds; a game may begin"
        self._report(Finding("E810", message, self._end_span, NO_END_REMEDY, moves or self._first_moves(), caption))

    def _first_moves(self) -> Moves:
        moves: Moves = []
        with suppress(Fault):
            position = self.explorer.start()
            while len(moves) < 4 and (legal := self.explorer.moves(position)):
                moves.extend(islice(legal, 1))
                position = self.explorer.play(position, moves[-1])
        return moves

    def _report(self, found: Finding) -> None:
        words = [str(self.game.move(tuple(move))) for move in found.moves]
        caption = found.caption or f"after {len(words):,} move{'s' * (len(words) != 1)}"
        notes = [f"with `{self.flags}`"] * bool(self.flags)
        notes.append(f"{caption}: {_listed(words)}" if words else "before any move")
        diagnostic = Diagnostic(found.code, found.message, found.span, found.help, tuple(notes))
        self.findings.setdefault((found.code, str(found.span)), diagnostic)


def _listed(words: list[str]) -> str:
    if len(words) <= MOST_RUNS_SHOWN:
        return ", ".join(words)
    runs = [move if (count := len(list(run))) == 1 else f"{move} ({count:,} times)" for move, run in groupby(words)]
    half = MOST_RUNS_SHOWN // 2
    return ", ".join(runs if len(runs) <= MOST_RUNS_SHOWN else [*runs[:half], "…", *runs[-half:]])
