"""Reads a move as a person types it: in any case, with commas or dashes, and shortened."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from gamedef.dsl import ir
from gamedef.dsl.diagnostics import listing, nearest, printable, shortened
from gamedef.dsl.program import Decide
from gamedef.dsl.types import Scalar, Words, describe
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move, item_type, make_move, usage

# The parts of a word such as `7-hearts`. A dash is a minus sign before a digit, unless it follows another part.
Atoms = tuple[str, ...]
_ATOM = re.compile(r"(?<![^\s,-])-\d[^\s,-]*|[^\s,-]+")
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-")
_NUMBER = re.compile(r"-?[0-9]{1,12}")
_RUN_TOGETHER = re.compile(r"(?<=\d)(?=[^\W\d_])")  # `e2e4`, `7h`
MOST_NEAR = 6
MOST_COMPARED = 2_000


def fitting(state: GameState, text: str) -> list[Move]:
    """The legal moves that the text may mean. A closer kind of match always wins over a looser one."""
    moves = state.moves()
    exact = unicodedata.normalize("NFC", " ".join(text.split()))
    if found := [move for move in moves if str(move) == exact]:
        return found
    for typed in _readings(text):
        if found := _fitting(state, moves, typed, exact):
            return found
    return []


def attempted(state: GameState, text: str) -> Move | str | None:
    """For text that fits no legal move: the one move that it spells, or else what is wrong with its words."""
    program = state.game.program
    step = program.steps[state.step]
    offered = [offer.action for offer in step.offers] if isinstance(step, Decide) else []
    for typed in _readings(text):
        named = [action for action in program.actions if _fold(action.name) == typed[0]]
        shortenings = [action for action in program.actions if _fold(action.name).startswith(typed[0])]
        starts = [(action, typed[1:]) for action in named or shortenings]
        starts += [] if named else [(action, typed) for action in offered]
        found = [make_move(action, values) for action, rest in starts for values in islice(_values(action, rest), 2)]
        found = [attempt for attempt in found if attempt.action in offered] or found
        found = [attempt for attempt in found if attempt.is_complete] or found
        if len(found) == 1:
            return found[0]
    typed = atoms(text)
    actions = [action for action in program.actions if typed and _fold(action.name) == typed[0]]
    if actions and actions[0] not in offered:
        return make_move(actions[0], ())
    return _misspelling(actions[0], typed[1:]) if actions else None


def near(state: GameState, text: str) -> list[Move]:
    """The legal moves that look most like the text, or all of them if they are few."""
    moves, typed = state.moves(), atoms(text[:200])
    if len(moves) <= MOST_NEAR:
        return moves

    def shared(move: Move) -> float:
        parts = atoms(str(move))
        return sum(1 + 1 / (at + 2) for at, atom in enumerate(typed) if atom in parts)  # earlier words count more

    def likeness(move: Move) -> float:
        words = " ".join(atoms(str(move)))
        spellings = (words, words.partition(" ")[2])
        return shared(move) + max(difflib.SequenceMatcher(None, " ".join(typed), each).ratio() for each in spellings)

    scores = {move: likeness(move) for move in sorted(moves, key=shared, reverse=True)[:MOST_COMPARED]}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_NEAR]
    return [move for move in best if scores[move] >= max(0.45, scores[best[0]] - 0.75)]


@lru_cache(maxsize=16_384)
def atoms(text: str) -> Atoms:
    return tuple(_ATOM.findall(_fold(text).translate(_DASHES)))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKC", text).casefold())


def _readings(text: str) -> list[Atoms]:
    return [typed for typed in dict.fromkeys([atoms(text), atoms(_RUN_TOGETHER.sub(" ", text))]) if typed]


def _fitting(state: GameState, moves: list[Move], typed: Atoms, exact: str) -> list[Move]:
    if found := [move for move in moves if atoms(str(move)) == typed]:
        return found
    if found := [move for move in moves if atoms(str(move))[1:] == typed]:
        return [move for move in found if str(move).partition(" ")[2] == exact] or found
    actions = state.game.program.actions
    names = frozenset(_fold(action.name) for action in actions)
    whole = {
        action.name: [names, *(_vocabulary(item_type(part).words) for part in action.parameters)] for action in actions
    }

    def fits(move: Move) -> bool:
        words = list(zip(map(atoms, str(move).split()), whole[move.action.name], strict=True))
        return _shortens(typed, words) or typed[0] not in names and _shortens(typed, words[1:])

    return list(filter(fits, moves))


def _shortens(typed: Atoms, words: Sequence[tuple[Atoms, frozenset[str]]]) -> bool:
    """Whether the typed atoms begin the words in turn. Later words, and a word's later atoms, may be left out."""
    if not typed or not words:
        return not typed
    word, whole = words[0]
    return any(_shortens(typed[used:], words[1:]) for used in _lengths(typed, word, whole))


def _lengths(typed: Atoms, word: Atoms, whole: frozenset[str]) -> Iterator[int]:
    """How many typed atoms may stand for a word. What is whole in its place shortens nothing: `a1` is never `a10`."""
    for used, (atom, part) in enumerate(zip(typed, word, strict=False), 1):
        if atom != part and (atom in whole or _NUMBER.fullmatch(atom) or not part.startswith(atom)):
            return
        yield used


@lru_cache(maxsize=256)
def _vocabulary(words: Words | None) -> frozenset[str]:
    return frozenset(atom for label in (words.labels if words else ()) for atom in atoms(label))


def _values(action: ir.Action, typed: Atoms, place: int = 0) -> Iterator[tuple[int, ...]]:
    """Each way to read all the atoms as values of the parameters' types, legal or not."""
    if not typed:
        yield ()
    elif place < len(action.parameters):
        for value, used in islice(_next_values(item_type(action.parameters[place]), typed), 3):
            yield from ((value, *rest) for rest in _values(action, typed[used:], place + 1))


def _next_values(type: Scalar, typed: Atoms) -> list[tuple[int, int]]:
    """The values that the first atoms may be, each with how many it takes. Those that take the most come alone."""
    if type.words is None:
        return [(int(typed[0]), 1)] if _NUMBER.fullmatch(typed[0]) else []
    whole = _vocabulary(type.words)
    taken = [max(_lengths(typed, atoms(label), whole), default=0) for label in type.words.labels]
    most = max(taken, default=0)
    return [(value, used) for value, used in enumerate(taken) if used == most > 0]


def _misspelling(action: ir.Action, typed: Atoms) -> str:
    for binding in action.parameters:
        type = item_type(binding)
        if not typed:
            break
        if not (values := _next_values(type, typed)):
            labels = type.words.labels if type.words else ()
            close = nearest(typed[0], labels)
            hint = f": did you mean `{close}`?" if close else f", such as {listing(labels, 4)}" if labels else ""
            return f"`{printable(shortened(typed[0]))}` is not {describe(type)}{hint}"
        typed = typed[values[0][1] :]
    return f"it is written `{usage(action)}`"
