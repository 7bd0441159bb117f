"""Reads a move as a person types it: in any case, with commas or dashes, and abbreviated.

Text is compared by its parts, which spaces, commas and dashes separate. The word `7-hearts` has two.
`spellings.py` reads the other ways to write a move.
"""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from gamedef.cli.spellings import DASHES, in_own_words, in_spellings
from gamedef.dsl import ir
from gamedef.dsl.diagnostics import listing, nearest, printable, shortened
from gamedef.dsl.evaluator import RUN, Frame
from gamedef.dsl.program import Fault, Program
from gamedef.dsl.types import Scalar, Words, describe
from gamedef.interpreter.evaluator import MutablePosition
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move, item_type, make_move, usage, word_parameters

Parts = tuple[str, ...]
_PART = re.compile(r"(?<![^\s,-])-\d[^\s,-]*|[^\s,-]+")  # a dash between a separator and a digit is a minus sign
_NUMBER = re.compile(r"-?[0-9]{1,12}")
_RUN_TOGETHER = re.compile(r"(?<=\d)(?=[^\W\d_])")  # `e2e4`, `7h`
_PUNCTUATION = re.compile(r"[/:=+#!?*]|(?<=\d)[x×](?=\w+\d)")
MAX_SUGGESTED = 6
MAX_COMPARED = 2_000


def matching_moves(state: GameState, text: str, whole: bool = False) -> list[Move]:
    """The legal moves that the text may mean. With `whole`, it may not be an abbreviation."""
    moves = state.moves()
    exact = unicodedata.normalize("NFC", " ".join(text.split()))
    if found := [move for move in moves if move.words == exact]:
        return found
    found = _by_parts(state, _splittings(text), whole)
    if same := [move for move in found if move.argument_words == exact]:
        return same
    if spelled := in_spellings(state, text, moves):  # a spelling settles a doubt, but overrules no other reading
        return list(dict.fromkeys([*found, *spelled])) if len(found) == 1 else spelled
    return found or in_own_words(state, text, moves) or _by_parts(state, _rejoined(state.game.program, text), whole)


def begins_longer_move(state: GameState, word: str) -> bool:
    """Whether a word is only the first of some legal move's arguments."""
    typed = _parts(word)
    arguments = (_parts(move.argument_words) for move in state.moves())
    return any(len(parts) > len(typed) and parts[: len(typed)] == typed for parts in arguments)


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
    candidates, playable = _candidates(state), {move.action for move in state.moves()}
    if len(spelled := in_spellings(state, text, candidates)) == 1:
        return spelled[0]
    splittings = [*_rejoined(state.game.program, text), *_splittings(text), *_splittings(_PUNCTUATION.sub(" ", text))]
    for typed in dict.fromkeys(splittings):
        named = [action for action in actions if _fold(action.name) == typed[0]]
        abbreviated = [action for action in actions if _fold(action.name).startswith(typed[0])]
        starts = [(action, typed[1:]) for action in named or abbreviated]
        starts += [] if named else [(action, typed) for action in offered]
        found = [make_move(action, items) for action, rest in starts for items in islice(_readings(action, rest), 2)]
        found = [attempt for attempt in found if attempt.action in offered] or found
        found = [attempt for attempt in found if attempt.is_complete] or found
        if (
            len({attempt.argument_words for attempt in found}) == 1 and found[0].arguments
        ):  # they differ only in their action
            found = [attempt for attempt in found if attempt in candidates] or found
            found = [attempt for attempt in found if attempt.action in playable] or found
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
    if other_case := in_spellings(state, text[:1].swapcase() + text[1:], moves):
        return other_case[:MAX_SUGGESTED]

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
    return tuple(_PART.findall(_fold(text).translate(DASHES)))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKC", text).casefold())


def _splittings(text: str) -> list[Parts]:
    """The text's parts as it stands, and then with a break wherever a letter follows a digit."""
    return [typed for typed in dict.fromkeys([_parts(text), _parts(_RUN_TOGETHER.sub(" ", text))]) if typed]


def _rejoined(program: Program, text: str) -> list[Parts]:
    """The text's parts with underscores put back between them, if some name has them there."""
    names = {_fold(action.name) for action in program.actions}
    names = names.union(*(_vocabulary(item_type(p).words) for action in program.actions for p in action.parameters))
    names, parts = {name for name in names if "_" in name}, list[str]()
    for part in (typed := _parts(text[:200])):
        if parts and any(name.startswith(f"{parts[-1]}_{part}") for name in names):
            parts[-1] += f"_{part}"
        else:
            parts.append(part)
    return [tuple(parts)] if len(parts) < len(typed) and len(text) <= 200 else []


def _by_parts(state: GameState, splittings: list[Parts], whole: bool) -> list[Move]:
    """A closer kind of match always wins over a looser one."""
    moves, names = state.moves(), frozenset(_fold(action.name) for action in state.game.program.actions)
    for typed in splittings:
        if found := [move for move in moves if _parts(move.words) == typed]:
            return found
        if found := [move for move in moves if _parts(move.argument_words) == typed]:
            return found
        if not whole and (found := [move for move in moves if _abbreviates_move(typed, move, names)]):
            if len(typed) == 1 and typed[0] not in names and len({move.action for move in moves}) == 1:
                # The start of the only action's name would choose nothing.
                return [move for move in found if _abbreviates(typed, _argument_parts(move))] or found
            return found
    return []


def _candidates(state: GameState) -> list[Move]:
    """Moves, legal or not, whose arguments come from their parameters' collections."""
    evaluator, found = state.game.visibility.evaluator(state.me), list[Move]()
    tries = iter(range(MAX_COMPARED))

    def extend(action: ir.Action, frame: Frame, items: tuple[int, ...]) -> None:
        if len(items) == len(action.parameters):
            found.append(make_move(action, items))
            return
        parameter = action.parameters[len(items)]
        with suppress(Fault):  # which includes reading a secret
            values = dict.fromkeys(islice(evaluator.items(parameter.source)(frame), MAX_COMPARED))
            for item, _ in zip(values, tries, strict=False):
                if item is not None:
                    extend(action, {**frame, parameter.local: item}, (*items, item))

    for action in state.decision.actions if state.decision else ():
        extend(action, {RUN: MutablePosition(state.position), action.me: state.me}, ())
    return found


def _argument_parts(move: Move) -> list[tuple[Parts, frozenset[str]]]:
    return [(_parts(word), _vocabulary(argument.type.words)) for argument in move.arguments for word in argument.words]


def _abbreviates_move(typed: Parts, move: Move, action_names: frozenset[str]) -> bool:
    name, words = (_parts(move.action.name), action_names), _argument_parts(move)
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
