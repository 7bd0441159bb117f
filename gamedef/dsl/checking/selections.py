"""Checks a parameter that is `some(items, number)`, and lowers it to a field for its size and one for each item.

The items come in order, so each selection is found once. A field past the size takes one fixed value, as padding.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import comb

from gamedef.dsl import ir, limits
from gamedef.dsl.checking import operators
from gamedef.dsl.checking.builders import int_const, reference
from gamedef.dsl.checking.builtins.table import wrong_argument_count
from gamedef.dsl.checking.coercion import as_number, as_set, convert
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.type_errors import mismatch
from gamedef.dsl.checking.type_rules import holds_sets, innermost, is_number, member_type, values_in
from gamedef.dsl.diagnostics import Mistake, each, gather, mistake, shortened
from gamedef.dsl.parsing import syntax
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, BagOf, ListOf, Scalar, SetOf, Type, number, pack


def is_selection(scope: Scope, tree: syntax.Binding) -> bool:
    is_own = "some" in scope.symbols.names or "some" in scope.locals
    return isinstance(tree.source, syntax.Call) and tree.source.function.name == "some" and not is_own


def _arguments(tree: syntax.Binding) -> Sequence[syntax.Expression]:
    assert isinstance(tree.source, syntax.Call)
    if len(arguments := tree.source.arguments) == 3:
        items, least, most = (shortened(argument.span.text) for argument in arguments)
        message, help = "`some` cannot be used with 3 arguments", f"write `some({items}, {least}..{most})`"
        raise mistake("E303", message, tree.source.span, help)
    if len(arguments) != 2:
        raise wrong_argument_count("some(items, number)", len(tree.source.arguments), tree.source.span)
    return tree.source.arguments


def selected_from(scope: Scope, tree: syntax.Binding) -> ir.Expression:
    """The collection that the items come from, as a set or a bag."""
    source = scope.value(_arguments(tree)[0])
    if isinstance(source.type, Scalar) or holds_sets(source.type) or not innermost(source.type).size:
        raise mismatch(source, "a collection of single values", "write the collection first: `some(hand[me], 3)`")
    if isinstance(source.type, SetOf):
        return source
    return convert(scope.context, source, BagOf(member_type(innermost(source.type), source.span)))


def _sizes(scope: Scope, tree: syntax.Binding) -> ir.Expression:
    """The sizes on offer, in order, without any below 0."""
    context, value = scope.context, scope.unrestricted(_arguments(tree)[1])
    if isinstance(value, ir.Const) and isinstance(value.type, ListOf) and is_number(value.type.element):
        listed = [size for size in values_in(value) if size is not None and size >= 0]
        type = SetOf(number(min(listed, default=0), max(listed, default=0)))
        _check_most(type.element.high, tree)
        return ir.Const(type, pack(type, listed), span=value.span)
    if not isinstance(value, ir.Range) and not is_number(value.type):
        raise mismatch(value, "a number or a range", "write how many may be chosen: `3`, or `1..3`")
    first, last = (value.first, value.last) if isinstance(value, ir.Range) else (as_number(context, value),) * 2
    first = operators.min_or_max(context, "max", first, int_const(0), value.span)
    _check_most(high := max(0, innermost(last.type).high), tree)
    sizes = number(min(innermost(first.type).low, high), high)
    return context.fold(ir.Range(ListOf(sizes, sizes.size), first, last, span=value.span))


def _check_most(most: int, tree: syntax.Binding) -> None:
    if most <= limits.SELECTED:
        return
    items, size = _arguments(tree)
    last, reach = size.last if isinstance(size, syntax.Range) else size, f"may be {most:,}"
    text = " ".join(last.span.text.split())
    help = f"write `min({text}, {limits.SELECTED})`, and repeat the phase to take more"
    if isinstance(last, syntax.Literal):
        reach, help = f"is {most:,}", "take fewer, and repeat the phase with `times` or `while`"
    elif last is not size and text == f"count({items.span.text})":  # a size above the count gives no moves anyway
        help = f"write `{limits.SELECTED}` for that, and repeat the phase to take more"
    reach = reach if most < limits.BAG_COUNT else "may be more"
    raise mistake("E441", f"`some` takes at most {limits.SELECTED} items, and this number {reach}", last.span, help)


def refuse_before_last(tree: syntax.Binding) -> Mistake:
    help = f"move `{tree.name.name}` to the end; a second selection needs an action and a phase of its own"
    return mistake("E440", "only an action's last parameter can take `some`", tree.source.span, help)


def _source_and_sizes(scope: Scope, tree: syntax.Binding) -> list[ir.Expression]:
    try:
        return gather(partial(selected_from, scope, tree), partial(_sizes, scope, tree))
    except Mistake as error:
        if [found.code for found in error.diagnostics] != ["E300", "E300"]:
            raise
        assert isinstance(tree.source, syntax.Call)
        swapped = replace(tree, source=replace(tree.source, arguments=tree.source.arguments[::-1]))
        try:
            gather(partial(selected_from, scope, swapped), partial(_sizes, scope, swapped))
        except Mistake:
            raise error from None
    size, items = (shortened(argument.span.text) for argument in _arguments(tree))
    message = f"`{size}` and `{items}` are in each other's places"
    raise mistake("E306", message, tree.source.span, f"write `some({items}, {size})`")


def fewest_moves(selection: ir.Selection) -> int:
    """A lower bound on how many selections are tried: 0 if only play can tell."""
    source, sizes = selection.source, selection.size.source
    if not isinstance(source, ir.Const) or not isinstance(sizes, ir.Const):
        return 0
    return sum(comb(len(set(values_in(source))), size) for size in values_in(sizes))


def _is_among(size: ir.Expression, at: int) -> ir.Expression:
    """Whether the item at that place is one of the selection's, and not padding."""
    return ir.Const(BOOL, True) if innermost(size.type).low > at else ir.Compare(BOOL, ">", size, int_const(at))


