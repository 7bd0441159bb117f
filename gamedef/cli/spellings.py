"""Matches a move that is written out whole: in its own words and their glyphs, or as the display's `spellings` say.

Nothing is abbreviated here, so the words need no separators between them.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from time import thread_time

from gamedef.dsl.looks import ICONS
from gamedef.dsl.program import Position
from gamedef.dsl.types import Scalar
from gamedef.play.evaluator import MAX_SECONDS
from gamedef.play.words import Reader, Spelled, spaced
from gamedef.render.theme import Theme
from gamedef.runtime.game import GameState, LoadedGame
from gamedef.runtime.moves import Move, item_type

Word = tuple[str, ...]  # the ways to type it
Spelling = tuple[Word, ...]
DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-")
MARKS = re.compile(r"(?:[ +#!?*]|e\.p\.)*")  # remarks on a move, which follow it
_GAP = re.compile(r" ?[,/xX×:=-]? ?")
_WRITTEN_GAP = re.compile(r"[,/:=]|(?<=[^\s,/:=-])-|-(?!\d)")
_COORDINATES = re.compile(r"([a-z]+)\d+")


def in_own_words(state: GameState, text: str, moves: Iterable[Move]) -> list[Move]:
    """Those of the moves whose arguments the text gives, with any separators and glyphs."""
    alphabet = _alphabet(state.game)
    spelled = ((move, alphabet.spelling((move.argument_words or move.words).split())) for move in moves)
    return alphabet.matches(text, spelled)


def whole_words(game: LoadedGame, folded: str, words: Iterable[str]) -> set[str]:
    """Those of a move's words that text in lower case gives in full, with any separators and glyphs."""
    text, alphabet = _plain(folded), _alphabet(game)
    return {word for word in words if _fits(text, alphabet.folded_words(word))}


def in_spellings(state: GameState, text: str, moves: Sequence[Move]) -> list[Move]:
    """Those of the moves for which the text is one of the definition's spellings."""
    if not state.game.definition.prose.spellings:
        return []
    alphabet = _alphabet(state.game)
    spelled = _spellings(state.game, state.position, state.me, tuple(moves))
    return alphabet.matches(text, ((move, each) for move, texts in spelled for each in alphabet.orders(text, texts)))


@lru_cache(maxsize=2)  # one line is matched several times, with the legal moves and with others
def _spellings(game: LoadedGame, position: Position, me: int, moves: tuple[Move, ...]) -> list[tuple[Move, Spelled]]:
    deadline, reader = thread_time() + MAX_SECONDS, Reader(game, position, me, game.players[me])
    filled = []
    for move in moves:
        templates = game.definition.prose.spellings.get(move.action.name, ())
        filled += [(move, texts) for template in templates if (texts := reader.spell(template, move))]
        if thread_time() > deadline:  # a move that was not reached might fit too, so no spelling can be trusted
            return []
    return filled


