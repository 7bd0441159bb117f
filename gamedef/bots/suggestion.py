"""The public `suggest`."""

import secrets
from random import Random

from gamedef.bots.seats import BEST, bot_factory
from gamedef.errors import UsageError
from gamedef.game import Game
from gamedef.play.briefing import ask
from gamedef.runtime.chance import derive_seed
from gamedef.runtime.game import CHANCE
from gamedef.state import Move, State, unwrap_state


def suggest(state: State, who: str = BEST, seed: int | None = None) -> Move:
    """The move of a bot who knows only what the player to move knows. The same seed gives the same move."""
    if not isinstance(state, State):
        raise UsageError(f"`state` must be a State, such as `game.start()`, not a {type(state).__name__}")
    if not isinstance(who, str):
        raise UsageError(f'`who` must be a bot\'s name, such as "easy", not a {type(who).__name__}')
    if seed is not None and (isinstance(seed, bool) or not hasattr(seed, "__index__")):
        raise UsageError(f"`seed` must be a whole number or None, not a {type(seed).__name__}")
    factory, inner = bot_factory(who), unwrap_state(state)
    if inner.to_move is None:
        raise UsageError("there is no move to suggest: the game is over")
    if inner.to_move == CHANCE:
        raise UsageError("there is no move to suggest: it is chance's move, so draw one from `state.chances()`")
    rng = Random(derive_seed(secrets.randbits(64) if seed is None else int(seed), "suggest", 0))
    chosen, _ = ask(factory(Game(inner.game), inner.to_move, rng), inner)
    return state.moves()[list(inner.legal).index(chosen.raw)]
