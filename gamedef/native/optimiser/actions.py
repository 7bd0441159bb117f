"""An action as terms, and the loops that list its moves in order. A parameter here is a field of the IR."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gamedef.dsl import limits
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf
from gamedef.native.optimiser import build, checks, tables
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.sets import max_slide_steps
from gamedef.native.optimiser.terms import BOOL, Term, fresh, make, max_items, memoised, scalar, substitute
from gamedef.native.optimiser.values import FAULT

MIN_WIDENING = 4


@dataclass(frozen=True)
class ParameterTerms:
    local: Term
    source: Term
    filters: tuple[Term, ...]

    @property
    def max_values(self) -> int:
        return int(min(_most_members(self.source), self.local.type.size))


@memoised
def _most_members(source: Term) -> int:
    """As `max_items`, but tighter for a set that lies around one cell, wherever that is."""
    op, args, most = source.op, source.args, max_items(source)
    if not isinstance(source.type, SetOf):
        return most
    if op is Op.SINGLE:
        return min(most, 1)
    if op is Op.LOOKUP:
        return max((mask.bit_count() for mask in source.table.results if mask is not FAULT), default=0)
    if op in (Op.INTER, Op.MINUS):
        return min(most, *map(_most_members, args if op is Op.INTER else args[:1]))
    if op in (Op.UNION, Op.CHOOSE):
        return min(most, (sum if op is Op.UNION else max)([_most_members(arg) for arg in args[-2:]]))
    if op is Op.SHIFT:
        return min(most, len(source.shifts) * _most_members(args[0]))
    if op is Op.SLIDE and len(source.shifts) == 1:
        return min(most, max_slide_steps(source) * _most_members(args[0]))
    return most


@dataclass(frozen=True)
class ActionTerms:
    index: int
    me: Term
    parameters: tuple[ParameterTerms, ...]
    when: tuple[Term, ...]
    effect: Term
    ensure: Term | None
    weight: Term | None = None  # stands for the repeats of the last parameter, whose source then has none
    subsets_of: Term | None = None  # the set, if all the parameters are one selection from it: a size, and then items

    @property
    def locals(self) -> tuple[Term, ...]:
        return tuple(parameter.local for parameter in self.parameters)

    @property
    def trial(self) -> tuple[Term, ...]:
        """The condition that tests `ensure`, if there is one."""
        return (make(Op.TRIAL, BOOL, self.effect, self.ensure),) if self.ensure else ()

    def substituted(self, values: Mapping[Term, Term]) -> "ActionTerms":
        def conditions(terms: tuple[Term, ...]) -> tuple[Term, ...]:
            return build.conjuncts(substitute(build.all_of(*terms), values))

        parameters = tuple(
            ParameterTerms(parameter.local, substitute(parameter.source, values), conditions(parameter.filters))
            for parameter in self.parameters
        )
        effect, ensure = substitute(self.effect, values), self.ensure and substitute(self.ensure, values)
        weight = self.weight and substitute(self.weight, values)
        subsets_of = self.subsets_of and substitute(self.subsets_of, values)
        return ActionTerms(self.index, self.me, parameters, conditions(self.when), effect, ensure, weight, subsets_of)

    def with_checks_apart(self, varying: tuple[Term, ...]) -> "ActionTerms":
        """See `checks.separated`."""
        parameters = tuple(replace(each, filters=checks.separated(each.filters, varying)) for each in self.parameters)
        return replace(self, parameters=parameters, when=checks.separated(self.when, varying))

    def with_widest_last(self) -> "ActionTerms":
        """The same moves, if order is of no account, with a far larger set as the last parameter where one can be."""
        widest = max(reversed(self.parameters), key=lambda parameter: parameter.max_values, default=None)
        if not widest or not isinstance(widest.source.type, SetOf):
            return self
        at = self.parameters.index(widest)
        later = self.parameters[at + 1 :]
        if not later or widest.max_values < MIN_WIDENING * later[-1].max_values:
            return self
        if not all(each.source.constant for each in later) or widest.source.faults:
            return self
        # A filter that may fault has to stay behind all those that were written before it.
        when = (*widest.filters, *(test for each in later for test in each.filters), *self.when)
        unfiltered = (replace(parameter, filters=()) for parameter in (*later, widest))
        return replace(self, parameters=(*self.parameters[:at], *unfiltered), when=when)

    def conditions_by_level(self) -> list[list[Term]]:
        """The conditions to test before any parameter is bound, and then after each.

        One that cannot fault is tested as early as its parameters allow. Any other stays where it was written.
        """
        levels: list[list[Term]] = [[] for _ in range(len(self.parameters) + 1)]
        written = [(at, test) for at, parameter in enumerate(self.parameters, 1) for test in parameter.filters]
        for level, test in written + [(len(self.parameters), test) for test in self.when]:
            used = [at for at, local in enumerate(self.locals, 1) if local in test.uses]
            levels[level if test.faults else max(used, default=0)].append(test)
        return levels


def _each_value(op: Op, type: Any, parameter: ParameterTerms, body: Callable[[Term], Term]) -> Term:
    """A loop over a parameter's distinct values, in order of first occurrence. `body` is given the value's count."""
    local, source = parameter.local, parameter.source
    if isinstance(source.type, SetOf) or source.op is Op.RANGE:
        return build.loop(op, type, local, source, body(scalar(1)))
    items = fresh(source.type)
    inner = body(make(Op.BAG_COUNT, Scalar(None, 0, max_repeats(source)), items, local))
    if isinstance(source.type, BagOf) or op is Op.ANY and not inner.faults and tables.is_small(local.type):
        values = build.convert(SetOf(local.type), items)
    else:
        values = make(Op.DISTINCT, ListOf(local.type, parameter.max_values), items)
    return build.let(items, source, build.loop(op, type, local, values, inner))


def max_repeats(source: Term) -> int:
    """The most times that one value may occur in a collection."""
    if isinstance(source.type, BagOf):
        return int(max(source.value, default=0)) if source.constant else limits.BAG_COUNT
    if isinstance(source.type, SetOf) or source.op is Op.RANGE:
        return 1
    if source.constant or source.op is Op.LOOKUP:
        lists = (source.value,) if source.constant else source.table.results
        return max((max(Counter(items).values(), default=1) for items in lists if items is not FAULT), default=1)
    return max_items(source)


def has_move(action: ActionTerms) -> Term:
    if len(action.parameters) > 1:
        action = action.with_widest_last()
        action = action.with_checks_apart(action.locals[-1:])
    precondition, *levels = action.conditions_by_level()
    found = build.all_of(*action.trial)
    for parameter, conditions in reversed(list(zip(action.parameters, levels, strict=True))):
        body = build.all_of(*conditions, found)
        found = _each_value(Op.ANY, BOOL, parameter, lambda repeats, body=body: body)  # type: ignore[misc]
    return build.all_of(*precondition, found)


def may_exceed_bindings(actions: list[ActionTerms]) -> bool:
    """Whether listing their moves could try more than `limits.BINDINGS` values at one parameter position."""
    totals = [0] * limits.FIELDS
    for action in actions:
        combinations = 1
        for position, parameter in enumerate(action.parameters):
            combinations *= parameter.max_values
            totals[position] += combinations
    return max(totals) > limits.BINDINGS


def every_move(actions: list[ActionTerms]) -> Term:
    """Runs a YIELD for each legal move. Its operands are the parameters, and then each one's count in its source."""
    counted = may_exceed_bindings(actions)
    tried = [fresh(Scalar(None, 0, limits.BINDINGS), Op.MUTABLE) for _ in range(limits.FIELDS)]

    def moves_of(action: ActionTerms) -> Term:
        levels = action.conditions_by_level()

        def bind(at: int, repeats: tuple[Term, ...]) -> Term:
            if at == len(action.parameters):
                repeats = (*repeats[:-1], action.weight) if action.weight else repeats
                found = make(Op.YIELD, None, *action.locals, *repeats, payload=action.index)
                return build.only_if(build.all_of(*levels[at], *action.trial), found)

            def try_value(count: Term) -> Term:
                one_more = build.convert(tried[at].type, build.add(tried[at], 1))  # faults at the limit
                rest = bind(at + 1, (*repeats, count))
                return build.seq(build.assign(tried[at], one_more), rest) if counted else rest

            condition = build.all_of(*levels[at])
            return build.only_if(condition, _each_value(Op.FOR_PARAMETER, None, action.parameters[at], try_value))

        return bind(0, ())

    result = build.seq(*map(moves_of, actions))
    for counter in tried if counted else ():
        result = build.let(counter, scalar(0), result)
    return result
