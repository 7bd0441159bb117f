"""The built-in names about collections and generators. Importing this module adds them."""

from dataclasses import replace
from functools import partial
from math import prod

from gamedef.dsl import ir, limits
from gamedef.dsl.checking import operators
from gamedef.dsl.checking.builtins import ANY_NUMBER, builtin
from gamedef.dsl.checking.coercion import (
    agree,
    as_number,
    as_set,
    bounds,
    convert,
    holds_sets,
    innermost,
    is_nothing,
    is_number,
    loop_over,
    member_type,
    mismatch,
    ordered,
    shared,
    truth,
)
from gamedef.dsl.checking.context import each
from gamedef.dsl.checking.expressions import chained
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.diagnostics import mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, TRUTH, BagOf, ListOf, Scalar, SetOf, Type, most_items, number, size_of

Tree = syntax.Expression
Bindings = tuple[ir.Binding, ...]


def _generator(scope: Scope, tree: Tree) -> tuple[Bindings, ir.Expression]:
    """A generator's parts. A bare collection is one that gives each of its items."""
    if not isinstance(tree, syntax.Generator):
        binding, item = loop_over(scope.source(tree))
        return (binding,), item
    if len(tree.bindings) > limits.NESTING:
        raise mistake("E502", f"a generator may have {limits.NESTING} `for`s", tree.span, "split it into `define`s")
    inner, bindings = scope.inner(), []
    scope.context.reach(scope.context.depth + len(tree.bindings))

    def bind(binding: syntax.Binding) -> ir.Expression:
        bindings.append(inner.binding(binding))
        return bindings[-1].source

    *_, element = each([*(partial(bind, binding) for binding in tree.bindings), partial(inner.value, tree.element)])
    return tuple(bindings), element


def _reduce(
    scope: Scope, span: Span, type: Type, operator: str, parts: tuple[Bindings, ir.Expression]
) -> ir.Expression:
    return scope.context.folder(ir.Reduce(type, operator, *parts, span=span))


def _or_none(type: Type, bindings: Bindings) -> Type:
    """The type of one item, given that there may be no item."""

    def gives_some(binding: ir.Binding) -> bool:
        source = binding.source
        if binding.filters or not isinstance(source, ir.Const) or isinstance(source.type, Scalar):
            return False
        return size_of(source.type, source.value) > 0

    return type.or_none() if isinstance(type, Scalar) and not all(map(gives_some, bindings)) else type


