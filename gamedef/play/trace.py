"""Each phase that a move ran or skipped, and each change of state, as far as a viewer may know them."""

from collections.abc import Iterable, Iterator

from gamedef.dsl import ir
from gamedef.dsl.evaluator import RUN, Frame
from gamedef.dsl.program import Begin, Decide, Finish, Jump, Phase, Position, Program, Run
from gamedef.dsl.prose import RoutineCall
from gamedef.dsl.source import Span
from gamedef.dsl.types import BagOf, Type, Value, format_value
from gamedef.interpreter.evaluator import MutablePosition
from gamedef.play.changes import CellChange, changes, steps_between
from gamedef.play.narration import phase_seat
from gamedef.play.reasons import line_of, quoted
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import HIDDEN, oldest_first
from gamedef.runtime.visibility import Hidden, Secret, Viewer, Viewpoint


def trace(before: GameState | None, after: GameState, player: str | None, reveal: bool = False) -> Iterator[str]:
    """Lines for the one move from `before` to `after`, or with no `before`, for the start of the game."""
    game = after.game
    program, viewer, runs = game.program, game.viewer(player, reveal), game.definition.prose.runs
    yield from _move_lines(before, after, viewer) if before else ["the game begins"]
    # Until a step reads a secret, the viewer could work out every change from what they saw before the move.
    view = Viewpoint(game.visibility, before.position if before else program.start, viewer)
    guard = _Guard(after, view) if game.visibility.has_secrets and not reveal else None
    shown_until = after.position
    for old, new in steps_between(before, after):
        step = program.steps[old.step]
        if guard and guard.is_secret(old):
            # From here on, even which phases ran could give the secret away, so show only the final state.
            yield "  (some steps depend on a secret, so only their outcome is shown)"
            shown_until = old
            break
        changed = _changes(old, new, view, view)
        if old.step == program.first_turn:  # the step that begins each turn
            yield f"  turn {new.values[program.turns.offset]}: {program.players[new.values[program.active.offset]]}"
            changed = (change for change in changed if not change.startswith(f"{program.next.name} "))
        elif isinstance(step, Begin):
            who, call = program.players[phase_seat(game, step, old)], runs.get(step.phase)
            if step.phase.name or not call:
                yield f"  run  {_named(step.phase, step.phase.span)} for {who}"
            if call and not (guard and guard.hides(call.values)):
                yield _routine_line(call, old, who)
        elif isinstance(step, Jump) and step.skips and step.unless and new.step == step.target:
            phase, span = step.skips.phase, step.unless.span
            yield f"  skip {_named(phase, span, runs.get(phase))}: {quoted(span)} does not hold"
        yield from (f"    {change}" for change in changed)
    yield from (f"    {change}" for change in _changes(shown_until, after.position, view, after.viewpoint(viewer)))
    reached = program.steps[after.step]
    if isinstance(reached, Finish):
        yield f"  end  {reached.reason or 'rule'} ({line_of(program.ends[reached.rule].span)})"


def _routine_line(call: RoutineCall, position: Position, who: str) -> str:
    values = [_value_of(value, position) for value in call.values]
    words = list(map(format_value, (value.type for value in call.values), values))
    if not call.by_word:
        name = call.routines[0] + f"({', '.join(words)})" * bool(words)
    elif not (name := call.routines.get(values[0], "")):
        return f"  skip {quoted(call.span)} ({line_of(call.span)}): it is {words[0]}, which has no routine"
    return f"  run  routine {name} ({line_of(call.span)}) for {who}"


def _value_of(kept: ir.Expression, position: Position) -> Value:
    assert isinstance(kept, ir.Read | ir.Const)
    return position.values[kept.variable.offset] if isinstance(kept, ir.Read) else kept.value


