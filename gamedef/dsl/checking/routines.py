"""Lowers `routines` and `run` to jumps.

A routine's steps exist once. It never runs while it is running, so variables can keep its `me`, its parameters and the
number of the caller to go back to.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from graphlib import CycleError, TopologicalSorter

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.builders import int_const, read, store
from gamedef.dsl.checking.builtins.table import wrong_argument_count
from gamedef.dsl.checking.coercion import adapt_all, common_type, convert
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.routine_errors import ONE_ROUTINE, parse_key, parse_run
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.secrecy import first_secret
from gamedef.dsl.checking.steps import StepList
from gamedef.dsl.checking.symbols import check_name
from gamedef.dsl.checking.type_errors import Operation, mismatch
from gamedef.dsl.checking.type_rules import innermost, is_nothing
from gamedef.dsl.diagnostics import MAX_SUGGESTIONS, Mistake, each, mistake, nearest, suggest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.program import Jump, Run
from gamedef.dsl.reading.nodes import Entry, Node, entries, walk
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, TRUTH, Scalar, SetOf, describe, number, pack

MAX_LINKS = 20_000  # from a `run` to a routine that it may run


@dataclass(eq=False)
class Routine:
    name: syntax.Name
    parameters: tuple[str, ...]
    body: Node
    callers: list["Caller"] = field(default_factory=list)
    named: list["Routine"] = field(default_factory=list)  # those that it runs by name, even if it is not lowered
    variables: list[ir.Variable] = field(default_factory=list)  # by parameter
    lowered: "_Lowered | None" = None

    @property
    def signature(self) -> str:
        return self.name.name + f"({', '.join(self.parameters)})" * bool(self.parameters)


@dataclass(eq=False)
class Caller:
    """A phase's `run`, once it is checked."""

    span: Span
    inside: Routine | None
    me: ir.Expression
    targets: dict[int, Routine]  # by the word that runs each. A `run` with a routine's name has just one
    written: list[ir.Expression]  # the word, or else the arguments
    by_word: bool
    values: list[ir.Expression] = field(default_factory=list)  # the same, as they were when the phase began
    entries: dict[Routine, tuple[Run, Jump]] = field(default_factory=dict)
    resumes_at: int = -1


@dataclass
class _Lowered:
    start: int
    me: ir.Variable
    exit: Jump


