"""Checks `measures`. Each becomes a function, and the list of the values of its `with` to call it with."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.builders import function_of
from gamedef.dsl.checking.checker import Checker
from gamedef.dsl.checking.folding import first_non_constant
from gamedef.dsl.checking.presentation import PresentationChecker
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import check_name
from gamedef.dsl.checking.type_errors import mismatch
from gamedef.dsl.checking.type_rules import is_nothing
from gamedef.dsl.diagnostics import Mistake, each, gather, mistake, shortened
from gamedef.dsl.evaluator import RUN, Frame, WorkBudget
from gamedef.dsl.measures import MAX_VALUES, Measure
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_bindings, parse_expression
from gamedef.dsl.program import Fault
from gamedef.dsl.reading.nodes import Entry, Node, entries, part
from gamedef.dsl.types import BOOL, NONE, TRUTH, Scalar, format_value, number

MAX_TRIED = 100_000  # items of all the measures' `with`s, including those that a filter drops


class MeasureChecker(PresentationChecker):
    def __init__(self, checker: Checker) -> None:
        super().__init__(checker)
        self._values_left, self._tries_left, self._budget = MAX_VALUES, MAX_TRIED, WorkBudget()

    def check(self) -> dict[str, Measure]:
        section = self.document.root.get("measures")
        checked = self._optional_entries(section, self.measure)
        lost = [entry for entry in entries(section) if entry.key.text not in checked and self._is_own(entry.value)]
        if lost and not self.checker.has_default_settings:
            self._report_mistakes_at_defaults(lost)
        return {name: measure for name, measure in checked.items() if measure.cases}

    def _report_mistakes_at_defaults(self, lost: list[Entry]) -> None:
        """Tells a measure that does not fit these settings from a wrong one, which a sweep must not drop in silence."""
        if self.errors.failed:
            return
        with suppress(Mistake):
            defaults = MeasureChecker(Checker(self.document, [], None, {}))
            if not defaults.errors.failed:
                self.errors.try_each(defaults.measure, lost)

    def measure(self, entry: Entry) -> Measure:
        name, written, text = entry.key.text, part(entry.value, "with"), part(entry.value, "value")
        if not text or self.errors.was_dropped("measures", name):
            raise Mistake
        (me, scope), trees = self.checker.scope.for_function(), parse_bindings(written) if written else ()
        if len(trees) > limits.PARAMETERS:
            message = f"a measure's `with` may have {limits.PARAMETERS} names"
            raise mistake("E500", message, trees[limits.PARAMETERS].span, "use fewer")
        _, bindings, value = gather(
            partial(check_name, name, entry.key.span),
            partial(each, [partial(_binding, scope, tree) for tree in trees]),
            partial(_value, scope, text),
        )
        names = [binding.local for binding in bindings]
        tests = tuple(test for binding in bindings for test in binding.filters if first_non_constant(test, names))
        assert isinstance(value.type, Scalar)
        type = number(0, 0).or_none() if is_nothing(value.type) else value.type  # an option may leave only `none`
        if tests:
            type, holds = type.or_none(), tests[0] if len(tests) == 1 else ir.Logic(BOOL, "and", tests)
            value = ir.Choose(type, holds, value, ir.Const(NONE, None), span=value.span)
        function = function_of(name, [me, *names], (ir.Return(value),), type, value.span)
        per_player = any(isinstance(node, ir.Get) and node.local is me for node in ir.walk(value))
        return Measure(name, function, per_player, self._cases(entry, bindings, tests))

    def _cases(
        self, entry: Entry, bindings: Sequence[ir.Binding], left_for_play: Sequence[ir.Expression]
    ) -> dict[str, tuple[int, ...]]:
        evaluator = self.checker.context.fold.evaluator
        sources = [evaluator.items(binding.source) for binding in bindings]
        filters = [[evaluator.code(test) for test in b.filters if test not in left_for_play] for b in bindings]
        frame: Frame = {RUN: self._budget}

        def bind(at: int) -> Iterator[tuple[int, ...]]:
            if at == len(bindings):
                yield ()
                return
            seen: set[int | None] = {None}
            for item in sources[at](frame):
                self._tries_left -= 1
                if self._tries_left < 0:
                    message = f"the measures try over {MAX_TRIED:,} items for their `with`s"
                    raise mistake("E500", message, bindings[at].span, "use smaller collections")
                frame[bindings[at].local] = item
                if item not in seen and all(holds(frame) for holds in filters[at]):
                    seen.add(item)
                    yield from ((item, *rest) for rest in bind(at + 1))

        cases, types = {}, [binding.local.type for binding in bindings]
        try:
            for case in bind(0):
                cases[" ".join(map(format_value, types, case))] = case
                if len(cases) > self._values_left:
                    message = f"with `{shortened(entry.key.text)}`, the measures have over {MAX_VALUES:,} values in all"
                    raise mistake("E500", message, entry.key.span, "use fewer, or smaller collections in `with`")
        except Fault as fault:
            raise mistake(
                fault.code, fault.message, fault.span, "leave that case out, with an `if` before it"
            ) from None
        self._values_left -= len(cases)
        return cases


def _binding(scope: Scope, tree: syntax.Binding) -> ir.Binding:
    name = tree.name.name
    if name in scope.locals:
        raise mistake("E201", f"this `with` has two names `{name}`", tree.name.span, "rename one")
    earlier = [local.local for local in scope.locals.values() if isinstance(local, ir.Get)]
    binding = scope.binding(tree, skip_none=True)
    source = binding.source
    if not isinstance(binding.local.type, Scalar):
        help = "range over the places in the list, as in `i in 0..2`, and take the item in `value`"
        raise mismatch(source, "a collection of single values", help)
    if culprit := first_non_constant(source, earlier):
        place = culprit.span if culprit.span.file is source.span.file else source.span
        message = f"a measure's `with` needs a constant collection, but `{shortened(place.text)}` changes during play"
        help = f"range over all that it may hold, and add a filter: `if {name} in {shortened(source.span.text)}`"
        raise mistake("E320", message, place, help)
    return binding


def _value(scope: Scope, node: Node) -> ir.Expression:
    tree = parse_expression(node)
    value = scope.value(tree)
    if not isinstance(value.type, Scalar):
        raise mismatch(value, "a number or a truth value", "take its `count(…)`, or measure each item, using `with`")
    if value.type.words not in (None, TRUTH) and (isinstance(tree, syntax.Literal) or not is_nothing(value.type)):
        help = "compare it with something; to see how often it is each value, use `with`"
        raise mismatch(value, "a number or a truth value", "" if is_nothing(value.type) else help)
    return value
