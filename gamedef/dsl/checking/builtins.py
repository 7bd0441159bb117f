"""The built-in names about players, the board and the moves so far. Those about collections are in `reductions`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.coercion import (
    adapt,
    as_set,
    convert,
    innermost,
    is_nothing,
    look_up,
    loop_over,
    mismatch,
    shared,
)
from gamedef.dsl.checking.context import Context, each
from gamedef.dsl.checking.names import BUILTINS, Builtin, resolve
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.diagnostics import Mistake, listing, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, BagOf, Scalar, SetOf, describe, number, pack

Tree = syntax.Expression
Check = TypeVar("Check", bound=Callable[..., Any])
ANY_NUMBER = 1_000_000


def builtin(signature: str, fewest: int | None = None, most: int | None = None) -> Callable[[Check], Check]:
    """Adds a built-in name. Its check takes the scope, the span and each argument's tree."""

    def register(check: Check) -> Check:
        counts = None if fewest is None else range(fewest, (most or fewest) + 1)
        BUILTINS[signature.split("(")[0]] = Builtin(signature, check, counts)
        return check

    return register


def wrong_count(signature: str, given: int, span: Span) -> Mistake:
    name, _, parameters = signature.partition("(")
    if not parameters:
        return mistake("E303", f"`{name}` takes no arguments", span, f"write `{name}` alone")
    count = "no arguments" if not given else "1 argument" if given == 1 else f"{given} arguments"
    return mistake("E303", f"`{name}` cannot be used with {count}", span, f"write it as `{signature}`")


MEANT_BARE = {
    "all": "write `players` or `cells` for all of those, or `all(CONDITION for x in COLLECTION)`",
    "cell": "write `cells` for all of them, or `cell(column, row)` for one",
}


def use(scope: Scope, known: Builtin, trees: Sequence[Tree] | None, span: Span) -> ir.Expression | ir.Statement:
    trees = trees or ()
    if len(trees) not in (known.counts or range(1)):
        if span.text in MEANT_BARE:
            raise mistake("E303", f"`{span.text}` cannot stand alone", span, MEANT_BARE[span.text])
        raise wrong_count(known.signature, len(trees), span)
    result: ir.Expression | ir.Statement = replace(known.check(scope, span, *trees), span=span)
    return result


def construct(scope: Scope, name: syntax.Name, meaning: object, trees: Sequence[Tree], span: Span) -> ir.Expression:
    """`pawn(me)` or `card(7, hearts)`."""
    context = scope.context
    declared = None if name.name in scope.locals else context.names.get(name.name)
    if isinstance(meaning, ir.Const) and declared and declared.kind == "a kind of piece":
        if len(trees) != 1:
            raise wrong_count(f"{name.name}(player)", len(trees), span)
        owned = {(piece.owner,): at for at, piece in enumerate(context.pieces) if piece.kind == name.name}
        table = ir.Table(name.name, (context.player_type,), context.piece_type.or_none(), owned, None)
        return look_up(context, context.once(("owned", name.name), lambda: table), _owner(scope, trees[0]), span=span)
    if isinstance(meaning, ir.Const) and isinstance(meaning.type, BagOf) and declared:
        words = meaning.type.element.words
        if words in context.makers:
            return _card(scope, context.makers[words], list(context.attributes[words]), trees, span)
    kind = declared.kind if declared else "a local name" if name.name in scope.locals else "a value"
    help = f"write `{name.name}` alone"
    if name.name in BUILTINS or name.name in context.defines.prelude:
        help = f"it hides the built-in `{name.name}`: rename yours"
    elif kind == "a table" or isinstance(meaning, ir.Variable) and meaning.per:
        help = f"look things up with square brackets: `{name.name}[…]`"
    raise mistake("E303", f"`{name.name}` is {kind}, and takes no arguments", span, help)


def _owner(scope: Scope, tree: Tree) -> ir.Expression:
    return convert(scope.context, scope.value(tree), scope.context.player_type.or_none(), "own a piece")


def _card(scope: Scope, maker: ir.Table, attributes: list[str], trees: Sequence[Tree], span: Span) -> ir.Expression:
    if len(trees) != len(attributes):
        raise wrong_count(f"{maker.name}({', '.join(attributes)})", len(trees), span)
    wanted = [key.or_none() if key.words else INT.or_none() for key in maker.keys]
    keys = each(partial(scope.value, tree, type) for tree, type in zip(trees, wanted, strict=True))
    card = look_up(scope.context, maker, *keys, span=span)
    literal = all(isinstance(tree, syntax.Literal | syntax.Name) for tree in trees) and not scope.locals
    if literal and isinstance(card, ir.Const) and card.value is None:
        raise mistake("E300", f"`{maker.name}` has no such card", span, f"check its {listing(attributes)}")
    return card


