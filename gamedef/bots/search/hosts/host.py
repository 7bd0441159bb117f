"""What the search needs of the place where it runs: memory, a way to call its kernel, and the game's functions."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct

Item = TypeVar("Item")
Method = Callable[..., int]  # of a struct of the kernel


class Host(Protocol):
    tree_bytes: int  # the most memory that a tree may take
    max_playout_moves: int
    max_samples: int  # the most samples that a `Sampler` keeps
    rescue_work: int  # the most work that it spends on repairs when none of them fits
    training_work: int  # for the playout policy, once for each game

    def new(self, kind: type[Item]) -> Item:
        return kind()

    def array(self, item: type[Item], count: int) -> list[Item]:
        """A new array of at least `count` items, all zero."""

    def scratch(self, purpose: str, item: type[Item], count: int) -> list[Item]:
        """As `array`, but it may reuse the memory of the previous call with that purpose."""
        return self.array(item, count)

    def copy_structs(self, target: list[Item], source: list[Item], count: int) -> None: ...

    def call(self, method: Method, struct: Struct, *arguments: Any) -> int: ...

    def compile(self, *methods: Method) -> None:
        """Does ahead of time whatever would slow their first calls."""
        return

    def connect(self, rules: SearchRules) -> None:
        """Sets the game's functions and their workspace, so that playouts write their moves to `rules.trace`."""

    def recover(self, rules: SearchRules, status: int) -> None:
        """Handles a `Status` of the game, so that the call can be repeated, or else raises what stopped it."""
        raise AssertionError(f"unexpected status {status}")
