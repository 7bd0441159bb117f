"""Lists of words and ranges of numbers, and the types that they make."""

import re
from collections.abc import Sequence
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.coercion import MIX, agree, common, innermost, is_number
from gamedef.dsl.checking.context import Context, Declared, Name, each, excerpt, items, poisoned
from gamedef.dsl.checking.scope import constant
from gamedef.dsl.diagnostics import Diagnostic, Mistake, listing, mistake, nearest, suggest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.reading import nodes
from gamedef.dsl.reading.nodes import Node, Text
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, NOTHING, Scalar, SetOf, Words, describe, members, number, word_type

REPEATED = re.compile(r"(.*\S)\s+[x×]\s?(\d{1,9})\s*")
BUILT_IN = ("bool", "int", "player", "cell", "piece", "kind", "direction")
BUILT_IN_SETS = ("players", "cells", "directions", "orthogonal", "diagonal")
WHOLES = ("a pack", "a die", "a type")
Listed = tuple[syntax.Expression, int]  # an item, and how many times it is there


def listed(node: Node, repeats: bool = False) -> list[Listed]:
    """A YAML list's items, or one expression."""

    def item(part: Node) -> Listed:
        if repeats and isinstance(part, Text) and (found := REPEATED.fullmatch(part.text)):
            return parse_expression(excerpt(part, 0, found.end(1))), int(found[2])
        return parse_expression(part), 1

    found = each(partial(item, part) for part in items(node))
    if not isinstance(node, nodes.Sequence) and isinstance(only := found[0][0], syntax.ListOf | syntax.SetOf):
        return [(tree, 1) for tree in only.items]
    return found


def number_range(context: Context, source: Node | syntax.Expression) -> Scalar:
    tree = source if isinstance(source, syntax.Expression) else parse_expression(source)
    if not isinstance(tree, syntax.Range):
        raise mistake("E402", "a range is wanted here", tree.span, "write it as `1..6`")
    low, high = each(partial(constant, context, end, INT) for end in (tree.first, tree.last))
    if low.value > high.value:
        raise mistake("E402", f"the range {low.value}..{high.value} is empty", tree.span, "put the lower end first")
    return number(low.value, high.value)


def built_in_type(context: Context, name: str, span: Span) -> Scalar:
    if name in ("cell", "direction"):
        context.board(span)
        return context.cell_type if name == "cell" else context.direction_type
    if name in ("piece", "kind"):
        return context.piece_type if name == "piece" else context.kind_type
    return {"bool": BOOL, "int": INT, "player": context.player_type}[name]


def _type_called(context: Context, alias: str, name: str, span: Span) -> Declared | None:
    """The type that the list for `name` stands for, if its one word is a type's name."""
    if alias in context.types and not (alias == name and context.types[name] in context.pending):
        context.used.add(alias)
        return context.types[alias]()
    if not alias or alias in context.names:
        return None
    if alias in BUILT_IN:
        return Declared(built_in_type(context, alias, span))
    if span.text == alias and alias in BUILT_IN_SETS:
        every = constant(context, syntax.Name(span, alias))
        return Declared(innermost(every.type), tuple(_items(every)))
    others = [other for other in [*BUILT_IN, *context.types] if context.types.get(other) not in context.pending]
    if span.text == alias and not context.word(alias, span) and (close := nearest(alias, others)):
        help = f"did you mean `{close}`? A list of one new word is `[{alias}]`"
        raise mistake("E404", f"there is no type `{alias}`", span, help)
    return None


def type_of_list(context: Context, written: Sequence[Listed], name: str, span: Span, fresh: bool = False) -> Declared:
    """The type of a list's items. With `fresh`, no word may exist already."""
    alias = only.name if len(written) == 1 and isinstance(only := written[0][0], syntax.Name) and not fresh else ""
    if known := _type_called(context, alias, name, span):
        values = tuple(dict.fromkeys(known.values or _within_limit(known.type, span).values))
        if not values:
            raise mistake("E402", f"`{name}` has no values", span, f"the type `{alias}` has none in this game")
        if len(values) * written[0][1] > limits.VALUES:
            raise too_many(span)
        context.folder.count(len(values) * written[0][1], span)
        return Declared(known.type, values * written[0][1])
    type, groups = values_of(context, [tree for tree, _ in written], name, fresh)
    if sum(len(group) * copies for group, (_, copies) in zip(groups, written, strict=True)) > limits.VALUES:
        raise too_many(span)
    context.folder.count(sum(copies for _, copies in written), span)
    values = tuple(value for group, (_, copies) in zip(groups, written, strict=True) for value in group * copies)
    if not values:
        raise mistake("E402", f"`{name}` has no values", span, "list at least one")
    return Declared(type, values)


def _within_limit(type: Scalar, span: Span) -> Scalar:
    if type.size > limits.VALUES:
        raise too_many(span)
    return type