def _move_lines(before: GameState, after: GameState, viewer: Viewer) -> Iterator[str]:
    game, played, step = after.game, after.latest, before.decision
    assert played and step
    if game.visibility.pending_picks(after.position):
        yield f"{game.players[played.seat]} has picked"
        return
    shown = oldest_first(played, 1 + game.visibility.pending_picks(before.position))
    for each, words in zip(shown, after.viewpoint(viewer).history_words(shown), strict=True):
        yield f"{'chance for ' if step.chance else ''}{game.players[each.seat]}: {words}"


def _changes(before: Position, after: Position, old_view: Viewpoint, new_view: Viewpoint) -> Iterator[str]:
    program = old_view.visibility.program
    for change in changes(before, after, old_view, new_view):
        if isinstance(change, CellChange):
            old, new = (_contents(program, change.cell, counts) for counts in (change.old, change.new))
            yield f"{program.board.names[change.cell]} {old} → {new}"
            continue
        variable, indexes = change.variable, change.indexes
        name = variable.name + (f"[{', '.join(map(format_value, variable.per, indexes))}]" if indexes else "")
        if isinstance(change.old, Hidden) and isinstance(change.new, Hidden):
            yield f"count({name}) {change.old.size} → {change.new.size}"
        else:
            yield f"{name} {_seen(variable.type, change.old)} → {_seen(variable.type, change.new)}"


def _seen(type: Type, value: Value | Hidden) -> str:
    return HIDDEN if isinstance(value, Hidden) else format_value(type, value)


def _contents(program: Program, cell: int, counts: tuple[int, ...]) -> str:
    if cell in program.board.pile_of:
        return format_value(BagOf(program.piece_type), counts)
    return program.pieces[counts.index(1)].label if any(counts) else "empty"


def _named(phase: Phase, span: Span, call: RoutineCall | None = None) -> str:
    return f"{phase.name or (quoted(call.span) if call else phase.label)} ({line_of(span)})"


class _Guard:
    """Finds the first step of a move that reads anything that the viewer may not see."""

    def __init__(self, after: GameState, view: Viewpoint) -> None:
        self.game, self.played, self.view = after.game, after.latest, view
        # By each variable that keeps a `run`'s word or argument: whether the viewer cannot tell what it holds.
        self.is_hidden = {
            value.variable: is_secret
            for call in self.game.definition.prose.runs.values()
            for value, is_secret in zip(call.values, call.secrets, strict=True)
            if isinstance(value, ir.Read)
        }

    def hides(self, nodes: Iterable[ir.Node]) -> bool:
        return any(self.is_hidden[variable] for variable in self._kept(nodes))

    def _kept(self, nodes: Iterable[ir.Node]) -> list[ir.Variable]:
        reads = (node for node in ir.walk(*nodes) if isinstance(node, ir.Read))
        return [read.variable for read in reads if read.variable in self.is_hidden]

    def is_secret(self, position: Position) -> bool:
        visibility, step = self.game.visibility, self.game.program.steps[position.step]
        evaluator, state = visibility.evaluator(self.view.viewer), MutablePosition(self.view.position)
        state.load(position)
        frame: Frame = {RUN: state}
        nodes = step.body if isinstance(step, Run) else (step.unless,) if isinstance(step, Jump) and step.unless else ()
        if self._kept(nodes):  # it only leads into a routine
            return self.hides(nodes)
        try:
            if isinstance(step, Decide) and (played := self.played):
                if step.together or not all(visibility.seen_arguments(self.view.viewer, played)):
                    return True
                frame[played.move.action.me] = played.seat
                frame.update(played.move.bindings.items())
                evaluator.block(played.move.action.effect)(frame)
            elif isinstance(step, Run):
                evaluator.block(step.body)(frame)
            elif isinstance(step, Jump) and step.unless:
                evaluator.code(step.unless)(frame)
        except Secret:
            return True
        stored = (node.variable for node in nodes if isinstance(node, ir.Store))
        self.is_hidden |= {variable: False for variable in stored if variable in self.is_hidden}
        return False
