"""Feeds tokens to Lark's parser, and builds a syntax tree as each rule is matched."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import lark

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import Mistake, mistake, shortened
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.tokens import LITERALS, Token, ends_value, too_deep
from gamedef.dsl.reading.nodes import Text
from gamedef.dsl.source import Span

Parts = list[Any]  # what a rule matched: finished trees, and Lark's tokens, each with our Token as its value


@dataclass(eq=False)
class Header(syntax.Tree):
    """A line that opens a block, with the statement that follows its colon, if any."""

    keyword: str
    parts: tuple[Any, ...]  # the condition, or the name and collection of a `for`
    inline: syntax.Statement | None


def _span(parts: Parts) -> Span:
    first, last = (part.value.span if isinstance(part, lark.Token) else part.span for part in (parts[0], parts[-1]))
    return first.to(last)  # type: ignore[no-any-return]


def _trees(parts: Parts) -> tuple[Any, ...]:
    return tuple(part for part in parts if part is not None and not isinstance(part, lark.Token))


def too_large(digits: str, span: Span) -> Mistake:
    remedy = f"whole numbers have 32 bits: keep between {limits.INT_MIN} and {limits.INT_MAX}"
    return mistake("E160", f"the number `{shortened(digits, 20)}` is too large", span, remedy)


def _literal(parts: Parts) -> syntax.Literal:
    token: Token = parts[0].value
    if token.text in LITERALS:
        return syntax.Literal(token.span, LITERALS[token.text])
    return syntax.Literal(token.span, int(token.text.lstrip("0") or "0"))


def _unary(parts: Parts) -> syntax.Expression:
    operator, operand = parts
    if operator.value.text == "-" and isinstance(operand, syntax.Literal) and operand.value == -limits.INT_MIN:
        return syntax.Literal(_span(parts), limits.INT_MIN)
    return syntax.Unary(_span(parts), operator.value.text, operand)


@dataclass(eq=False)
class _OpenChain:
    """A Chain that may still grow. The grammar matches one operator at a time, which keeps its tables small."""

    rule: str
    operators: list[str]
    operands: list[syntax.Expression]


def _extend_chain(rule: str, parts: Parts) -> _OpenChain:
    left, operator, right = parts
    chain = left if isinstance(left, _OpenChain) and left.rule == rule else _OpenChain(rule, [], [_finished(left)])
    chain.operators.append(operator.value.text)
    chain.operands.append(_finished(right))
    return chain


def _finished(part: Any) -> Any:
    if not isinstance(part, _OpenChain):
        return part
    return syntax.Chain(_span(part.operands), tuple(part.operators), tuple(part.operands))


def _on_finished(rule: Callable[[Parts], Any], parts: Parts) -> Any:
    return rule([_finished(part) for part in parts])


def _compare(parts: Parts) -> syntax.Comparison:
    return syntax.Comparison(_span(parts), " ".join(part.value.text for part in parts[1:-1]), parts[0], parts[-1])


def _bracketed(parts: Parts) -> Any:
    parts[1].span = _span(parts)
    return parts[1]


def _header(parts: Parts) -> Header:
    return Header(_span(parts[:-1]), parts[0].value.text, _trees(parts[:-1]), parts[-1])


_CHAINS = ("disjunction", "conjunction", "union", "intersection", "sum", "product")
# What each of the other rules of the grammar builds.
_RULES: dict[str, Callable[[Parts], Any]] = {
    "header": _header,
    "let": lambda p: syntax.Let(_span(p), p[1], p[3]),
    "assign": lambda p: syntax.Assign(_span(p), p[0], p[1].value.text, p[2]),
    "break_": lambda p: syntax.Break(_span(p)),
    "return_": lambda p: syntax.Return(_span(p if p[1] else p[:1]), p[1]),
    "evaluate": lambda p: syntax.Evaluate(_span(p), p[0]),
    "bindings": _trees,
    "binding": lambda p: syntax.Binding(_span(p), p[0], p[2], _trees(p[3:])),
    "signature": lambda p: syntax.Signature(_span(p), p[0], _trees(p[1:])),
    "parameter": lambda p: (p[0], p[2] if len(p) > 1 else None),
    "conditional": lambda p: syntax.Conditional(_span(p), p[2], p[0], p[4]),
    "unary": _unary,
    "compare": _compare,
    "range_": lambda p: syntax.Range(_span(p), p[0], p[2]),
    "literal": _literal,
    "bracketed": _bracketed,
    "list_of": lambda p: syntax.ListOf(_span(p), _trees(p)),
    "set_of": lambda p: syntax.SetOf(_span(p), _trees(p)),
    "call": lambda p: syntax.Call(_span(p), p[0], _trees(p[1:])),
    "index": lambda p: syntax.Index(_span(p), p[0], _trees(p[1:])),
    "attribute": lambda p: syntax.Attribute(_span(p), p[0], p[2]),
    "generator": lambda p: syntax.Generator(_span(p), p[0], _trees(p[1:])),
    "name": lambda p: syntax.Name(p[0].value.span, p[0].value.text),
}


@cache
def _parser() -> tuple[lark.Lark, dict[str, str]]:
    """The parser, and Lark's terminal name for each keyword and symbol."""
    parser = lark.Lark(
        Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8"),
        parser="lalr",
        lexer="basic",
        start=["line", "expression", "bindings", "signature"],
        keep_all_tokens=True,
        transformer=SimpleNamespace(
            **{name: partial(_on_finished, rule) for name, rule in _RULES.items()},
            **{name: partial(_extend_chain, name) for name in _CHAINS},
        ),
    )
    return parser, {terminal.pattern.value: terminal.name for terminal in parser.terminals}


