"""Drawing a random move. The engines use no randomness: whoever drives a game draws chance's moves here."""

import hashlib
from collections.abc import Callable, Mapping
from random import Random, SystemRandom

from gamedef.dsl.program import RawMove

RandomBelow = Callable[[int], int]  # given n, a uniform whole number from 0 to n - 1


def draw_move(legal: Mapping[RawMove, int], below: RandomBelow, weighted: bool = True) -> RawMove:
    """One of the legal moves: by weight, as chance picks, or else uniformly, as a random player does."""
    if not weighted:
        return list(legal)[below(len(legal))]
    point = below(sum(legal.values()))
    for move, weight in legal.items():
        point -= weight
        if point < 0:
            return move
    raise AssertionError("the random number is not below the sum of the weights")


def from_generator(rng: Random) -> RandomBelow:
    """Uses `random()` alone, which gives the same numbers in every Python version."""
    return lambda limit: min(int(rng.random() * limit), limit - 1)


def from_seed(seed: int, count: int) -> RandomBelow:
    """For a match's chance move that follows `count` others. Undoing or resuming cannot change what it draws."""
    return lambda limit: derive_seed(seed, "chance", count) * limit >> 256


def new_seed() -> int:
    """Short enough to type."""
    return SystemRandom().randrange(10**9)


def derive_seed(seed: int, purpose: str, number: int) -> int:
    """256 random bits that depend on the arguments alone. Saved games rely on this never changing."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose} {number}".encode()).digest(), "big")
