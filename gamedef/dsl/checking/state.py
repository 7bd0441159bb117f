"""The variables that make up a game's state: the author's, and those that the engine keeps."""

from typing import Any

from gamedef.dsl import ir, limits
from gamedef.dsl.types import BOOL, INT, Scalar, SetOf, Type, Value, number


class StateVariables:
    def __init__(self, player: Scalar, action_count: int, has_payoff: bool) -> None:
        self.variables: list[ir.Variable] = []
        # Where a type has gaps within its bounds: the values that a variable may hold, and that an index may have.
        self.allowed_values: dict[ir.Variable, frozenset[int] | None] = {}
        self.allowed_indexes: dict[ir.Variable, list[frozenset[int] | None]] = {}
        self.logs: list[tuple[ir.Variable, ...]] = []  # the variables that each use of `repeats` compares
        self.frozen = False  # set once the rules are checked, so that a display or `eval` cannot change the state

        self.active = self.add("active", player, 0)
        self.next = self.add("next", player, 0)
        self.turns = self.add("turns", number(0, limits.INT_MAX), 0, needed=False)
        self.played = self.add("played", number(0, action_count).or_none(), None, lasts_turn=True, needed=False)
        self.played_by = self.add("played by", player.or_none(), None, lasts_turn=True, needed=False)
        self.picks = self.add("picks", number(0, player.size), 0)
        self.winners = self.add("winners", SetOf(player), 0)
        self.drawn = self.add("drawn", BOOL, False)
        self.returns = self.add("returns", INT if has_payoff else number(-1, 1), 0, player)

    def add(self, name: str, type: Type, start: Value, *per: Scalar, role: str = "engine", **more: Any) -> ir.Variable:
        self.variables.append(ir.Variable(name, type, per, start, role=role, **more))
        return self.variables[-1]

    def read(self, variable: ir.Variable) -> ir.Read:
        """A read that the author wrote. If it is in the rules, the engines must keep the variable up to date."""
        variable.needed |= not self.frozen
        return ir.Read(variable.type, variable)

    @property
    def declared(self) -> dict[str, ir.Variable]:
        """The author's variables, by name."""
        return {variable.name: variable for variable in self.variables if variable.role == "state"}
