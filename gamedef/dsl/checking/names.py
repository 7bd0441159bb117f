"""Finds what a name means: a local first, then the definition's own, then the prelude's or a built-in one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.board import Board, letters
from gamedef.dsl.checking.context import CELL_NAME
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.diagnostics import Mistake, listing, mistake, nearest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.reading.nodes import Node
from gamedef.dsl.source import Span


@dataclass(eq=False)
class Define:
    signature: syntax.Signature
    body: Node
    takes: tuple[str, ...] | None = None  # the prelude's say what each argument must be

    @property
    def name(self) -> str:
        return self.signature.name.name

    @property
    def prelude(self) -> bool:
        return self.takes is not None


@dataclass(eq=False)
class Builtin:
    signature: str
    check: Callable[..., Any]  # of the scope, the span and each argument's tree
    counts: range | None  # how many arguments it takes; None if it is only used bare


BUILTINS: dict[str, Builtin] = {}
PRELUDE_ONLY = frozenset({"longest_line"})
OUR_SPELLING = {
    "True": "write `true`",
    "False": "write `false`",
    "yes": "write `true`",
    "no": "write `false`",
    "None": "write `none`",
    "null": "write `none`",
    "len": "write `count(…)`",
    "range": "write a range as `1..n`",
    "pass": "leave the statement out",
    "continue": "put the rest of the loop under an `if`",
    "random": "nothing in a rule is random: draw a move in a `chance` phase",
    "enemy": "write `other`",
    "player": "write `me` for the one who acts, or `players` for all of them",
    "inherit": "`inherit` is only an item of a variant's list: here, write the base's expression out",
    "tie": "write `draw`, which is only for `winner`",
    "bool": "write `[false, true]` for both truth values",
    "int": "numbers are whole already; to range over some, write `1..n`",
    "opponent": "write `other`",
    "everyone": "write `players`; `everyone` is only for `winner` and `seen_by`",
}
ALL_DIRECTIONS = frozenset(
    ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"]
    + ["clockwise", "counterclockwise", "inward", "outward"]
)


def resolve(scope: Scope, tree: syntax.Name, called: bool = False) -> ir.Expression | ir.Variable | Define | Builtin:
    context, name = scope.context, tree.name
    context.reading = tree.span
    if name in scope.locals:
        local = scope.locals[name]
        if local is None:
            raise Mistake
        return local
    if not scope.prelude:
        if name in context.names:
            context.used.add(name)
            meaning: ir.Expression | ir.Variable | Define = context.names[name].meaning()
            return meaning
        if cell := context.cell_named(name):
            return cell
    if name in BUILTINS and (scope.prelude or name not in PRELUDE_ONLY):
        return BUILTINS[name]
    if found := context.direction_named(name) or context.defines.prelude.get(name):
        return found
    raise unknown(scope, name, tree.span, called)


def unknown(scope: Scope, name: str, span: Span, called: bool = False) -> Mistake:
    context = scope.context
    if context.names_are_missing:
        return Mistake()
    known = [*scope.locals, *context.names, *context.defines.prelude, *BUILTINS.keys() - PRELUDE_ONLY]
    directions = context.direction_type.words.labels if context.direction_type.words else ()
    if name in ALL_DIRECTIONS and context.grid:
        help = f"its directions are {listing(directions)}" if directions else "use `around(…)` on a graph"
        return mistake("E203", f"a {context.grid} board has no direction `{name}`", span, help)
    if context.grid and CELL_NAME.fullmatch(name) and not called:
        return off_the_board(_where(context.shape(), name), name, span)
    if name in context.actions.names:
        help = f"`{name}` is an action: ask `can({name})` or `played({name})`, or share its statements in a `define`"
    elif name in context.actions.parameter_names and not called:
        help = f"outside its action, a parameter is read as `last.{name}`"
    elif name in OUR_SPELLING:
        help = OUR_SPELLING[name]
    elif name in ("up", "down", "left", "right") and context.grid in ("square", "hex"):
        help = f"this board's directions are {listing(directions)}"
    elif context.cell_named(name.lower()):
        help = f"did you mean `{name.lower()}`?"
    elif not context.grid and CELL_NAME.fullmatch(name) and not any(map(CELL_NAME.fullmatch, known)) and not called:
        help = "if it is a cell, add a board: `board: {grid: square, size: [8, 8]}`"
    elif close := nearest(name, [*known, *directions]):
        help = f"did you mean `{close}`?"
    else:
        places = "`state`, `options`, `types` or `define`, or with `let`"
        help = "write it under `define`" if called else f"declare it under {places}"
    return mistake("E203", f"there is no `{name}`", span, help)


def _where(board: Board, name: str) -> str:
    cell = next((cell for (column, row), cell in board.at.items() if f"{letters(column)}{row}" == name), None)
    return board.extent if cell is None else f"the legend calls that cell `{board.names[cell]}`"


def off_the_board(extent: str, name: str, span: Span) -> Mistake:
    return mistake("E204", f"the board has no cell `{name}`", span, extent)
