"""Plans for drawing a random move of an action without listing the moves.

A pool holds candidates, among which is every legal move. A playout draws one, tries the pool's `tests` and `ensure`,
and on failure removes it and draws again, which keeps the draw uniform.
"""

from dataclasses import dataclass, field, replace
from itertools import product
from math import prod

from gamedef.dsl.types import BagOf, Scalar, SetOf, bits
from gamedef.native.optimiser import forms, setwise, tables
from gamedef.native.optimiser.actions import Action, Parameter, every_move, most_repeats
from gamedef.native.optimiser.loops import as_filter
from gamedef.native.optimiser.terms import BOOL, Term, const, fresh, make, scalar, substitute, support

MOST_GROUPS = 24
MOST_FIXED_VALUES = 8
MOST_JOINED = 512
MOST_ROWS = 20_000
ONE = SetOf(BOOL)


@dataclass
class Pool:
    gate: Term  # no candidates unless this holds
    late_gate: Term  # the same, to be asked only if there are candidates
    tests: tuple[Term, ...]
    facts: dict[Term, Term] = field(default_factory=dict, kw_only=True)  # constants, once the parameters are drawn

    @property
    def parts(self) -> tuple[Term, ...]:
        """What is worked out to fill it."""
        raise NotImplementedError

    @property
    def effort(self) -> int:
        """A guess at the instructions that a draw takes."""
        return sum(part.size + 8 for part in self.parts) + sum(3 * test.size + 40 for test in self.tests)


@dataclass(frozen=True)
class Group:
    """A candidate for each member of a set. A parameter is its offset, plus the member if the pool says so."""

    members: Term
    offsets: tuple[int, ...]


@dataclass
class Groups(Pool):
    groups: list[Group]
    follows: tuple[bool, ...]

    @property
    def parts(self) -> tuple[Term, ...]:
        return tuple(group.members for group in self.groups)


@dataclass
class Joint(Groups):
    """One group, whose member is a `variable` that stands for all the parameters."""

    variable: Term
    values: tuple[Term, ...]


@dataclass
class Product(Pool):
    """Each parameter is drawn from a set or bag of its own. It has no tests."""

    factors: tuple[Term, ...]

    @property
    def parts(self) -> tuple[Term, ...]:
        return self.factors


@dataclass
class Rows(Pool):
    """`loops` runs a hook on the parameters but the last, and then on the set of candidates for the last."""

    loops: Term
    most_rows: int

    @property
    def parts(self) -> tuple[Term, ...]:
        return (self.loops,)


@dataclass
class Reservoir(Pool):
    """`loops` goes through the legal moves, as `every_move` does, and one is kept. It has no tests."""

    loops: Term

    @property
    def parts(self) -> tuple[Term, ...]:
        return (self.loops,)


def plan(action: Action, weighted: bool, alone: bool, listed: bool) -> Pool:
    """`alone`: no other action is offered, so weights that are all alike do not matter.

    `listed`: go through every move, to count the tries against their limit.
    """
    parameters = [_without_repeats(parameter, weighted, alone) for parameter in action.parameters]
    if not listed and all(parameters):
        simple = replace(action, parameters=tuple(parameter for parameter in parameters if parameter))
        direct = [pool for pool in (_product(simple) or _groups(simple), _joint(simple)) if pool]
        if pool := min(direct, key=lambda pool: pool.effort, default=None) or _rows(simple):
            pool.facts = _pieces_known(simple)
            if pool.tests and pool.tests[0].uses.isdisjoint(action.variables):
                pool.late_gate, pool.tests = pool.tests[0], pool.tests[1:]
            return pool
    return Reservoir(scalar(1), scalar(1), (), every_move([action]))


def _without_repeats(parameter: Parameter, weighted: bool, alone: bool) -> Parameter | None:
    """The parameter over a set, or over a bag where repeats matter."""
    source, element = parameter.source, parameter.variable.type
    if isinstance(source.type, SetOf):
        wider, conditions = as_filter(parameter.variable, source) or (source, ())
        return replace(parameter, source=wider, filters=(*conditions, *parameter.filters))
    if element.size > 4_096:
        return None
    if weighted and most_repeats(source) > 1:
        bag = forms.convert(BagOf(element), source)
        counts = set(bag.data) - {0} if bag.constant else None
        if counts is None or counts != {1} and not (alone and len(counts) == 1):
            return replace(parameter, source=bag)
    return replace(parameter, source=forms.convert(SetOf(element), source))


def _product(action: Action) -> Pool | None:
    gate, *levels = action.conditions_by_level()
    factors: list[Term] = []
    for parameter, conditions in zip(action.parameters, levels, strict=True):
        source, left = parameter.source, conditions
        if isinstance(source.type, SetOf):
            source, left = setwise.narrowed(parameter.variable, source, tuple(conditions))
        if left or not source.uses.isdisjoint(action.variables) or factors and parameter.source.faults:
            return None
        factors.append(source)
    ways = prod(factor.type.element.size * most_repeats(factor) for factor in factors)
    if action.ensure or ways >= 1 << 56 or len(factors) < 2 and not any(isinstance(f.type, BagOf) for f in factors):
        return None
    return Product(forms.every(*gate), scalar(1), (), tuple(factors))


