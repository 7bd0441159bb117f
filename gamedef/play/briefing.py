"""Asks a bot for its move. This is the only place where a bot is told anything, and it never gets the state itself."""

import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Any, Protocol
from weakref import WeakKeyDictionary

from gamedef.dsl.diagnostics import listing, printable, shortened
from gamedef.errors import GamedefError
from gamedef.game import Game, unwrap_game
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move, Played, oldest_first
from gamedef.runtime.visibility import RedactedState, SeenMove
from gamedef.state import Move as PublicMove
from gamedef.state import move_cache


class UserBot(Protocol):
    """It may also have `observe(view, played)`, which is given its view of every state, in order, before `choose`."""

    def choose(self, view: dict[str, Any], history: Sequence[str], moves: Sequence[PublicMove]) -> PublicMove | str: ...


class BuiltInBot:
    """It is told the same facts as a user's bot, but in the form that engines use, so that it need parse nothing."""

    observes = False  # whether to call `observe`, since replaying earlier states takes time
    remark = ""

    def __init__(self, game: Game, player: str, rng: Random) -> None:
        self.game, self.seat, self.rng = unwrap_game(game), game.players.index(player), rng

    def observe(self, state: RedactedState, played: int) -> None:
        raise NotImplementedError

    def choose(self, state: RedactedState, history: list[SeenMove]) -> Move:
        """While the game only goes forward, `history` is the same list at each call. The bot must not change it."""
        raise NotImplementedError


AnyBot = UserBot | BuiltInBot


class _Briefing:
    """What one bot has been told of a game so far, so that bringing it up to date costs only the new moves."""

    def __init__(self) -> None:
        self._state: GameState | None = None  # in which it was last asked
        self._played: list[Played] = []
        self._history: list[SeenMove] = []
        self._words: list[str] = []  # of `_history`

    def ask(self, bot: AnyBot, state: GameState) -> object:
        if isinstance(bot, BuiltInBot):
            observe = bot.observe if bot.observes else None
            self._catch_up(state, observe, lambda earlier: earlier.viewpoint(state.me).redact(earlier.legal))
            return bot.choose(state.viewpoint(state.me).redact(state.legal), self._history)
        self._catch_up(state, getattr(bot, "observe", None), lambda earlier: earlier.view(state.to_move))
        return bot.choose(state.view(state.to_move), self._words.copy(), list(map(self._public_move, state.legal)))

    def _catch_up(self, state: GameState, observe: Any, view_of: Callable[[GameState], object]) -> None:
        """Extends the history to that state, and passes each new state's view to the bot's `observe`, if it has one."""
        game, known = state.game, self._state
        new, link = [], state.latest  # walks back to the last move that the bot knows
        while link and not (known and link is known.latest):
            new.append(link)
            link = link.earlier
        if not (known and link is known.latest and known.game is game and known.to_move == state.to_move):
            known, self._played, self._history = None, oldest_first(link), []  # another game or seat: start again
            self._public_move = move_cache(game)
        self._state, told = None, len(self._history)  # so that if the bot raises, the next call starts afresh
        self._played += reversed(new)
        settled = max(0, told - len(game.players))  # the moves after these may be picks that were still hidden
        self._history[settled:] = state.viewpoint(state.me).history(self._played[settled:])
        self._words[settled:] = [move.words for move in self._history[settled:]]
        if observe:
            if not known:
                known = game.start()
                observe(view_of(known), 0)
            for count, played in enumerate(self._played[told:], told + 1):
                known = state if played is state.latest else known.play_legal(played.move.raw)
                observe(view_of(known), count)
        self._state = state


_briefings: WeakKeyDictionary[AnyBot, _Briefing] = WeakKeyDictionary()


def ask(bot: AnyBot, state: GameState) -> tuple[Move, str]:
    """The bot's move for the player whose turn it is, and its remark."""
    player, moves, briefing = state.to_move, state.moves(), _Briefing()
    with suppress(TypeError):  # a bot that cannot be a key is told everything each time
        briefing = _briefings.setdefault(bot, briefing)
    try:
        words, remark = str(briefing.ask(bot, state)), str(getattr(bot, "remark", "") or "")
        if remark:
            bot.remark = ""  # type: ignore[union-attr]
    except GamedefError:
        raise
    except Exception as error:
        raise bot_failure(player, error) from error
    for move in moves:
        if move.words == words:
            return move, printable(remark)
    message = f"the bot for {player} chose something that is not one of its legal moves"
    if not state.game.visibility.has_secrets:  # otherwise the message could show its opponents its cards
        message += f": it gave `{printable(shortened(words))}`, and they are {listing(map(str, moves))}"
    raise GamedefError(message)


def bot_failure(player: str | None, error: Exception) -> GamedefError:
    """The error for a bot that raised. It names the innermost line, unless the call itself had the wrong arguments."""
    inside = [frame for frame in traceback.extract_tb(error.__traceback__)[1:] if frame.filename != __file__]
    where = f" at {inside[-1].filename}:{inside[-1].lineno}" if inside else ""
    return GamedefError(printable(f"the bot for {player} failed{where}: {error!r}"))