class _Alphabet:
    """The ways to type each word of one game."""

    def __init__(self, game: LoadedGame) -> None:
        program = game.program
        self.theme = Theme(program, game.definition.display.looks)
        self.columns = {name: found[1] for name in program.board.names if (found := _COORDINATES.fullmatch(name))}
        self.glyphs: dict[str, Word] = {}
        for piece, drawn in zip(program.pieces, self.theme.pieces, strict=True):
            self._add(piece.kind, drawn.glyph)
        piece_signs = {sign.casefold() for signs in self.glyphs.values() for sign in signs}
        self.cased = piece_signs & set(self.columns.values())  # only its case tells a piece's letter from a column's
        types = {item_type(parameter) for action in program.actions for parameter in action.parameters}
        for type in types - {program.cell_type}:
            self._add_cards(type)
        self._words = lru_cache(maxsize=16_384)(self._split)
        self.folded_words = lru_cache(maxsize=16_384)(lambda text: tuple(map(_folded, self._words(text))))
        self._starts = lru_cache(maxsize=1_024)(self._ways_to_start)

    def _add(self, word: str, glyph: str) -> None:
        self.glyphs[spaced(word)] = tuple(dict.fromkeys([*self.glyphs.get(spaced(word), ()), *_signs(glyph)]))

    def _add_cards(self, type: Scalar) -> None:
        for value, word in enumerate(type.words.labels if type.words else ()):
            for label in self.theme.card(type, value).face if "-" in word else [self.theme.label(word)]:
                self._add(label.text, label.glyph)

    def _split(self, text: str) -> Spelling:
        parts = [part.strip() for part in _WRITTEN_GAP.split(_plain(text))]
        words = [word for part in parts for word in ([part] if self.glyphs.get(part) else part.split())]
        return tuple((word, *self.glyphs.get(word, ())) for word in words)

    def spelling(self, texts: Iterable[str], cut_cells: bool = False) -> Spelling:
        """With `cut_cells`, each cell but the last may be given by its column's letter."""
        words = [word for text in texts for word in self._words(text)]
        for at in [at for at, word in enumerate(words) if cut_cells and word[0] in self.columns][:-1]:
            words[at] += (self.columns[words[at][0]],)
        return tuple(words)

    def orders(self, text: str, texts: Spelled, before: tuple[str, ...] = ()) -> Iterator[Spelling]:
        """The spellings of a filled template that the text may be. A collection's items may come in any order."""
        if all(isinstance(each, str) for each in texts):
            yield self.spelling([*before, *map(str, texts)], cut_cells=True)
        elif isinstance(first := texts[0], str):
            yield from self.orders(text, texts[1:], (*before, first))
        elif not first:
            yield from self.orders(text, texts[1:], before)
        else:
            for at, item in enumerate(first):
                if item not in first[:at] and self._occurs(text, (*before, item)):
                    yield from self.orders(text, [first[:at] + first[at + 1 :], *texts[1:]], (*before, item))

    def _occurs(self, text: str, texts: Iterable[str]) -> bool:
        """Whether the words come in the text in this order, with anything between them."""
        folded, at = _plain(text).casefold(), 0
        for word in (word for each in texts for word in self.folded_words(each)):
            ends = [found + len(way) for way in word if (found := folded.find(way, at)) >= 0]
            if not ends:
                return False
            at = min(ends)
        return True

    def matches(self, text: str, spelled: Iterable[tuple[Move, Spelling]]) -> list[Move]:
        """The moves that fit in the case that was typed, or else in any case. The action's name may come first."""
        text = _plain(text)
        exact, loose = dict[Move, None](), dict[Move, None]()
        for move, spelling in spelled:
            for typed in _with_and_without(move.action.name, text) if spelling else ():
                first = self._starts(typed, spelling[0])
                if first and _fits(typed.casefold(), chain([first], map(_folded, spelling[1:]))):
                    (exact if _fits(typed, spelling) else loose)[move] = None
        return list(exact or loose)

    def _ways_to_start(self, text: str, word: Word) -> Word:
        """The ways to type the word with which the text starts, folded."""
        ways = (way for way in word if way.casefold() not in self.cased or way == text[:1])
        return tuple(way for way in _folded(tuple(ways)) if text.casefold().startswith(way))


_alphabet = lru_cache(maxsize=4)(_Alphabet)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(DASHES).replace("_", " ")
    return " ".join(re.sub("[\ufe0e\ufe0f]", "", text).split())  # these only choose how a glyph is drawn


def _signs(glyph: str) -> Iterator[str]:
    """The characters that a terminal may draw for a glyph."""
    return filter(None, map(_plain, ICONS.get(glyph, (glyph,))))


@lru_cache(maxsize=16_384)
def _folded(word: Word) -> Word:
    return tuple(way.casefold() for way in word)


@lru_cache(maxsize=256)
def _with_and_without(action: str, text: str) -> tuple[str, ...]:
    name = _plain(action)
    is_named = text[: len(name) + 1].casefold() in (f"{name.casefold()}{gap}" for gap in " ,:")
    return (text, text[len(name) + 1 :].lstrip()) if is_named else (text,)


def _fits(text: str, words: Iterable[Word]) -> bool:
    starts, ends = {0}, set[int]()
    for word in words:
        ends = {start + len(way) for start in starts for way in word if text.startswith(way, start)}
        if not ends:
            return False
        starts = {start for end in ends for start in _after_gap(text, end)}
    return any(MARKS.fullmatch(text, end) for end in ends)


@lru_cache(maxsize=256)
def _after_gap(text: str, end: int) -> tuple[int, ...]:
    """Where the next word may start. Two numbers need something between them, and ` -3` is a negative one."""
    least = int(text[end - 1].isdigit() and text[end : end + 1].isdigit())
    starts = range(end + least, min(end + 4, len(text)))
    return tuple(at for at in starts if _GAP.fullmatch(text, end, at) and not re.match(r" -\d", text[end : at + 1]))
