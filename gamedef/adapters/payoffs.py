"""What can be proved of a game's returns: their bounds, and whether they always sum to 0 or are always equal.

The end rules and the payoff are analysed first. If that proves too little, a small game is searched exhaustively.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from math import prod
from typing import Any

from gamedef.adapters.survey import survey
from gamedef.dsl import ir
from gamedef.dsl.checking.folding import ConstantFolder
from gamedef.dsl.program import Finish, Program, Run
from gamedef.dsl.types import Scalar, SetOf, bits, max_items, members, number

MAX_PLAYERS_ANALYSED = 6  # the analysis takes each set of winners in turn
MAX_INLINED_CALLS = 20

LinearForm = Counter[Hashable]  # a sum of terms, each with its coefficient
ONE = ()  # the term whose coefficient is the constant


@dataclass(frozen=True)
class Payoffs:
    """Facts that hold for the returns of every game, even a truncated one, in which everyone gets 0."""

    low: int
    high: int
    zero_sum: bool
    identical: bool


def payoffs_of(program: Program) -> Payoffs:
    proved = _analyse(program)
    if (proved.zero_sum or proved.identical) and number(proved.low, proved.high).bounded:
        return proved
    if not (searched := survey(program)):
        return proved
    found = searched.returns | {(0,)}  # with a truncated game's
    zero_sum, identical = not any(map(sum, found)), all(len(set(returns)) == 1 for returns in found)
    return Payoffs(min(map(min, found)), max(map(max, found)), zero_sum, identical)


def _analyse(program: Program) -> Payoffs:
    steps, seats = program.steps, range(len(program.players))
    bodies = [run.body for run, end in pairwise(steps) if isinstance(run, Run) and isinstance(end, Finish)]
    if not bodies:
        return Payoffs(0, 0, True, True)
    loop = bodies[0][-1]  # the checker ends each with a loop that stores every player's payoff
    assert isinstance(loop, ir.For) and isinstance(loop.body[0], ir.Store)
    payoff = loop.body[0].value
    low, high = _interval(payoff, {})
    zero_sum = identical = len(seats) <= MAX_PLAYERS_ANALYSED
    outcomes = {outcome for body in bodies for outcome in _outcomes(program, body)} if zero_sum else set()
    for winners, drawn in outcomes:
        known: dict[object, int] = {program.winners: winners, program.drawn: drawn}
        evaluators = (_PartialEvaluator(program, known | {loop.local: seat}) for seat in seats)
        forms = [_linear_form(evaluator.simplify(payoff)) for evaluator in evaluators]
        zero_sum &= not _sum((1, form) for form in forms)
        identical &= all(form == forms[0] for form in forms)
    return Payoffs(min(low, 0), max(high, 0), zero_sum, identical)


def _outcomes(program: Program, block: ir.Block) -> Iterator[tuple[int, bool]]:
    """Each set of winners that an end rule might give, and whether that is a draw."""
    everyone = (1 << len(program.players)) - 1
    stores = [node for node in ir.walk(*block) if isinstance(node, ir.Store)]
    for store, drawn in pairwise(stores):
        if store.variable is program.winners:
            for winners in _winning_seats(program, store.value, everyone):
                yield winners, bool(drawn.value.value) if isinstance(drawn.value, ir.Const) else winners == everyone


def _winning_seats(program: Program, node: ir.Expression, everyone: int) -> set[int]:
    """The checker lowers a `winner` that gives teams to the union of their `.members`."""
    match node:
        case ir.Reduce(operator="union", bindings=[ir.Binding(filters=()) as teams], element=ir.Lookup() as look_up):
            seats = [sum(1 << seat for seat in team) for team in program.teams.values()]
            is_members = look_up.table.entries == {(team,): mask for team, mask in enumerate(seats)}
            if is_members and isinstance(key := look_up.keys[0], ir.Get) and key.local is teams.local:
                return {sum(seats[at] for at in bits(won)) for won in _winners(teams.source, (1 << len(seats)) - 1)}
    return _winners(node, everyone)


@lru_cache(maxsize=256)  # without it, a chain of defines that each call the next twice takes exponential time
def _winners(node: ir.Expression, everyone: int) -> set[int]:
    """The sets of players, or of teams, that an expression might give, as bit masks."""
    if isinstance(node, ir.Const) and isinstance(node.type, SetOf):
        return {sum(1 << seat for seat in members(node.type, node.value))}
    if isinstance(node, ir.Make) and len(node.items) == 1 and isinstance(type := node.items[0].type, Scalar):
        return {1 << seat & everyone for seat in type.values} | ({0} if type.optional else set())
    if isinstance(node, ir.Choose):
        return _winners(node.then, everyone) | _winners(node.otherwise, everyone)
    if isinstance(node, ir.Call) and len(node.function.body) == 1 and len(returned := _returned(node.function)) == 1:
        return _winners(returned[0], everyone)
    never_empty = (
        isinstance(node, ir.Reduce)
        and node.operator == "best"
        and all(not b.filters and isinstance(b.source, ir.Const) and b.source.value for b in node.bindings)
    )
    return set(range(never_empty, everyone + 1))


def _returned(function: ir.Function) -> list[ir.Expression]:
    return [node.value for node in ir.walk(*function.body) if isinstance(node, ir.Return) and node.value]


class _PartialEvaluator:
    """Simplifies an expression, given the values of some variables and locals."""

    def __init__(self, program: Program, known: dict[object, int]) -> None:
        self._known, self._fold, self._inlined = known, ConstantFolder(), 0
        self._fold.evaluator.board = program.board

    def simplify(self, node: Any, given: dict[ir.Local, ir.Expression] | None = None) -> Any:
        if isinstance(node, ir.Const) or not isinstance(node, ir.Node | tuple):
            return node
        if isinstance(node, tuple):
            return tuple(self.simplify(part, given) for part in node)
        if isinstance(node, ir.Get | ir.Read):
            source = node.local if isinstance(node, ir.Get) else node.variable
            if source in self._known:
                return ir.Const(node.type, self._known[source])
            if given and isinstance(source, ir.Local) and source in given:
                return given[source]
        node = replace(node, **{name: self.simplify(part, given) for name, part in vars(node).items()})
        if isinstance(node, ir.Choose) and isinstance(node.condition, ir.Const):
            return node.then if node.condition.value else node.otherwise
        if isinstance(node, ir.Call) and self._inlined < MAX_INLINED_CALLS:
            first, parameters = node.function.body[0], node.function.parameters
            if isinstance(first, ir.Return) and all(isinstance(argument, ir.Const) for argument in node.arguments):
                self._inlined += 1
                return self.simplify(first.value, dict(zip(parameters, node.arguments, strict=True)))
        return self._fold(node) if isinstance(node, ir.Expression) else node


def _linear_form(node: ir.Expression) -> LinearForm:
    if isinstance(node, ir.Const):
        return _sum([(node.value or 0, Counter({ONE: 1}))])
    if isinstance(node, ir.Convert):
        return _linear_form(node.value)
    if isinstance(node, ir.Choose):
        then, otherwise = _linear_form(node.then), _linear_form(node.otherwise)
        gain = _sum([(1, then), (-1, otherwise)])
        return _sum([(1, otherwise), (1, Counter({(term_of(node.condition), term): n for term, n in gain.items()}))])
    if isinstance(node, ir.Arithmetic) and node.operator in "+-*":
        left, right = _linear_form(node.left), _linear_form(node.right)
        if node.operator != "*":
            return _sum([(1, left), (1 if node.operator == "+" else -1, right)])
        for factor, other in ((left, right), (right, left)):
            if factor.keys() <= {ONE}:
                return _sum([(factor[ONE], other)])
    return Counter({term_of(node): 1})


def _sum(multiples: Iterable[tuple[int, LinearForm]]) -> LinearForm:
    total: LinearForm = Counter()
    for times, form in multiples:
        total.update({term: times * count for term, count in form.items()})
    return Counter({term: count for term, count in total.items() if count})


def term_of(part: Any) -> Hashable:
    """A key for an expression. Two keys are equal only if their expressions always have the same value."""
    if isinstance(part, ir.Const) and isinstance(part.type, Scalar):
        return ir.Const, part.value
    if isinstance(part, ir.Node):
        skipped = {"span", "purpose", *(["type"] if isinstance(getattr(part, "type", None), Scalar) else [])}
        return type(part), *(term_of(value) for name, value in vars(part).items() if name not in skipped)
    return tuple(map(term_of, part)) if isinstance(part, tuple) else part


def _interval(node: ir.Expression, functions: dict[ir.Function, list[int]]) -> tuple[int, int]:
    """Bounds on an expression's value. They are tighter than its type's, which leave a `sum` unbounded."""
    assert isinstance(node.type, Scalar)
    ends = [node.type.low, node.type.high]
    if isinstance(node, ir.Convert):
        ends = [*_interval(node.value, functions)]
    elif isinstance(node, ir.Choose):
        ends = [*_interval(node.then, functions), *_interval(node.otherwise, functions)]
    elif isinstance(node, ir.Call):
        if node.function not in functions:
            returned = _returned(node.function)
            functions[node.function] = [end for value in returned for end in _interval(value, functions)]
        ends = functions[node.function]
    elif isinstance(node, ir.Reduce) and node.operator == "sum":
        max_count = prod(max_items(binding.source.type) for binding in node.bindings)
        ends = [0, *(max_count * end for end in _interval(node.element, functions))]
    elif isinstance(node, ir.Arithmetic) and node.operator in "+-*":
        left, right = _interval(node.left, functions), _interval(node.right, functions)
        ends = [{"+": a + b, "-": a - b, "*": a * b}[node.operator] for a in left for b in right]
    return max(min(ends), node.type.low), min(max(ends), node.type.high)
