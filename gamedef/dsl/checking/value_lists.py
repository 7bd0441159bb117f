"""Types that are written as a list of values or a range of numbers.

A list of names that do not exist yet makes a new type, and declares each name as a word of it.
"""

import re
from collections.abc import Sequence
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.coercion import adapt_all, common_type
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import DeclaredType, Kind, Symbol, SymbolTable
from gamedef.dsl.checking.type_errors import Operation
from gamedef.dsl.checking.type_rules import holds_sets, innermost, is_number, values_in
from gamedef.dsl.diagnostics import Diagnostic, Mistake, each, listing, mistake, nearest, suggest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.reading import nodes
from gamedef.dsl.reading.nodes import Node, Text, excerpt, items
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, NOTHING, Scalar, Words, describe, number, word_type

REPEATED = re.compile(r"(.*\S)\s+[x×]\s?(\d+)\s*")  # as in `joker x2`
BUILT_IN_TYPES = ("bool", "int", "player", "cell", "piece", "kind", "direction")
BUILT_IN_SETS = ("players", "cells", "directions", "orthogonal", "diagonal")
ListItem = tuple[syntax.Expression, int]  # an item, and its number of copies


def repeated(node: Node) -> ListItem | None:
    """The item and its copies, if the node ends in `x3` or the like."""
    if not isinstance(node, Text) or not (found := REPEATED.fullmatch(node.text)):
        return None
    copies = int(found[2].lstrip("0")[:10] or 0)  # any more digits are past the limit too
    return parse_expression(excerpt(node, 0, found.end(1))), copies


def parse_list(node: Node, repeats: bool = False) -> list[ListItem]:
    """The items of a YAML list or of a list expression. With `repeats`, an item may end in `x3` and the like."""

    def item(part: Node) -> ListItem:
        return repeats and repeated(part) or (parse_expression(part), 1)

    found = each(partial(item, part) for part in items(node))
    if not isinstance(node, nodes.Sequence) and isinstance(only := found[0][0], syntax.ListOf | syntax.SetOf):
        return [(tree, 1) for tree in only.items]
    return found


def number_range(scope: Scope, tree: syntax.Expression) -> Scalar:
    if not isinstance(tree, syntax.Range):
        raise mistake("E402", "a range is wanted here", tree.span, "write it as `1..6`")
    low, high = each(partial(scope.constant, end, INT) for end in (tree.first, tree.last))
    if low.value > high.value:
        raise mistake("E402", f"the range {low.value}..{high.value} is empty", tree.span, "put the lower end first")
    return number(low.value, high.value)


def built_in_type(symbols: SymbolTable, name: str, span: Span) -> Scalar:
    if name in ("cell", "direction"):
        symbols.require_board(span)
        return symbols.cell_type if name == "cell" else symbols.direction_type
    if name in ("piece", "kind"):
        return symbols.piece_type if name == "piece" else symbols.kind_type
    return {"bool": BOOL, "int": INT, "player": symbols.player_type}[name]


def _aliased_type(scope: Scope, alias: str, name: str, span: Span) -> DeclaredType | None:
    """The type that `alias`, the only item in the list for `name`, is the name of. None if it is a plain value."""
    symbols, pending = scope.symbols, scope.context.nesting.declarations
    if alias in symbols.types and not (alias == name and symbols.types[name] in pending):
        symbols.used.add(alias)
        return symbols.types[alias]()
    if not alias or alias in symbols.names:
        return None
    if alias in BUILT_IN_TYPES:
        return DeclaredType(built_in_type(symbols, alias, span))
    if span.text == alias and alias in BUILT_IN_SETS:
        every = scope.constant(syntax.Name(span, alias))
        return DeclaredType(innermost(every.type), tuple(_items(every)))
    others = [other for other in [*BUILT_IN_TYPES, *symbols.types] if symbols.types.get(other) not in pending]
    if span.text == alias and not symbols.word_named(alias, span) and (close := nearest(alias, others)):
        help = f"did you mean `{close}`? A list of one new word is `[{alias}]`"
        raise mistake("E404", f"there is no type `{alias}`", span, help)
    return None


def type_of_list(scope: Scope, written: list[ListItem], name: str, span: Span, all_new: bool = False) -> DeclaredType:
    """The type and values of the list that is declared as `name`. With `all_new`, no word may exist already."""
    alias = only.name if len(written) == 1 and isinstance(only := written[0][0], syntax.Name) and not all_new else ""
    if known := _aliased_type(scope, alias, name, span):
        if not known.values:
            check_value_count(known.type.size, span)
        values = tuple(dict.fromkeys(known.values or known.type.values))
        if not values:
            raise mistake("E402", f"`{name}` has no values", span, f"the type `{alias}` has none in this game")
        check_value_count(len(values) * written[0][1], span)
        scope.context.fold.count_values(len(values) * written[0][1], span)
        return DeclaredType(known.type, values * written[0][1])
    type, groups = values_of(scope, [tree for tree, _ in written], name, all_new)
    check_value_count(sum(len(group) * copies for group, (_, copies) in zip(groups, written, strict=True)), span)
    scope.context.fold.count_values(sum(copies for _, copies in written), span)
    values = tuple(value for group, (_, copies) in zip(groups, written, strict=True) for value in group * copies)
    if not values:
        raise mistake("E402", f"`{name}` has no values", span, "list at least one")
    return DeclaredType(type, values)


