"""Warnings about secrets that leak: a player's legal moves, or the display, depend on what they may not see."""

from collections.abc import Iterator

from gamedef.dsl import ir
from gamedef.dsl.checking.secrecy import VIEWER, SecretSearch
from gamedef.dsl.diagnostics import Diagnostic, shortened
from gamedef.dsl.load import Definition
from gamedef.dsl.program import Decide


def leaks(definition: Definition) -> Iterator[Diagnostic]:
    program, state = definition.program, definition.checker.context.state
    choices = [step for step in program.steps if isinstance(step, Decide) and not step.chance]
    by_active_only: dict[ir.Action, bool] = {}  # whether it is only ever offered to the active player
    for step in choices:
        for offer in step.offers:
            by_active_only[offer.action] = by_active_only.get(offer.action, True) and step.me.variable is program.active
    for action, active_is_viewer in by_active_only.items():
        search = SecretSearch(state, active_is_viewer)
        search.enter_action(action, is_viewer=True)
        for read in search.run():
            message = f"the legal moves of `{action.name}` give away the secret `{_secret_text(read)}`"
            help = "test it in `do` instead, pick blind with `chance`, or copy it into a public variable first"
            yield Diagnostic("W200", message, read.span, help, (_who_sees(read.variable),))
    search = SecretSearch(state, active_is_viewer=False)
    for function in definition.display.functions:
        search.add(function.body, dict.fromkeys(function.parameters[:2], VIEWER))
    for read in search.run():
        help = "show the variable alone, which is drawn face down, or its `count(…)`"
        message = f"the display depends on the secret `{_secret_text(read)}`"
        yield Diagnostic("W201", message, read.span, help, (_who_sees(read.variable),))
    yield from _told_phases(definition)


def _told_phases(definition: Definition) -> Iterator[Diagnostic]:
    """A phase's line in the log shows that the phase ran, and for whom."""
    search = SecretSearch(definition.checker.context.state, active_is_viewer=False)
    for written in definition.checker.phases.written:
        if definition.prose.phases.get(written.phase):
            search.add(written.conditions, {})
    for read in search.run():
        message = f"whether this phase says anything gives away the secret `{_secret_text(read)}`"
        help = "move `says` to a phase that always runs, or copy the secret into a public variable first"
        yield Diagnostic("W202", message, read.span, help, (_who_sees(read.variable),))


def _secret_text(read: ir.Read) -> str:
    is_compared = any(isinstance(index, ir.Repeats) for index in read.indexes)
    return read.variable.name if is_compared else shortened(read.span.text) or read.variable.name


def _who_sees(variable: ir.Variable) -> str:
    if variable.role == "last":
        return "it is a parameter that its action's `seen_by` hides"
    return f"`{variable.name}` is seen by {'its owner alone' if variable.seen_by == 'owner' else 'nobody'}"
