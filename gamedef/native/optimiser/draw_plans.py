"""Plans for drawing a random move of an action without listing its moves.

A plan describes candidates, which include every legal move. A playout draws one and tries the plan's `tests` and the
action's `ensure`. If those fail it removes the candidate and draws again, which keeps the draw uniform.
"""

from dataclasses import dataclass, field, replace
from itertools import product
from math import comb, prod

from gamedef.dsl import limits
from gamedef.dsl.types import BagOf, Scalar, SetOf, bits
from gamedef.native.optimiser import build, setwise, tables
from gamedef.native.optimiser.actions import ActionTerms, ParameterTerms, every_move, max_repeats, may_exceed_bindings
from gamedef.native.optimiser.loops import as_filter
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import BOOL, Term, const, fresh, make, possible_bits, scalar, substitute
from gamedef.native.optimiser.values import FAULT, BoardCells

MAX_GROUPS = 24
MAX_FIXED_VALUES = 8
MAX_COMBINATIONS = 512
MAX_ROWS = 20_000


@dataclass
class DrawPlan:
    precondition: Term  # there are no candidates unless this holds
    parts: tuple[Term, ...]  # what is evaluated to find the candidates
    tests: tuple[Term, ...]  # what a candidate still has to pass
    # Like `precondition`, but evaluated only if there are candidates, since it may fault.
    late_condition: Term = field(default_factory=lambda: scalar(1), kw_only=True)
    constants: dict[Term, Term] = field(default_factory=dict, kw_only=True)  # values known once a candidate is drawn

    @property
    def cost(self) -> int:
        """An estimate of the instructions that a draw takes."""
        return sum(part.size + 8 for part in self.parts) + sum(3 * test.size + 40 for test in self.tests)


@dataclass
class GroupsPlan(DrawPlan):
    """Each part is a set, with a candidate for each member: for example, the pieces that can move in one direction."""

    offsets: list[tuple[int, ...]]  # by part, then by parameter
    follows: tuple[bool, ...]  # by parameter: whether it is the member plus its offset, or else the offset alone


@dataclass
class JointPlan(GroupsPlan):
    """One set, whose member numbers a combination of all the parameters."""

    member: Term
    values: tuple[Term, ...]  # each parameter, as a function of `member`


class ProductPlan(DrawPlan):
    """Each parameter is drawn independently from its own part, a set or a bag. There are no tests."""


@dataclass
class RowsPlan(DrawPlan):
    """The one part is a loop that yields rows: values for all parameters but the last, and a set for the last."""

    order: tuple[Term, ...]  # the parameters, as a row has them
    max_rows: int


class OneRowPlan(RowsPlan):
    """There are too many rows to keep, so reservoir sampling keeps one of them. There are no tests."""


class SubsetsPlan(DrawPlan):
    """The parts are a set, and for each size from 0 up, how many of its subsets are moves. There are no tests."""


class ReservoirPlan(DrawPlan):
    """The one part is `every_move`, and reservoir sampling keeps one of the moves. There are no tests."""


def best_plan(action: ActionTerms, weighted: bool, alone: bool, must_list: bool) -> DrawPlan:
    """The cheapest plan for an action.

    `weighted`: it is a chance move, so a value that its source repeats is more likely.
    `alone`: no other action is offered, so weights that are all equal do not matter.
    `must_list`: the values tried may pass `limits.BINDINGS`, so they have to be counted.
    """
    if subsets := _subsets(action):
        return subsets
    must_list = must_list and may_exceed_bindings([action])  # a draw counts the values of one action only
    parameters = [_over_set_or_bag(parameter, weighted, alone, not must_list) for parameter in action.parameters]
    if not (weighted and action.weight) and all(parameters):
        simple = replace(action, parameters=tuple(filter(None, parameters)))
        apart = simple.with_checks_apart(action.locals)
        direct = () if must_list else filter(None, (_product(apart) or _groups(apart), _joint(apart)))
        if best := min(direct, key=lambda option: option.cost, default=None) or _rows(simple, must_list):
            best.constants = _known_pieces(simple)
            if best.tests and best.tests[0].uses.isdisjoint(action.locals):
                best.late_condition, best.tests = best.tests[0], best.tests[1:]
            return best
    return ReservoirPlan(scalar(1), (every_move([action]),), ())


def _over_set_or_bag(parameter: ParameterTerms, weighted: bool, alone: bool, unfilter: bool) -> ParameterTerms | None:
    """The parameter with a set as its source, or with a bag where repeats matter."""
    source, element = parameter.source, parameter.local.type
    if isinstance(source.type, SetOf):
        unfiltered, conditions = unfilter and as_filter(parameter.local, source) or (source, ())
        return replace(parameter, source=unfiltered, filters=(*conditions, *parameter.filters))
    if element.size > 4_096:
        return None
    if weighted and max_repeats(source) > 1:
        bag = build.convert(BagOf(element), source)
        counts = set(bag.value) - {0} if bag.constant else None
        if counts is None or counts != {1} and not (alone and len(counts) == 1):
            return replace(parameter, source=bag)
    return replace(parameter, source=build.convert(SetOf(element), source))


