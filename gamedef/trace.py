"""Each phase that a move ran or skipped, and each change of state, as far as a viewer may know them."""

from collections.abc import Iterator

from gamedef.dsl.evaluator import RUN
from gamedef.dsl.program import Begin, Decide, Finish, Jump, Phase, Position, Run
from gamedef.dsl.source import Span
from gamedef.interpreter.evaluator import Workspace
from gamedef.interpreter.secrecy import Secret
from gamedef.narration import changes, has_secrets, narrate, steps_between
from gamedef.state import State
from gamedef.why import line_of, quoted


def trace(before: State | None, after: State, player: str | None, reveal: bool = False) -> Iterator[str]:
    """Lines for the one move from `before` to `after`, or with no `before`, for the start of the game."""
    game = after._game
    program, viewer = game._program, game._seat(player)
    if before:
        told = narrate(before, after, player, reveal)
        yield from (str(event) for event in told if event.kind in ("move", "chance", "pick"))
    else:
        yield "the game begins"
    guarded = has_secrets(program) and not reveal
    for old, new in steps_between(before, after):
        step = program.steps[old.step]
        if guarded and _is_secret(after, old, viewer):
            # From here on, even which phases ran could tell. Only the state at rest is known.
            yield "  (some steps depend on a secret, so only their outcome is shown)"
            yield from (f"    {change}" for change in changes(program, old, after._position, viewer, reveal))
            break
        changed = changes(program, old, new, viewer, reveal)
        if old.step == program.first_turn:  # sets up each turn
            yield f"  turn {new.values[program.turns.offset]}: {program.players[new.values[program.active.offset]]}"
            changed = (change for change in changed if not change.startswith(f"{program.next.name} "))
        elif isinstance(step, Begin):
            me = game._interpreter.evaluator.code(step.me)({RUN: Workspace(old)})
            yield f"  run  {_named(step.phase, step.phase.span)} for {program.players[me]}"
        elif isinstance(step, Jump) and step.skips and step.unless and new.step == step.target:
            yield f"  skip {_named(step.skips.phase, step.unless.span)}: {quoted(step.unless.span)} does not hold"
        yield from (f"    {change}" for change in changed)
    rest = program.steps[after._step]
    if isinstance(rest, Finish):
        yield f"  end  {rest.reason or 'rule'} ({line_of(program.ends[rest.rule].span)})"


def _named(phase: Phase, span: Span) -> str:
    return f"{phase.name or phase.label} ({line_of(span)})"


def _is_secret(after: State, position: Position, viewer: int | None) -> bool:
    """Whether the step at a position reads anything that the viewer may not see."""
    game, played = after._game, after._latest
    step, keeper = game._program.steps[position.step], game._interpreter.keepers[viewer]
    frame: dict[object, object] = {RUN: Workspace(position)}
    try:
        if isinstance(step, Decide) and played:
            action = game._program.actions[played.move._raw[0]]
            seen = action.seen_by == "everyone" or action.seen_by == "me" and played.seat == viewer
            if step.together or not seen:
                return True
            frame[action.me] = played.seat
            frame.update(zip((binding.local for binding in action.parameters), played.move._raw[1:], strict=True))
            keeper.block(action.effect)(frame)
        elif isinstance(step, Run):
            keeper.block(step.body)(frame)
        elif isinstance(step, Jump) and step.unless:
            keeper.code(step.unless)(frame)
    except Secret:
        return True
    return False
