"""Resolves a name: to a local first, then to one of the definition's, then to a built-in or the prelude's."""

from gamedef.dsl import ir
from gamedef.dsl.board import Board, letters
from gamedef.dsl.checking.builtins.table import BUILTINS, Builtin
from gamedef.dsl.checking.grids import DIRECTIONS
from gamedef.dsl.checking.prelude import Define, prelude
from gamedef.dsl.checking.routine_errors import only_a_phase_runs, parameter_help, written_routines
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import CELL_NAME, no_such_cell
from gamedef.dsl.diagnostics import Mistake, listing, mistake, nearest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.tokens import is_name
from gamedef.dsl.source import Span

# For unknown names that authors bring from other languages, or use in the wrong place.
HELP_FOR_NAME = {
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
    "others": "write `players - me`",
    "run": "only a phase runs a routine: `- run: NAME`",
    "my_team": "write `me.team`",
    "everyone": "write `players`; `everyone` is only for `winner` and `seen_by`",
}
ALL_DIRECTIONS = {name for steps in DIRECTIONS.values() for name in steps}


def resolve(scope: Scope, tree: syntax.Name, called: bool = False) -> ir.Expression | ir.Variable | Define | Builtin:
    symbols, name = scope.symbols, tree.name
    scope.context.nesting.last_reference = tree.span
    if name in scope.locals:
        local = scope.locals[name]
        if local is None:
            raise Mistake
        return local
    if not scope.in_prelude:
        if name in symbols.names:
            symbols.used.add(name)
            meaning: ir.Expression | ir.Variable | Define = symbols.names[name].meaning()
            return meaning
        if cell := symbols.cell_named(name):
            return cell
    if name in BUILTINS and (scope.in_prelude or not BUILTINS[name].prelude_only):
        return BUILTINS[name]
    if found := symbols.direction_named(name) or prelude().get(name):
        return found
    raise _unknown_name(scope, name, tree.span, called)


def _unknown_name(scope: Scope, name: str, span: Span, called: bool) -> Mistake:
    symbols = scope.symbols
    if scope.context.errors.names_are_missing:
        return Mistake()
    public = (name for name, builtin in BUILTINS.items() if not builtin.prelude_only)
    known = [*scope.locals, *filter(is_name, symbols.names), *prelude(), *public]
    directions = symbols.direction_type.words.labels if symbols.direction_type.words else ()
    if name in ALL_DIRECTIONS and symbols.grid:
        help = f"its directions are {listing(directions)}" if directions else "use `around(…)` on a graph"
        return mistake("E203", f"a {symbols.grid} board has no direction `{name}`", span, help)
    if symbols.grid and CELL_NAME.fullmatch(name) and not called:
        return no_such_cell(name, span, _cell_help(symbols.board(), name))
    if name in written_routines(scope.context) and name not in symbols.actions:
        return only_a_phase_runs(name, span)
    if name in symbols.actions:
        help = f"`{name}` is an action: ask `can({name})` or `played({name})`, or share its statements in a `define`"
    elif name in symbols.actions_with_parameter and not called:
        help = f"outside its action, a parameter is read as `last.{name}`"
    elif not called and (advice := parameter_help(scope.context, name)):
        help = advice
    elif name in HELP_FOR_NAME:
        help = HELP_FOR_NAME[name]
    elif name in ("up", "down", "left", "right") and symbols.grid in ("square", "hex"):
        help = f"this board's directions are {listing(directions)}"
    elif symbols.cell_named(name.lower()):
        help = f"did you mean `{name.lower()}`?"
    elif not symbols.grid and CELL_NAME.fullmatch(name) and not any(map(CELL_NAME.fullmatch, known)) and not called:
        help = "if it is a cell, add a board: `board: {grid: square, size: [8, 8]}`"
    elif close := nearest(name, [*known, *directions]):
        help = f"did you mean `{close}`?"
    else:
        places = "`state`, `options`, `types` or `define`, or with `let`"
        help = "write it under `define`" if called else f"declare it under {places}"
    return mistake("E203", f"there is no `{name}`", span, help)


def _cell_help(board: Board, name: str) -> str:
    cell = next((cell for (column, row), cell in board.at.items() if f"{letters(column)}{row}" == name), None)
    return board.extent if cell is None else f"the legend calls that cell `{board.names[cell]}`"