def _check_numbers(tokens: list[Token]) -> None:
    """Refuses a number that does not fit in 32 bits."""
    for at, token in enumerate(tokens):
        if token.kind == "LITERAL" and len(digits := token.text.lstrip("0")) > 9:
            negated = at > 0 and tokens[at - 1].kind == "-" and (at == 1 or not ends_value(tokens[at - 2]))
            if len(digits) > 10 or int(digits) > limits.INT_MAX + negated:
                raise too_large(token.text, token.span)


def build_tree(node: Text, tokens: list[Token], start: str) -> Any:
    """Parses tokens of `node` as the grammar's rule `start`. Raises Mistake."""
    _check_numbers(tokens)
    parser, names = _parser()
    state = parser.parse_interactive("", start=start)
    at = 0
    try:
        for token in tokens:
            terminal = lark.Token(names.get(token.kind, token.kind), token.text)
            terminal.value = token
            state.feed_token(terminal)
            at += 1
        return _finished(state.feed_token(lark.Token("$END", "")))
    except lark.UnexpectedToken:
        from gamedef.dsl.parsing.syntax_errors import ParseFailure, diagnose  # kept out of start-up

        raise Mistake(diagnose(ParseFailure(node, tokens, at, start))) from None


_NESTING_NODES = (syntax.Unary, syntax.Conditional, syntax.Attribute, syntax.Index)


def check_nesting(root: syntax.Tree | tuple[syntax.Tree, ...]) -> None:
    """Refuses deep nesting without brackets, such as `not not not …`, and raises the recursion limit to fit."""
    tallest = 0
    pending: list[tuple[object, int, int]] = [(root, 0, 0)]
    while pending:
        part, nesting, height = pending.pop()
        if isinstance(part, tuple):
            pending += [(item, nesting, height) for item in part]
        elif isinstance(part, syntax.Tree):
            levels = len(part.bindings) if isinstance(part, syntax.Generator) else isinstance(part, _NESTING_NODES)
            if nesting + levels > limits.NESTING:
                raise too_deep(part.span)
            tallest = max(tallest, height)
            pending.append((tuple(vars(part).values()), nesting + levels, height + max(1, levels)))
    limits.make_room(tallest)