def one_or_many(context: Context, value: ir.Expression, type: Scalar) -> ir.Expression:
    """A single value of that type, `none`, or a set of them."""
    if adapt(context, value, type.words) is None:
        raise mismatch(value, f"{describe(type)} or {describe(SetOf(type))}", _hint(context, value, type))
    return convert(context, value, type.or_none() if isinstance(value.type, Scalar) else SetOf(type))


def _hint(context: Context, value: ir.Expression, wanted: Scalar) -> str:
    if (own := context.names.get(value.span.text)) and context.direction_named(value.span.text):
        return f"it is {own.kind} of yours, which hides the direction: rename it"
    owns = (context.player_type.words, context.kind_type.words, context.piece_type.words)
    if context.is_cell(wanted) and innermost(value.type).words in owns:
        return f"the cells that hold it are `holding({value.span.text})`"
    return "check the order of the arguments"


def _places(scope: Scope, tree: Tree) -> ir.Expression:
    scope.context.board(tree.span)
    return one_or_many(scope.context, scope.value(tree), scope.context.cell_type)


def _piece(scope: Scope, tree: Tree) -> ir.Expression:
    return piece_argument(scope.context, scope.value(tree))


def piece_argument(context: Context, value: ir.Expression, owner: str = "me") -> ir.Expression:
    if isinstance(value.type, Scalar) and value.type.words is context.kind_type.words:
        raise mismatch(value, "a piece", f"say whose it is: `{value.span.text}({owner})`")
    return convert(context, value, context.piece_type.or_none())


def everything(type: Scalar) -> ir.Const:
    return ir.Const(SetOf(type), (1 << type.size) - 1)


# Players and turns

builtin("me")(lambda scope, span: scope.me)
builtin("active")(lambda scope, span: scope.context.read(scope.context.state.active))
builtin("next")(lambda scope, span: scope.context.read(scope.context.state.next))
builtin("turns")(lambda scope, span: scope.context.read(scope.context.state.turns))
builtin("winners")(lambda scope, span: scope.context.read(scope.context.state.winners))
builtin("players")(lambda scope, span: everything(scope.context.player_type))
builtin("nobody")(lambda scope, span: ir.Const(SetOf(scope.context.player_type), 0))


@builtin("draw")
def _draw(scope: Scope, span: Span) -> ir.Expression:
    if len(scope.context.players) < 2:
        raise mistake("E300", "with one player, `draw` can only stand directly in `winner`", span, "move it there")
    return everything(scope.context.player_type)


def neighbour(context: Context, player: ir.Expression, by: int, span: Span) -> ir.Expression:
    type = context.player_type
    seats = {(seat,): (seat + by) % type.size for seat in type.values}
    table = ir.Table("after" if by > 0 else "before", (type,), type.or_none(), seats, None)
    wanted = replace(type, high=limits.PLAYERS, optional=True)
    return look_up(context, context.once(table.name, lambda: table), convert(context, player, wanted), span=span)


builtin("after(player)", 1)(lambda scope, span, player: neighbour(scope.context, scope.value(player), 1, span))
builtin("before(player)", 1)(lambda scope, span, player: neighbour(scope.context, scope.value(player), -1, span))
builtin("other")(lambda scope, span: neighbour(scope.context, replace(scope.me, span=span), 1, span))


@builtin("last")
def _last(scope: Scope, span: Span) -> ir.Expression:
    help = "name a parameter, as in `last.to`; the last item of a list is `top(…)`"
    raise mistake("E303", "`last` cannot stand alone", span, help)


LAST = BUILTINS["last"]


@builtin("played(action, player)", 1, 2)
def _played(scope: Scope, span: Span, action: Tree, player: Tree | None = None) -> ir.Expression:
    context = scope.context
    index = context.actions.index_of(action)
    tests = [ir.Compare(BOOL, "==", context.read(context.state.played), ir.Const(number(index, index), index))]
    if player:
        who = scope.value(player, replace(context.player_type, high=limits.PLAYERS, optional=True))
        tests.append(ir.Compare(BOOL, "==", context.read(context.state.played_by), who))
    return ir.Logic(BOOL, "and", tuple(tests)) if player else tests[0]


