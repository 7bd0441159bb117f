"""An action as terms, and the loops that list its moves in order. A parameter here is a field of the IR."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from gamedef.dsl import limits
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf
from gamedef.native.optimiser import build, tables
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import BOOL, Term, fresh, make, max_items, scalar, substitute
from gamedef.native.optimiser.values import FAULT


@dataclass(frozen=True)
class ParameterTerms:
    local: Term
    source: Term
    filters: tuple[Term, ...]

    @property
    def max_values(self) -> int:
        return int(min(max_items(self.source), self.local.type.size))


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
