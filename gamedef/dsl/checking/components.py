"""The `types` and `components` sections: named types, pieces, dice and packs."""

import re
from collections.abc import Callable
from functools import partial
from itertools import product
from math import prod

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.coercion import member_type
from gamedef.dsl.checking.context import Context, Declared, Lazy, check_name, each, entries, items, part
from gamedef.dsl.checking.scope import constant
from gamedef.dsl.checking.words import listed, number_range, too_many, type_of_list
from gamedef.dsl.diagnostics import mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.program import Piece
from gamedef.dsl.reading.nodes import Entry, Mapping, Node, Sequence, Text, is_set
from gamedef.dsl.source import Span
from gamedef.dsl.types import BagOf, ListOf, Scalar, SetOf, Words, number, pack, spell, word_type


def declare_pieces(context: Context) -> None:
    owned, neutral = (
        [node for node in items(context.section("components", key)) if isinstance(node, Text)]
        for key in ("pieces", "neutral")
    )
    seats = list(enumerate(context.players))
    if len(owned) * len(seats) + len(neutral) > limits.VALUES:
        raise too_many((owned or neutral)[0].span)
    pieces = [Piece(f"{kind.text}-{player}", kind.text, seat) for kind in owned for seat, player in seats]
    context.pieces = (*pieces, *(Piece(kind.text, kind.text, None) for kind in neutral))
    kinds = Words("kind of piece", tuple(kind.text for kind in owned + neutral))
    type = context.piece_type = word_type(Words("piece", tuple(piece.label for piece in context.pieces)))
    context.kind_type = word_type(kinds)
    kind_of = {(at,): kinds.index[piece.kind] for at, piece in enumerate(context.pieces)}
    owner_of = {(at,): piece.owner for at, piece in enumerate(pieces)}
    context.attributes[type.words] = {
        "kind": ir.Table("kind", (type,), context.kind_type.or_none(), kind_of, None),
        "owner": ir.Table("owner", (type,), context.player_type.or_none(), owner_of, None),
    }
    for at, kind in enumerate(owned):
        with context.reporting():
            context.declare_word(kind.text, kind.span, "a kind of piece", context.kind_type, at)
    for at, kind in enumerate(neutral, len(pieces)):
        with context.reporting():  # its narrow type is what lets it stand for its kind too
            context.declare_word(kind.text, kind.span, "a neutral piece", Scalar(type.words, at, at), at)


def declare_type(context: Context, entry: Entry) -> Lazy[Declared]:
    name = entry.key.text
    lazy = Lazy(context, name, entry.key.span, lambda: _named_type(context, entry))
    context.declare(name, entry.key.span, "a type", lambda: _all_of(lazy(), entry.value.span))
    context.types[name] = lazy
    return lazy


def _named_type(context: Context, entry: Entry) -> Declared:
    written = listed(entry.value)
    if not isinstance(entry.value, Sequence) and len(written) == 1 and isinstance(written[0][0], syntax.Range):
        type = number_range(context, written[0][0])
        if type.size > limits.VALUES:
            raise too_many(entry.value.span)
        return Declared(type)
    declared = type_of_list(context, written, entry.key.text, entry.value.span, fresh=True)
    seen: set[int] = set()
    for value in declared.values or ():
        if value in seen:
            label = spell(declared.type, value)
            span = next((tree.span for tree, _ in reversed(written) if tree.span.text == label), entry.value.span)
            raise mistake("E201", f"`{label}` is listed twice", span, "remove one")
        seen.add(value)
    return declared


def _all_of(declared: Declared, span: Span) -> ir.Const:
    if declared.values is None:
        return ir.Const(ListOf(declared.type, declared.type.size), tuple(declared.type.values))
    type = SetOf(member_type(declared.type, span))
    return ir.Const(type, pack(type, declared.values))


def declare_component(context: Context, entry: Entry, cards: bool) -> Lazy[Declared]:
    name = entry.key.text
    lazy = Lazy(context, name, entry.key.span, lambda: _faces(context, entry, cards))
    context.declare(name, entry.key.span, "a pack" if cards else "a die", lambda: bag_of(lazy()))
    context.types[name] = lazy
    return lazy


def bag_of(declared: Declared) -> ir.Const:
    return ir.Const(BagOf(declared.type), pack(BagOf(declared.type), declared.values or ()))


def _faces(context: Context, entry: Entry, cards: bool) -> Declared:
    name, node = entry.key.text, entry.value
    if isinstance(node, Mapping) and not is_set(node):
        return _combinations(context, name, node)
    declared = type_of_list(context, listed(node, repeats=True), name, node.span)
    type, values = declared.type, declared.values or ()
    if isinstance(node, Text) and type.words is None and len(values) == 1 and re.fullmatch(r"\w+", node.text):
        what = "card" if cards else "face"
        help = f"write `1..{node.text}` for that many {what}s, or `[{node.text}]` for that one {what}"
        raise mistake("E402", f"`{name}` would have a single {what}", node.span, help)
    if type.words is context.player_type.words:  # faces for those who sit out are left out
        type = context.player_type
        values = tuple(value for value in values if type.holds(value))
    return Declared(member_type(type, node.span), values, numbered=type.words is None, pack=cards)


def name_attribute_type(context: Context, name: str, span: Span, declared: Declared) -> None:
    """An attribute has a name of its own, which its type only takes if nothing else has."""
    if declared.type.words is None or declared.type.words.name == name:
        context.types.setdefault(name, lambda: Declared(declared.type, tuple(dict.fromkeys(declared.values or ()))))
    if declared.type.words and declared.type.words.name == name and name not in context.names:
        context.declare(name, span, "a type", lambda: _all_of(declared, span))


def _attribute(context: Context, entry: Entry) -> Declared:
    check_name(entry.key.text, entry.key.span)
    declared = type_of_list(context, listed(entry.value, repeats=True), entry.key.text, entry.value.span)
    if declared.type.words:
        name_attribute_type(context, entry.key.text, entry.key.span, declared)
    return declared


def _copies(context: Context, node: Node | None) -> int:
    return int(constant(context, node, number(1, limits.VALUES), "be a number of copies").value) if node else 1


def _combinations(context: Context, name: str, node: Mapping) -> Declared:
    named = [entry for entry in entries(node) if entry.key.text != "copies"]
    jobs: list[Callable[[], Declared]] = [partial(_attribute, context, entry) for entry in named]
    attributes, copies = each(jobs), _copies(context, part(node, "copies"))
    if not attributes:
        raise mistake("E402", f"`{name}` has no attributes", node.span, "give it some: `{rank: 1..13, suit: [a, b]}`")
    if prod(len(attribute.values or ()) for attribute in attributes) * copies > limits.VALUES:
        raise too_many(node.span)
    context.folder.count(len(named) * prod(len(attribute.values or ()) for attribute in attributes), node.span)
    dealt = list(product(*(attribute.values or () for attribute in attributes)))
    cards = {card: at for at, card in enumerate(sorted(set(dealt)))}
    types = [attribute.type for attribute in attributes]
    type = word_type(Words(name, tuple("-".join(map(spell, types, card)) for card in cards)))
    context.makers[type.words] = ir.Table(name, tuple(types), type.or_none(), cards, None)
    context.attributes[type.words] = {
        entry.key.text: ir.Table(entry.key.text, (type,), of.or_none(), {(at,): c[i] for c, at in cards.items()}, None)
        for i, (entry, of) in enumerate(zip(named, types, strict=True))
    }
    return Declared(type, tuple(cards[card] for card in dealt) * copies, pack=True)