def _subsets(action: ActionTerms) -> DrawPlan | None:
    """For a selection from a set, if no condition reads it. Binomial coefficients count its moves."""
    precondition, *levels = action.conditions_by_level()
    members = action.subsets_of
    if not members or members.faults or any(levels) or action.ensure:
        return None
    held, (size, *items) = build.size(members), action.parameters
    if not tables.is_small(held.type):
        return None
    counts = []
    for k in range(len(items) + 1):
        ways = [comb(n, k) for n in tables.domain(held.type) if n is not None]
        # Listing so many would pass the limit on the values tried.
        table = [count if count <= limits.BINDINGS else FAULT for count in ways]
        count = tables.lookup(Scalar(None, 0, limits.BINDINGS), held, table)
        counts.append(build.choose(build.contains(size.source, scalar(k)), count, scalar(0)))
    return SubsetsPlan(build.all_of(*precondition), (members, *counts), ())


def _product(action: ActionTerms) -> DrawPlan | None:
    precondition, *levels = action.conditions_by_level()
    factors: list[Term] = []
    for parameter, conditions in zip(action.parameters, levels, strict=True):
        source, remaining = parameter.source, conditions
        if isinstance(source.type, SetOf):
            source, remaining = setwise.filtered(parameter.local, source, conditions)
        if remaining or not source.uses.isdisjoint(action.locals) or factors and parameter.source.faults:
            return None
        factors.append(source)
    total = prod(factor.type.element.size * max_repeats(factor) for factor in factors)
    if action.ensure or total >= 1 << 56 or len(factors) < 2 and not any(isinstance(f.type, BagOf) for f in factors):
        return None
    return ProductPlan(build.all_of(*precondition), tuple(factors), ())


def _groups(action: ActionTerms) -> DrawPlan | None:
    precondition, *levels = action.conditions_by_level()
    parameters = action.parameters
    if not parameters:
        return GroupsPlan(build.all_of(*precondition), (const(SetOf(BOOL), 1),), (), [()], ())
    if any(isinstance(p.source.type, BagOf) for p in parameters) or any(p.source.faults for p in parameters[1:]):
        return None
    conditions = [test for level in levels for test in level]
    found = _split({p.local: p.source for p in parameters}, dict(enumerate(conditions)), MAX_GROUPS)
    if found is None:
        return None
    groups, remaining = found
    kinds = {(members.type, tuple(values[local][0] for local in action.locals)) for members, values in groups}
    if len(kinds) != 1 or len(groups) > MAX_GROUPS:
        return None
    groups = [(members, values) for members, values in groups if possible_bits(members) or members.faults] or groups[:1]
    sets = tuple(members for members, _ in groups)
    offsets = [tuple(values[local][1] for local in action.locals) for _, values in groups]
    tests = tuple(conditions[at] for at in sorted(remaining))
    return GroupsPlan(build.all_of(*precondition), sets, tests, offsets, kinds.pop()[1])


# A set, and for each parameter whether it follows the set's member, and its offset.
Group = tuple[Term, dict[Term, tuple[bool, int]]]
Split = tuple[list[Group], set[int]]  # the groups, and the keys of the conditions that they do not guarantee


def _split(sources: dict[Term, Term], conditions: dict[int, Term], max_groups: int) -> Split | None:
    """The candidates as a few groups. `sources` has the set for each parameter."""
    parameters = list(sources)
    if len(parameters) <= 2:
        remaining, filtered = set(), dict(sources)
        for at, test in conditions.items():
            local = parameters[-1] if parameters[-1] in test.uses else parameters[0]
            filtered[local], unapplied = setwise.filtered(local, filtered[local], build.conjuncts(test))
            remaining |= {at} if unapplied else set()
        first, origins = parameters[0], filtered[parameters[0]]
        if len(parameters) == 1:
            return [(origins, {first: (True, 0)})], remaining
        second, targets = parameters[1], filtered[parameters[1]]
        distances = setwise.by_distance(first, targets) if targets.size <= setwise.MAX_CONDITION_SIZE else None
        if distances and len(distances) <= max_groups:
            gap = second.type.low - first.type.low
            groups = [
                (build.inter(origins, movable), {first: (True, 0), second: (True, distance + gap)})
                for distance, movable in distances.items()
            ]
            return groups, remaining
    return _split_by_value(sources, conditions, max_groups)


