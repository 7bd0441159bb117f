"""The `state` section."""

import re
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.constants import data_constant
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.statements import as_stored
from gamedef.dsl.checking.symbols import DeclaredType, Kind, SymbolTable
from gamedef.dsl.checking.type_rules import innermost, is_number, member_type
from gamedef.dsl.checking.value_lists import BUILT_IN_TYPES, built_in_type, number_range, parse_list, type_of_list
from gamedef.dsl.diagnostics import Mistake, each, mistake, nearest, suggest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.parsing.tokens import is_name
from gamedef.dsl.reading.nodes import Entry, Mapping, Node, Text, excerpt, is_set, items, part, text_of
from gamedef.dsl.types import TRUTH, BagOf, ListOf, Scalar, SetOf, Type, Value, blank, number

COLLECTION = re.compile(r"\s*(set|bag|list)\s+of\s+")
TYPE_SYNONYMS = {"boolean": "bool", "integer": "int", "number": "int"}


def _scalar_type(scope: Scope, node: Node, name: str) -> DeclaredType:
    """A single value's type: a name, a range or a list of words."""
    if isinstance(node, Text) and (node.text.strip() in ("set", "bag", "list") or COLLECTION.match(node.text)):
        message = "a type of single values is wanted here" if "of" in node.text else f"a {node.text} of what?"
        raise mistake("E404", message, node.span, "a collection is `set of T`, `bag of T` or `list of T`, one deep")
    tree = parse_expression(node) if isinstance(node, Text) else None
    if isinstance(tree, syntax.Range):
        return DeclaredType(number_range(scope, tree))
    if tree is None or isinstance(tree, syntax.ListOf | syntax.SetOf):
        declared = type_of_list(scope, parse_list(node), name, node.span)
        return DeclaredType(scope.symbols.in_game(declared.type), declared.values)
    word = text_of(node)
    if word in scope.symbols.types:
        scope.symbols.used.add(word)
        return scope.symbols.types[word]()
    if word in BUILT_IN_TYPES:
        return DeclaredType(built_in_type(scope.symbols, word, node.span))
    if word != name and scope.symbols.kind_of(word) is Kind.VARIABLE:
        made = innermost(scope.symbols.names[word].meaning().type)
        if made.words and made.words.name == word:  # that variable's own list of words
            return DeclaredType(made.required())
    if scope.context.errors.names_are_missing:
        raise Mistake
    raise mistake("E404", f"there is no type `{word}`", node.span, _type_help(scope.symbols, word, tree))


def _type_help(symbols: SymbolTable, word: str, tree: syntax.Expression) -> str:
    if word in ("string", "str", "text", "enum"):
        return "list its words: `[bidding, playing]`"
    for attributes in symbols.attributes.values():
        if word in attributes and is_number(numbers := innermost(attributes[word].type)):
            return f"numbers make no type: write `{numbers.low}..{numbers.high}`, or name that range under `types`"
    if isinstance(tree, syntax.Name):
        return suggest(TYPE_SYNONYMS.get(word, word), [*BUILT_IN_TYPES, *symbols.types])
    if re.match(r"(set|bag|list)\b", word):
        return "a collection is `set of T`, `bag of T` or `list of T`"
    type = "bool" if word in ("true", "false") else "TYPE" if word == "none" else "int"
    return f"give the type first, and then the value: `{{type: {type}, start: {word}}}`"


