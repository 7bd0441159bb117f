"""A table's moves. A worker is sent only the last few, so that a move costs the same however long the game is."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any


@dataclass(frozen=True, slots=True)
class MoveList:
    """A linked list, newest first. One that has been cut knows only the count and digest of its earlier moves."""

    count: int = 0
    digest: bytes = b""  # of all the moves, so that two lists are compared at once
    earlier: "MoveList | None" = field(default=None, compare=False, repr=False)
    words: str = field(default="", compare=False)

    def plus(self, moves: Iterable[str]) -> "MoveList":
        longer = self
        for words in moves:
            digest = blake2b(longer.digest + words.encode(errors="replace"), digest_size=16).digest()
            longer = MoveList(longer.count + 1, digest, longer, words)
        return longer

    def first(self, count: int) -> "MoveList":
        """The list of the first `count` moves, or of those up to the cut, if that comes later."""
        shorter = self
        while shorter.count > count and shorter.earlier:
            shorter = shorter.earlier
        return shorter

    def after(self, count: int = 0) -> list[str]:
        """The words of the moves after the first `count`, and after the cut."""
        moves, link = [], self
        while link.count > count and link.earlier:
            moves.append(link.words)
            link = link.earlier
        return moves[::-1]

    def cut(self, kept: int) -> "MoveList":
        """An equal list that has the words of only the last `kept` moves."""
        start = self.first(self.count - kept)
        return _rebuild(start.count, start.digest, self.after(start.count))

    def joined(self, whole: "MoveList") -> "MoveList":
        """This list, with the moves before its cut taken from the list that it was cut from."""
        return whole.first(self.first(0).count).plus(self.after())

    def shared_with(self, other: "MoveList") -> int | None:
        """How many moves both lists begin with. None if a cut hides that."""
        mine, theirs = self.first(other.count), other.first(self.count)
        while mine != theirs:
            if not (mine.earlier and theirs.earlier):
                return None
            mine, theirs = mine.earlier, theirs.earlier
        return mine.count

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle would otherwise recurse once for each move."""
        start = self.first(0)
        return _rebuild, (start.count, start.digest, self.after())


def _rebuild(count: int, digest: bytes, moves: list[str]) -> MoveList:
    return MoveList(count, digest).plus(moves)
