"""Typed text, as the parts that spaces, commas and dashes separate. The word `7-clubs` has two."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from gamedef.cli.spellings import DASHES
from gamedef.dsl.diagnostics import listing, nearest, printable, shortened
from gamedef.dsl.program import Program
from gamedef.dsl.types import Scalar, Words, describe

Parts = tuple[str, ...]
_PART = re.compile(r"(?<![^\s,-])-\d[^\s,-]*|[^\s,-]+")  # a dash between a separator and a digit is a minus sign
NUMBER = re.compile(r"-?[0-9]{1,12}")
_RUN_TOGETHER = re.compile(r"(?<=\d)(?=[^\W\d_])")  # `e2e4`, `7h`
_APOSTROPHE = re.compile("['’]")  # a card's word drops it
PUNCTUATION = re.compile(r"[/:=+#!?*]|(?<=\d)[x×](?=\w+\d)")


@lru_cache(maxsize=16_384)
def parts_of(text: str) -> Parts:
    return tuple(_PART.findall(fold(text).translate(DASHES)))


def fold(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKC", text).casefold())


def splittings_of(text: str) -> list[Parts]:
    """The text's parts as it stands, and then with a break wherever a letter follows a digit."""
    return [typed for typed in dict.fromkeys([parts_of(text), parts_of(_RUN_TOGETHER.sub(" ", text))]) if typed]


def match_lengths(typed: Parts, word: Parts, vocabulary: frozenset[str]) -> Iterator[int]:
    """How many typed parts may stand for a word. One in the vocabulary is no abbreviation: `a1` is never `a10`."""
    for used, (given, part) in enumerate(zip(typed, word, strict=False), 1):
        if given != part and (given in vocabulary or NUMBER.fullmatch(given) or not part.startswith(given)):
            return
        yield used


@lru_cache(maxsize=256)
def vocabulary_of(words: Words | None) -> frozenset[str]:
    return frozenset(part for label in (words.labels if words else ()) for part in parts_of(label))


def not_an_item(part: str, type: Scalar) -> str:
    labels = type.words.labels if type.words else ()
    close = nearest(part, labels)
    hint = f": did you mean `{close}`?" if close else f", such as {listing(labels, 4)}" if labels else ""
    return f"`{printable(shortened(part))}` is not {describe(type)}{hint}"


def without_titles(program: Program, text: str) -> str:
    """The text with each card's word in place of its title. The same text if it has no title that differs."""
    words, pattern = _titles(program)
    if not words or not (pattern.search(_as_title(text)) or _APOSTROPHE.search(text)):
        return text
    return pattern.sub(lambda found: words[found[0]], _as_title(text))


def _as_title(text: str) -> str:
    return " ".join(_APOSTROPHE.sub("", fold(text)).translate(DASHES).split())


@lru_cache(maxsize=4)
def _titles(program: Program) -> tuple[dict[str, str], re.Pattern[str]]:
    words = {
        _as_title(card.title): label
        for pack, cards in program.cards.items()
        for label, card in zip(pack.labels if pack else (), cards, strict=True)
        if _as_title(card.title) and fold(card.title) != fold(label)
    }
    longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return words, re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)")
