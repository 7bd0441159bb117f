"""Checks expressions. `check_expression` has a case for each kind of syntax tree."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, islice

from gamedef.dsl import ir, limits
from gamedef.dsl.checking import operators
from gamedef.dsl.checking.attributes import attribute, attribute_by_word
from gamedef.dsl.checking.builders import int_const, membership_check
from gamedef.dsl.checking.builtins.table import BUILTINS, Builtin
from gamedef.dsl.checking.coercion import adapt, adapt_all, as_number, as_set, common_type, convert, look_up, unify
from gamedef.dsl.checking.constructors import construct
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.names import resolve
from gamedef.dsl.checking.prelude import Define
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import TableLevel
from gamedef.dsl.checking.type_errors import Operation, mismatch, quoted
from gamedef.dsl.checking.type_rules import EMPTY_SET, innermost, is_number, member_type
from gamedef.dsl.diagnostics import Mistake, each, gather, mistake, shortened, with_errors_of
from gamedef.dsl.parsing import syntax
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, NONE, NOTHING, ListOf, Scalar, SetOf, Type, describe, number, word_type


def check_expression(scope: Scope, tree: syntax.Expression) -> ir.Expression:
    context = scope.context
    match tree:
        case syntax.Name():
            return _name(scope, tree)
        case syntax.Literal(value=None):
            return ir.Const(NONE, None)
        case syntax.Literal(value=int(value)):
            return ir.Const(BOOL, value) if isinstance(value, bool) else int_const(value)
        case syntax.Call():
            return _call(scope, tree)
        case syntax.Index():
            return _index(scope, tree)
        case syntax.Attribute(target=syntax.Name() as name) if resolve(scope, name) is BUILTINS["last"]:
            return scope.recursion.read_last(scope, tree.attribute)
        case syntax.Attribute():
            return attribute(scope, scope.value(tree.target), tree.attribute, tree.span)
        case syntax.Comparison():
            return _comparison(scope, tree)
        case syntax.Chain() if tree.operators[0] in ("and", "or"):
            return _logic(scope, tree.operators[0], tree.operands)
        case syntax.Chain():
            return operators.chain(context, scope.values(tree.operands), tree.operators, operators.binary)
        case syntax.Unary(operator="not"):
            return context.fold(ir.Not(BOOL, scope.condition(tree.operand)))
        case syntax.Unary():
            return operators.arithmetic(context, "-", int_const(0), scope.value(tree.operand), tree.span)
        case syntax.Range():
            first, last = scope.values([tree.first, tree.last])
            return operators.value_range(context, first, last, tree.span)
        case syntax.Conditional():
            return _conditional(scope, tree)
        case syntax.SetOf():
            return _set(scope, tree)
        case syntax.ListOf():
            return _list(scope, tree)
    # Only a generator is left. The built-ins that take one check it themselves.
    help = "wrap it in `any`, `all`, `count`, `sum`, `min`, `max`, `set`, `bag`, `list`, `union`, `first` or `best`"
    raise mistake("E304", "a generator cannot stand here", tree.span, help)


def _name(scope: Scope, tree: syntax.Name) -> ir.Expression:
    meaning = resolve(scope, tree)
    if isinstance(meaning, ir.Variable):
        return read_variable(scope, meaning, (), tree.span)
    if isinstance(meaning, Define | Builtin):
        return _call(scope, tree)
    return meaning


def invoke(scope: Scope, tree: syntax.Name | syntax.Call) -> ir.Expression | ir.Statement:
    """Checks a call, or the bare name of a `define` or built-in. A procedure call comes back as a statement."""
    try:
        return _invoke(scope, tree)
    except Mistake as error:
        if isinstance(tree, syntax.Call) and (swapped := _swapped_arguments(scope, tree, error)):
            raise swapped from None
        raise


def _swapped_arguments(scope: Scope, call: syntax.Call, error: Mistake) -> Mistake | None:
    """One error in place of several, if the call is sound with two of its arguments in each other's places."""
    context, found = scope.context, error.diagnostics
    if len(found) < 2 and not any(other.code == "E306" for other in found):  # a `define` may pass both on
        return None
    if not all(other.code.startswith("E3") or other.code == "E205" for other in found):
        return None
    for first, second in islice(combinations(range(len(call.arguments)), 2), context.swaps_left):
        arguments = list(call.arguments)
        arguments[first], arguments[second] = arguments[second], arguments[first]
        left, context.swaps_left = context.swaps_left - 1, 0  # the calls inside try no swaps of their own
        try:
            _invoke(scope, replace(call, arguments=tuple(arguments)))
        except Mistake:
            continue
        finally:
            context.swaps_left = left
        a, b = (shortened(call.arguments[at].span.text) for at in (first, second))
        written = ", ".join(" ".join(argument.span.text.split()) for argument in arguments)
        help = f"write `{shortened(f'{call.function.name}({written})', 100)}`"
        return mistake("E306", f"`{a}` and `{b}` are in each other's places", call.span, help)
    return None