def _bytes_needed(type: Type) -> int:
    if isinstance(type, Scalar):
        return 1 if type.size < 2**8 else 2 if type.size < 2**16 else 4
    if isinstance(type, ListOf):
        return 2 + type.longest * _bytes_needed(type.element)
    return -(-type.element.size // 8) if isinstance(type, SetOf) else 2 * type.element.size


class VariableDeclaration:
    """Its type is checked before its `start`, which may use the words that any later list declares."""

    def __init__(self, scope: Scope, entry: Entry) -> None:
        self.scope, self.context, self.key, self.node = scope, scope.context, entry.key, entry.value
        self.variable = self.context.lazy(entry.key, self._check)
        scope.symbols.declare(entry.key.text, entry.key.span, Kind.VARIABLE, self.variable)

    def _check(self) -> ir.Variable:
        context, name, node = self.context, self.key.text, part(self.node, "type")
        assert node
        shape = None
        if isinstance(node, Text) and (shape := COLLECTION.match(node.text)):
            node = excerpt(node, shape.end(), len(node.text))
        indexes = items(part(self.node, "per"))
        self._refuse_words_as_types(indexes)
        declared, *per = each(partial(_scalar_type, self.scope, written, name) for written in [node, *indexes])
        if context.errors.was_dropped("state", name):
            raise Mistake
        type = self._collection(shape[1], declared, node) if shape else _stored_type(declared)
        if (longest := part(self.node, "max")) and not isinstance(type, ListOf):
            raise mistake("E405", "only a list has a `max`", longest.span, "bound a number with its type: `0..10`")
        variable = context.state.add(
            name,
            type,
            _default_start(type, declared),
            *(_index_type(index.type, written) for index, written in zip(per, indexes, strict=True)),
            role="state",
            seen_by=self._seen_by(*(index.type for index in per[:1])),
            lasts_turn=text_of(part(self.node, "lasts")) == "turn",
            span=self.key.span,
        )
        context.state.allowed_values[variable] = declared.allowed
        context.state.allowed_indexes[variable] = [index.allowed for index in per]
        return variable

    def _seen_by(self, first_index: Scalar | None = None) -> str:
        """For an expression it gives `nobody`, which stands until `audiences.py` has checked that."""
        node = part(self.node, "seen_by")
        word = text_of(node) if node else "everyone"
        is_plain = word == "everyone" or word == "owner" and first_index == self.scope.symbols.player_type
        return word if is_plain else "nobody"

    def _refuse_words_as_types(self, indexes: list[Node]) -> None:
        """`per: [a, b]` is two types, where the author may have meant one type of two words."""
        symbols, words = self.scope.symbols, [text_of(index) for index in indexes]

        def is_new_word(word: str) -> bool:
            known = [*BUILT_IN_TYPES, *symbols.types]
            return is_name(word) and symbols.kind_of(word) is not Kind.VARIABLE and not nearest(word, known)

        if len(words) > 1 and all(map(is_new_word, words)):
            if symbols.errors.names_are_missing:
                raise Mistake
            help = f"each item of `per` is a type; for one type of these words, write `[[{', '.join(words)}]]`"
            raise mistake("E404", f"there is no type `{words[0]}`", indexes[0].span, help)

    def _collection(self, shape: str, declared: DeclaredType, node: Node) -> Type:
        if shape != "list":
            element = member_type(declared.type, node.span)
            if element != declared.type:
                raise mistake("E500", f"a type may have {limits.VALUES:,} values", node.span, "use a narrower range")
            return SetOf(element) if shape == "set" else BagOf(element)
        if written := part(self.node, "max"):
            longest = self.scope.constant(written, number(0, limits.INT_MAX), "be a length").value
            if longest > limits.VALUES:
                raise mistake("E500", f"a list may have {limits.VALUES:,} items", written.span, "lower its `max`")
        elif declared.is_pack:
            longest = sum(declared.copies) if declared.copies else len(declared.values or ())
            if longest > limits.VALUES:
                message = f"a list may have {limits.VALUES:,} items, and this pack has {longest:,} cards"
                raise mistake("E500", message, node.span, "give the list a `max`, or use a bag")
        else:
            help = f"write `{{type: list of {text_of(node, '…')}, max: 20}}`"
            raise mistake("E310", "a list needs a longest length", node.span, help)
        return ListOf(_stored_type(declared), longest)

    def set_start(self) -> None:
        variable = self.variable()
        if node := part(self.node, "start"):
            if variable.per and isinstance(node, Mapping) and node.entries and not is_set(node):
                help = f"to give each its own, assign them in `setup`: `- do: {variable.name}[…] = …`"
                raise mistake("E164", "`start` is one value, for every entry", node.span, help)
            start = as_stored(self.context, variable, data_constant(self.scope, node))
            variable.start = self.context.fold.require(start).value


def _stored_type(declared: DeclaredType) -> Scalar:
    """A variable of words may be `none`, but one of truth values or of a range may not."""
    type = declared.type
    return type.or_none() if declared.numbers_may_be_none or type.words and type.words is not TRUTH else type


def _default_start(type: Type, declared: DeclaredType) -> Value:
    if not isinstance(type, Scalar) or type.optional:
        return blank(type)
    return 0 if 0 in (declared.values or type.values) else type.low


def _index_type(type: Scalar, node: Node) -> Scalar:
    if not type.bounded:
        raise mistake("E310", "a `per` type needs bounds", node.span, "write a range, such as `1..10`")
    if type.size > limits.VALUES:
        raise mistake("E500", f"a type may have {limits.VALUES:,} values", node.span, "use a narrower range")
    return type


def check_state_size(context: Context) -> None:
    """Runs before any state is built, so that a huge one is never allocated."""
    cells = SetOf(context.symbols.cell_type)
    board = len(context.symbols.pieces) * (_bytes_needed(cells) + 2 * context.symbols.board().shared.bit_count())
    sizes = {v: v.entries * _bytes_needed(v.type) for v in context.state.declared.values()}
    if (total := board + sum(sizes.values())) > limits.STATE_BYTES:
        largest = max(sizes, key=sizes.__getitem__, default=None)
        culprit = largest if largest and sizes[largest] > board else context.section("board") or context.document.root
        message = f"a state would take {total:,} bytes, and the limit is 1 MB"
        help = "this is its largest part: give it fewer entries or a smaller type"
        raise mistake("E501", message, culprit.span, help)