def too_many(span: Span) -> Mistake:
    return mistake("E500", f"a type, a list or a table may have {limits.VALUES:,} values", span, "use fewer")


def values_of(
    context: Context, trees: Sequence[syntax.Expression], name: str, fresh: bool = False
) -> tuple[Scalar, list[list[int]]]:
    """One type for all the items, made if its words are new, and the values of each item."""
    new = [tree for tree in trees if isinstance(tree, syntax.Name) and _is_new(context, tree, trees, fresh)]
    unknown = set(new)
    try:
        found = each(partial(constant, context, tree) for tree in trees if tree not in unknown)
        if sum(len(_items(value)) for value in found) + len(new) > limits.VALUES:
            raise too_many(trees[0].span.to(trees[-1].span))
        if new:
            return _make_type(
                context, trees, dict(zip((t for t in trees if t not in unknown), found, strict=True)), name
            )
    except Mistake:
        for tree in new:
            context.names.setdefault(tree.name, Name("a word", tree.span, poisoned, word=True))
        raise
    if not found:
        return NOTHING, []
    found = [value for value in agree(context, found, MIX) if isinstance(value, ir.Const)]
    type = common(context, [ir.Const(innermost(value.type), None, span=value.span) for value in found], MIX)
    groups = [_items(value) for value in found]
    assert isinstance(type, Scalar)
    everything = [value for group in groups for value in group]
    if type.words is None:
        return number(min(everything, default=0), max(everything, default=-1)), groups
    return Scalar(type.words, 0, max(type.high, word_type(type.words).high if _is_piece(context, type) else 0)), groups


def _is_piece(context: Context, type: Scalar) -> bool:
    return type.words is context.piece_type.words


def _is_new(context: Context, tree: syntax.Name, fellows: Sequence[syntax.Expression], fresh: bool) -> bool:
    known = context.names.get(tree.name)
    if known and not known.word:
        # An option among numbers is a number. Among words it would be one more, and its name is reported as taken.
        return all(isinstance(fellow, syntax.Name) for fellow in fellows) and not (len(fellows) == 1 and not fresh)
    return fresh or context.word(tree.name, tree.span) is None


def _items(value: ir.Const) -> list[int]:
    found = [value.value] if isinstance(value.type, Scalar) else list(members(value.type, value.value))
    if None in found or not isinstance(value.type, Scalar) and isinstance(value.type.element, SetOf):
        help = "`none` is reserved: choose another word, such as `off`" if None in found else "list words or numbers"
        raise mistake("E402", f"{describe(value.type)} cannot be listed here", value.span, help)
    return found


def _make_type(
    context: Context, trees: Sequence[syntax.Expression], known: dict[syntax.Expression, ir.Const], name: str
) -> tuple[Scalar, list[list[int]]]:
    new = [tree for tree in trees if isinstance(tree, syntax.Name) and tree not in known]
    old = [value for value in known.values() if not is_number(innermost(value.type))]
    if old:
        raise _mixed(context, new, old)
    for tree in new:
        if len(trees) > 1 and tree.name != name and (whole := context.names.get(tree.name)) and whole.kind in WHOLES:
            message = f"`{tree.name}` is {whole.kind}, and cannot be one word of `{name}`"
            raise mistake("E201", message, tree.span, "a type cannot be added to: list each value, or rename the word")
    labels = {tree: [str(item) for item in _items(value)] for tree, value in known.items()}
    labels |= {tree: [tree.name] for tree in new}
    spelled = [labels[tree] for tree in trees]
    words = Words(name, tuple(dict.fromkeys(label for group in spelled for label in group)))
    type = word_type(words)
    firsts = {tree.name: tree for tree in reversed(new)}.values()
    each(
        partial(context.declare_word, t.name, t.span, f"a value of `{name}`", type, words.index[t.name]) for t in firsts
    )
    return type, [[words.index[label] for label in group] for group in spelled]


def _mixed(context: Context, new: list[syntax.Name], old: list[ir.Const]) -> Mistake:
    type = innermost(old[0].type)
    assert type.words
    rule = "the words of one list are all new, or all of one type"
    if len(old) < len({tree.name for tree in new}):
        message = f"`{old[0].span.text}` is {describe(type)}, and the other words here are new"
        return mistake("E403", message, old[0].span, "rename it", [rule])
    wrong: list[Diagnostic] = []
    for tree in {tree.name: tree for tree in reversed(new)}.values():
        choices = context.shape().extent if context.is_cell(type) else f"choose from {listing(type.words.labels)}"
        help = suggest(tree.name, () if context.is_cell(type) else type.words.labels, choices)
        wrong += mistake("E403", f"`{tree.name}` is not {describe(type)}", tree.span, help, [rule]).diagnostics
    return Mistake(*wrong)
