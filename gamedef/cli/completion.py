"""The words that Tab offers at the prompt."""

from collections import Counter

from gamedef.cli.typed_text import fold
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move


def next_words(state: GameState, before: str, start: str) -> list[str]:
    """The words of legal moves that may follow the whole words `before`, and begin with `start`."""
    typed, found = fold(before).replace(",", " ").split(), dict[str, None]()
    for move in state.moves():
        name, *words = move.words.split(" ")
        found |= dict.fromkeys(_following(move, [name, *words], typed) + _following(move, words, typed))
    return [word for word in found if fold(word).startswith(fold(start))]


def _following(move: Move, words: list[str], typed: list[str]) -> list[str]:
    fixed, folded = len(words) - len(move.selected), list(map(fold, words))
    if folded[: min(fixed, len(typed))] != typed[:fixed] or not Counter(typed[fixed:]) <= Counter(folded[fixed:]):
        return []
    if len(typed) < fixed:
        return [words[len(typed)]]
    left = Counter(folded[fixed:]) - Counter(typed[fixed:])
    return [word for word in words[fixed:] if fold(word) in left]
