"""The table of built-in names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from gamedef.dsl import ir
from gamedef.dsl.checking.builtins import board, collections, turns
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.diagnostics import Mistake, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.source import Span

UNLIMITED = 1_000_000
HELP_FOR_BARE_USE = {
    "all": "write `players` or `cells` for all of those, or `all(CONDITION for x in COLLECTION)`",
    "cell": "write `cells` for all of them, or `cell(column, row)` for one",
}


@dataclass(eq=False)
class Builtin:
    signature: str  # as messages show it
    check: Callable[..., ir.Expression | ir.Statement]  # takes the scope, the span and each argument's syntax tree
    required: int = 0  # arguments
    optional: int = 0
    prelude_only: bool = False

    def call(self, scope: Scope, arguments: Sequence[syntax.Expression], span: Span) -> ir.Expression | ir.Statement:
        if not self.required <= len(arguments) <= self.required + self.optional:
            if span.text in HELP_FOR_BARE_USE:
                raise mistake("E303", f"`{span.text}` cannot stand alone", span, HELP_FOR_BARE_USE[span.text])
            if self.check is turns.bare_last:  # which cannot stand alone either
                turns.bare_last(scope, span)
            raise wrong_argument_count(self.signature, len(arguments), span)
        return replace(self.check(scope, span, *arguments), span=span)


def wrong_argument_count(signature: str, given: int, span: Span) -> Mistake:
    name, _, parameters = signature.partition("(")
    if not parameters:
        return mistake("E303", f"`{name}` takes no arguments", span, f"write `{name}` alone")
    count = "no arguments" if not given else "1 argument" if given == 1 else f"{given} arguments"
    return mistake("E303", f"`{name}` cannot be used with {count}", span, f"write it as `{signature}`")


_ALL = (
    Builtin("me", lambda scope, span: scope.me),
    Builtin("active", partial(turns.engine_variable, "active")),
    Builtin("next", partial(turns.engine_variable, "next")),
    Builtin("turns", partial(turns.engine_variable, "turns")),
    Builtin("winners", partial(turns.engine_variable, "winners")),
    Builtin("players", turns.players),
    Builtin("nobody", turns.nobody),
    Builtin("draw", turns.draw),
    Builtin("after(player)", partial(turns.seat_beside, 1), 1),
    Builtin("before(player)", partial(turns.seat_beside, -1), 1),
    Builtin("other", partial(turns.seat_beside, 1)),
    Builtin("last", turns.bare_last),
    Builtin("played(action, player)", turns.played, 1, optional=1),
    Builtin("can(action, player)", turns.can, 1, optional=1),
    Builtin("repeats(variable, …)", turns.repeats, optional=UNLIMITED),
    Builtin("reset(variable, …)", turns.reset, 1, optional=UNLIMITED),
    Builtin("cells", board.cells),
    Builtin("occupied", board.occupied),
    Builtin("empty", board.empty),
    Builtin("holding(x)", board.holding, 1),
    Builtin("cell(column, row)", board.cell, 2),
    Builtin("piece(kind, owner)", board.piece, 2),
    Builtin("put(piece, where)", board.put, 2),
    Builtin("take(piece, cell)", board.take, 2),
    Builtin("clear(where)", board.clear, 1),
    Builtin("step(cells, directions)", board.step, 2),
    Builtin("around(cells)", board.around, 1),
    Builtin("opposite(direction)", board.opposite, 1),
    Builtin("directions", board.directions),
    Builtin("orthogonal", partial(board.every_other_direction, 0)),
    Builtin("diagonal", partial(board.every_other_direction, 1)),
    Builtin("longest_line(direction)", board.longest_line, 1, prelude_only=True),
    Builtin("any(items)", partial(collections.any_or_all, "any"), 1),
    Builtin("all(items)", partial(collections.any_or_all, "all"), 1),
    Builtin("count(items, value)", collections.count, 1, optional=1),
    Builtin("sum(numbers)", collections.sum_, 1),
    Builtin("min(items)", partial(collections.min_or_max, "min"), 1, optional=UNLIMITED),
    Builtin("max(items)", partial(collections.min_or_max, "max"), 1, optional=UNLIMITED),
    Builtin("abs(number)", collections.abs_, 1),
    Builtin("first(items)", collections.first, 1),
    Builtin("top(list)", collections.top, 1),
    Builtin("index(list, value)", collections.index, 2),
    Builtin("set(items)", collections.set_, 1),
    Builtin("union(sets)", collections.union, 1),
    Builtin("bag(items)", collections.bag, 1),
    Builtin("list(items)", collections.list_, 1),
    Builtin("some(items, number)", collections.some, optional=UNLIMITED),
    Builtin("best(key for x in items)", collections.best, 1),
)
BUILTINS = {builtin.signature.partition("(")[0]: builtin for builtin in _ALL}
