"""Warnings about secrets that leak: what a player is offered, shown or told depends on what they may not see."""

from collections.abc import Iterator

from gamedef.dsl import ir
from gamedef.dsl.checking.phases import WrittenPhase
from gamedef.dsl.checking.routines import Routine
from gamedef.dsl.checking.secrecy import Known
from gamedef.dsl.diagnostics import Diagnostic, shortened
from gamedef.dsl.load import Definition
from gamedef.dsl.program import Decide
from gamedef.dsl.types import Scalar
from gamedef.dsl.warnings.runs import RunGraph
from gamedef.dsl.warnings.sight import ViewerSearch

COPY_IT = "copy the secret into a public variable first"


def leaks(definition: Definition) -> Iterator[Diagnostic]:
    program, written = definition.program, definition.checker.phases.written
    if all(variable.seen_by == "everyone" or variable.role == "engine" for variable in program.variables):
        return
    under_by = RunGraph(definition).reached(phase.caller for phase in written if phase.caller and phase.by)
    told, shown = _told_phases(definition), _shown_functions(definition)
    for seat in program.player_type.values:
        search = ViewerSearch(definition.checker.context, seat)
        for action, known in _offers(definition, search, under_by):
            search.enter_action(action, known | {action.me: search.viewer})
            for read in search.search((), {}):
                help = "test it in `do` instead, pick blind with `chance`, or copy it into a public variable first"
                yield _leak("W200", f"the legal moves of `{action.name}` give away", read, help)

        search = ViewerSearch(definition.checker.context, seat)
        for function in shown:
            for read in search.search(function.body, dict.fromkeys(function.parameters[:2], search.viewer)):
                help = "show the variable alone, which is drawn face down, or its `count(…)`"
                yield _leak("W201", "the display depends on", read, help)

        search = ViewerSearch(definition.checker.context, seat)
        for phase, teller in told.items():
            whose = f"the routine `{teller.name.name}`" if teller else "this phase"
            for read in search.search(phase.conditions, {}):
                help = f"move `says` to a phase that always runs, or {COPY_IT}"
                yield _leak("W202", f"whether {whose} says anything gives away", read, help)

        search = ViewerSearch(definition.checker.context, seat)
        for caller in definition.checker.phases.routines.callers:
            what = "which routine runs" if caller.by_word else "what the routine does with this argument"
            for read in search.search(caller.written, {}):
                yield _leak("W203", f"{what} gives away", read, f"test it in a `do` instead, or {COPY_IT}")


def _offers(definition: Definition, search: ViewerSearch, under_by: set[Routine]) -> Iterator[tuple[ir.Action, Known]]:
    """Each action that the viewer may be offered, and what it tells that they are the one who chooses."""
    active, possible = definition.program.active, search.possible
    phases = {written.phase: written for written in definition.checker.phases.written}
    for step in definition.program.steps:
        if not isinstance(step, Decide) or step.chance:
            continue
        by, keys = phases[step.phase].by, phases[step.phase].node.entries
        known: Known = {} if by or phases[step.phase].routine in under_by else {active: search.viewer}
        if by and search.seat not in possible.may(by, {}):
            continue
        by = by.items[0] if isinstance(by, ir.Make) and len(by.items) == 1 else by  # a player who may be `none`
        if by and isinstance(by.type, Scalar):
            is_fresh = "by" in keys and not keys.keys() & {"times", "while"}  # no effect has run since `by` was read
            facts = possible.narrowed(by, search.viewer, {})
            known = {key: fact for key, fact in facts.items() if is_fresh or key is active}
        yield from ((action, known) for action in step.actions)


def _shown_functions(definition: Definition) -> list[ir.Function]:
    """Without the labels that are only a variable which some players see: each is drawn just for them."""

    def is_for_some(label: ir.Function) -> bool:
        match label.body:
            case [ir.Return(value=ir.Read(variable=ir.Variable(seen_by=ir.Function()), indexes=indexes))]:
                return all(isinstance(index, ir.Get | ir.Const) for index in indexes)
        return False

    labels = {layer.label for layer in definition.display.layers or () if layer.label and is_for_some(layer.label)}
    return [function for function in definition.display.functions if function not in labels]


def _told_phases(definition: Definition) -> dict[WrittenPhase, Routine | None]:
    """A line in the log shows that its phase ran, and for whom. So it does of each `run` that leads to its routine."""
    written = definition.checker.phases.written
    found: dict[WrittenPhase, Routine | None] = {
        each: None for each in written if definition.prose.phases.get(each.phase)
    }
    phase_of = {phase.caller: phase for phase in written if phase.caller}
    pending, entered = [(phase.routine, phase.routine) for phase in found], set[Routine]()
    while pending:
        routine, teller = pending.pop()
        if routine and routine not in entered:
            entered.add(routine)
            for phase in (phase_of[caller] for caller in routine.callers if phase_of[caller] not in found):
                found[phase] = teller
                pending.append((phase.routine, teller))
    return found


def _leak(code: str, lead: str, read: ir.Read, help: str) -> Diagnostic:
    variable = read.variable
    secret = shortened(read.span.text) if read.indexes else variable.name
    return Diagnostic(code, f"{lead} the secret `{secret}`", read.span, help, (_who_sees(variable),))


def _who_sees(variable: ir.Variable) -> str:
    if variable.role == "last":
        return "it is a parameter that its action's `seen_by` hides"
    if isinstance(variable.seen_by, ir.Function):
        written = variable.seen_by.span.text.lstrip("|>-").strip().strip("\"'")
        return f"`{variable.name}` is seen only by `{shortened(written, 60)}`"
    return f"`{variable.name}` is seen by {'its owner alone' if variable.seen_by == 'owner' else 'nobody'}"
