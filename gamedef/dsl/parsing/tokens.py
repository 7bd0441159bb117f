"""Cuts a condition or an effect into words."""

import re
import unicodedata
from dataclasses import dataclass

from gamedef.dsl.diagnostics import JOINERS
from gamedef.dsl.reading.nodes import Text
from gamedef.dsl.source import Span

LITERALS = {"true": True, "false": False, "none": None}
KEYWORDS = frozenset({"and", "or", "not", "in", "if", "elif", "else", "for", "while", "break", "return", "let"})
RESERVED = KEYWORDS | set(LITERALS)
CLOSERS = {"(": ")", "[": "]", "{": "}"}

_FAMILIES = {
    **dict.fromkeys(("+=", "-=", "|=", "&="), "UPDATE"),
    **dict.fromkeys(("==", "!=", "<=", ">=", "<", ">"), "COMPARE"),
    **dict.fromkeys(("*", "//", "%"), "MULTIPLY"),
    **dict.fromkeys(LITERALS, "LITERAL"),
    **{word: word for word in (*KEYWORDS, *"()[]{},:.=+-|&", "..")},
}
_TOKEN = re.compile(
    r"""
      (?P<newline> \n[^\S\n]* )
    | (?P<comment> \#[^\n]* )
    | (?P<foreign>  # other languages' spellings, taken whole so that the message can name them
          [0-9]+\.[0-9]+ | "[^"\n]*" | '[^'\n]*' | [“„][^“”\n]*[“”] | ‘[^’\n]*’
        | && | \|\| | [=!]== | <> | =[<>] | \*\* | \+\+ | := | -> | \.\.\. | (?://|[*/%^])= )
    | (?P<word> (?:\w|[^\x00-\x7f\s])+ )
    | (?P<symbol> \.\. | // | [-+|&=!<>]= | \S )
    """,
    re.VERBOSE,
)


@dataclass(slots=True)
class Word:
    """A token. Its kind is a keyword or symbol of the grammar, a terminal's name, or FOREIGN."""

    kind: str
    text: str
    span: Span
    indent: int | None = None  # on the first word of a line


def _continues_name(character: str) -> bool:
    return character in JOINERS or character == "_" or unicodedata.category(character) in _NAME_CATEGORIES


_NAME_CATEGORIES = frozenset({"Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Nd"})


def is_name(text: str) -> bool:
    """Whether the text is letters of any script, `_` and later digits, and is not a reserved word."""
    if text.isascii():
        return text.isidentifier() and text not in RESERVED
    return (text[0].isalpha() or text[0] == "_") and all(map(_continues_name, text))


def stray_character(text: str) -> int | None:
    """Where a would-be name holds a character that no name may."""
    return next((at for at, character in enumerate(text) if not _continues_name(character)), None)


def _kind(text: str) -> str:
    if text.isascii() and text.isdigit():
        return "LITERAL"
    return "NAME" if is_name(text) else "FOREIGN"


def tokenize(node: Text) -> list[Word]:
    words = []
    indent: int | None = len(node.text) - len(node.text.lstrip(" "))
    for match in _TOKEN.finditer(node.text):
        text = match.group()
        if match.lastgroup == "newline":
            indent = len(text[1:].expandtabs(4))
        elif match.lastgroup != "comment":
            words.append(Word(_FAMILIES.get(text) or _kind(text), text, node.span_of(*match.span()), indent))
            indent = None
    return words