class Routines:
    def __init__(self, scope: Scope, steps: StepList) -> None:
        self.scope, self.context, self.steps = scope, scope.context, steps
        self.by_name: dict[str, Routine] = {}
        self.callers: list[Caller] = []
        self.current: Routine | None = None  # the one being lowered
        self._links = 0
        self._has_invalid = self.context.errors.was_dropped("routines")
        self.context.errors.try_each(self._declare, entries(self.context.section("routines")))

    def _declare(self, entry: Entry) -> None:
        was_invalid, self._has_invalid = self._has_invalid, True
        signature = parse_key(entry.key)
        name = signature.name
        check_name(name.name, name.span)
        if earlier := self.by_name.get(name.name):
            note = f"it is a routine at {earlier.name.span}"
            raise mistake("E201", f"the name `{name.name}` is taken", name.span, "rename one of the two", [note])
        if default := next((default for _, default in signature.parameters if default), None):
            message, help = "a routine's parameter cannot have a default", "remove it, and give the value in each `run`"
            raise mistake("E431", message, default.span, help)
        if len(signature.parameters) > limits.PARAMETERS:
            message = f"a routine may have {limits.PARAMETERS} parameters"
            raise mistake("E504", message, signature.span, "keep the other values in variables")
        self.by_name[name.name] = Routine(name, tuple(each.name for each, _ in signature.parameters), entry.value)
        self._has_invalid = was_invalid

    # A `run`

    def _named(self, tree: syntax.Expression) -> Routine | None:
        name = tree.function if isinstance(tree, syntax.Call) else tree
        return self.by_name.get(name.name) if isinstance(name, syntax.Name) else None

    def check(self, scope: Scope, node: Node) -> Caller:
        """Checks a `run`, and adds the step that works out its word or its arguments."""
        tree = parse_run(self.context, node)
        if routine := self._named(tree):
            trees = tree.arguments if isinstance(tree, syntax.Call) else ()
            if len(trees) != len(routine.parameters):
                raise wrong_argument_count(routine.signature, len(trees), tree.span)
            arguments = each(partial(_argument, scope, argument) for argument in trees)
            caller = Caller(tree.span, self.current, scope.me, {0: routine}, arguments, by_word=False)
        else:
            word = self._word(scope, tree)
            caller = Caller(tree.span, self.current, scope.me, self._routines_for(word), [word], by_word=True)
        self._count_links(caller)
        for value in caller.written:
            if not isinstance(value, ir.Const):
                assert isinstance(value.type, Scalar)
                kept = self.context.state.add("run", value.type, _resting(value.type), seen_by="nobody")
                self.steps.run(store(kept, value))
                value = ir.Read(kept.type, kept, span=value.span)
            caller.values.append(value)
        self.callers.append(caller)
        for routine in caller.targets.values():
            routine.callers.append(caller)
        return caller

    def _count_links(self, caller: Caller) -> None:
        was_past, self._links = self._links > MAX_LINKS, self._links + len(caller.targets)
        if self._links > MAX_LINKS:
            message = f"the `run`s can lead to more than {MAX_LINKS:,} routines, counted for each `run`"
            help = "write a `run` that takes a word once, in a routine, and run that routine by name"
            raise Mistake() if was_past else mistake("E503", message, caller.span, help)

    def _word(self, scope: Scope, tree: syntax.Expression) -> ir.Expression:
        name = tree.function if isinstance(tree, syntax.Call) else tree
        try:
            word = scope.value(tree)
        except Mistake as error:
            is_unknown = any(d.code in ("E203", "E433") and d.span == name.span for d in error.diagnostics)
            if isinstance(name, syntax.Name) and (is_unknown or name.name in scope.symbols.actions):
                raise self._no_such_routine(name) from None
            for found in error.diagnostics:
                inner = found.span.text.partition("(")[0]
                if found.code in ("E303", "E433") and inner in self.by_name:
                    message = f"the routine `{inner}` cannot be part of an expression"
                    raise mistake("E433", message, found.span, f"{ONE_ROUTINE}, with a `when` if need be") from None
            raise
        if not isinstance(word.type, Scalar) or not word.type.words or word.type.words is TRUTH:
            if isinstance(name, syntax.Name) and (self._has_invalid or nearest(name.name, self.by_name)):
                raise self._no_such_routine(name)
            help = "name one of `routines`, or give a word that does, such as the card that was played"
            if innermost(word.type).words not in (None, TRUTH):
                help = "a `run` takes one word: repeat the phase with `while`, and take out one item each time"
            raise mismatch(word, "a routine's name", help)
        if isinstance(tree, syntax.Name) and tree.name in word.type.words.index and isinstance(word, ir.Const):
            raise self._no_such_routine(tree)
        return word

    def _no_such_routine(self, name: syntax.Name) -> Mistake:
        if self._has_invalid:
            return Mistake()
        symbols, help = self.scope.symbols, "write it under `routines`"
        if name.name in symbols.actions:
            help = f"`{name.name}` is an action: offer it with `choose` or `chance`"
        elif name.name in symbols.actions_with_parameter:
            help = f"outside its action, a parameter is read as `last.{name.name}`"
        elif len(self.context.errors.diagnostics) < MAX_SUGGESTIONS:
            help = suggest(name.name, self.by_name, help)
        return mistake("E208", f"there is no routine `{name.name}`", name.span, help)

    def _routines_for(self, word: ir.Expression) -> dict[int, Routine]:
        type = word.type
        assert isinstance(type, Scalar) and type.words
        labels = enumerate(type.words.labels)

        def with_routines() -> dict[int, Routine]:
            return {at: found for at, name in labels if (found := self.by_name.get(name)) and not found.parameters}

        every = self.context.cached_table(("routines", type.words), with_routines)
        if isinstance(word, ir.Const):
            return {word.value: every[word.value]} if word.value in every else {}
        return {} if self._links > MAX_LINKS else {at: routine for at, routine in every.items() if type.holds(at)}

    def call(self, caller: Caller) -> None:
        """Adds the steps of one round of a `run`."""
        steps, skips = self.steps, []

        def enter(value: int) -> None:
            caller.entries[caller.targets[value]] = steps.run(), steps.jump()  # `_link` completes both

        if caller.by_word and caller.targets:
            word = caller.values[0]
            assert isinstance(word.type, Scalar)
            words = SetOf(word.type.required())
            skips.append(steps.jump_unless(ir.Contains(BOOL, ir.Const(words, pack(words, caller.targets)), word)))
            steps.switch(convert(self.context, word, words.element), sorted(caller.targets), enter)
        elif caller.targets:
            enter(0)
        steps.jump_here(*skips)
        caller.resumes_at = len(steps)

    def forget(self, caller: Caller) -> None:
        """Clears what the phase kept, so that states which differ in nothing else are equal."""
        if kept := [value.variable for value in caller.values if isinstance(value, ir.Read)]:
            self.steps.run(*map(ir.Reset, kept))

    # The routines

    def lower(self, lower_phases: Callable[[Node, Scope], None]) -> None:
        """Adds every routine's steps. Callers come first, since a parameter takes its type from its arguments."""
        errors = self.context.errors
        for routine in self._callers_first():
            with errors.catching():
                self.current = routine
                self._lower(routine, lower_phases)
        self.current = None
        if not errors.failed:
            may_recur = any(caller.by_word and caller.inside for caller in self.callers)
            for routine in self.by_name.values():
                self._link(routine, may_recur)

    def _callers_first(self) -> list[Routine]:
        callers: dict[Routine, dict[Routine, Span]] = {routine: {} for routine in self.by_name.values()}
        for routine in callers:
            for path, node in walk(routine.body):
                with self.context.errors.catching():
                    if path[-1:] == ("run",) and (callee := self._named(parse_run(self.context, node))):
                        callers[callee].setdefault(routine, node.span)
                        routine.named.append(callee)
        try:
            return list(TopologicalSorter(callers).static_order())
        except CycleError as error:
            cycle: list[Routine] = error.args[1]
            chain = " → ".join(f"`{routine.name.name}`" for routine in cycle)
            message, span = f"`{cycle[0].name.name}` would run while it is running", callers[cycle[-1]][cycle[-2]]
            raise mistake("E432", message, span, "repeat a phase with `while` or `times` instead", [chain]) from None

    def _lower(self, routine: Routine, lower_phases: Callable[[Node, Scope], None]) -> None:
        context, state = self.context, self.context.state
        if routine.parameters and not routine.callers:
            return  # nothing says what its parameters are
        me = state.add("by", self.scope.symbols.player_type, 0)
        scope, start = self.scope.with_me(read(me)), len(self.steps)
        for at, name in enumerate(routine.parameters):
            type = _parameter_type(context, routine, at)
            is_secret = first_secret(state, *(caller.written[at] for caller in routine.callers))
            seen_by = "nobody" if is_secret else "everyone"
            routine.variables.append(state.add(name, type, _resting(type), seen_by=seen_by, span=routine.name.span))
            scope.locals[name] = read(routine.variables[-1])
        lower_phases(routine.body, scope)
        routine.lowered = _Lowered(start, me, self.steps.jump())

    def _link(self, routine: Routine, may_recur: bool) -> None:
        """Completes the steps that enter a routine, and adds those that go back."""
        context, steps, lowered, callers = self.context, self.steps, routine.lowered, routine.callers
        if not lowered:
            return
        steps.jump_here(lowered.exit)
        if not callers:
            steps.jump(0)  # never reached
            return
        back = context.state.add("caller", number(0, len(callers)), 0)  # counted from 1
        for count, caller in enumerate(callers, 1):
            given = zip(routine.variables, caller.values, strict=False)
            place = _unless_running(routine, back, count, caller.span) if may_recur else int_const(count)
            run, jump = caller.entries[routine]
            stores = (store(variable, convert(context, value, variable.type)) for variable, value in given)
            run.body, jump.target = (store(back, place), store(lowered.me, caller.me), *stores), lowered.start

        def go_back(count: int) -> None:
            steps.run(ir.Reset(back))
            steps.jump(callers[count - 1].resumes_at)

        steps.run(*map(ir.Reset, [lowered.me, *routine.variables]))
        steps.switch(read(back), range(1, len(callers) + 1), go_back)