def _invoke(scope: Scope, tree: syntax.Name | syntax.Call) -> ir.Expression | ir.Statement:
    name, arguments = (tree, ()) if isinstance(tree, syntax.Name) else (tree.function, tree.arguments)
    try:
        meaning = resolve(scope, name, called=isinstance(tree, syntax.Call))
    except Mistake as error:
        plain = (argument for argument in arguments if not isinstance(argument, syntax.Generator))
        raise with_errors_of(error, *(partial(scope.unrestricted, argument) for argument in plain)) from None
    if isinstance(meaning, Define):
        call = scope.recursion.call_define(scope, meaning, arguments, tree.span)
        if isinstance(call, ir.Call) and (call.function.writes_state or call.function.type is None):
            return ir.Do(call, span=tree.span)
        return call
    if isinstance(meaning, Builtin):
        return meaning.call(scope, arguments, tree.span)
    assert isinstance(tree, syntax.Call)
    return construct(scope, tree, meaning)


def _call(scope: Scope, tree: syntax.Name | syntax.Call) -> ir.Expression:
    """A call inside an expression, which must give a value and leave the state alone."""
    result = invoke(scope, tree)
    if isinstance(result, ir.Expression):
        return result
    name = tree.name if isinstance(tree, syntax.Name) else tree.function.name
    if isinstance(result, ir.Do) and not result.call.function.writes_state:
        raise mistake("E331", f"`{name}` gives no value", tree.span, "end each of its paths with `return …`")
    trace, change = [name], ir.children(result)[0] if isinstance(result, ir.Do) else result
    while isinstance(change, ir.Call) and not change.function.prelude:
        change = next(node for node in ir.walk(*change.function.body) if ir.writes(node))
        trace.append(change.function.name if isinstance(change, ir.Call) else change.span.text.split("\n")[0])
    notes = [" → ".join(f"`{step}`" for step in trace)] if len(trace) > 1 else []
    help = "call it in a `do`, as a whole statement or as the whole right side of a `let` or an assignment"
    raise mistake("E330", f"`{name}` changes the state, so it cannot be part of an expression", tree.span, help, notes)


def _set(scope: Scope, tree: syntax.SetOf) -> ir.Expression:
    context = scope.context
    values = adapt_all(context, scope.values(tree.items), Operation.MIX)
    if not values:
        return ir.Const(EMPTY_SET, 0)
    singles = [value for value in values if isinstance(value.type, Scalar)]
    parts = [as_set(context, value) for value in values if not isinstance(value.type, Scalar)]
    if singles:
        element = common_type(context, singles, Operation.MIX)
        type = SetOf(member_type(innermost(element), tree.span))
        fitted = tuple(convert(context, value, type.element.or_none()) for value in singles)
        parts.append(context.fold(ir.Make(type, fitted, span=tree.span)))
    return operators.chain(context, parts, ["|"] * (len(parts) - 1), operators.set_operation)


def _list(scope: Scope, tree: syntax.ListOf) -> ir.Expression:
    context, span = scope.context, tree.span
    values = adapt_all(context, scope.values(tree.items), Operation.MIX)
    if not values:
        return ir.Const(ListOf(NOTHING, 0), ())
    longest = sum(value.type.longest if isinstance(value.type, ListOf) else 1 for value in values)
    if longest > limits.VALUES:
        raise mistake("E500", f"this list has over {limits.VALUES:,} items", span, "shorten it")
    if all(isinstance(value.type, Scalar | SetOf) for value in values):
        element = common_type(context, values, Operation.MIX)
        assert isinstance(element, Scalar | SetOf)
        fitted = tuple(convert(context, value, element) for value in values)
        return context.fold(ir.Make(ListOf(element, len(fitted)), fitted, span=span))
    start = ir.Const(ListOf(NOTHING, 0), (), span=span)
    return operators.chain(context, [start, *values], ["+"] * len(values), operators.list_operation)


def _logic(scope: Scope, operator: str, operands: Sequence[syntax.Expression]) -> ir.Expression:
    """`and` or `or`. A constant operand is left out, unless it settles the result: then those after it are."""
    tests = []
    for test in each(partial(scope.condition, operand) for operand in operands):
        if not isinstance(test, ir.Const):
            tests.append(test)
        elif bool(test.value) == (operator == "or"):
            tests.append(test)
            break
    if len(tests) < 2:
        return tests[0] if tests else ir.Const(BOOL, operator == "and")
    return ir.Logic(BOOL, operator, tuple(tests))


def _comparison(scope: Scope, tree: syntax.Comparison) -> ir.Expression:
    context = scope.context
    if tree.operator not in ("in", "not in"):
        left, right = scope.values([tree.left, tree.right])
        return operators.compare(context, tree.operator, left, right, tree.span)
    left, right = each([lambda: scope.value(tree.left), lambda: scope.value_or_range(tree.right)])
    found = operators.contains(context, left, right, tree.span)
    return found if tree.operator == "in" else context.fold(ir.Not(BOOL, found))


