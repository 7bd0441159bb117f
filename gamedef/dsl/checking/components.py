"""The `types` and `components` sections: named types, pieces, dice and packs."""

import re
from functools import partial
from itertools import product
from math import prod

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.lazy import Lazy
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.symbols import DeclaredType, Kind, SymbolTable, check_name
from gamedef.dsl.checking.type_rules import member_type
from gamedef.dsl.checking.value_lists import check_value_count, number_range, parse_list, type_of_list
from gamedef.dsl.diagnostics import each, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.program import Piece
from gamedef.dsl.reading.nodes import Entry, Mapping, Sequence, Text, entries, is_set, items
from gamedef.dsl.source import Span
from gamedef.dsl.types import INT, BagOf, ListOf, Scalar, SetOf, Words, format_value, number, pack, word_type


def declare_pieces(context: Context) -> None:
    symbols = context.symbols
    owned, neutral = (
        [node for node in items(context.section("components", key)) if isinstance(node, Text)]
        for key in ("pieces", "neutral")
    )
    seats = list(enumerate(symbols.players))
    if owned or neutral:
        check_value_count(len(owned) * len(seats) + len(neutral), (owned or neutral)[0].span)
    pieces = [Piece(f"{kind.text}-{player}", kind.text, seat) for kind in owned for seat, player in seats]
    symbols.pieces = (*pieces, *(Piece(kind.text, kind.text, None) for kind in neutral))
    kinds = Words("kind of piece", tuple(kind.text for kind in owned + neutral))
    type = symbols.piece_type = word_type(Words("piece", tuple(piece.label for piece in symbols.pieces)))
    symbols.kind_type = word_type(kinds)
    kind_of = {(at,): kinds.index[piece.kind] for at, piece in enumerate(symbols.pieces)}
    owner_of = {(at,): piece.owner for at, piece in enumerate(pieces)}
    symbols.attributes[type.words] = {
        "kind": ir.LookupTable("kind", (type,), symbols.kind_type.or_none(), kind_of, None),
        "owner": ir.LookupTable("owner", (type,), symbols.player_type.or_none(), owner_of, None),
    }
    for at, kind in enumerate(owned):
        with context.errors.catching():
            symbols.declare_word(kind.text, kind.span, Kind.PIECE_KIND, symbols.kind_type, at)
    for at, kind in enumerate(neutral, len(pieces)):
        with context.errors.catching():  # by its one-value type, `adapt` knows that it may stand for its kind
            symbols.declare_word(kind.text, kind.span, Kind.NEUTRAL_PIECE, Scalar(type.words, at, at), at)


def declare_type(scope: Scope, entry: Entry) -> Lazy[DeclaredType]:
    name = entry.key.text
    lazy = scope.context.lazy(entry.key, lambda: _named_type(scope, entry))
    scope.symbols.declare(name, entry.key.span, Kind.TYPE, lambda: _all_values(lazy(), entry.value.span))
    scope.symbols.types[name] = lazy
    return lazy


def _named_type(scope: Scope, entry: Entry) -> DeclaredType:
    written = parse_list(entry.value)
    if not isinstance(entry.value, Sequence) and len(written) == 1 and isinstance(written[0][0], syntax.Range):
        type = number_range(scope, written[0][0])
        check_value_count(type.size, entry.value.span)
        return DeclaredType(type)
    declared = type_of_list(scope, written, entry.key.text, entry.value.span, all_new=True)
    seen: set[int] = set()
    for value in declared.values or ():
        if value in seen:
            label = format_value(declared.type, value)
            span = next((tree.span for tree, _ in reversed(written) if tree.span.text == label), entry.value.span)
            raise mistake("E201", f"`{label}` is listed twice", span, "remove one")
        seen.add(value)
    return declared


def _all_values(declared: DeclaredType, span: Span) -> ir.Const:
    """What a type's name means in an expression: a list for a range, and otherwise a set."""
    if declared.values is None:
        return ir.Const(ListOf(declared.type, declared.type.size), tuple(declared.type.values))
    type = SetOf(member_type(declared.type, span))
    return ir.Const(type, pack(type, declared.values))