def _parameter_type(context: Context, routine: Routine, at: int) -> Scalar:
    """The type that covers every argument."""
    given = [caller.values[at] for caller in routine.callers]
    try:
        type = common_type(context, adapt_all(context, given, Operation.MIX), Operation.MIX)
    except Mistake:
        first, *others = (value for value in given if not is_nothing(value.type))
        odd = next(value for value in others if innermost(value.type).words is not innermost(first.type).words)
        message = f"`{routine.name.name}` is given {describe(odd.type)} for `{routine.parameters[at]}` here"
        note = f"it is given {describe(first.type)} at {first.span}"
        raise mistake("E301", message, odd.span, "give it one type in every `run`", [note]) from None
    assert isinstance(type, Scalar)
    return type


def _argument(scope: Scope, tree: syntax.Expression) -> ir.Expression:
    value = scope.value(tree)
    if not isinstance(value.type, Scalar):
        raise mismatch(value, "a single value", "keep a collection in a variable, which the routine can read")
    if not value.type.bounded:
        help = "give the variable a range, such as `0..20`, or clamp it: `max(0, min(…, 20))`"
        raise mistake("E310", "a routine's argument needs bounds, and this number has none", tree.span, help)
    return value


def _resting(type: Scalar) -> int | None:
    """What a variable holds while it is not in use."""
    return None if type.optional or not type.size else type.low


def _unless_running(routine: Routine, back: ir.Variable, count: int, span: Span) -> ir.Expression:
    """The caller's number, or a fault if the routine has a caller already."""
    assert isinstance(back.type, Scalar)
    refusal = f"the routine `{routine.name.name}` cannot run while it is running"
    table = ir.LookupTable("running", (back.type,), back.type, {(0,): count}, refusal=refusal, refusal_code="E609")
    table.refusal_help = "keep its own word from coming up here, with a filter on the parameter or a `when`"
    return ir.Lookup(back.type, table, (read(back),), span=span)