def _if(condition: ir.Expression, type: Type, then: ir.Expression, otherwise: ir.Expression) -> ir.Expression:
    return then if isinstance(condition, ir.Const) else ir.Choose(type, condition, then, otherwise)


def selected(type: Type, size: ir.Expression, items: Sequence[ir.Expression]) -> ir.Expression:
    """The set or bag that a selection's fields stand for."""
    optional = innermost(type).or_none()
    nothing = ir.Const(optional, None)
    return ir.Make(type, tuple(_if(_is_among(size, at), optional, item, nothing) for at, item in enumerate(items)))


def _from_here_on(context: Context, item: ir.Expression, type: SetOf, gap: int, span: Span) -> ir.Expression:
    """The set of the values that are at least `gap` above an item."""

    def table() -> ir.LookupTable:
        context.fold.count_values(type.element.size**2 // 256, span)  # a set takes room by the size of its type
        every, values = (1 << type.element.size) - 1, enumerate(type.element.values, gap)
        return ir.LookupTable("later", (type.element,), type, {(value,): every >> at << at for at, value in values}, 0)

    return ir.Lookup(type, context.cached_table(("later", type, gap), table), (item,))


def _earlier_copies(item: ir.Expression, earlier: Sequence[ir.Expression]) -> ir.Expression:
    count: ir.Expression = int_const(0)
    for at, other in enumerate(earlier, 1):
        same = ir.Choose(number(0, 1), ir.Compare(BOOL, "==", other, item), int_const(1), int_const(0))
        count = ir.Arithmetic(number(0, at), "+", count, same)
    return count


def _ways(source: ir.Expression, size: ir.Expression, items: Sequence[ir.Expression]) -> ir.Expression:
    """A product of binomial coefficients. Each division is exact, as equal items come in a row."""
    ways, span = ir.Local("ways", INT, reassigned=True), source.span
    steps = [ir.Assign(ways, int_const(1))]
    for at, item in enumerate(items):
        taken, so_far = _earlier_copies(item, items[:at]), ir.Get(INT, ways)
        left = ir.Arithmetic(INT, "-", ir.BagCount(number(0, limits.BAG_COUNT), source, item), taken)
        place = ir.Arithmetic(number(1, at + 1), "+", taken, int_const(1))
        more = ir.Arithmetic(INT, "//", ir.Arithmetic(INT, "*", so_far, left, span=span), place)
        steps.append(ir.Assign(ways, _if(_is_among(size, at), INT, more, so_far)))
    positive = ir.Arithmetic(number(1, limits.INT_MAX), "max", ir.Get(INT, ways), int_const(1))
    return ir.Let(positive.type, tuple(steps), positive, span=span)


def check_selection(scope: Scope, tree: syntax.Binding) -> ir.Selection:
    """Adds the parameter to the scope."""
    context, name, span = scope.context, tree.name.name, tree.span
    try:
        source, sizes = _source_and_sizes(scope, tree)
    except Mistake:
        scope.locals[name] = None
        raise
    fields = [ir.Binding(ir.Local(name, innermost(sizes.type)), sizes, (), span=span)]
    size, type, is_bag = reference(fields[0].local), SetOf(innermost(source.type)), isinstance(source.type, BagOf)
    items: list[ir.Expression] = []
    for at in range(innermost(sizes.type).high):
        local, is_among, values = ir.Local(name, type.element), _is_among(size, at), as_set(context, source)
        item, tests = reference(local), []
        if items:
            values = ir.Combine(type, "&", values, _from_here_on(context, items[-1], type, int(not is_bag), span))
        if items and is_bag:
            held = ir.BagCount(number(0, limits.BAG_COUNT), source, item)
            is_left = ir.Compare(BOOL, ">", held, _earlier_copies(item, items))
            tests.append(_if(is_among, BOOL, is_left, ir.Const(BOOL, True)))
        fields.append(ir.Binding(local, _if(is_among, type, values, ir.Const(type, 1)), tuple(tests), span=span))
        items.append(item)
    value = scope.locals[name] = selected(source.type, size, items)
    filters = tuple(each(partial(scope.condition, test) for test in tree.filters))
    fields[-1] = replace(fields[-1], filters=(*fields[-1].filters, *filters))
    ways = _ways(source, size, items) if is_bag and items else None
    return ir.Selection(ir.Local(name, source.type), source, filters, fields[0], (*fields[1:],), value, ways, span=span)
