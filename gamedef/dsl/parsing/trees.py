"""Runs the grammar over words, and builds a syntax tree as each rule is matched."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from lark import Lark, Token, UnexpectedToken

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import Mistake, mistake, shortened
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.tokens import LITERALS, Word, ends_value, too_deep
from gamedef.dsl.source import Span

Parts = list[Any]  # what a rule matched: Lark's tokens, each with a Word as its value, and finished trees


@dataclass(eq=False)
class Header(syntax.Tree):
    """A line that opens a block, with the statement that follows its colon, if any."""

    keyword: str
    parts: list[Any]
    inline: syntax.Statement | None


class Stuck(Exception):
    """The grammar cannot take the word at this index, which may be one past the last."""

    def __init__(self, at: int) -> None:
        self.at = at


def _span(parts: Parts) -> Span:
    first, last = (part.value.span if isinstance(part, Token) else part.span for part in (parts[0], parts[-1]))
    return first.to(last)  # type: ignore[no-any-return]


def _trees(parts: Parts) -> tuple[Any, ...]:
    return tuple(part for part in parts if part is not None and not isinstance(part, Token))


def too_large(digits: str, span: Span) -> Mistake:
    return mistake(
        "E160",
        f"the number `{shortened(digits, 20)}` is too large",
        span,
        f"whole numbers have 32 bits: keep between {limits.INT_MIN} and {limits.INT_MAX}",
    )


def _literal(parts: Parts) -> syntax.Literal:
    word: Word = parts[0].value
    if word.text in LITERALS:
        return syntax.Literal(word.span, LITERALS[word.text])
    return syntax.Literal(word.span, int(word.text.lstrip("0") or "0"))


def _unary(parts: Parts) -> syntax.Expression:
    operator, operand = parts
    if operator.value.text == "-" and isinstance(operand, syntax.Literal) and operand.value == -limits.INT_MIN:
        return syntax.Literal(_span(parts), limits.INT_MIN)
    return syntax.Unary(_span(parts), operator.value.text, operand)


@dataclass(eq=False)
class _Run:
    """A Chain that may still grow. The grammar matches it one operator at a time."""

    rule: str
    operators: list[str]
    operands: list[syntax.Expression]


def _extend(rule: str, parts: Parts) -> _Run:
    left, operator, right = parts
    run = left if isinstance(left, _Run) and left.rule == rule else _Run(rule, [], [_finished(left)])
    run.operators.append(operator.value.text)
    run.operands.append(_finished(right))
    return run


def _finished(part: Any) -> Any:
    if not isinstance(part, _Run):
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
    return Header(_span(parts[:-1]), parts[0].value.text, list(_trees(parts[:-1])), parts[-1])


_CHAINS = ("disjunction", "conjunction", "union", "intersection", "sum", "product")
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
def _parser() -> tuple[Lark, dict[str, str]]:
    """The one parser, and Lark's name for each keyword and symbol."""
    parser = Lark(
        Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8"),
        parser="lalr",
        lexer="basic",
        start=["line", "expression", "bindings", "signature"],
        keep_all_tokens=True,
        transformer=SimpleNamespace(
            **{name: partial(_on_finished, rule) for name, rule in _RULES.items()},
            **{name: partial(_extend, name) for name in _CHAINS},
        ),
    )
    return parser, {terminal.pattern.value: terminal.name for terminal in parser.terminals}


def _check_numbers(words: list[Word]) -> None:
    for at, word in enumerate(words):
        if word.kind == "LITERAL" and len(digits := word.text.lstrip("0")) > 9:
            negated = at > 0 and words[at - 1].kind == "-" and (at == 1 or not ends_value(words[at - 2]))
            if len(digits) > 10 or int(digits) > limits.INT_MAX + negated:
                raise too_large(word.text, word.span)


def build(words: list[Word], start: str) -> Any:
    """The tree of these words as the grammar's rule `start`. Raises Stuck, or Mistake past a limit."""
    _check_numbers(words)
    parser, names = _parser()
    state = parser.parse_interactive("", start=start)
    at = 0
    try:
        for word in words:
            token = Token(names.get(word.kind, word.kind), word.text)
            token.value = word
            state.feed_token(token)
            at += 1
        return _finished(state.feed_token(Token("$END", "")))
    except UnexpectedToken:
        raise Stuck(at) from None


_STACKING = (syntax.Unary, syntax.Conditional, syntax.Attribute, syntax.Index)


def check_nesting(*roots: syntax.Tree) -> None:
    """Refuses what nests without brackets, as `not not not …` does, and makes room on the stack for the rest."""
    tallest = 0
    pending: list[tuple[object, int, int]] = [(root, 0, 0) for root in roots]
    while pending:
        part, nesting, height = pending.pop()
        if isinstance(part, tuple):
            pending += [(item, nesting, height) for item in part]
        elif isinstance(part, syntax.Tree):
            levels = len(part.bindings) if isinstance(part, syntax.Generator) else isinstance(part, _STACKING)
            if nesting + levels > limits.NESTING:
                raise too_deep(part.span)
            tallest = max(tallest, height)
            pending.append((tuple(vars(part).values()), nesting + levels, height + max(1, levels)))
    limits.make_room(tallest)
