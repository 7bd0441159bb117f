"""A fixed number for every move that a definition could offer."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from math import prod
from typing import Any

from gamedef.adapters.common import LARGEST_SPACE, whole_number
from gamedef.dsl import ir
from gamedef.dsl.checking.folding import dependence
from gamedef.dsl.diagnostics import listing, printable
from gamedef.dsl.evaluator import constant_value
from gamedef.dsl.program import Decide, Fault, Program
from gamedef.dsl.types import Scalar, members, word_type
from gamedef.errors import IllegalMove, UsageError
from gamedef.game import Game, unwrap_game
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move, RawMove


def whole(program: Program, type: Scalar) -> Scalar:
    """All the words of a type, however few of them the checker has proved possible. Numbers keep their bounds."""
    if type.words is None:
        return type
    playing = type.words is program.player_type.words and type.high <= program.player_type.high
    return replace(program.player_type if playing else word_type(type.words), optional=type.optional)


def _domain(program: Program, parameter: ir.Binding) -> Sequence[int]:
    source, type = parameter.source, parameter.local.type
    assert isinstance(type, Scalar) and not isinstance(source.type, Scalar)
    if not dependence(source) and not isinstance(source, ir.Range):  # a constant range is its bounds, and may be vast
        try:
            items = members(source.type, constant_value(source, program.board))
            return [item for item in dict.fromkeys(items) if item is not None]
        except Fault:
            pass  # it is met in play, if ever
    return whole(program, type).values


class Numbering:
    """Counts through the chosen actions, or chance's, as declared, and then their parameters, the last fastest."""

    def __init__(self, game: Game, chance: bool = False) -> None:
        self._game, self._chance = game, chance
        program = unwrap_game(game).program
        steps = [step for step in program.steps if isinstance(step, Decide) and step.chance == chance]
        offered = {offer.action.index for step in steps for offer in step.offers}
        self._domains = [
            [_domain(program, parameter) for parameter in action.parameters] if action.index in offered else [()]
            for action in program.actions
        ]
        sizes = [prod(map(len, domains)) for domains in self._domains]
        *self._firsts, self.size = accumulate(sizes, initial=0)
        if self.size > LARGEST_SPACE:
            raise self._too_many(program.actions[sizes.index(max(sizes))], max(sizes))
        self._known: dict[RawMove, int] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Numbering, (self._game, self._chance)

    def legal(self, state: GameState) -> list[int]:
        """In the order of the state's moves."""
        known = self._known
        return [known[raw] if raw in known else self._number(raw) for raw in state.legal]

    def move(self, number: Any) -> Move:
        return unwrap_game(self._game).move(self._raw(number))

    def play(self, state: GameState, number: Any) -> GameState:
        raw = self._raw(number)
        move = state.game.move(raw)
        if raw not in state.legal:
            legal = listing([str(legal) for legal in sorted(self.legal(state))])
            raise IllegalMove(f"action {number}, `{move}`, is not legal now: the legal actions are {legal}")
        return state.play(move)

    def _number(self, raw: RawMove) -> int:
        within = 0
        for domain, value in zip(self._domains[raw[0]], raw[1:], strict=True):
            within = within * len(domain) + domain.index(value)
        number = self._known[raw] = self._firsts[raw[0]] + within
        return number

    def _raw(self, given: Any) -> RawMove:
        number = whole_number(given)
        if number is None or not 0 <= number < self.size:
            raise IllegalMove(f"there is no action {given!r}: they are whole numbers from 0 to {self.size - 1}")
        action = bisect_right(self._firsts, number) - 1
        within, values = number - self._firsts[action], []
        for domain in reversed(self._domains[action]):
            within, at = divmod(within, len(domain))
            values.append(domain[at])
        return action, *reversed(values)

    def _too_many(self, action: ir.Action, size: int) -> UsageError:
        parameters = zip(action.parameters, self._domains[action.index], strict=True)
        factors = " × ".join(f"{len(domain):,} of `{parameter.local.name}`" for parameter, domain in parameters)
        return UsageError(
            f"{printable(self._game.name)} has {self.size:,} {'chance outcomes' if self._chance else 'action numbers'}"
            f", and the limit is {LARGEST_SPACE:,}: `{action.name}` has {size:,} ({factors}). "
            "Split it into several smaller moves, or take its parameters from constant collections, with an `if`"
        )
