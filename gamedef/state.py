"""A moment of a game, and the moves that lead on from it."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from gamedef import views
from gamedef.dsl.diagnostics import Diagnostic, listing, printable, suggest
from gamedef.dsl.program import Decide, Fault, Finish, Position
from gamedef.dsl.types import bits, plain
from gamedef.engine import Handle, RawMove
from gamedef.errors import IllegalMove, RuleFault, reporting

if TYPE_CHECKING:
    from gamedef.game import Game

CHANCE: Final = views.CHANCE
_EVERYTHING: Any = object()


@dataclass(frozen=True, slots=True)
class Move:
    """An action with a value for each parameter: a number, a truth value or a word."""

    action: str
    args: tuple[int | bool | str, ...]
    _words: str = field(compare=False)
    _raw: RawMove = field(compare=False)

    def __str__(self) -> str:
        return self._words

    def __repr__(self) -> str:
        return f"<Move {self._words}>"


@dataclass(frozen=True)
class Result:
    winners: tuple[str, ...]
    draw: bool
    returns: tuple[int, ...]
    reason: str | None


class Played(NamedTuple):
    """A link in the chain of moves that led to a state."""

    earlier: "Played | None"
    move: Move
    step: int
    seat: int  # of `me`, for chance too


def unwind(latest: Played | None) -> list[Played]:
    chain = []
    while latest:
        chain.append(latest)
        latest = latest.earlier
    return chain[::-1]


def rule_fault(fault: Fault, latest: Played | None) -> RuleFault:
    diagnostic = Diagnostic(fault.code, fault.message, fault.span, fault.help, tuple(fault.notes))
    return RuleFault(diagnostic, [str(played.move) for played in unwind(latest)])


class State:
    """Immutable. Two states are equal if the rules cannot tell them apart, whatever moves led to each."""

    __slots__ = ("_game", "_latest", "_handle", "_legal", "_step", "_me", "_decoded")

    def __init__(self, game: "Game", latest: Played | None, handle: Handle) -> None:
        self._game = game
        self._latest = latest
        self._handle = handle
        self._step, self._me = game._engine.rest(handle)
        self._legal = game._engine.moves(handle)
        self._decoded: Position | None = None

    @classmethod
    def _reached(cls, game: "Game", latest: Played | None, run: Callable[..., Handle], *arguments: Any) -> "State":
        try:
            return cls(game, latest, run(*arguments))
        except Fault as fault:
            raise rule_fault(fault, latest) from None

    @property
    def to_move(self) -> str | None:
        step = self._game._program.steps[self._step]
        if not isinstance(step, Decide):
            return None
        return CHANCE if step.chance else self._game.players[self._me]

    @property
    def result(self) -> Result | None:
        program = self._game._program
        step = program.steps[self._step]
        if not isinstance(step, Finish):
            return None
        values, first = self._position.values, program.returns.offset
        draw = bool(values[program.drawn.offset])
        winners = () if draw else tuple(program.players[seat] for seat in bits(values[program.winners.offset]))
        return Result(winners, draw, values[first : first + len(program.players)], step.reason)

    def moves(self) -> list[Move]:
        return list(map(self._game._move, self._legal))

    def chances(self) -> list[tuple[Move, Fraction]]:
        if self.to_move != CHANCE:
            return []
        total = sum(self._legal.values())
        return [(self._game._move(raw), Fraction(weight, total)) for raw, weight in self._legal.items()]

    def play(self, move: Move | str) -> "State":
        game = self._game
        if not (isinstance(move, Move) and move._raw in self._legal and game._move(move._raw) is move):
            move = self._find(str(move))
        played = Played(self._latest, move, self._step, self._me)
        return self._reached(game, played, game._engine.play, self._handle, move._raw)

    def view(self, player: str | None) -> dict[str, Any]:
        return views.view(self, self._game._seat(player))

    def history(self, player: str | None = _EVERYTHING) -> list[str]:
        """Every move's words. For a player, or None for an onlooker, what is hidden from them is `?`."""
        if player is _EVERYTHING:
            return [str(played.move) for played in unwind(self._latest)]
        return views.masked(self, unwind(self._latest), self._game._seat(player))

    def eval(self, expression: str) -> Any:
        with reporting():
            function = self._game._definition.expression(expression)
        assert function.type
        try:
            return plain(function.type, self._game._interpreter.call(self._position, function, self._me))
        except Fault as fault:
            raise rule_fault(fault, self._latest) from None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return self._game._identity == other._game._identity and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        status = "over" if self.to_move is None else f"{self.to_move} to move"
        return f"<State of {self._game.name!r}, {status}>"

    def __reduce__(self) -> tuple[Any, ...]:
        past = [(played.move._raw, played.step, played.seat) for played in unwind(self._latest)]
        return _unpickle, (self._game, past, tuple(self._position))

    def __copy__(self) -> "State":
        return self

    def __deepcopy__(self, memo: object) -> "State":
        return self

    @property
    def _position(self) -> Position:
        if self._decoded is None:
            self._decoded = self._game._engine.position(self._handle)
        return self._decoded

    def _key(self) -> tuple[Any, ...]:
        step, values, holding, piles, logs = self._position
        return step, holding, piles, logs, *[values[slot] for slot in self._game._compared_slots]

    def _find(self, text: str) -> Move:
        words = unicodedata.normalize("NFC", text)
        legal = {str(move): move for move in self.moves()}
        if words in legal:
            return legal[words]
        if not legal:
            raise IllegalMove(f"`{printable(words)}` cannot be played: the game is over")
        who = "chance" if self.to_move == CHANCE else self.to_move
        hint = suggest(words, legal, f"the legal moves are {listing(legal)}")
        raise IllegalMove(f"`{printable(words)}` is not a legal move for {who}: {hint}")


def _unpickle(game: "Game", past: list[tuple[RawMove, int, int]], position: tuple[Any, ...]) -> State:
    latest = None
    for raw, step, seat in past:
        latest = Played(latest, game._move(raw), step, seat)
    return State(game, latest, game._engine.adopt(Position(*position)))
