"""Each phase that a move ran or skipped, and each change of state, as far as a viewer may know them."""

from collections.abc import Iterator

from gamedef.dsl.evaluator import RUN
from gamedef.dsl.program import Begin, Decide, Finish, Jump, Phase, Position, Program, Run
from gamedef.dsl.source import Span
from gamedef.dsl.types import BagOf, format_value
from gamedef.interpreter.evaluator import MutablePosition
from gamedef.play.changes import CellChange, changes, steps_between
from gamedef.play.narration import phase_seat
from gamedef.play.reasons import line_of, quoted
from gamedef.runtime.game import GameState, LoadedGame
from gamedef.runtime.moves import oldest_first
from gamedef.runtime.visibility import Hidden, Secret, Viewer


def trace(before: GameState | None, after: GameState, player: str | None, reveal: bool = False) -> Iterator[str]:
    """Lines for the one move from `before` to `after`, or with no `before`, for the start of the game."""
    game = after.game
    program, viewer = game.program, game.viewer(player, reveal)
    yield from _move_lines(before, after, viewer) if before else ["the game begins"]
    keep_secrets = game.visibility.has_secrets and not reveal
    for old, new in steps_between(before, after):
        step = program.steps[old.step]
        if keep_secrets and _is_secret(after, old, viewer):
            # From here on, even which phases ran could give the secret away, so show only the final state.
            yield "  (some steps depend on a secret, so only their outcome is shown)"
            yield from (f"    {change}" for change in _changes(game, old, after.position, viewer))
            break
        changed = _changes(game, old, new, viewer)
        if old.step == program.first_turn:  # the step that begins each turn
            yield f"  turn {new.values[program.turns.offset]}: {program.players[new.values[program.active.offset]]}"
            changed = (change for change in changed if not change.startswith(f"{program.next.name} "))
        elif isinstance(step, Begin):
            yield f"  run  {_named(step.phase, step.phase.span)} for {program.players[phase_seat(game, step, old)]}"
        elif isinstance(step, Jump) and step.skips and step.unless and new.step == step.target:
            yield f"  skip {_named(step.skips.phase, step.unless.span)}: {quoted(step.unless.span)} does not hold"
        yield from (f"    {change}" for change in changed)
    reached = program.steps[after.step]
    if isinstance(reached, Finish):
        yield f"  end  {reached.reason or 'rule'} ({line_of(program.ends[reached.rule].span)})"


def _move_lines(before: GameState, after: GameState, viewer: Viewer) -> Iterator[str]:
    game, played, step = after.game, after.latest, before.decision
    assert played and step
    if game.visibility.pending_picks(after.position):
        yield f"{game.players[played.seat]} has picked"
        return
    shown = oldest_first(played, 1 + game.visibility.pending_picks(before.position))
    for each, words in zip(shown, after.viewpoint(viewer).history_words(shown), strict=True):
        yield f"{'chance for ' if step.chance else ''}{game.players[each.seat]}: {words}"


def _changes(game: LoadedGame, before: Position, after: Position, viewer: Viewer) -> Iterator[str]:
    program = game.program
    for change in changes(game, before, after, viewer):
        if isinstance(change, CellChange):
            old, new = (_contents(program, change.cell, counts) for counts in (change.old, change.new))
            yield f"{program.board.names[change.cell]} {old} → {new}"
            continue
        variable, indexes = change.variable, change.indexes
        name = variable.name + (f"[{', '.join(map(format_value, variable.per, indexes))}]" if indexes else "")
        if isinstance(change.old, Hidden):
            yield f"count({name}) {change.old.size} → {change.new.size}"
        else:
            yield f"{name} {format_value(variable.type, change.old)} → {format_value(variable.type, change.new)}"


def _contents(program: Program, cell: int, counts: tuple[int, ...]) -> str:
    if cell in program.board.pile_of:
        return format_value(BagOf(program.piece_type), counts)
    return program.pieces[counts.index(1)].label if any(counts) else "empty"


def _named(phase: Phase, span: Span) -> str:
    return f"{phase.name or phase.label} ({line_of(span)})"


def _is_secret(after: GameState, position: Position, viewer: Viewer) -> bool:
    """Whether the step at a position reads anything that the viewer may not see."""
    game, played = after.game, after.latest
    step, evaluator = game.program.steps[position.step], game.visibility.evaluator(viewer)
    frame: dict[object, object] = {RUN: MutablePosition(position)}
    try:
        if isinstance(step, Decide) and played:
            action = played.move.action
            if step.together or not all(game.visibility.seen_arguments(viewer, played)):
                return True
            frame[action.me] = played.seat
            frame.update(played.move.bindings.items())
            evaluator.block(action.effect)(frame)
        elif isinstance(step, Run):
            evaluator.block(step.body)(frame)
        elif isinstance(step, Jump) and step.unless:
            evaluator.code(step.unless)(frame)
    except Secret:
        return True
    return False