def _any_or_all(operator: str, scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    bindings, element = _generator(scope, tree)
    return _reduce(scope, span, BOOL, operator, (bindings, truth(scope.context, element)))


builtin("any(items)", 1)(partial(_any_or_all, "any"))
builtin("all(items)", 1)(partial(_any_or_all, "all"))


@builtin("count(items, value)", 1, 2)
def _count(scope: Scope, span: Span, tree: Tree, wanted: Tree | None = None) -> ir.Expression:
    context = scope.context
    if wanted:
        return _tally(scope, span, tree, wanted)
    if isinstance(tree, syntax.Generator):
        bindings, element = _generator(scope, tree)
        if isinstance(element.type, Scalar) and element.type.words is TRUTH:
            help = f"to count where it holds, write `count({bindings[-1].local.name} for … if {element.span.text})`"
            raise mistake("E304", "`count` counts items, true or not", element.span, help)
    else:
        value = scope.keys_of(scope.raw(tree))
        if is_number(value.type) or value.type == BOOL:
            raise mismatch(value, "a set, a bag or a list")
        if not isinstance(value, ir.Range):
            value = as_set(context, value) if isinstance(value.type, Scalar) else value
            return context.folder(ir.Size(number(0, most_items(value.type)), value))
        bindings = (loop_over(value)[0],)
    most = min(prod(most_items(binding.source.type) for binding in bindings), limits.INT_MAX)
    return _reduce(scope, span, number(0, most), "count", (bindings, ir.Const(BOOL, True)))


def _item_and_collection(scope: Scope, tree: Tree, wanted: Tree) -> tuple[ir.Expression, ir.Expression]:
    collection, value = scope.values([tree, wanted])
    if isinstance(collection.type, Scalar) or holds_sets(collection.type):
        raise mismatch(collection, "a bag or a list of single values")
    if not isinstance(value.type, Scalar):
        raise mismatch(value, "a single value")
    value, collection = agree(scope.context, [value, collection], "look for {0} in {1}")
    element = innermost(collection.type)
    return convert(scope.context, value, element.or_none()) if is_nothing(value.type) else value, collection


def _tally(scope: Scope, span: Span, tree: Tree, wanted: Tree) -> ir.Expression:
    value, collection = _item_and_collection(scope, tree, wanted)
    if is_nothing(collection.type):
        return ir.Const(number(0, 0), 0)
    if isinstance(collection.type, BagOf):
        return scope.context.folder(ir.Tally(number(0, limits.BAG_COUNT), collection, value))
    binding, item = loop_over(collection)

    def count(one: ir.Expression) -> ir.Expression:
        matching = replace(binding, filters=(ir.Compare(BOOL, "==", item, one),))
        return _reduce(scope, span, number(0, most_items(collection.type)), "count", ((matching,), item))

    return shared(value, count)


@builtin("sum(numbers)", 1)
def _sum(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    bindings, element = _generator(scope, tree)
    if is_nothing(element.type) and not innermost(element.type).optional:
        return ir.Const(number(0, 0), 0)
    return _reduce(scope, span, INT, "sum", (bindings, as_number(scope.context, element, "be added")))


def _extreme(operator: str, scope: Scope, span: Span, *trees: Tree) -> ir.Expression:
    if len(trees) > 1:
        values = agree(scope.context, scope.values(trees), operators.COMPARE)
        return chained(scope.context, values, [operator] * (len(trees) - 1), operators.extreme)
    bindings, element = _generator(scope, trees[0])
    if is_nothing(element.type) and not innermost(element.type).optional:
        return ir.Const(bounds(element).or_none(), None)
    element = ordered(scope.context, element)
    return _reduce(scope, span, _or_none(element.type, bindings), operator, (bindings, element))


builtin("min(items)", 1, ANY_NUMBER)(partial(_extreme, "min"))
builtin("max(items)", 1, ANY_NUMBER)(partial(_extreme, "max"))


@builtin("abs(number)", 1)
def _abs(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    context = scope.context

    def magnitude(value: ir.Expression) -> ir.Expression:
        negated = operators.arithmetic(context, "-", ir.Const(number(0, 0), 0), value, span)
        greater = operators.interval("max", bounds(value), bounds(negated))
        return context.folder(ir.Arithmetic(replace(greater, low=max(greater.low, 0)), "max", value, negated))

    return shared(as_number(context, scope.value(tree)), magnitude)


@builtin("first(items)", 1)
def _first(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    bindings, element = _generator(scope, tree)
    return _reduce(scope, span, _or_none(element.type, bindings), "first", (bindings, element))


def _list(value: ir.Expression) -> ListOf:
    if not isinstance(value.type, ListOf):
        raise mismatch(value, "a list", "only a list keeps its order; `min(…)` and `max(…)` take a set's ends")
    return value.type


@builtin("top(list)", 1)
def _top(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    context, value = scope.context, scope.value(tree)
    type = _list(value)
    element = type.element.or_none() if isinstance(type.element, Scalar) else type.element

    def last(items: ir.Expression) -> ir.Expression:
        size = context.folder(ir.Size(number(0, type.longest), items))
        at = operators.arithmetic(context, "-", size, ir.Const(number(1, 1), 1), span)
        return context.folder(ir.Item(element, items, at))

    return last(value) if isinstance(value, ir.Read) and not value.indexes else shared(value, last)


@builtin("index(list, value)", 2)
def _index(scope: Scope, span: Span, tree: Tree, wanted: Tree) -> ir.Expression:
    context = scope.context
    value, collection = _item_and_collection(scope, tree, wanted)
    type = _list(collection)
    places = number(0, max(type.longest - 1, 0))
    if is_nothing(type):
        return ir.Const(places.or_none(), None)

    def search(items: ir.Expression, one: ir.Expression) -> ir.Expression:
        size = context.folder(ir.Size(number(0, type.longest), items))
        last = operators.arithmetic(context, "-", size, ir.Const(number(1, 1), 1), span)
        binding, at = loop_over(context.folder(ir.Range(ListOf(places, places.size), ir.Const(places, 0), last)))
        found = ir.Compare(BOOL, "==", ir.Item(innermost(type).or_none(), items, at), one)
        return _reduce(scope, span, places.or_none(), "first", ((replace(binding, filters=(found,)),), at))

    return shared(collection, lambda items: shared(value, partial(search, items)))


@builtin("set(items)", 1)
def _set(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    if isinstance(tree, syntax.Generator):
        return _union(scope, span, tree)
    return as_set(scope.context, scope.value(tree))


@builtin("union(sets)", 1)
def _union(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    bindings, element = _generator(scope, tree)
    if not isinstance(element.type, Scalar):
        element = as_set(scope.context, element)
        return _reduce(scope, span, element.type, "union", (bindings, element))
    member = member_type(element.type, element.span)
    return _reduce(scope, span, SetOf(member), "set", (bindings, convert(scope.context, element, member.or_none())))


@builtin("bag(items)", 1)
def _bag(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    context = scope.context
    if not isinstance(tree, syntax.Generator):
        value = scope.value(tree)
        return convert(context, value, BagOf(member_type(innermost(value.type), value.span)))
    bindings, element = _generator(scope, tree)
    while not isinstance(element.type, Scalar):
        binding, element = loop_over(element)
        bindings += (binding,)
    member = member_type(element.type, element.span)
    return _reduce(scope, span, BagOf(member), "bag", (bindings, convert(context, element, member.or_none())))


@builtin("best(key for x in items)", 1)
def _best(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    if not isinstance(tree, syntax.Generator):
        raise mistake("E304", "`best` takes a generator", tree.span, "write it as `best(score[p] for p in players)`")
    bindings, key = _generator(scope, tree)
    chosen = bindings[0].local.type
    if not isinstance(chosen, Scalar) or chosen.size > limits.VALUES:
        help = "run its first `for` over single values with bounds"
        raise mistake("E310", "`best` gives a set, which cannot hold these items", bindings[0].source.span, help)
    return _reduce(scope, span, SetOf(chosen.required()), "best", (bindings, ordered(scope.context, key)))
