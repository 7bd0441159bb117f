"""The built-in names about collections, generators and numbers."""

from dataclasses import replace
from functools import partial
from math import prod

from gamedef.dsl import ir, limits
from gamedef.dsl.checking import operators
from gamedef.dsl.checking.builders import evaluate_once, int_const, loop_over
from gamedef.dsl.checking.coercion import adapt_all, as_condition, as_number, as_ordered, as_set, convert
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.type_errors import Operation, mismatch, not_single
from gamedef.dsl.checking.type_rules import holds_sets, innermost, is_nothing, is_number, member_type
from gamedef.dsl.diagnostics import each, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, TRUTH, BagOf, ListOf, Scalar, SetOf, Type, max_items, number, size_of

Tree = syntax.Expression
Bindings = tuple[ir.Binding, ...]


def _check_generator(scope: Scope, tree: Tree) -> tuple[Bindings, ir.Expression]:
    """The bindings and the element of a generator. A bare collection `xs` stands for `x for x in xs`."""
    if not isinstance(tree, syntax.Generator):
        binding, item = loop_over(scope.iterable(tree))
        return (binding,), item
    if len(tree.bindings) > limits.NESTING:
        raise mistake("E502", f"a generator may have {limits.NESTING} `for`s", tree.span, "split it into `define`s")
    inner, bindings = scope.nested(), []
    scope.context.nesting.reserve(len(tree.bindings))

    def bind(binding: syntax.Binding) -> ir.Expression:
        bindings.append(inner.binding(binding))
        return bindings[-1].source

    *_, element = each([*(partial(bind, binding) for binding in tree.bindings), partial(inner.value, tree.element)])
    return tuple(bindings), element


def _reduce(scope: Scope, span: Span, type: Type, name: str, bindings: Bindings, item: ir.Expression) -> ir.Expression:
    return scope.context.fold(ir.Reduce(type, name, bindings, item, span=span))


def _optional_if_empty(type: Type, bindings: Bindings) -> Type:
    """The type of an item of a generator, with `none` unless the generator is sure to give an item."""

    def is_nonempty(binding: ir.Binding) -> bool:
        source = binding.source
        if binding.filters or not isinstance(source, ir.Const) or isinstance(source.type, Scalar):
            return False
        return size_of(source.type, source.value) > 0

    return type.or_none() if isinstance(type, Scalar) and not all(map(is_nonempty, bindings)) else type


