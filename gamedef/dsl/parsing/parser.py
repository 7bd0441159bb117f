"""Parses YAML nodes into syntax trees. Every function may raise Mistake, with a diagnostic for each error."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any, TypeVar

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import Diagnostic, Mistake, mistake, shortened
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.blocks import MAX_SYNTAX_ERRORS, parse_lines
from gamedef.dsl.parsing.syntax import USE_A_BLOCK
from gamedef.dsl.parsing.tokens import Token, ends_value, is_name, tokenize
from gamedef.dsl.parsing.trees import build_tree, check_nesting, too_large
from gamedef.dsl.reading.nodes import Mapping, Node, Sequence, Text, entries, is_empty

T = TypeVar("T")

_STATEMENT_TOKENS = ("let", "return", "=", "UPDATE", ":")  # the kinds of token that no expression has
_MAX_UNCHECKED_TOKENS = 30  # this few tokens cannot nest deeply, so their nesting is not checked


def parse_expression(node: Node) -> syntax.Expression:
    """Text is parsed; YAML's own `[a, b]` is a list, and its `{a, b}` a set."""
    if isinstance(node, Sequence):
        return syntax.ListOf(node.span, _each(parse_expression, node.items))
    if isinstance(node, Mapping):
        if not all(is_empty(entry.value) for entry in entries(node)):
            raise _unexpected_mapping(node, "an expression")
        return syntax.SetOf(node.span, _each(parse_expression, [entry.key for entry in entries(node)]))
    if isinstance(node.value, int):
        if not limits.INT_MIN <= node.value <= limits.INT_MAX:
            raise too_large(node.text, node.span)
        return syntax.Literal(node.span_of(0, len(node.text)), node.value)
    if is_name(node.text):
        return syntax.Name(node.span_of(0, len(node.text)), node.text)
    expression: syntax.Expression = _parse(node, "expression")
    return expression


def parse_block(node: Node) -> syntax.Block:
    """Statements, as text or as a list of texts."""
    if isinstance(node, Sequence):
        return tuple(statement for block in _each(parse_block, node.items) for statement in block)
    if isinstance(node, Mapping):
        if node.entries:
            raise _unexpected_mapping(node, "a statement")
        return ()
    return _parse_statements(node, tokenize(node))


def _parse_statements(node: Text, tokens: list[Token]) -> syntax.Block:
    block = parse_lines(node, tokens)
    if len(tokens) > _MAX_UNCHECKED_TOKENS:
        check_nesting(block)
    return block


def parse_body(node: Node) -> syntax.Block:
    """The body of a `define`: statements, or one expression, which may run over several lines."""
    if isinstance(node, Text) and isinstance(node.value, str):
        tokens = tokenize(node)
        if tokens and not _is_one_expression(tokens):
            return _parse_statements(node, tokens)
    if isinstance(node, Sequence) and any(map(_is_statement, node.items)):
        return parse_block(node)
    if isinstance(node, Mapping) and not node.flow and node.entries:
        raise _unexpected_mapping(node, "an expression or a statement")
    value = parse_expression(node)
    return (syntax.Evaluate(value.span, value),)


def parse_bindings(node: Node) -> tuple[syntax.Binding, ...]:
    """An action's `with`, as text or as a list of texts."""
    if isinstance(node, Sequence):
        return tuple(binding for bindings in _each(parse_bindings, node.items) for binding in bindings)
    if isinstance(node, Mapping):
        if not node.entries:
            return ()
        name = shortened(next(iter(node.entries)))
        raise mistake("E159", "each parameter is written `NAME in COLLECTION`", node.span, f"write `{name} in …`")
    bindings: tuple[syntax.Binding, ...] = _parse(node, "bindings")
    for source in (binding.source for binding in bindings):
        if isinstance(source, syntax.Chain) and source.operators[0] == "and":
            remedy = "put a comma between parameters, and `if` before a filter: `a in xs, b in ys if b != a`"
            raise mistake("E159", "`and` gives a truth value, not a collection to range over", source.span, remedy)
    return bindings


def parse_signature(key: Text) -> syntax.Signature:
    """The key of a `define`: `name`, or `name(parameter, parameter = default)`."""
    signature: syntax.Signature = _parse(key, "signature")
    seen: set[str] = set()
    defaulted = None
    for name, default in signature.parameters:
        if name.name in seen:
            raise mistake("E159", f"there are two parameters called `{name.name}`", name.span, "rename one")
        if defaulted and default is None:
            message = f"`{name.name}` has no default, so that of `{defaulted}` could never be used"
            raise mistake("E159", message, name.span, "put the parameters with defaults last")
        seen.add(name.name)
        defaulted = name.name if default else defaulted
    return signature


def _parse(node: Text, start: str) -> Any:
    tokens = tokenize(node)
    tree = build_tree(node, tokens, start)
    if len(tokens) > _MAX_UNCHECKED_TOKENS:
        check_nesting(tree)
    return tree


def _each(parse: Callable[[Node], T], nodes: Iterable[Node]) -> tuple[T, ...]:
    """Parses every node, so that the mistakes of all are reported together."""
    results = []
    found: list[Diagnostic] = []
    for node in nodes:
        try:
            results.append(parse(node))
        except Mistake as error:
            found += error.diagnostics
            if len(found) >= MAX_SYNTAX_ERRORS:
                break
    if found:
        raise Mistake(*found)
    return tuple(results)


def _is_one_expression(tokens: list[Token]) -> bool:
    """Whether a body is meant as one expression, right or wrong, rather than as statements."""
    if tokens[0].kind in ("if", "for", "while", "break") or any(token.kind in _STATEMENT_TOKENS for token in tokens):
        return False
    # A name that starts a line straight after a complete value begins a second statement.
    pairs = pairwise(tokens)
    return not any(token.indent is not None and token.kind == "NAME" and ends_value(last) for last, token in pairs)


def _is_statement(node: Node) -> bool:
    return isinstance(node, Text) and any(token.kind in _STATEMENT_TOKENS for token in tokenize(node))


def _unexpected_mapping(node: Mapping, wanted: str) -> Mistake:
    key = next((entry.key for entry in entries(node) if not is_empty(entry.value)), None)
    if key is None and node.flow:
        return mistake("E164", f"this is a set, where {wanted} is wanted", node.span, "remove the braces")
    key = key or entries(node)[0].key
    remedy = USE_A_BLOCK
    if wanted == "an expression":
        remedy = "a set is written `{a, b}`, and a choice `A if CONDITION else B`; a look-up belongs under `tables`"
    elif is_name(key.text):
        remedy = f"to assign, write `{shortened(key.text)} = …`; for several statements, {USE_A_BLOCK}"
    return mistake("E164", f"YAML takes `{shortened(key.text)}:` for a key, where {wanted} is wanted", key.span, remedy)
