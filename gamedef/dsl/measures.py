"""What a definition asks the lab to record as each game ends, in its checked form. None of it affects the rules."""

from dataclasses import dataclass

from gamedef.dsl import ir
from gamedef.dsl.types import TRUTH, Scalar

MAX_VALUES = 4_096  # that all the measures take in one game, leaving the players aside


@dataclass(eq=False)
class Measure:
    name: str
    function: ir.Function  # takes `me`, and then the names of `with`
    per_player: bool
    cases: dict[str, tuple[int, ...]]  # the values of those names, by their words. Without `with`, one empty case

    @property
    def type(self) -> Scalar:
        assert isinstance(self.function.type, Scalar)
        return self.function.type

    @property
    def is_truth(self) -> bool:
        return self.type.words is TRUTH
