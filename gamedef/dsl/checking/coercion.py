"""Which values may stand for which, made explicit."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.context import Context
from gamedef.dsl.diagnostics import Mistake, listing, mistake
from gamedef.dsl.operations import converter
from gamedef.dsl.program import Fault
from gamedef.dsl.source import Span
from gamedef.dsl.types import (
    BOOL,
    INT,
    NOTHING,
    TRUTH,
    BagOf,
    ListOf,
    Scalar,
    SetOf,
    Type,
    Words,
    blank,
    describe,
    members,
    pack,
    word_type,
)

EMPTY = SetOf(NOTHING)
MIX = "mix {0} with {1}"
AN_ITEM = "an item"  # of a bare collection; no name of an author's has a space


def innermost(type: Type) -> Scalar:
    while not isinstance(type, Scalar):
        type = type.element
    return type


def is_nothing(type: Type) -> bool:
    return innermost(type).words is NOTHING.words


def is_number(type: Type) -> bool:
    return isinstance(type, Scalar) and type.words is None


def holds_sets(type: Type) -> bool:
    return isinstance(type, ListOf) and isinstance(type.element, SetOf)


def quoted(expression: ir.Expression) -> str:
    text = " ".join(expression.span.text.split())
    return f"`{text}`" if 0 < len(text) <= 40 else "this"


def mismatch(value: ir.Expression, wanted: str, help: str = "") -> Mistake:
    if not help and isinstance(value.type, Scalar) and value.type.words is TRUTH and wanted == "a number":
        help = "write `1 if … else 0`, or count with `count(x for x in … if …)`"
    elif not help and not isinstance(value.type, Scalar) and not wanted.startswith(("a set", "a list", "a bag")):
        help = "take one of its items with `first(…)`, or measure it with `count(…)`"
    found = "" if value.span.text == "none" else f" is {describe(value.type)}"
    if isinstance(value, ir.Get) and value.local.name == AN_ITEM:
        found = f" holds {describe(SetOf(innermost(value.type))).removeprefix('a set of ')}"
        help = help or f"take {wanted} from each with a generator: `… for x in {value.span.text}`"
    message = (
        f"{wanted} is wanted here, but {quoted(value)}{found}" if found else f"{wanted} is wanted here, not `none`"
    )
    return mistake("E300", message, value.span, help or f"write {wanted} in its place")


def join_scalars(first: Scalar, second: Scalar) -> Scalar | None:
    optional = first.optional or second.optional
    if first.words is NOTHING.words or first.words is second.words and not first.size:
        return replace(second, optional=optional)
    if second.words is NOTHING.words or first.words is second.words and not second.size:
        return replace(first, optional=optional)
    if first.words is not second.words:
        return None
    return Scalar(first.words, min(first.low, second.low), max(first.high, second.high), optional)


def join(first: Type, second: Type) -> Type | None:
    """The type that covers both, if there is one."""
    if first == second:
        return first
    element = join_scalars(innermost(first), innermost(second))
    if element is None:
        return None
    if isinstance(first, Scalar) and isinstance(second, Scalar):
        return element
    if isinstance(first, ListOf) and isinstance(second, ListOf):
        longest = max(first.longest, second.longest)
        if not holds_sets(first) and not holds_sets(second):
            return ListOf(element, longest)
        alike = first.element == second.element or NOTHING in (first.element, second.element)
        return ListOf(first.element if holds_sets(first) else second.element, longest) if alike else None
    for empty, other in ((first, second), (second, first)):
        if empty == EMPTY and not isinstance(other, Scalar):
            return other
    if holds_sets(first) or holds_sets(second):
        return None
    if isinstance(first, SetOf) or isinstance(second, SetOf):
        return SetOf(element.required())
    return BagOf(element.required()) if isinstance(first, BagOf) or isinstance(second, BagOf) else None


def member_type(type: Scalar, span: Span) -> Scalar:
    """A type as the members of a set or bag have it."""
    if not type.bounded:
        help = "give the variable a range, such as `0..20`, or clamp it with `max(0, min(…, 20))`"
        raise mistake("E310", "the members of a set or bag need bounds, and these numbers have none", span, help)
    if type.size > limits.VALUES:
        if type.high and type.high % limits.BAG_COUNT == 0:  # the count of a bag, which is never really that high
            return Scalar(None, type.low, type.low + limits.VALUES - 1)
        message = f"{type.low}..{type.high} is {type.size:,} values, and a type may have {limits.VALUES:,}"
        raise mistake("E500", message, span, "every number between the ends counts: use smaller ones, and multiply")
    return type.required()


def shared(value: ir.Expression, use: Callable[[ir.Expression], ir.Expression]) -> ir.Expression:
    """Work a value out once, for an expression that reads it several times."""
    if isinstance(value, ir.Const | ir.Get):
        return use(value)
    local = ir.Local("value", value.type)
    body = use(ir.Get(value.type, local, span=value.span))
    return ir.Let(body.type, (ir.Assign(local, value),), body, span=value.span)


def loop_over(source: ir.Expression, name: str = AN_ITEM) -> tuple[ir.Binding, ir.Get]:
    assert not isinstance(source.type, Scalar)
    local = ir.Local(name, source.type.element)
    return ir.Binding(local, source, (), span=source.span), ir.Get(local.type, local, span=source.span)


def look_up(context: Context, table: ir.Table, *keys: ir.Expression, span: Span) -> ir.Expression:
    type = table.type
    if isinstance(type, Scalar) and table.default is None:
        known = all(
            isinstance(key.type, Scalar) and k.covers(key.type) for k, key in zip(table.keys, keys, strict=True)
        )
        complete = len(keys) == 1 and len(table.entries) == table.keys[0].size and None not in table.entries.values()
        type = type.required() if known and complete else type.or_none()
    return context.folder(ir.Lookup(type, table, keys, span=span))


def only_these(allowed: frozenset[int], type: Scalar, purpose: str) -> ir.Table:
    """A table that gives each of the listed values back, and faults on any other within the bounds."""
    refusal = f"`{{0}}` cannot {purpose}: it is not one of its values"
    return ir.Table("listed", (type,), type, {(item,): item for item in allowed}, refusal=refusal)


def adapt(context: Context, value: ir.Expression, words: Words | None) -> ir.Expression | None:
    """A value as those words: a literal number stands for a word, and a neutral piece for its kind."""
    found = innermost(value.type)
    if found.words is words or found.words is NOTHING.words:
        return value
    if words is None or holds_sets(value.type):
        return None
    if isinstance(value, ir.Choose):
        then, otherwise = adapt(context, value.then, words), adapt(context, value.otherwise, words)
        if then and otherwise:
            return ir.Choose(join(then.type, otherwise.type) or then.type, value.condition, then, otherwise)
    target = word_type(words)
    if found.words is None and isinstance(value, ir.Const):
        listed = [value.value] if isinstance(value.type, Scalar) else list(members(value.type, value.value))
        if any(str(item) not in words.index for item in listed):
            return None
        indexes = [words.index[str(item)] for item in listed]
        if isinstance(value.type, Scalar):
            return ir.Const(target, indexes[0], span=value.span)
        type = replace(value.type, element=target)
        return ir.Const(type, pack(type, indexes), span=value.span)
    neutral = found.words is context.piece_type.words and found.size and context.pieces[found.low].owner is None
    if not neutral or words is not context.kind_type.words:
        return None
    kinds = context.attributes[found.words]["kind"]
    if isinstance(value.type, Scalar):
        return look_up(context, kinds, value, span=value.span)
    binding, item = loop_over(value)
    kind = look_up(context, kinds, item, span=value.span)
    return context.folder(ir.Reduce(SetOf(target), "set", (binding,), kind, span=value.span))


def agree(context: Context, values: Sequence[ir.Expression], what: str) -> list[ir.Expression]:
    """The values, all of the same words. `what` completes "cannot …" with `{0}` and `{1}` for two of their types."""
    candidates = list(dict.fromkeys(innermost(value.type).words for value in values if not is_nothing(value.type)))
    if len(candidates) == 1 and any(value.type == NOTHING for value in values):
        known = next(innermost(value.type) for value in values if not is_nothing(value.type))
        return [convert(context, value, known) if value.type == NOTHING else value for value in values]
    if len(candidates) < 2:
        return list(values)
    for words in candidates:
        adapted = [adapt(context, value, words) for value in values]
        if all(adapted):
            return [value for value in adapted if value]
    words = next(words for words in candidates if words)
    first = next(value for value in values if innermost(value.type).words is words)
    odd = next(value for value in values if not adapt(context, value, words))
    left, right = sorted((first, odd), key=values.index)
    raise clash(context, left, right, what)


def clash(context: Context, first: ir.Expression, second: ir.Expression, what: str) -> Mistake:
    notes = [f"{quoted(value)} is {describe(value.type)}" for value in (first, second) if quoted(value) != "this"]
    kinds = {innermost(value.type).words for value in (first, second)}
    help = "make both the same type"
    if any(context.is_cell(innermost(value.type)) for value in (first, second)) and None not in kinds:
        help = "for what stands on a cell, write `.owner`, `.kind` or `.piece` after it"
    elif kinds == {context.kind_type.words, context.player_type.words} and what.startswith("combine"):
        help = f"only a move spells a piece with a dash: write `{first.span.text}({second.span.text})`"
    elif context.piece_type.words in kinds and None not in kinds:
        help = "a piece has a `.kind` and an `.owner`, and `kind(player)` is a piece"
    elif None in kinds and context.player_type.words in kinds:
        help = "a player is written by name, or as `me` or `other`, and is not a number"
    elif None in kinds and (words := next(filter(None, kinds), None)) and words is not TRUTH:
        help = f"the values of `{words.name}` are {listing(words.labels)}; a table can give each a number"
    message = "cannot " + what.format(describe(first.type), describe(second.type))
    return mistake("E301", message, first.span.to(second.span), help, notes)


def unify(context: Context, values: Sequence[ir.Expression], what: str) -> list[ir.Expression]:
    """The values, all converted to one type. Scalars keep their own narrower types: see `common`."""
    values = agree(context, values, what)
    type = common(context, values, what)
    return [convert(context, value, type) for value in values]


def common(context: Context, values: Sequence[ir.Expression], what: str) -> Type:
    ordered = sorted(values, key=lambda value: not isinstance(value.type, SetOf) or value.type == EMPTY)
    type = ordered[0].type
    for value in ordered[1:]:
        joined = join(type, value.type)
        if joined is None:
            left, right = sorted((ordered[0], value), key=values.index)
            raise clash(context, left, right, what)
        type = joined
    if isinstance(type, SetOf | BagOf):
        return replace(type, element=member_type(type.element, values[0].span.to(values[-1].span)))
    return type


def convert(context: Context, value: ir.Expression, type: Type, purpose: str = "") -> ir.Expression:
    """The value as that type, checked in play if it might not fit."""
    if value.type == type:
        return value
    adapted = adapt(context, value, innermost(type).words)
    if adapted is None or isinstance(type, Scalar) and not isinstance(value.type, Scalar):
        raise mismatch(value, describe(type), _in_its_place(context, value, type))
    value = adapted
    if isinstance(value.type, Scalar):
        return _from_scalar(context, value, value.type, type, purpose)
    if is_nothing(value.type) and not innermost(value.type).optional:
        return ir.Const(type, blank(type), span=value.span)
    if holds_sets(value.type) or holds_sets(type):
        if not (isinstance(type, ListOf) and type.element == value.type.element):
            raise mismatch(value, describe(type), "join a list of sets into one with `union(…)`")
    elif value.type == type:
        return value
    node = ir.Convert(type, value, purpose, span=value.span)
    if isinstance(value, ir.Lookup) and (table := context.once((value.table, type), lambda: _converted(node))):
        return ir.Lookup(type, table, value.keys, span=value.span)
    return context.folder(node)


def _in_its_place(context: Context, value: ir.Expression, type: Type) -> str:
    wanted, found = innermost(type), innermost(value.type)
    if context.is_cell(wanted) and found.words is TRUTH and not isinstance(type, Scalar):
        return "write `cells` for all of them, or `set(c for c in cells if …)`"
    if not isinstance(value.type, Scalar) or context.is_cell(wanted) or wanted.words is TRUTH:
        return ""
    if context.is_cell(found):
        asked = {context.player_type.words: "owner", context.piece_type.words: "piece", context.kind_type.words: "kind"}
        if wanted.words in asked:
            return f"for what stands on the cell, write `{value.span.text}.{asked[wanted.words]}`"
    if wanted.words and wanted.size and isinstance(value, ir.Const):
        return f"choose from {listing(wanted.words.labels)}"
    return ""


def _from_scalar(context: Context, value: ir.Expression, found: Scalar, type: Type, purpose: str) -> ir.Expression:
    if found == NOTHING and isinstance(type, Scalar):  # an item of `{}`, in a loop that never runs
        return ir.Const(type, type.low if type.size else None, span=value.span)
    if is_nothing(found):
        if isinstance(type, Scalar) and not type.optional:
            raise mismatch(value, describe(type))
        return ir.Const(type, blank(type), span=value.span)
    if isinstance(type, Scalar):
        if type.covers(found):
            return value
        low, high = max(type.low, found.low), min(type.high, found.high)
        narrowed = replace(type, optional=type.optional and found.optional)
        if type.words is None and low <= high and type.low <= found.low and found.high <= type.high:
            narrowed = replace(narrowed, low=low, high=high)
        return context.folder(ir.Convert(narrowed, value, purpose, span=value.span))
    element = type.element if isinstance(type, ListOf) else type.element.or_none()
    return context.folder(ir.Make(type, (convert(context, value, element, purpose),), span=value.span))


def _converted(node: ir.Convert) -> ir.Table | None:
    """A table with the conversion done once for every entry, unless one of them would fault."""
    assert isinstance(node.value, ir.Lookup)
    table, change = node.value.table, converter(node)
    try:
        entries = {key: change(value) for key, value in table.entries.items()}
        default = table.default if table.default is ir.Missing.FAULT else change(table.default)
    except Fault:
        return None
    return replace(table, type=node.type, entries=entries, default=default)


def as_set(context: Context, value: ir.Expression) -> ir.Expression:
    if isinstance(value.type, SetOf):
        return value
    return convert(context, value, SetOf(member_type(innermost(value.type), value.span)))


def as_number(context: Context, value: ir.Expression, purpose: str = "be used as a number") -> ir.Expression:
    return convert(context, value, INT, purpose)


def ordered(context: Context, value: ir.Expression) -> ir.Expression:
    if not isinstance(value.type, Scalar) or is_nothing(value.type):
        raise mismatch(value, "a single value")
    return convert(context, value, value.type.required(), "be put in order")


def truth(context: Context, value: ir.Expression) -> ir.Expression:
    return value if value.type == BOOL else context.folder(ir.Truth(BOOL, value, span=value.span))


def bounds(value: ir.Expression) -> Scalar:
    assert isinstance(value.type, Scalar)
    return value.type