def _groups(action: Action) -> Pool | None:
    gate, *levels = action.conditions_by_level()
    parameters = action.parameters
    if not parameters:
        return Groups(forms.every(*gate), scalar(1), (), [Group(const(ONE, 1), ())], ())
    if any(isinstance(p.source.type, BagOf) for p in parameters) or any(p.source.faults for p in parameters[1:]):
        return None
    conditions = [test for level in levels for test in level]
    found = _split({p.variable: p.source for p in parameters}, dict(enumerate(conditions)), MOST_GROUPS)
    if found is None:
        return None
    cases, left = found
    kinds = {(members.type, tuple(values[v][0] for v in action.variables)) for members, values in cases}
    if len(kinds) != 1 or len(cases) > MOST_GROUPS:
        return None
    groups = [Group(members, tuple(values[v][1] for v in action.variables)) for members, values in cases]
    groups = [group for group in groups if support(group.members) or group.members.faults] or groups[:1]
    tests = tuple(conditions[at] for at in sorted(left))
    return Groups(forms.every(*gate), scalar(1), tests, groups, kinds.pop()[1])


# A set, and for each parameter whether it follows the set's member, and its offset.
Case = tuple[Term, dict[Term, tuple[bool, int]]]


def _split(sources: dict[Term, Term], conditions: dict[int, Term], room: int) -> tuple[list[Case], set[int]] | None:
    """The candidates as a few sets, and the conditions that are still to be tried."""
    variables = list(sources)
    if len(variables) <= 2:
        left, narrow = set(), dict(sources)
        for at, test in conditions.items():
            variable = variables[-1] if variables[-1] in test.uses else variables[0]
            narrow[variable], unused = setwise.narrowed(variable, narrow[variable], forms.conjuncts(test))
            left |= {at} if unused else set()
        first, origins = variables[0], narrow[variables[0]]
        if len(variables) == 1:
            return [(origins, {first: (True, 0)})], left
        second, targets = variables[1], narrow[variables[1]]
        distances = setwise.by_distance(first, targets) if targets.size <= setwise.LARGEST_CONDITION else None
        if distances and len(distances) <= room:
            gap = second.type.low - first.type.low
            cases = [
                (forms.inter(origins, able), {first: (True, 0), second: (True, at + gap)})
                for at, able in distances.items()
            ]
            return cases, left
    return _fixing_one(sources, conditions, room)


def _fixing_one(
    sources: dict[Term, Term], conditions: dict[int, Term], room: int
) -> tuple[list[Case], set[int]] | None:
    """Splits by each value of the parameter that has the fewest."""
    fixed = min(sources, key=lambda variable: support(sources[variable]).bit_count())
    values = list(bits(support(sources[fixed]), fixed.type.low))
    if not 0 < len(values) <= min(room, MOST_FIXED_VALUES) or not sources[fixed].pure:
        return None
    cases, left, offered = [], set(), -len(sources)
    for value in values:
        given = {fixed: scalar(value)}
        rest = {variable: substitute(source, given) for variable, source in sources.items() if variable is not fixed}
        tests = {at: substitute(test, given) for at, test in conditions.items()}
        found = _split(rest, {offered: forms.contains(sources[fixed], scalar(value)), **tests}, room // len(values))
        if found is None or offered in found[1]:
            return None
        cases += [(members, {**others, fixed: (False, value)}) for members, others in found[0]]
        left |= found[1]
    return cases, left


def _joint(action: Action) -> Pool | None:
    """For a few parameters over constant sets, such as a column and a row: numbers their combinations."""
    gate, *levels = action.conditions_by_level()
    sources = {parameter.variable: parameter.source for parameter in action.parameters}
    if not 2 <= len(sources) <= 3 or not all(s.constant and isinstance(s.type, SetOf) for s in sources.values()):
        return None
    if not 0 < prod(source.data.bit_count() for source in sources.values()) <= MOST_JOINED:
        return None
    options = []
    for order in (action.variables, action.variables[::-1]):
        cases = list(product(*(bits(sources[variable].data, variable.type.low) for variable in order)))
        joint = fresh("var", Scalar(None, 0, len(cases) - 1))
        values = {
            v: tables.table(v.type, joint, column) for v, column in zip(order, zip(*cases, strict=True), strict=True)
        }
        members, tests = forms.full(SetOf(joint.type)), []
        for test in (test for level in levels for test in level):
            members, left = setwise.narrowed(joint, members, forms.conjuncts(substitute(test, values)))
            tests += [test] if left else []
        decoded = tuple(values[variable] for variable in action.variables)
        options.append(Joint(forms.every(*gate), scalar(1), tuple(tests), [Group(members, ())], (), joint, decoded))
    return min(options, key=lambda pool: pool.effort)


def _rows(action: Action) -> Pool | None:
    gate, *levels = action.conditions_by_level()
    *outer, last = action.parameters
    most_rows = prod(parameter.most_values for parameter in outer)
    if any(isinstance(parameter.source.type, BagOf) for parameter in action.parameters) or most_rows > MOST_ROWS:
        return None
    candidates, tests = setwise.narrowed(last.variable, last.source, tuple(levels[-1]))
    loops = make("hook", None, *action.variables[:-1], candidates, data=action.index)
    for parameter, conditions in reversed(list(zip(outer, levels[:-1], strict=True))):
        loops = forms.loop(
            "ways", None, parameter.variable, parameter.source, forms.only_if(forms.every(*conditions), loops)
        )
    return Rows(forms.every(*gate), scalar(1), tuple(tests), loops, most_rows)


def _pieces_known(action: Action) -> dict[Term, Term]:
    """The piece on each cell that is drawn from those that hold one sort of piece."""
    known = {}
    for parameter in action.parameters:
        source = parameter.source
        while source.op in ("inter", "minus"):
            source = source.args[0]
        if source.op == "holding" and source.args[0].constant and source.args[0].data.bit_count() == 1:
            pieces = source.args[0]
            piece = make("piece_at", pieces.type.element.or_none(), parameter.variable, data=(0, source.type))
            known[piece] = scalar(pieces.data.bit_length() - 1)
    return known
