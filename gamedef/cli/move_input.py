"""Reads a move as a person types it: in any case, with commas or dashes, and abbreviated.

Text is compared by its parts, which spaces, commas and dashes separate. The word `7-hearts` has two.
"""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from gamedef.dsl import ir
from gamedef.dsl.diagnostics import listing, nearest, printable, shortened
from gamedef.dsl.types import Scalar, Words, describe
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move, item_type, make_move, usage, word_parameters

Parts = tuple[str, ...]
_PART = re.compile(r"(?<![^\s,-])-\d[^\s,-]*|[^\s,-]+")  # a dash between a separator and a digit is a minus sign
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-")
_NUMBER = re.compile(r"-?[0-9]{1,12}")
_RUN_TOGETHER = re.compile(r"(?<=\d)(?=[^\W\d_])")  # `e2e4`, `7h`
MAX_SUGGESTED = 6
MAX_COMPARED = 2_000


def matching_moves(state: GameState, text: str) -> list[Move]:
    """The legal moves that the text may mean. A closer kind of match always wins over a looser one."""
    moves = state.moves()
    exact = unicodedata.normalize("NFC", " ".join(text.split()))
    if found := [move for move in moves if move.words == exact]:
        return found
    names = frozenset(_fold(action.name) for action in state.game.program.actions)
    for typed in _splittings(text):
        if found := [move for move in moves if _parts(move.words) == typed]:
            return found
        if found := [move for move in moves if _parts(move.argument_words) == typed]:
            return [move for move in found if move.argument_words == exact] or found
        if found := [move for move in moves if _abbreviates_move(typed, move, names)]:
            return found
    return []


def looks_like_move(state: GameState, text: str) -> bool:
    """Whether text that begins with a command's name, such as `save 3`, is meant as a move."""
    typed = _parts(text)
    if len(typed) > 1 and any(_parts(action.name) == typed[:1] for action in state.game.program.actions):
        return True  # even if the action is not on offer now
    return any(_parts(move.action.name) == typed[:1] or _parts(move.argument_words) == typed for move in state.moves())


def parse_attempt(state: GameState, text: str) -> Move | str | None:
    """For text that matches no legal move: the one move that it means, or else what is wrong with it, if known."""
    actions = state.game.program.actions
    offered = state.decision.actions if state.decision else []
    for typed in _splittings(text):
        named = [action for action in actions if _fold(action.name) == typed[0]]
        abbreviated = [action for action in actions if _fold(action.name).startswith(typed[0])]
        starts = [(action, typed[1:]) for action in named or abbreviated]
        starts += [] if named else [(action, typed) for action in offered]
        found = [make_move(action, items) for action, rest in starts for items in islice(_readings(action, rest), 2)]
        found = [attempt for attempt in found if attempt.action in offered] or found
        found = [attempt for attempt in found if attempt.is_complete] or found
        if len(found) == 1:
            return found[0]
    typed = _parts(text)
    if not (named := [action for action in actions if typed and _fold(action.name) == typed[0]]):
        return None
    return _argument_error(named[0], typed[1:]) if named[0] in offered else make_move(named[0], ())


def similar_moves(state: GameState, text: str) -> list[Move]:
    """The legal moves that look most like the text, or all of them if they are few."""
    moves, typed = state.moves(), _parts(text[:200])
    if len(moves) <= MAX_SUGGESTED:
        return moves

    def overlap(move: Move) -> float:
        parts = _parts(move.words)
        return sum(1 + 1 / (at + 2) for at, part in enumerate(typed) if part in parts)  # earlier parts count more

    def similarity(move: Move) -> float:
        spellings = (" ".join(_parts(words)) for words in (move.words, move.argument_words))
        return overlap(move) + max(difflib.SequenceMatcher(None, " ".join(typed), each).ratio() for each in spellings)

    scores = {move: similarity(move) for move in sorted(moves, key=overlap, reverse=True)[:MAX_COMPARED]}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:MAX_SUGGESTED]
    return [move for move in best if scores[move] >= max(0.45, scores[best[0]] - 0.75)]


@lru_cache(maxsize=16_384)
def _parts(text: str) -> Parts:
    return tuple(_PART.findall(_fold(text).translate(_DASHES)))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKC", text).casefold())


def _splittings(text: str) -> list[Parts]:
    """The text's parts as it stands, and then with a break wherever a letter follows a digit."""
    return [typed for typed in dict.fromkeys([_parts(text), _parts(_RUN_TOGETHER.sub(" ", text))]) if typed]


def _abbreviates_move(typed: Parts, move: Move, action_names: frozenset[str]) -> bool:
    name = _parts(move.action.name), action_names
    words = [(_parts(word), _vocabulary(argument.type.words)) for argument in move.arguments for word in argument.words]
    return _abbreviates(typed, [name, *words]) or typed[0] not in action_names and _abbreviates(typed, words)


def _abbreviates(typed: Parts, words: Sequence[tuple[Parts, frozenset[str]]]) -> bool:
    """Whether the typed parts begin the words in turn. Later words, and a word's later parts, may be left out."""
    if not typed or not words:
        return not typed
    return any(_abbreviates(typed[used:], words[1:]) for used in _match_lengths(typed, *words[0]))


def _match_lengths(typed: Parts, word: Parts, vocabulary: frozenset[str]) -> Iterator[int]:
    """How many typed parts may stand for a word. One in the vocabulary is no abbreviation: `a1` is never `a10`."""
    for used, (given, part) in enumerate(zip(typed, word, strict=False), 1):
        if given != part and (given in vocabulary or _NUMBER.fullmatch(given) or not part.startswith(given)):
            return
        yield used


@lru_cache(maxsize=256)
def _vocabulary(words: Words | None) -> frozenset[str]:
    return frozenset(part for label in (words.labels if words else ()) for part in _parts(label))


def _readings(action: ir.Action, typed: Parts, at: int = 0) -> Iterator[tuple[int, ...]]:
    """Each way to read all the typed parts as items of the parameters' types, legal or not."""
    if not typed:
        yield ()
    elif at < len(parameters := word_parameters(action)):
        for item, used in islice(_first_items(item_type(parameters[at]), typed), 3):
            yield from ((item, *rest) for rest in _readings(action, typed[used:], at + 1))


def _first_items(type: Scalar, typed: Parts) -> list[tuple[int, int]]:
    """The items that match the most of the first typed parts, each with the number of parts that it uses."""
    if type.words is None:
        return [(int(typed[0]), 1)] if _NUMBER.fullmatch(typed[0]) else []
    vocabulary = _vocabulary(type.words)
    lengths = [max(_match_lengths(typed, _parts(label), vocabulary), default=0) for label in type.words.labels]
    longest = max(lengths, default=0)
    return [(item, used) for item, used in enumerate(lengths) if used == longest > 0]


def _argument_error(action: ir.Action, typed: Parts) -> str:
    """The error message for arguments that cannot be read."""
    for type in map(item_type, word_parameters(action)):
        if not typed:
            break
        if not (items := _first_items(type, typed)):
            labels = type.words.labels if type.words else ()
            close = nearest(typed[0], labels)
            hint = f": did you mean `{close}`?" if close else f", such as {listing(labels, 4)}" if labels else ""
            return f"`{printable(shortened(typed[0]))}` is not {describe(type)}{hint}"
        typed = typed[items[0][1] :]
    return f"it is written `{usage(action)}`"
