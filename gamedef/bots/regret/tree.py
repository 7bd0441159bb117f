"""A game's whole tree, in the form that the solver needs (the sequence form). It is in the kernel's subset of Python.

A *situation* is what a player knows when they have several moves, and a *choice* is one of those moves. A player
forgets nothing, so their latest choice stands for all that they made before it.
"""

from gamedef.bots.search.kernel.subset import Struct

HUGE = 1 << 62


class Situation(Struct):
    key: int
    seat: int
    parent: int  # the choice that the player made before
    first: int  # its choices are in the order of the legal moves
    count: int


class Choice(Struct):
    """Its fields cover only the endings at which it is the player's latest choice, until `Solver.rule_out` runs."""

    worst: int  # the return that the player can be sure of
    best: int  # the most that they might get
    length: int  # the most moves that the game may last


class Tree(Struct):
    players: int
    situations: list[Situation]  # each comes after that of its parent
    situation_count: int
    choices: list[Choice]  # the first are one for each seat, and stand for having made no choice yet
    choice_count: int
    # For each ending, by seat: the latest choice, and the return times the probability of chance's moves.
    last_choices: list[int]
    returns: list[float]
    ending_count: int
    lowest: list[int]  # return, by seat
    highest: list[int]

    def add_choices(self, count: int) -> int:
        first = self.choice_count
        self.choice_count += count
        for at in range(first, self.choice_count):
            self.choices[at].worst, self.choices[at].best = HUGE, -HUGE
        return first
