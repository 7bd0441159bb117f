"""Reads a move that has a selection, whose items may come in any order.

There may be thousands of such moves, so the text is read item by item, and only then looked for among them.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache, reduce
from itertools import groupby
from operator import or_

from gamedef.cli.spellings import whole_words
from gamedef.cli.typed_text import (
    NUMBER,
    PUNCTUATION,
    Parts,
    fold,
    match_lengths,
    not_an_item,
    parts_of,
    splittings_of,
    vocabulary_of,
)
from gamedef.dsl import ir
from gamedef.dsl.program import RawMove
from gamedef.dsl.types import INT, Scalar, bits
from gamedef.runtime.game import GameState, LoadedGame
from gamedef.runtime.moves import Move, item_type, make_move

MAX_TOKENS = 64
MAX_WORD_TOKENS = 8  # that one word may be typed as
MAX_TRIES = 30_000  # of items, for one text: a line of initials can be read in very many ways
COMMA = ","
_AFTER_SIGN = re.compile(r"(?<=[^\w\s,-])(?<!×)(?=\w)")  # `2♣K♠`
_COPIES = re.compile(r"[x×]([1-9])")  # `copper x3`
_NO_ITEMS = (("nothing",), ("none",))

Readings = dict[tuple[int, ...], bool]  # by the items that were read: whether each was given in full


class SelectionReader:
    """The readings of one text, as a move of any action on offer that has a selection."""

    def __init__(self, state: GameState, text: str) -> None:
        self.state, self.text = state, text
        self.actions = [action for action in state.decision.actions if action.selection] if state.decision else []
        self._tries = 0
        self._furthest: tuple[int, str] = (-1, "")  # where a reading got stuck, and what is wrong there

    @cached_property
    def _legal(self) -> dict[ir.Action, "_LegalMoves"]:
        return _legal_moves(self.state.game, tuple(self.state.legal)) if self.actions else {}

    @cached_property
    def _splittings(self) -> list[Parts]:
        """Each way to split the text into tokens. Commas are kept, since no word goes on past one."""
        found = []
        for text in (self.text, _AFTER_SIGN.sub(" ", PUNCTUATION.sub(" ", self.text))):
            pieces = [splittings_of(piece) or [()] for piece in text.split(COMMA)]
            found += [tuple(token for ways in pieces for token in (*ways[at], COMMA))[:-1] for at in (0, -1)]
        return [tokens for tokens in dict.fromkeys(found) if set(tokens) - {COMMA} and len(tokens) <= MAX_TOKENS]

    @property
    def is_named(self) -> bool:
        """Whether the text begins with the whole name of such an action."""
        return any(fold(action.name) in parts_of(self.text)[:1] for action in self.actions)

    def matches(self, whole: bool) -> list[Move]:
        """The legal moves that the text gives. Failing that, and unless `whole`, those that it begins."""
        starts = [start for start, is_whole in self._starts.items() if is_whole or not whole]
        # A shortened name alone does not choose to select nothing.
        given = [start for start in starts if start.raw in self.state.legal and (start.items or self._starts[start])]
        return given if given or whole else self.begun_moves()

    def begun_moves(self) -> list[Move]:
        return [move for each in self._legal.values() for move in each.beginning_with(self.starts())]

    def starts(self) -> list[Move]:
        """The readings with which some legal move begins."""
        return list(self._starts)

    @cached_property
    def _starts(self) -> dict[Move, bool]:
        """Readings in full win over those that shorten a word."""
        for tokens in self._splittings if self.actions else ():
            found: dict[Move, bool] = {}
            for action, legal in self._legal.items():
                found |= self._read(action, tokens, legal)
            if found and self._tries <= MAX_TRIES:
                return {move: True for move, is_whole in found.items() if is_whole} or found
        return {}

    def attempt(self) -> Move | str | None:
        """For text that matches no legal move: the one move that it means, or else the word that cannot be read."""
        for tokens in self._splittings if self.actions else ():
            found: dict[Move, bool] = {}
            for action in self.actions:
                found |= self._read(action, tokens, None)
            if self._tries > MAX_TRIES:
                return "it can be read in too many ways, so type more of each word"
            if found:
                held = {(action, key[1]) for action, legal in self._legal.items() for key in legal.having}
                ranks = {m: (not found[m], sum((m.action, item) not in held for item in m.items)) for m in found}
                best, *others = sorted(found, key=ranks.__getitem__)
                return None if others and ranks[others[0]] == ranks[best] else best
        return self._furthest[1] or None

    def _read(self, action: ir.Action, tokens: Parts, legal: "_LegalMoves | None") -> dict[Move, bool]:
        """Every reading as a move of one action or, given `legal`, those with which a legal one begins."""
        reached: list[Readings] = [{} for _ in range(len(tokens) + 1)]  # by the number of tokens read
        for used, is_whole in self._names(action, tokens):
            reached[used][()] = is_whole
        singles = len(action.parameters) - 1
        for at in range(len(tokens)):
            steps: dict[int, list[tuple[tuple[int, ...], int, bool]]] = {}  # by parameter
            for items, so_far in reached[at].items():
                if (place := min(len(items), singles)) not in steps:
                    found = self._steps(action.parameters[place], tokens, at)
                    steps[place] = [step for step in found if not legal or legal.offers(place, step[0])]
                self._tries += len(steps[place])
                if self._tries > MAX_TRIES:
                    return {}
                for added, used, is_whole in steps[place]:
                    longer = (*items, *added)
                    longer = (*longer[:singles], *sorted(longer[singles:]))
                    if not legal or legal.with_items(longer):
                        reached[at + used][longer] = reached[at + used].get(longer, False) or so_far and is_whole
        return {make_move(action, items): is_whole for items, is_whole in reached[-1].items()}

    def _names(self, action: ir.Action, tokens: Parts) -> Iterator[tuple[int, bool]]:
        """How many tokens the action's name may take, and whether they give it in full. It may be left out."""
        names = frozenset(fold(each.name) for each in self.state.game.program.actions)
        if tokens[0] not in names or any(tokens[0] in vocabulary_of(item_type(p).words) for p in action.parameters):
            yield 0, True
        for used in range(1, min(len(tokens), MAX_WORD_TOKENS) + 1):
            typed = "_".join(tokens[:used])
            if any(match_lengths((typed,), (fold(action.name),), names)):
                yield used, typed == fold(action.name)

    def _steps(self, parameter: ir.Binding, tokens: Parts, at: int) -> Iterator[tuple[tuple[int, ...], int, bool]]:
        """The items that may stand at a place, each time with how many tokens they take, and whether in full."""
        type, is_several = item_type(parameter), isinstance(parameter, ir.Selection)
        if tokens[at] == COMMA:
            yield (), 1, True
            return
        found = _first_items(self.state.game, type, tokens[at : (*tokens, COMMA).index(COMMA, at)][:MAX_WORD_TOKENS])
        is_filler = tokens[at] == "and" and 0 < at < len(tokens) - 1 or tokens[at:] in _NO_ITEMS
        if is_several and is_filler and not any(is_whole for _, _, is_whole in found):
            yield (), 1, True
        elif not found:
            self._furthest = max(self._furthest, (at, not_an_item(tokens[at], type)))
        for item, used, is_whole in found:
            yield (item,), used, is_whole
            if is_several and (copies := _COPIES.fullmatch("".join(tokens[at + used : at + used + 1]))):
                yield (item,) * int(copies[1]), used + 1, is_whole