def _conditional(scope: Scope, tree: syntax.Conditional) -> ir.Expression:
    then, test, otherwise = each(
        [lambda: scope.value(tree.then), lambda: scope.condition(tree.condition), lambda: scope.value(tree.otherwise)]
    )
    branches = unify(scope.context, [then, otherwise], Operation.CHOOSE)
    if isinstance(test, ir.Const):
        return branches[0 if test.value else 1]
    return ir.Choose(common_type(scope.context, branches, Operation.CHOOSE), test, *branches)


def _index(scope: Scope, tree: syntax.Index) -> ir.Expression:
    variable, indexes = indexed_variable(scope, tree)
    result: ir.Expression
    if variable and variable.per:
        count = len(variable.per)
        result = read_variable(scope, variable, indexes[:count], tree.span)
        keys = scope.values(indexes[count:])
    else:
        result, keys = gather(partial(scope.value_or_table, tree.target), partial(scope.values, tree.indexes))
    for key in keys:
        result = _item(scope.context, result, key, tree.span)
    return result


def indexed_variable(scope: Scope, tree: syntax.Expression) -> tuple[ir.Variable | None, list[syntax.Expression]]:
    """The variable at the root of `x[a, b]` or `x[a][b]`, if it is one, and all the indexes."""
    indexes: list[syntax.Expression] = []
    while isinstance(tree, syntax.Index):
        indexes[:0], tree = tree.indexes, tree.target
    meaning = resolve(scope, tree) if isinstance(tree, syntax.Name) else None
    return meaning if isinstance(meaning, ir.Variable) else None, indexes


def read_variable(scope: Scope, variable: ir.Variable, trees: Sequence[syntax.Expression], span: Span) -> ir.Read:
    if len(trees) != len(variable.per):
        nouns = [describe(type).split(" ", 1)[1] for type in variable.per]
        if not nouns:
            raise mistake("E305", f"`{variable.name}` takes no index", span, "give it a `per`, or drop the brackets")
        example = ", ".join("me" if noun == "player" else noun.upper() for noun in nouns)
        message = f"`{variable.name}` has an entry for each {' and '.join(nouns)}"
        raise mistake("E305", message, span, f"say which: `{variable.name}[{example}]`")
    values, purpose = scope.values(trees), f"be an index of `{variable.name}`"
    context, indexes = scope.context, []
    for value, type, allowed in zip(values, variable.per, context.state.allowed_indexes[variable], strict=True):
        index = convert(context, value, type, purpose)
        if allowed:
            index = look_up(context, membership_check(allowed, type, purpose), index, span=value.span)
        indexes.append(index)
    return ir.Read(variable.type, variable, tuple(indexes), span=span)


def _item(context: Context, target: ir.Expression, key: ir.Expression, span: Span) -> ir.Expression:
    if isinstance(target.type, ListOf):
        element: Type = target.type.element
        type = element.or_none() if isinstance(element, Scalar) else element
        return context.fold(ir.Item(type, target, as_number(context, key, "be an index"), span=span))
    if isinstance(target.type, Scalar) and target.type.words in context.symbols.card_attributes:
        return attribute_by_word(context, target, key, span)
    level = context.symbols.table_levels.get(target.type.words) if isinstance(target.type, Scalar) else None
    if level is None:
        message = f"{quoted(target)} is {describe(target.type)}, so it takes no index"
        help = "only tables, lists and variables with a `per` do; `first(…)` takes an item of a set or bag"
        if target.span.text == "team" and context.symbols.teams:
            help = f"write `{key.span.text}.team`"
        raise mistake("E305", message, span, help)
    keys = (target, _table_key(context, level, key))[-len(level.values.keys) :]
    return look_up(context, level.values, *keys, span=span)


def _table_key(context: Context, level: TableLevel, key: ir.Expression) -> ir.Expression:
    wanted = level.values.keys[-1]
    if isinstance(key.type, Scalar) and wanted.words is NOTHING.words:
        return key
    if isinstance(key.type, Scalar) and key.type.words and is_number(wanted):
        words = key.type.words
        numbered = {(at,): int(label) for at, label in enumerate(words.labels) if label.isdecimal()}
        if numbered:  # the table's keys are literal numbers, which stand for those words
            type = number(min(numbered.values()), max(numbered.values()))
            to_number = ir.LookupTable(level.values.name, (word_type(words),), type, numbered)
            return look_up(context, to_number, key, span=key.span)
    adapted = adapt(context, key, wanted.words)
    if adapted is None or not isinstance(key.type, Scalar) or key.type == NONE:
        raise mismatch(key, wanted, f"each key of `{level.values.name}` is {describe(wanted)}")
    return adapted