def _split_by_value(sources: dict[Term, Term], conditions: dict[int, Term], max_groups: int) -> Split | None:
    """Fixes the parameter that has the fewest values at each of them in turn, and splits the others."""
    fixed = min(sources, key=lambda local: possible_bits(sources[local]).bit_count())
    values = list(bits(possible_bits(sources[fixed]), fixed.type.low))
    if not 0 < len(values) <= min(max_groups, MAX_FIXED_VALUES) or not sources[fixed].pure:
        return None
    groups, remaining = [], set()
    in_source = -len(sources)  # an unused key, for the condition that the value is in its source
    for value in values:
        given = {fixed: scalar(value)}
        rest = {local: substitute(source, given) for local, source in sources.items() if local is not fixed}
        tests = {at: substitute(test, given) for at, test in conditions.items()}
        tests = {in_source: build.contains(sources[fixed], scalar(value)), **tests}
        found = _split(rest, tests, max_groups // len(values))
        if found is None or in_source in found[1]:
            return None
        groups += [(members, {**others, fixed: (False, value)}) for members, others in found[0]]
        remaining |= found[1]
    return groups, remaining


def _joint(action: ActionTerms) -> DrawPlan | None:
    """For two or three parameters over constant sets, such as a column and a row."""
    precondition, *levels = action.conditions_by_level()
    sources = {parameter.local: parameter.source for parameter in action.parameters}
    if not 2 <= len(sources) <= 3 or not all(s.constant and isinstance(s.type, SetOf) for s in sources.values()):
        return None
    if not 0 < prod(source.value.bit_count() for source in sources.values()) <= MAX_COMBINATIONS:
        return None
    options = []
    for order in (action.locals, action.locals[::-1]):
        combinations = list(product(*(bits(sources[local].value, local.type.low) for local in order)))
        member = fresh(Scalar(None, 0, len(combinations) - 1))
        columns = zip(order, zip(*combinations, strict=True), strict=True)
        values = {local: tables.lookup(local.type, member, column) for local, column in columns}
        members, tests = build.full(SetOf(member.type)), []
        for test in (test for level in levels for test in level):
            members, remaining = setwise.filtered(member, members, build.conjuncts(substitute(test, values)))
            tests += [test] if remaining else []
        decoded = tuple(values[local] for local in action.locals)
        options.append(JointPlan(build.all_of(*precondition), (members,), tuple(tests), [()], (), member, decoded))
    return min(options, key=lambda option: option.cost)


def _rows(action: ActionTerms, counted: bool) -> DrawPlan | None:
    """If `counted`, the values tried count against `limits.BINDINGS`, a set at a time."""
    if any(isinstance(parameter.source.type, BagOf) for parameter in action.parameters):
        return None
    action = action if counted else action.with_widest_last()
    action = action.with_checks_apart(action.locals[-1:])
    precondition, *levels = action.conditions_by_level()
    *outer, last = action.parameters
    tried = [fresh(Scalar(None, 0, limits.BINDINGS), Op.MUTABLE) for _ in action.parameters]
    sources = [fresh(each.source.type) if counted else each.source for each in action.parameters]

    def after_counting(at: int, body: Term) -> Term:
        if not counted:
            return body
        more = build.convert(tried[at].type, build.add(tried[at], build.size(sources[at])))
        return build.let(sources[at], action.parameters[at].source, build.seq(build.assign(tried[at], more), body))

    candidates, tests = setwise.filtered(last.local, sources[-1], levels[-1])
    loops = after_counting(-1, make(Op.YIELD, None, *action.locals[:-1], candidates, payload=action.index))
    for at, parameter in reversed(list(enumerate(outer))):
        body = build.only_if(build.all_of(*levels[at]), loops)
        loops = after_counting(at, build.loop(Op.FOR_PARAMETER, None, parameter.local, sources[at], body))
    for counter in tried if counted else ():
        loops = build.let(counter, scalar(0), loops)
    if (max_rows := prod(parameter.max_values for parameter in outer)) <= MAX_ROWS:
        return RowsPlan(build.all_of(*precondition), (loops,), tuple(tests), action.locals, max_rows)
    if tests or action.ensure or last.max_values <= setwise.MAX_UNROLLED:
        return None
    return OneRowPlan(build.all_of(*precondition), (loops,), (), action.locals, 1)


def _known_pieces(action: ActionTerms) -> dict[Term, Term]:
    """The value of PIECE_AT for each parameter that is drawn from the cells that hold one particular piece."""
    known = {}
    for parameter in action.parameters:
        source = parameter.source
        while source.op in (Op.INTER, Op.MINUS):
            source = source.args[0]
        if source.op is Op.HOLDING and (pieces := source.args[0]).constant and pieces.value.bit_count() == 1:
            unshared = BoardCells(source.type, shared=0)
            piece = make(Op.PIECE_AT, pieces.type.element.or_none(), parameter.local, payload=unshared)
            known[piece] = scalar(pieces.value.bit_length() - 1)
    return known