@lru_cache(maxsize=256)  # one line is read several times
def _first_items(game: LoadedGame, type: Scalar, tokens: Parts) -> list[tuple[int, int, bool]]:
    """Each item with which the tokens may begin, how many of them it takes, and whether they give it in full."""
    if type.words is None:
        return [(int(tokens[0]), 1, True)] if NUMBER.fullmatch(tokens[0]) and INT.holds(int(tokens[0])) else []
    found, labels, vocabulary = [], type.words.labels, vocabulary_of(type.words)
    for used in range(1, len(tokens) + 1):
        whole, rejoined = whole_words(game, " ".join(tokens[:used]), labels), "_".join(tokens[:used])
        for item, label in enumerate(labels):
            is_short = used in match_lengths(tokens, parts_of(label), vocabulary)
            if label in whole or is_short or used > 1 and parts_of(label)[0].startswith(rejoined):
                found.append((item, used, label in whole))
    return found


class _LegalMoves:
    """Those of one action, indexed by their items."""

    def __init__(self, moves: list[Move]) -> None:
        self.moves, self.singles = moves, len(moves[0].action.parameters) - 1
        places: dict[tuple[int, ...], list[int]] = {}
        for at, move in enumerate(moves):
            for key in self._keys(move.items):
                places.setdefault(key, []).append(at)
        self.having = {key: sum(1 << at for at in each) for key, each in places.items()}  # a bit for each move

    def _keys(self, items: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """Each item as its parameter's place, its value, and which of its copies it is."""
        yield from ((place, item, 0) for place, item in enumerate(items[: self.singles]))
        for item, copies in Counter(items[self.singles :]).items():
            yield from ((self.singles, item, copy) for copy in range(copies))

    def offers(self, place: int, items: tuple[int, ...]) -> bool:
        return all((place, item, 0) in self.having for item in items)

    def with_items(self, items: tuple[int, ...]) -> int:
        """A bit for each move that begins with them."""
        moves = (1 << len(self.moves)) - 1
        for key in self._keys(items):
            moves &= self.having.get(key, 0)
        return moves

    def beginning_with(self, starts: list[Move]) -> list[Move]:
        own = (start.items for start in starts if start.action is self.moves[0].action)
        return [self.moves[at] for at in bits(reduce(or_, map(self.with_items, own), 0))]


@lru_cache(maxsize=1)
def _legal_moves(game: LoadedGame, legal: tuple[RawMove, ...]) -> dict[ir.Action, _LegalMoves]:
    groups = groupby(map(game.move, legal), lambda move: move.action)
    return {action: _LegalMoves(list(moves)) for action, moves in groups if action.selection}
