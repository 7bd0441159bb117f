"""A loaded game and its states, as the package itself uses them. The public `Game` and `State` wrap these."""

import os
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Final, NamedTuple

from gamedef.dsl.diagnostics import Diagnostic, listing, printable, suggest
from gamedef.dsl.load import Definition, Files, Options, load_definition, load_files
from gamedef.dsl.program import Decide, Fault, Finish, Position, Program, RawMove
from gamedef.dsl.types import bits, json_value
from gamedef.errors import IllegalMove, RuleFault, UsageError, public_errors
from gamedef.runtime.engine import ENGINES, Handle, Listed, TieredEngine
from gamedef.runtime.memo import Memo
from gamedef.runtime.moves import Move, Played, decode_move, oldest_first, parse_move
from gamedef.runtime.views import board_view, variables_view
from gamedef.runtime.visibility import REFEREE, Viewer, Viewpoint, Visibility

CHANCE: Final = "<chance>"  # no player can have this name
EVERYTHING: Any = object()  # the default of `history`, since None is an onlooker
MAX_CACHED_MOVES = 200_000
MAX_CACHED_RESULTS = 256
_new_tuple = tuple.__new__


def load_game(
    source: str | os.PathLike[str], players: int | None = None, options: Options = None, engine: str = "auto"
) -> "LoadedGame":
    with public_errors():
        return LoadedGame(load_definition(source, players, options), engine)


def rebuild(files: Files, players: int | None, options: Options, engine: str = "auto") -> "LoadedGame":
    """Loads a definition from the text of its files, as a saved game holds them."""
    with public_errors():
        return LoadedGame(load_files(files, players, options), engine)


class Identity(NamedTuple):
    """All that it takes to load a game again, as plain data. Games with equal identities are the same game."""

    files: Files
    players: int
    options: tuple[tuple[str, Any], ...]


class LoadedGame:
    """A definition, checked for a number of players and a choice of options, with the engine that runs it."""

    def __init__(self, definition: Definition, engine: str = "auto") -> None:
        if engine not in ENGINES:
            raise UsageError(f"there is no engine `{engine}`: choose from {listing(ENGINES)}")
        self.definition = definition
        self.program = program = definition.program
        self.name = program.name
        self.players = program.players
        self.engine = TieredEngine(program, engine)
        self.interpreter = self.engine.interpreter
        self.visibility = Visibility(program, self.interpreter.evaluator)
        self.known_moves = Memo(partial(decode_move, program), MAX_CACHED_MOVES)
        self.move: Callable[[RawMove], Move] = self.known_moves.__getitem__
        self.results = Memo(partial(_result, program), MAX_CACHED_RESULTS)
        seats, chance, nobody = self.players, (CHANCE,) * len(self.players), (None,) * len(self.players)
        self.movers: list[tuple[str | None, ...]] = [  # who is to move, by step and by the seat of `me`
            (chance if step.chance else seats) if isinstance(step, Decide) else nobody for step in program.steps
        ]

    def start(self, run: Callable[[], Handle] | None = None) -> "GameState":
        """The first state. `run` gives its position in place of the engine's `start`."""
        try:
            return GameState(self, None, (run or self.engine.start)())
        except Fault as fault:
            raise rule_fault(fault, None) from None

    def starting_from(self, start: Position) -> "LoadedGame":
        """The same game with other values before `setup`. Nothing is compiled again."""
        game = LoadedGame(replace(self.definition, program=replace(self.program, start=start)), self.engine.choice)
        game.engine.share_code(self.engine)
        return game

    def replay(self, moves: Iterable[RawMove]) -> "GameState":
        """The state after some moves. For those on which native code trapped, this raises the `RuleFault`."""
        state = self.start()
        for raw in moves:
            state = state.play(self.move(raw))
        return state

    def viewer(self, player: str | None, reveal: bool = False) -> Viewer:
        """A player's seat, None for an onlooker, or with `reveal`, the referee."""
        if player is not None and player not in self.players:
            raise UsageError(f"there is no player `{player}`: choose from {listing(self.players, 16)}")
        return REFEREE if reveal else None if player is None else self.players.index(player)

    @cached_property
    def identity(self) -> Identity:
        options = tuple((name, option.value) for name, option in self.program.options.items())
        return Identity(self.definition.document.files, len(self.players), options)

    @cached_property
    def compared_slots(self) -> list[int]:
        """The values that tell states apart: all but those that no rule reads."""
        needed = (variable for variable in self.program.variables if variable.needed)
        return [variable.offset + entry for variable in needed for entry in range(variable.entries)]