def declare_component(scope: Scope, group: str, entry: Entry) -> Lazy[DeclaredType]:
    """Declares an entry of `dice` or `cards`. In an expression, its name means the bag of all its faces or cards."""
    name, cards = entry.key.text, group == "cards"
    lazy = scope.context.lazy(entry.key, lambda: _component_type(scope, entry, cards))
    scope.symbols.declare(name, entry.key.span, Kind.PACK if cards else Kind.DIE, lambda: _bag_of(lazy()))
    scope.symbols.types[name] = lazy
    return lazy


def _bag_of(declared: DeclaredType) -> ir.Const:
    return ir.Const(BagOf(declared.type), pack(BagOf(declared.type), declared.values or ()))


def _component_type(scope: Scope, entry: Entry, cards: bool) -> DeclaredType:
    name, node = entry.key.text, entry.value
    if isinstance(node, Mapping) and not is_set(node):
        return _pack_of_combinations(scope, name, node)
    declared = type_of_list(scope, parse_list(node, repeats=True), name, node.span)
    type, values = declared.type, declared.values or ()
    if isinstance(node, Text) and type.words is None and len(values) == 1 and re.fullmatch(r"\w+", node.text):
        what = "card" if cards else "face"
        help = f"write `1..{node.text}` for that many {what}s, or `[{node.text}]` for that one {what}"
        raise mistake("E402", f"`{name}` would have a single {what}", node.span, help)
    if type.words is scope.symbols.player_type.words:  # leave out the players who are not in the game
        type = scope.symbols.player_type
        values = tuple(value for value in values if type.holds(value))
    return DeclaredType(member_type(type, node.span), values, numbers_may_be_none=type.words is None, is_pack=cards)


def declare_attribute_type(symbols: SymbolTable, name: str, span: Span, declared: DeclaredType) -> None:
    """Makes the new words of an attribute a type with its name, unless something else already has that name."""
    if declared.type.words and declared.type.words.name == name:
        symbols.types.setdefault(name, lambda: DeclaredType(declared.type, tuple(dict.fromkeys(declared.values or ()))))
        if name not in symbols.names:
            symbols.declare(name, span, Kind.TYPE, lambda: _all_values(declared, span))


def _attribute(scope: Scope, entry: Entry) -> DeclaredType:
    check_name(entry.key.text, entry.key.span)
    declared = type_of_list(scope, parse_list(entry.value, repeats=True), entry.key.text, entry.value.span)
    declare_attribute_type(scope.symbols, entry.key.text, entry.key.span, declared)
    return declared


def _pack_of_combinations(scope: Scope, name: str, node: Mapping) -> DeclaredType:
    """One card, or face, for each combination of the attributes' values."""
    named = [entry for entry in entries(node) if entry.key.text != "copies"]
    attributes = each(partial(_attribute, scope, entry) for entry in named)
    count = node.get("copies")
    copies = 1
    if count:
        check_value_count(scope.constant(count, INT, "be a number of copies").value, count.span)
        copies = scope.constant(count, number(1, limits.VALUES), "be a number of copies").value
    if not attributes:
        raise mistake("E402", f"`{name}` has no attributes", node.span, "give it some: `{rank: 1..13, suit: [a, b]}`")
    size = prod(len(attribute.values or ()) for attribute in attributes)
    check_value_count(size * copies, node.span)
    scope.context.fold.count_values(len(named) * size, node.span)
    combinations = list(product(*(attribute.values or () for attribute in attributes)))
    cards = {card: at for at, card in enumerate(sorted(set(combinations)))}
    types = [attribute.type for attribute in attributes]
    type = word_type(Words(name, tuple("-".join(map(format_value, types, card)) for card in cards)))
    scope.symbols.card_constructors[type.words] = ir.LookupTable(name, tuple(types), type.or_none(), cards, None)
    tables = scope.symbols.attributes[type.words] = {}
    for position, entry in enumerate(named):
        by_card = {(at,): card[position] for card, at in cards.items()}
        tables[entry.key.text] = ir.LookupTable(entry.key.text, (type,), types[position].or_none(), by_card, None)
    return DeclaredType(type, tuple(cards[card] for card in combinations) * copies, is_pack=True)