@builtin("can(action, player)", 1, 2)
def _can(scope: Scope, span: Span, action: Tree, player: Tree | None = None) -> ir.Expression:
    context = scope.context
    name = list(context.actions.names)[context.actions.index_of(action)]
    who = convert(context, scope.value(player), context.player_type, "have a move") if player else scope.me
    return ir.Can(BOOL, context.actions.legality(name, span), who)


@builtin("repeats(variable, …)", 0, ANY_NUMBER)
def _repeats(scope: Scope, span: Span, *trees: Tree) -> ir.Expression:
    variables = []
    for tree in trees:
        variable = resolve(scope, tree) if isinstance(tree, syntax.Name) else None
        if not isinstance(variable, ir.Variable):
            raise mistake("E300", "`repeats` takes the bare names of variables", tree.span, "name one from `state`")
        variables.append(variable)
    # Those that last a turn are the same whenever one begins.
    log = tuple(sorted({v for v in variables if not v.lasts_turn}, key=lambda variable: variable.name))
    if log not in scope.context.logs:
        if scope.context.sealed:
            raise mistake("E332", "the game does not keep count of these repeats", span, "use it in an end rule first")
        scope.context.logs.append(log)
    return ir.Repeats(number(0, limits.INT_MAX), scope.context.logs.index(log))


# The board


@builtin("cells")
def _cells(scope: Scope, span: Span) -> ir.Expression:
    scope.context.board(span)
    return everything(scope.context.cell_type)


@builtin("occupied")
def _occupied(scope: Scope, span: Span) -> ir.Expression:
    return ir.Holding(_cells(scope, span).type, everything(scope.context.piece_type), span=span)


@builtin("empty")
def _empty(scope: Scope, span: Span) -> ir.Expression:
    cells = _cells(scope, span)
    return ir.Combine(cells.type, "-", cells, _occupied(scope, span))