def check_value_count(count: int, span: Span) -> None:
    if count > limits.VALUES:
        raise mistake("E500", f"a type, a list or a table may have {limits.VALUES:,} values", span, "use fewer")


def values_of(
    scope: Scope, trees: Sequence[syntax.Expression], name: str, all_new: bool = False
) -> tuple[Scalar, list[list[int]]]:
    """One type for all the items, and each item's values: a range has several. New words make the type `name`."""
    if not trees:
        return NOTHING, []
    new = [tree for tree in trees if isinstance(tree, syntax.Name) and _is_new(scope.symbols, tree, trees, all_new)]
    new_trees = set(new)
    others = [tree for tree in trees if tree not in new_trees]
    try:
        found = each(partial(scope.constant, tree) for tree in others)
        check_value_count(sum(len(_items(value)) for value in found) + len(new), trees[0].span.to(trees[-1].span))
        if new:
            return _make_type(scope.symbols, trees, dict(zip(others, found, strict=True)), name)
    except Mistake:
        for tree in new:
            scope.symbols.names.setdefault(tree.name, Symbol(Kind.INVALID_WORD, tree.span))
        raise
    found = [value for value in adapt_all(scope.context, found, Operation.MIX) if isinstance(value, ir.Const)]
    elements = [ir.Const(innermost(value.type), None, span=value.span) for value in found]
    type = common_type(scope.context, elements, Operation.MIX)
    groups = [_items(value) for value in found]
    assert isinstance(type, Scalar)
    numbers = [value for group in groups for value in group]
    if type.words is None:
        return number(min(numbers, default=0), max(numbers, default=-1)), groups
    if type.words is scope.symbols.piece_type.words:  # a neutral piece alone has a narrower type
        return Scalar(type.words, 0, max(type.high, scope.symbols.piece_type.high)), groups
    return Scalar(type.words, 0, max(type.high, 0)), groups


def _is_new(symbols: SymbolTable, tree: syntax.Name, siblings: Sequence[syntax.Expression], all_new: bool) -> bool:
    known = symbols.names.get(tree.name)
    if known and not known.is_word:
        # Among numbers, an option's name is its value. Among names it counts as a new word, and is reported as taken.
        return all(isinstance(sibling, syntax.Name) for sibling in siblings) and (len(siblings) > 1 or all_new)
    return all_new or symbols.word_named(tree.name, tree.span) is None


def _items(value: ir.Const) -> list[int]:
    found = values_in(value)
    if None in found or holds_sets(value.type):
        help = "`none` is reserved: choose another word, such as `off`" if None in found else "list words or numbers"
        raise mistake("E402", f"{describe(value.type)} cannot be listed here", value.span, help)
    return found


def _make_type(
    symbols: SymbolTable, trees: Sequence[syntax.Expression], known: dict[syntax.Expression, ir.Const], name: str
) -> tuple[Scalar, list[list[int]]]:
    new = [tree for tree in trees if isinstance(tree, syntax.Name) and tree not in known]
    old = [value for value in known.values() if not is_number(innermost(value.type))]
    if old:
        raise _mixed_words(symbols, new, old)
    for tree in new:
        kind = symbols.kind_of(tree.name)
        if len(trees) > 1 and tree.name != name and kind in (Kind.PACK, Kind.DIE, Kind.TYPE):
            message = f"`{tree.name}` is {kind.value}, and cannot be one word of `{name}`"
            raise mistake("E201", message, tree.span, "a type cannot be added to: list each value, or rename the word")
    labels = {tree: [str(item) for item in _items(value)] for tree, value in known.items()}
    labels |= {tree: [tree.name] for tree in new}
    spelled = [labels[tree] for tree in trees]
    words = Words(name, tuple(dict.fromkeys(label for group in spelled for label in group)))
    type = word_type(words)
    each(partial(symbols.declare_word, t.name, t.span, Kind.WORD, type, words.index[t.name]) for t in _distinct(new))
    return type, [[words.index[label] for label in group] for group in spelled]


def _distinct(names: list[syntax.Name]) -> list[syntax.Name]:
    """The first occurrence of each name."""
    return list({tree.name: tree for tree in reversed(names)}.values())


def _mixed_words(symbols: SymbolTable, new: list[syntax.Name], old: list[ir.Const]) -> Mistake:
    type = innermost(old[0].type)
    assert type.words
    rule = "the words of one list are all new, or all of one type"
    if len(old) < len(_distinct(new)):
        message = f"`{old[0].span.text}` is {describe(type)}, and the other words here are new"
        return mistake("E403", message, old[0].span, "rename it", [rule])
    errors: list[Diagnostic] = []
    for tree in _distinct(new):
        choices = symbols.board().extent if symbols.is_cell(type) else f"choose from {listing(type.words.labels)}"
        help = suggest(tree.name, () if symbols.is_cell(type) else type.words.labels, choices)
        errors += mistake("E403", f"`{tree.name}` is not {describe(type)}", tree.span, help, [rule]).diagnostics
    return Mistake(*errors)