@dataclass(frozen=True)
class Result:
    __module__ = "gamedef.state"  # its public home, which pickles name

    winners: tuple[str, ...]
    draw: bool
    returns: tuple[int, ...]
    reason: str | None


def _result(program: Program, ending: tuple[int, tuple[int, ...]]) -> Result:
    """From the index of a `Finish`, and the engine's `outcome`."""
    step, (drawn, seats, *returns) = program.steps[ending[0]], ending[1]
    assert isinstance(step, Finish)
    winners = () if drawn else tuple(program.players[seat] for seat in bits(seats))
    return Result(winners, bool(drawn), tuple(returns), step.reason)


class GameState:
    """A position that waits for a move or is over, with the moves that led to it. Immutable."""

    __slots__ = ("game", "latest", "handle", "step", "me", "listing", "_legal", "_position")

    def __init__(self, game: LoadedGame, latest: Played | None, handle: Handle, listed: Listed | None = None) -> None:
        """`listed` is the engine's listing of the handle, if that is already made."""
        self.game = game
        self.latest = latest
        self.handle = handle
        self.listing: bytes | None = None  # the legal moves, if native code has listed them in its own form
        self._legal: dict[RawMove, int] | None = None
        self._position: Position | None = None
        if listed := listed or game.engine.listed(handle):
            _, self.step, self.me, self.listing = listed
        else:
            self.step, self.me = game.engine.step_and_seat(handle)  # an index into `program.steps`, and a seat
            self._legal = game.engine.moves(handle)

    @property
    def legal(self) -> dict[RawMove, int]:
        """Each legal move, with its weight."""
        if self._legal is None:
            self._legal = self.game.engine.legal(self.listing) if self.listing else {}
        return self._legal

    @property
    def position(self) -> Position:
        if self._position is None:
            self._position = self.game.engine.position(self.handle)
        return self._position

    @property
    def decision(self) -> Decide | None:
        """The step that waits for a move. None once the game is over."""
        step = self.game.program.steps[self.step]
        return step if isinstance(step, Decide) else None

    @property
    def to_move(self) -> str | None:
        return self.game.movers[self.step][self.me]

    @property
    def mover_name(self) -> str | None:
        """`to_move` as messages say it."""
        return "chance" if self.to_move == CHANCE else self.to_move

    @property
    def result(self) -> Result | None:
        if self.listing or self._legal:
            return None
        return self.game.results[self.step, self.game.engine.outcome(self.handle)]

    def moves(self) -> list[Move]:
        return list(map(self.game.move, self.legal))

    def chances(self) -> list[tuple[Move, Fraction]]:
        if self.to_move != CHANCE:
            return []
        total = sum(self.legal.values())
        return [(self.game.move(raw), Fraction(weight, total)) for raw, weight in self.legal.items()]

    def find(self, text: str) -> Move:
        """The legal move with exactly these words, but for the order of a selection. Raises `IllegalMove`."""
        words = unicodedata.normalize("NFC", text)
        legal = {move.words: move for move in self.moves()}
        if words in legal:
            return legal[words]
        if (parsed := parse_move(self.game.program, words)) and parsed.action.selection and parsed.raw in self.legal:
            return self.game.move(parsed.raw)
        if not legal:
            raise IllegalMove(f"`{printable(words)}` cannot be played: the game is over")
        hint = suggest(words, legal, f"the legal moves are {listing(legal)}")
        raise IllegalMove(f"`{printable(words)}` is not a legal move for {self.mover_name}: {hint}")

    def play(self, move: Move | str) -> "GameState":
        """A move of another game, or of another loading of this one, goes by its words."""
        if not (isinstance(move, Move) and move.raw in self.legal and self.game.move(move.raw) == move):
            move = self.find(str(move))
        return self.play_legal(move.raw)

    def play_legal(self, raw: RawMove) -> "GameState":
        """As `play`, for a move that is known to be among `legal`."""
        move = self.game.move(raw)
        return self.play_listed(move) or self.play_unlisted(move)

    def play_unlisted(self, move: Move) -> "GameState":
        """The way to play a legal move that works on any engine, and reports faults."""
        played = self.as_played(move)
        try:
            return GameState(self.game, played, self.game.engine.play(self.handle, move.raw))
        except Fault as fault:
            raise rule_fault(fault, played) from None

    def play_listed(self, move: Move) -> "GameState | None":
        """The quick way to play one of this game's moves. None if it is illegal, or needs `play_unlisted`."""
        game = self.game
        if not (self.listing and (listed := game.engine.advance(self.handle, self.listing, move.raw))):
            return None
        if move.action in game.visibility.computed_actions:
            return GameState(game, self.as_played(move), listed[0], listed)
        played = _new_tuple(Played, (self.latest, move, self.step, self.me, ()))  # as `as_played`, but much quicker
        return GameState(game, played, listed[0], listed)

    def as_played(self, move: Move) -> Played:
        """The record of a move that is played now."""
        visibility = self.game.visibility
        if move.action not in visibility.computed_actions:
            return Played(self.latest, move, self.step, self.me)
        return Played(self.latest, move, self.step, self.me, visibility.audiences(self.position, move, self.me))

    def viewpoint(self, viewer: Viewer) -> Viewpoint:
        return Viewpoint(self.game.visibility, self.position, viewer)

    def view(self, player: str | None) -> dict[str, Any]:
        game, decision, result = self.game, self.decision, self.result
        viewpoint = self.viewpoint(game.viewer(player))
        return {
            "player": player,
            "to_move": self.to_move,
            "me": None if result else game.players[self.me],
            "phase": decision.phase.label if decision else None,
            "board": board_view(game.program, self.position),
            "state": variables_view(viewpoint),
            "moves": [move.words for move in self.moves()] if player == self.to_move else [],
            "result": result and vars(result) | {"winners": list(result.winners), "returns": list(result.returns)},
        }

    def history(self, player: str | None = EVERYTHING) -> list[str]:
        if player is EVERYTHING:
            return [played.move.words for played in oldest_first(self.latest)]
        return self.viewpoint(self.game.viewer(player)).history_words(oldest_first(self.latest))

    def eval(self, expression: str) -> Any:
        with public_errors():
            function = self.game.definition.expression(expression)
        assert function.type
        try:
            return json_value(function.type, self.viewpoint(REFEREE).call(function, self.me))
        except Fault as fault:
            raise rule_fault(fault, self.latest) from None

    def __eq__(self, other: object) -> bool:
        """Whether the rules cannot tell the two apart, whatever moves led to each."""
        if not isinstance(other, GameState):
            return NotImplemented
        return self.game.identity == other.game.identity and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())

    def key(self) -> tuple[Any, ...]:
        step, values, holding, piles, logs = self.position
        return step, holding, piles, logs, *[values[slot] for slot in self.game.compared_slots]


def rule_fault(fault: Fault, latest: Played | None) -> RuleFault:
    """The public error for a fault that came up after those moves."""
    diagnostic = Diagnostic(fault.code, fault.message, fault.span, fault.help, tuple(fault.notes))
    return RuleFault(diagnostic, [played.move.words for played in oldest_first(latest)])