def any_or_all(operator: str, scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    bindings, element = _check_generator(scope, tree)
    return _reduce(scope, span, BOOL, operator, bindings, as_condition(scope.context, element))


def count(scope: Scope, span: Span, tree: Tree, wanted: Tree | None = None) -> ir.Expression:
    context = scope.context
    if wanted:
        return _count_value(scope, span, tree, wanted)
    if isinstance(tree, syntax.Generator):
        bindings, element = _check_generator(scope, tree)
        if isinstance(element.type, Scalar) and element.type.words is TRUTH:
            help = f"to count where it holds, write `count({bindings[-1].local.name} for … if {element.span.text})`"
            raise mistake("E304", "`count` counts items, true or not", element.span, help)
    else:
        collection = scope.value_or_range(tree)
        if is_number(collection.type) or collection.type == BOOL:
            raise mismatch(collection, "a set, a bag or a list")
        if not isinstance(collection, ir.Range):
            collection = as_set(context, collection) if isinstance(collection.type, Scalar) else collection
            return context.fold(ir.Size(number(0, max_items(collection.type)), collection))
        bindings = (loop_over(collection)[0],)
    max_count = min(prod(max_items(binding.source.type) for binding in bindings), limits.INT_MAX)
    return _reduce(scope, span, number(0, max_count), "count", bindings, ir.Const(BOOL, True))


def _item_and_collection(scope: Scope, tree: Tree, wanted: Tree) -> tuple[ir.Expression, ir.Expression]:
    collection, value = scope.values([tree, wanted])
    if isinstance(collection.type, Scalar) or holds_sets(collection.type):
        raise mismatch(collection, "a bag or a list of single values")
    if not isinstance(value.type, Scalar):
        raise not_single(value)
    value, collection = adapt_all(scope.context, [value, collection], Operation.SEARCH)
    element = innermost(collection.type)
    return convert(scope.context, value, element.or_none()) if is_nothing(value.type) else value, collection


def _count_value(scope: Scope, span: Span, tree: Tree, wanted: Tree) -> ir.Expression:
    value, collection = _item_and_collection(scope, tree, wanted)
    if is_nothing(collection.type):
        return int_const(0)
    if isinstance(collection.type, BagOf):
        return scope.context.fold(ir.BagCount(number(0, limits.BAG_COUNT), collection, value))
    binding, item = loop_over(collection)

    def count_equal(one: ir.Expression) -> ir.Expression:
        matching = replace(binding, filters=(ir.Compare(BOOL, "==", item, one),))
        return _reduce(scope, span, number(0, max_items(collection.type)), "count", (matching,), item)

    return evaluate_once(value, count_equal)


def sum_(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    bindings, element = _check_generator(scope, tree)
    if is_nothing(element.type) and not innermost(element.type).optional:  # an item of `{}`
        return int_const(0)
    return _reduce(scope, span, INT, "sum", bindings, as_number(scope.context, element, "be added"))


def min_or_max(operator: str, scope: Scope, span: Span, *trees: Tree) -> ir.Expression:
    if len(trees) > 1:
        values = adapt_all(scope.context, scope.values(trees), Operation.COMPARE)
        return operators.chain(scope.context, values, [operator] * (len(trees) - 1), operators.min_or_max)
    bindings, element = _check_generator(scope, trees[0])
    if is_nothing(element.type) and not innermost(element.type).optional:  # an item of `{}`
        return ir.Const(innermost(element.type).or_none(), None)
    element = as_ordered(scope.context, element)
    return _reduce(scope, span, _optional_if_empty(element.type, bindings), operator, bindings, element)


def abs_(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    context = scope.context

    def magnitude(value: ir.Expression) -> ir.Expression:
        negated = operators.arithmetic(context, "-", int_const(0), value, span)
        greater = operators.interval("max", innermost(value.type), innermost(negated.type))
        return context.fold(ir.Arithmetic(replace(greater, low=max(greater.low, 0)), "max", value, negated))

    return evaluate_once(as_number(context, scope.value(tree)), magnitude)


def first(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    bindings, element = _check_generator(scope, tree)
    return _reduce(scope, span, _optional_if_empty(element.type, bindings), "first", bindings, element)


def _list_type(value: ir.Expression) -> ListOf:
    if not isinstance(value.type, ListOf):
        raise mismatch(value, "a list", "only a list keeps its order; `min(…)` and `max(…)` take a set's ends")
    return value.type


def _last_index(context: Context, items: ir.Expression, span: Span) -> ir.Expression:
    size = context.fold(ir.Size(number(0, max_items(items.type)), items))
    return operators.arithmetic(context, "-", size, int_const(1), span)


def top(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    context, value = scope.context, scope.value(tree)
    type = _list_type(value)
    element = type.element.or_none() if isinstance(type.element, Scalar) else type.element

    def last_item(items: ir.Expression) -> ir.Expression:
        return context.fold(ir.Item(element, items, _last_index(context, items, span)))

    return last_item(value) if isinstance(value, ir.Read) and not value.indexes else evaluate_once(value, last_item)


def index(scope: Scope, span: Span, tree: Tree, wanted: Tree) -> ir.Expression:
    context = scope.context
    value, collection = _item_and_collection(scope, tree, wanted)
    type = _list_type(collection)
    places = number(0, max(type.longest - 1, 0))
    if is_nothing(type):
        return ir.Const(places.or_none(), None)

    def search(items: ir.Expression, one: ir.Expression) -> ir.Expression:
        last = _last_index(context, items, span)
        binding, at = loop_over(context.fold(ir.Range(ListOf(places, places.size), ir.Const(places, 0), last)))
        found = ir.Compare(BOOL, "==", ir.Item(innermost(type).or_none(), items, at), one)
        return _reduce(scope, span, places.or_none(), "first", (replace(binding, filters=(found,)),), at)

    return evaluate_once(collection, lambda items: evaluate_once(value, partial(search, items)))


def set_(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    if isinstance(tree, syntax.Generator):
        return union(scope, span, tree)
    return as_set(scope.context, scope.value(tree))


def union(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    bindings, element = _check_generator(scope, tree)
    if not isinstance(element.type, Scalar):
        element = as_set(scope.context, element)
        return _reduce(scope, span, element.type, "union", bindings, element)
    member = member_type(element.type, element.span)
    return _reduce(scope, span, SetOf(member), "set", bindings, convert(scope.context, element, member.or_none()))


def bag(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    context = scope.context
    if not isinstance(tree, syntax.Generator):
        value = scope.value(tree)
        return convert(context, value, BagOf(member_type(innermost(value.type), value.span)))
    bindings, element = _check_generator(scope, tree)
    while not isinstance(element.type, Scalar):
        binding, element = loop_over(element)
        bindings += (binding,)
    member = member_type(element.type, element.span)
    return _reduce(scope, span, BagOf(member), "bag", bindings, convert(context, element, member.or_none()))


def list_(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    bindings, element = _check_generator(scope, tree)
    if isinstance(element.type, BagOf | ListOf):
        raise mismatch(element, "a single value or a set", "add a `for` that goes through its items")
    longest = min(prod(max_items(binding.source.type) for binding in bindings), limits.VALUES)
    return _reduce(scope, span, ListOf(element.type, longest), "list", bindings, element)


def some(scope: Scope, span: Span, *trees: Tree) -> ir.Expression:
    """Where it is allowed, `selections.py` checks it, and it never comes here."""
    message = "`some` can only be the whole source of an action's last parameter"
    help = "let a player or chance pick them, in an action such as `{with: 'cards in some(hand[me], 3)'}`"
    if len(trees) == 1:
        help = "to test whether some item is true, use `any(…)`"
    raise mistake("E440", message, span, help)


def best(scope: Scope, span: Span, tree: Tree) -> ir.Expression:
    if not isinstance(tree, syntax.Generator):
        raise mistake("E304", "`best` takes a generator", tree.span, "write it as `best(score[p] for p in players)`")
    bindings, key = _check_generator(scope, tree)
    chosen = bindings[0].local.type
    if not isinstance(chosen, Scalar) or chosen.size > limits.VALUES:
        help = "run its first `for` over single values with bounds"
        raise mistake("E310", "`best` gives a set, which cannot hold these items", bindings[0].source.span, help)
    return _reduce(scope, span, SetOf(chosen.required()), "best", bindings, as_ordered(scope.context, key))
