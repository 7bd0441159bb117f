"""The one door between a game and a bot: what it is told, and what is made of its answer."""

import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Protocol
from weakref import WeakKeyDictionary

from gamedef.dsl.diagnostics import listing, printable, shortened
from gamedef.errors import GamedefError
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move, Played, oldest_first
from gamedef.state import Move as PublicMove
from gamedef.state import move_cache


class Chooser(Protocol):
    """It may also have `observe(view, played)`, which is given its view of every state, in order, before `choose`."""

    def choose(self, view: dict[str, Any], history: Sequence[str], moves: Sequence[PublicMove]) -> PublicMove | str: ...


class _Briefing:
    """How far a bot has been told of a game, so that telling it more costs only the new moves."""

    def __init__(self) -> None:
        self.state: GameState | None = None
        self.links: list[Played] = []
        self.history: list[str] = []

    def catch_up(self, state: GameState, observe: Callable[[dict[str, Any], int], object] | None) -> None:
        game, player, known = state.game, state.to_move, self.state
        new, link = [], state.latest
        while link and not (known and link is known.latest):
            new.append(link)
            link = link.earlier
        if not (known and link is known.latest and known.game is game and known.to_move == player):
            known, self.links, self.history = None, oldest_first(link), []
            self.public_move = move_cache(game)
        self.state, told = None, len(self.history)  # should the bot raise, the next telling begins afresh
        self.links += reversed(new)
        settled = max(0, told - len(game.players))  # a later move may have been a pick that was not yet shown
        self.history[settled:] = state.viewpoint(state.me).seen_moves(self.links[settled:])
        if observe:
            if not known:
                known = game.start()
                observe(known.view(player), 0)
            for played, later in enumerate(self.links[told:], told + 1):
                known = state if later is state.latest else known.play(later.move)
                observe(known.view(player), played)
        self.state = state


_briefings: WeakKeyDictionary[Chooser, _Briefing] = WeakKeyDictionary()


def ask(bot: Chooser, state: GameState) -> tuple[Move, str]:
    """The bot's move for the player whose turn it is, and its remark."""
    player, moves, briefing = state.to_move, state.moves(), _Briefing()
    with suppress(TypeError):  # a bot that cannot be a key is told everything each time
        briefing = _briefings.setdefault(bot, briefing)
    try:
        briefing.catch_up(state, getattr(bot, "observe", None))
        answer = bot.choose(state.view(player), briefing.history.copy(), list(map(briefing.public_move, state.legal)))
        words, remark = str(answer), str(getattr(bot, "remark", "") or "")
        if remark:
            bot.remark = ""  # type: ignore[attr-defined]
    except GamedefError:
        raise
    except Exception as error:
        raise bot_failure(player, error) from error
    for move in moves:
        if move.words == words:
            return move, printable(remark)
    message = f"the bot for {player} chose something that is not one of its legal moves"
    if not state.game.visibility.has_secrets:  # or its opponents might read its cards here
        message += f": it gave `{printable(shortened(words))}`, and they are {listing(map(str, moves))}"
    raise GamedefError(message)


def bot_failure(player: str | None, error: Exception) -> GamedefError:
    _, *inside = traceback.extract_tb(error.__traceback__)  # none, if its method takes the wrong arguments
    where = f" at {inside[-1].filename}:{inside[-1].lineno}" if inside else ""
    return GamedefError(printable(f"the bot for {player} failed{where}: {error!r}"))
