"""Reads a move as a person types it: in any case, with commas or dashes, and abbreviated.

Text is compared by its parts. `selection_input.py` reads the moves that have a selection, and `spellings.py` the other
ways to write a move.
"""

import difflib
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from gamedef.cli.selection_input import SelectionReader
from gamedef.cli.spellings import in_own_words, in_spellings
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
    without_titles,
)
from gamedef.dsl import ir
from gamedef.dsl.evaluator import RUN, Frame
from gamedef.dsl.program import Fault, Program
from gamedef.dsl.types import Scalar, Words
from gamedef.interpreter.evaluator import MutablePosition
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move, item_type, make_move, usage, word_parameters

MAX_SUGGESTED = 6
MAX_COMPARED = 2_000


def matching_moves(state: GameState, text: str, whole: bool = False) -> list[Move]:
    """The legal moves that the text may mean. With `whole`, it may not be an abbreviation."""
    moves = state.moves()
    exact = unicodedata.normalize("NFC", " ".join(text.split()))
    if found := [move for move in moves if move.words == exact]:
        return found
    if exact and (found := [move for move in moves if move.argument_words == exact]):
        return list(dict.fromkeys([*found, *SelectionReader(state, text).matches(whole=True)]))
    titled = without_titles(state.game.program, text)
    return titled != text and _matches(state, titled, whole) or _matches(state, text, whole)


def _matches(state: GameState, text: str, whole: bool) -> list[Move]:
    """A move whose words are all there wins over one that the text only begins."""
    found, reader = _plain_matches(state, text, whole), SelectionReader(state, text)
    if not (selections := reader.matches(whole)):
        return found
    in_full = [*_plain_matches(state, text, whole=True), *reader.matches(whole=True)]
    return list(dict.fromkeys(in_full or [*found, *selections]))


def _plain_matches(state: GameState, text: str, whole: bool) -> list[Move]:
    """Those that have no selection, or that have a spelling."""
    moves = state.moves()
    plain = [move for move in moves if not move.action.selection]
    found = _by_parts(state, plain, splittings_of(text), whole)
    if spelled := in_spellings(state, text, moves):  # a spelling settles a doubt, but overrules no other reading
        return list(dict.fromkeys([*found, *spelled])) if len(found) == 1 else spelled
    return (
        found or in_own_words(state, text, plain) or _by_parts(state, plain, _rejoined(state.game.program, text), whole)
    )


def begun_selection(state: GameState, text: str) -> Move | None:
    """The start of a selection, if that is all that the text can mean. It may be a legal move as it stands."""
    reader = SelectionReader(state, without_titles(state.game.program, text))
    if len(starts := reader.starts()) != 1 or len((begun := starts[0]).arguments) < len(begun.action.parameters):
        return None
    return begun if all(move.begins_with(begun) for move in matching_moves(state, text)) else None


def names_action(state: GameState, text: str) -> bool:
    """Whether the text begins with the name of an action on offer, which is no word of any selection."""
    first, actions = parts_of(text)[:1], state.decision.actions if state.decision else []
    items = (vocabulary_of(item_type(action.selection).words) for action in actions if action.selection)
    return any(parts_of(action.name) == first for action in actions) and not any(first[0] in each for each in items)


def matching_cards(program: Program, text: str) -> list[tuple[Words, int]]:
    """The cards with data that have this title or word, or else whose word begins with it."""
    typed = "_".join(parts_of(without_titles(program, text)))
    words = {(pack, value): fold(word) for pack in program.cards if pack for value, word in enumerate(pack.labels)}
    return [card for card, word in words.items() if word == typed] or [
        card for card, word in words.items() if word.startswith(typed)
    ]


def begins_longer_move(state: GameState, word: str) -> bool:
    """Whether a word is only the first of some legal move's arguments."""
    typed = parts_of(word)
    arguments = (parts_of(move.argument_words) for move in state.moves())
    if any(len(parts) > len(typed) and parts[: len(typed)] == typed for parts in arguments):
        return True
    return any(len(move.items) > 1 for move in SelectionReader(state, word).begun_moves())


def looks_like_move(state: GameState, text: str) -> bool:
    """Whether text that begins with a command's name, such as `save 3`, is meant as a move."""
    typed = parts_of(text)
    if len(typed) > 1 and any(parts_of(action.name) == typed[:1] for action in state.game.program.actions):
        return True  # even if the action is not on offer now
    return any(
        parts_of(move.action.name) == typed[:1] or parts_of(move.argument_words) == typed for move in state.moves()
    )


