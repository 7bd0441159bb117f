"""The lexer: splits a condition or an effect into tokens."""

import re
import unicodedata
from dataclasses import dataclass

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import JOINERS, Mistake, mistake
from gamedef.dsl.reading.nodes import Text
from gamedef.dsl.source import Span

LITERALS = {"true": True, "false": False, "none": None}
KEYWORDS = frozenset({"and", "or", "not", "in", "if", "elif", "else", "for", "while", "break", "return", "let"})
RESERVED = KEYWORDS | set(LITERALS)
CLOSERS = {"(": ")", "[": "]", "{": "}"}

_NAME_CATEGORIES = frozenset({"Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Nd"})
_KINDS = {
    **dict.fromkeys(("+=", "-=", "|=", "&="), "UPDATE"),
    **dict.fromkeys(("==", "!=", "<=", ">=", "<", ">"), "COMPARE"),
    **dict.fromkeys(("*", "//", "%"), "MULTIPLY"),
    **dict.fromkeys(LITERALS, "LITERAL"),
    **{token: token for token in (*KEYWORDS, *"()[]{},:.=+-|&", "..")},
}
_TOKEN = re.compile(
    r"""
      (?P<newline> \n[^\S\n]* )
    | (?P<comment> \#[^\n]* )
    | (?P<foreign>  # other languages' spellings, taken whole so that the message can name them
          [0-9]+\.[0-9]+ | "[^"\n]*" | '[^'\n]*' | [“„][^“”\n]{0,200}[“”] | ‘[^’\n]{0,200}’
        | && | \|\| | [=!]== | <> | =[<>] | \*\* | \+\+ | := | -> | \.\.\. | (?://|[*/%^])= )
    | (?P<word> (?:\w++|[^\x00-\x7f\s]++)++ )
    | (?P<symbol> \.\. | // | [-+|&=!<>]= | \S )
    """,
    re.VERBOSE,
)


@dataclass(slots=True)
class Token:
    kind: str  # a keyword or symbol of the grammar, a terminal's name, or FOREIGN for text that the language lacks
    text: str
    span: Span
    indent: int | None = None  # the line's indentation; None unless this is the line's first token


def _continues_name(character: str) -> bool:
    return character in JOINERS or character == "_" or unicodedata.category(character) in _NAME_CATEGORIES


def is_name(text: str) -> bool:
    """Whether the text is letters of any script, `_` and later digits, and is not a reserved word."""
    if text.isascii():
        return text.isidentifier() and text not in RESERVED
    return (text[0].isalpha() or text[0] == "_") and all(map(_continues_name, text))


def invalid_at(text: str) -> int | None:
    """The index of the first character that is not allowed in a name, if any."""
    return next((at for at, character in enumerate(text) if not _continues_name(character)), None)


def _kind(text: str) -> str:
    if text.isascii() and text.isdigit():
        return "LITERAL"
    return "NAME" if is_name(text) else "FOREIGN"


def ends_value(token: Token) -> bool:
    return token.kind in ("NAME", "LITERAL", ")", "]", "}")


def too_deep(span: Span) -> Mistake:
    message = f"this is nested more than {limits.NESTING} deep, which is the limit"
    return mistake("E161", message, span, "give the inner part a name, with `let` or under `define`")


class _NestingGuard:
    """Refuses obviously deep nesting token by token, so that the rest of a long text need not be read."""

    def __init__(self) -> None:
        self.stacked = 0  # prefix operators, attributes and indexes on the current value
        self.elses = 0  # in the current expression
        self.outer: list[tuple[int, int]] = []  # both counts, saved at each open bracket

    def check(self, token: Token, before: Token | None) -> None:
        kind = token.kind
        if kind == "," or token.indent is not None:
            self.stacked = self.elses = 0
        if kind in (".", "[", "not") or kind == "-" and not (before and ends_value(before)):
            self.stacked += kind != "[" or bool(before and ends_value(before))
        elif kind in (")", "]", "}"):
            self.stacked, self.elses = self.outer.pop() if self.outer else (0, 0)
        elif kind != "NAME":
            self.stacked = 0
            self.elses += kind == "else"
        if kind in CLOSERS:
            self.outer.append((self.stacked, self.elses))
            self.stacked = self.elses = 0
        if max(len(self.outer), self.stacked, self.elses) > limits.NESTING:
            raise too_deep(token.span)


def tokenize(node: Text) -> list[Token]:
    tokens: list[Token] = []
    guard = _NestingGuard()
    indent: int | None = len(node.text) - len(node.text.lstrip(" "))
    for match in _TOKEN.finditer(node.text):
        text = match.group()
        if match.lastgroup == "newline":
            indent = len(text[1:].expandtabs(4))
        elif match.lastgroup != "comment":
            token = Token(_KINDS.get(text) or _kind(text), text, node.span_of(*match.span()), indent)
            guard.check(token, tokens[-1] if tokens else None)
            tokens.append(token)
            indent = None
    return tokens
