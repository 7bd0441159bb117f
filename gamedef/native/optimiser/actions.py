"""An action in terms, and the loops that go through its moves in the language's order."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from gamedef.dsl import limits
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf
from gamedef.native.optimiser import forms, tables
from gamedef.native.optimiser.terms import BOOL, FAULT, Term, fresh, make, most_items, scalar, substitute


@dataclass(frozen=True)
class Parameter:
    variable: Term
    source: Term
    filters: tuple[Term, ...]

    @property
    def most_values(self) -> int:
        return int(min(most_items(self.source), self.variable.type.size))


@dataclass(frozen=True)
class Action:
    index: int
    me: Term
    parameters: tuple[Parameter, ...]
    when: tuple[Term, ...]
    effect: Term
    ensure: Term | None

    @property
    def variables(self) -> tuple[Term, ...]:
        return tuple(parameter.variable for parameter in self.parameters)

    @property
    def trial(self) -> tuple[Term, ...]:
        return (make("trial", BOOL, self.effect, self.ensure),) if self.ensure else ()

    def given(self, values: Mapping[Term, Term]) -> "Action":
        def conditions(terms: tuple[Term, ...]) -> tuple[Term, ...]:
            return forms.conjuncts(substitute(forms.every(*terms), values))

        parameters = tuple(
            Parameter(parameter.variable, substitute(parameter.source, values), conditions(parameter.filters))
            for parameter in self.parameters
        )
        effect, ensure = substitute(self.effect, values), self.ensure and substitute(self.ensure, values)
        return Action(self.index, self.me, parameters, conditions(self.when), effect, ensure)

    def conditions_by_level(self) -> list[list[Term]]:
        """The conditions to try before any parameter is bound, and after each. One that cannot fault comes early."""
        levels: list[list[Term]] = [[] for _ in range(len(self.parameters) + 1)]
        written = [(at, test) for at, parameter in enumerate(self.parameters, 1) for test in parameter.filters]
        for level, test in written + [(len(self.parameters), test) for test in self.when]:
            used = [at for at, variable in enumerate(self.variables, 1) if variable in test.uses]
            levels[level if test.faults else max(used, default=0)].append(test)
        return levels


def each_value(op: str, type: Any, parameter: Parameter, body: Callable[[Term], Term]) -> Term:
    """A loop over a parameter's distinct values, each where it first comes. `body` is given the value's repeats."""
    variable, source = parameter.variable, parameter.source
    if isinstance(source.type, SetOf) or source.op == "range":
        return forms.loop(op, type, variable, source, body(scalar(1)))
    held = fresh("var", source.type)
    inner = body(make("tally", Scalar(None, 0, most_repeats(source)), held, variable))
    if isinstance(source.type, BagOf) or op == "any" and not inner.faults and tables.is_small(variable.type):
        values = forms.convert(SetOf(variable.type), held)
    else:
        values = make("distinct", ListOf(variable.type, parameter.most_values), held)
    return forms.let(held, source, forms.loop(op, type, variable, values, inner))


def most_repeats(source: Term) -> int:
    if isinstance(source.type, BagOf):
        return int(max(source.data, default=0)) if source.constant else limits.BAG_COUNT
    if isinstance(source.type, SetOf) or source.op == "range":
        return 1
    if source.constant or source.op == "lookup":
        lists = (source.data,) if source.constant else (*source.data.values, source.data.default)
        return max((max(Counter(items).values(), default=1) for items in lists if items is not FAULT), default=1)
    return most_items(source)


def has_move(action: Action) -> Term:
    gate, *levels = action.conditions_by_level()
    found = forms.every(*action.trial)
    for parameter, conditions in reversed(list(zip(action.parameters, levels, strict=True))):
        body = forms.every(*conditions, found)
        found = each_value("any", BOOL, parameter, lambda repeats, body=body: body)  # type: ignore[misc]
    return forms.every(*gate, found)


def may_try_too_many(actions: list[Action]) -> bool:
    totals = [0] * limits.PARAMETERS
    for action in actions:
        ways = 1
        for place, parameter in enumerate(action.parameters):
            ways *= parameter.most_values
            totals[place] += ways
    return max(totals) > limits.BINDINGS


def every_move(actions: list[Action]) -> Term:
    """Runs a hook, whose data is the action's index, for each legal move: on its parameters, and then their repeats."""
    counted = may_try_too_many(actions)
    tried = [fresh("mutable", Scalar(None, 0, limits.BINDINGS)) for _ in range(limits.PARAMETERS)]

    def moves_of(action: Action) -> Term:
        levels = action.conditions_by_level()

        def bind(place: int, repeats: tuple[Term, ...]) -> Term:
            if place == len(action.parameters):
                found = make("hook", None, *action.variables, *repeats, data=action.index)
                return forms.only_if(forms.every(*levels[place], *action.trial), found)

            def attempt(count: Term) -> Term:
                one_more = forms.convert(tried[place].type, forms.calculate("+", tried[place], 1))
                rest = bind(place + 1, (*repeats, count))
                return forms.seq(forms.assign(tried[place], one_more), rest) if counted else rest

            return forms.only_if(
                forms.every(*levels[place]), each_value("ways", None, action.parameters[place], attempt)
            )

        return bind(0, ())

    result = forms.seq(*map(moves_of, actions))
    for counter in tried if counted else ():
        result = forms.let(counter, scalar(0), result)
    return result