def parse_attempt(state: GameState, text: str) -> Move | str | None:
    """For text that matches no legal move: the one move that it means, or else what is wrong with it, if known."""
    actions = state.game.program.actions
    offered = state.decision.actions if state.decision else []
    candidates, playable = _candidates(state), {move.action for move in state.moves()}
    if len(spelled := in_spellings(state, text, candidates)) == 1:
        return spelled[0]
    text = without_titles(state.game.program, text)
    reader = SelectionReader(state, text)
    if reader.is_named and (attempt := reader.attempt()):
        return attempt
    splittings = [
        *_rejoined(state.game.program, text),
        *splittings_of(text),
        *splittings_of(PUNCTUATION.sub(" ", text)),
    ]
    for typed in dict.fromkeys(splittings):
        named = [action for action in actions if fold(action.name) == typed[0]]
        abbreviated = [action for action in actions if fold(action.name).startswith(typed[0])]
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
    typed = parts_of(text)
    if not (named := [action for action in actions if typed and fold(action.name) == typed[0]]):
        return None if isinstance(attempt := reader.attempt(), str) else attempt
    return _argument_error(named[0], typed[1:]) if named[0] in offered else make_move(named[0], ())


def similar_moves(state: GameState, text: str) -> list[Move]:
    """The legal moves that look most like the text, or all of them if they are few."""
    moves, typed = state.moves(), parts_of(text[:200])
    if len(moves) <= MAX_SUGGESTED:
        return moves
    if other_case := in_spellings(state, text[:1].swapcase() + text[1:], moves):
        return other_case[:MAX_SUGGESTED]

    def overlap(move: Move) -> float:
        parts = parts_of(move.words)
        return sum(1 + 1 / (at + 2) for at, part in enumerate(typed) if part in parts)  # earlier parts count more

    def similarity(move: Move) -> float:
        spellings = (" ".join(parts_of(words)) for words in (move.words, move.argument_words))
        return overlap(move) + max(difflib.SequenceMatcher(None, " ".join(typed), each).ratio() for each in spellings)

    scores = {move: similarity(move) for move in sorted(moves, key=overlap, reverse=True)[:MAX_COMPARED]}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:MAX_SUGGESTED]
    return [move for move in best if scores[move] >= max(0.45, scores[best[0]] - 0.75)]


def _rejoined(program: Program, text: str) -> list[Parts]:
    """The text's parts with underscores put back between them, if some name has them there."""
    names = {fold(action.name) for action in program.actions}
    names = names.union(*(vocabulary_of(item_type(p).words) for action in program.actions for p in action.parameters))
    names, parts = {name for name in names if "_" in name}, list[str]()
    for part in (typed := parts_of(text[:200])):
        if parts and any(name.startswith(f"{parts[-1]}_{part}") for name in names):
            parts[-1] += f"_{part}"
        else:
            parts.append(part)
    return [tuple(parts)] if len(parts) < len(typed) and len(text) <= 200 else []


def _by_parts(state: GameState, moves: list[Move], splittings: list[Parts], whole: bool) -> list[Move]:
    """A closer kind of match always wins over a looser one."""
    names = frozenset(fold(action.name) for action in state.game.program.actions)
    for typed in splittings:
        if found := [move for move in moves if parts_of(move.words) == typed]:
            return found
        if found := [move for move in moves if parts_of(move.argument_words) == typed]:
            return found
        if not whole and (found := [move for move in moves if _abbreviates_move(typed, move, names)]):
            if len(typed) == 1 and typed[0] not in names and len({move.action for move in state.moves()}) == 1:
                # The start of the only action's name would choose nothing.
                return [move for move in found if _abbreviates(typed, _argument_parts(move))] or found
            return found
    return []


def _candidates(state: GameState) -> list[Move]:
    """Moves with no selection, legal or not, whose arguments come from their parameters' collections."""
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
        if not action.selection:
            extend(action, {RUN: MutablePosition(state.position), action.me: state.me}, ())
    return found


def _argument_parts(move: Move) -> list[tuple[Parts, frozenset[str]]]:
    return [
        (parts_of(word), vocabulary_of(argument.type.words)) for argument in move.arguments for word in argument.words
    ]


def _abbreviates_move(typed: Parts, move: Move, action_names: frozenset[str]) -> bool:
    name, words = (parts_of(move.action.name), action_names), _argument_parts(move)
    return _abbreviates(typed, [name, *words]) or typed[0] not in action_names and _abbreviates(typed, words)


def _abbreviates(typed: Parts, words: Sequence[tuple[Parts, frozenset[str]]]) -> bool:
    """Whether the typed parts begin the words in turn. Later words, and a word's later parts, may be left out."""
    if not typed or not words:
        return not typed
    return any(_abbreviates(typed[used:], words[1:]) for used in match_lengths(typed, *words[0]))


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
        return [(int(typed[0]), 1)] if NUMBER.fullmatch(typed[0]) else []
    vocabulary = vocabulary_of(type.words)
    lengths = [max(match_lengths(typed, parts_of(label), vocabulary), default=0) for label in type.words.labels]
    longest = max(lengths, default=0)
    return [(item, used) for item, used in enumerate(lengths) if used == longest > 0]


def _argument_error(action: ir.Action, typed: Parts) -> str:
    """The error message for arguments that cannot be read."""
    for type in map(item_type, word_parameters(action)):
        if not typed:
            break
        if not (items := _first_items(type, typed)):
            return not_an_item(typed[0], type)
        typed = typed[items[0][1] :]
    return f"it is written `{usage(action)}`"