@builtin("holding(x)", 1)
def _holding(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    context, value = scope.context, scope.value(tree)
    words, pieces = innermost(value.type).words, SetOf(context.piece_type)
    if words is context.piece_type.words or is_nothing(value.type):
        return ir.Holding(_cells(scope, span).type, convert(context, value, pieces))
    if words not in (context.player_type.words, context.kind_type.words):
        raise mismatch(value, "a player, a kind of piece or a piece", "what a cell holds is its `.piece`")
    table = context.once(("pieces of", words), lambda: _pieces_of(context, words is context.kind_type.words))
    if isinstance(value.type, Scalar):
        return ir.Holding(_cells(scope, span).type, look_up(context, table, value, span=span))
    binding, item = loop_over(as_set(context, value))
    theirs = ir.Reduce(pieces, "union", (binding,), look_up(context, table, item, span=span), span=span)
    return ir.Holding(_cells(scope, span).type, context.folder(theirs))


def _pieces_of(context: Context, by_kind: bool) -> ir.Table:
    found: dict[tuple[int, ...], int] = {}
    for (piece,), key in context.attributes[context.piece_type.words]["kind" if by_kind else "owner"].entries.items():
        found[key,] = found.get((key,), 0) | 1 << piece
    return ir.Table(
        "holding", (context.kind_type if by_kind else context.player_type,), SetOf(context.piece_type), found, 0
    )


@builtin("cell(column, row)", 2)
def _cell(scope: Scope, span: Span, *trees: Tree) -> ir.Expression:
    context = scope.context
    places = context.board(span).at
    keys = tuple(number(1, max(place[axis] for place in places)) for axis in (0, 1))
    table = context.once("cell", lambda: ir.Table("cell", keys, context.cell_type.or_none(), places, None))
    return look_up(context, table, *each(partial(scope.value, tree, INT.or_none()) for tree in trees), span=span)


@builtin("piece(kind, owner)", 2)
def _piece_of(scope: Scope, span: Span, kind: Tree, owner: Tree) -> ir.Expression:
    context = scope.context
    what, who = each([lambda: scope.value(kind, context.kind_type.or_none()), lambda: _owner(scope, owner)])
    type, kinds = context.piece_type.or_none(), context.attributes[context.piece_type.words]["kind"].entries
    owned: dict[tuple[int, ...], int] = {}
    neutral: dict[tuple[int, ...], int] = {}
    for at, piece in enumerate(context.pieces):
        for seat in context.player_type.values if piece.owner is None else [piece.owner]:
            owned[kinds[at,], seat] = at
        if piece.owner is None:
            neutral[kinds[at,],] = at
    table = context.once(
        "piece", lambda: ir.Table("piece", (context.kind_type, context.player_type), type, owned, None)
    )
    if not neutral or not innermost(who.type).optional:
        return look_up(context, table, what, who, span=span)
    unowned = ir.Table("piece", (context.kind_type,), type, neutral, None)

    def either(kind: ir.Expression, owner: ir.Expression) -> ir.Expression:
        found = look_up(context, table, kind, owner, span=span), look_up(context, unowned, kind, span=span)
        return context.folder(ir.Choose(type, context.folder(ir.Truth(BOOL, owner)), *found))

    return shared(what, lambda kind: shared(who, partial(either, kind)))


@builtin("put(piece, where)", 2)
def _put(scope: Scope, span: Span, piece: Tree, where: Tree) -> ir.Statement:
    what, place = each([lambda: _piece(scope, piece), lambda: _places(scope, where)])
    return ir.Put(what, place)


@builtin("take(piece, cell)", 2)
def _take(scope: Scope, span: Span, piece: Tree, cell: Tree) -> ir.Statement:
    scope.context.board(span)
    what, place = each([lambda: _piece(scope, piece), lambda: scope.value(cell, scope.context.cell_type.or_none())])
    return ir.Take(what, place)


builtin("clear(where)", 1)(lambda scope, span, where: ir.Clear(_places(scope, where)))


def _direction_type(context: Context, span: Span) -> Scalar:
    if not context.board(span).directions:
        raise mistake("E207", "a graph has no directions", span, "follow its links with `around(…)`")
    return context.direction_type


def directions(context: Context, value: ir.Expression) -> ir.Expression:
    return one_or_many(context, value, _direction_type(context, value.span))


@builtin("step(cells, directions)", 2)
def _step(scope: Scope, span: Span, origin: Tree, direction: Tree) -> ir.Expression:
    context = scope.context
    start, way = each([lambda: _places(scope, origin), lambda: directions(context, scope.value(direction))])
    single = isinstance(start.type, Scalar) and isinstance(way.type, Scalar)
    return context.folder(ir.Step(context.cell_type.or_none() if single else SetOf(context.cell_type), start, way))


@builtin("around(cells)", 1)
def _around(scope: Scope, span: Span, origin: Tree) -> ir.Expression:
    start = _places(scope, origin)
    return scope.context.folder(ir.Around(SetOf(scope.context.cell_type), start))


@builtin("opposite(direction)", 1)
def _opposite(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    context = scope.context
    way, type = directions(context, scope.value(tree)), context.direction_type
    reverse = {(at,): at ^ 1 if context.grid == "polar" else (at + type.size // 2) % type.size for at in type.values}
    table = context.once("opposite", lambda: ir.Table("opposite", (type,), type.or_none(), reverse, None))
    if isinstance(way.type, Scalar):
        return look_up(context, table, way, span=span)
    binding, item = loop_over(way)
    return context.folder(ir.Reduce(way.type, "set", (binding,), look_up(context, table, item, span=span)))


@builtin("directions")
def _directions(scope: Scope, span: Span) -> ir.Expression:
    scope.context.board(span)
    return everything(scope.context.direction_type)


def _alternate(first: int, scope: Scope, span: Span) -> ir.Expression:
    if scope.context.board(span).grid != "square":
        raise mistake(
            "E207", f"only a square board has `{span.text}`", span, "write `directions` for all of this board's"
        )
    type = SetOf(scope.context.direction_type)
    return ir.Const(type, pack(type, range(first, 8, 2)))


builtin("orthogonal")(partial(_alternate, 0))
builtin("diagonal")(partial(_alternate, 1))


@builtin("longest_line(direction)", 1)
def _longest_line(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    """For the prelude alone: how many cells can follow each other before one comes again."""
    context = scope.context
    type, spokes = context.direction_type, max(column for column, _ in context.shape().at)
    if context.grid != "polar":
        return ir.Const(number(limits.INT_MAX, limits.INT_MAX), limits.INT_MAX)
    lengths = {(at,): spokes if at < 2 else limits.INT_MAX for at in type.values}
    table = ir.Table("longest_line", (type,), number(spokes, limits.INT_MAX), lengths, limits.INT_MAX)
    return look_up(context, table, scope.value(tree), span=span)
