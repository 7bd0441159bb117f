"""Who sits where: the meaning of `--seat NAME=WHO`."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from gamedef.bots.budget import parse_budget
from gamedef.bots.random_bot import RandomBot
from gamedef.bots.user_bots import load_user_bot, names_a_class
from gamedef.dsl.diagnostics import listing, printable
from gamedef.errors import UsageError
from gamedef.play.match import BotFactory
from gamedef.play.records import HUMAN
from gamedef.runtime.game import LoadedGame

BEST = "mcts"  # the default opponent, who also gives hints
EVERY_SEAT = "all"
AT_RANDOM = "at random"  # in the remark of any bot that could not think about its move
CHOICES = (HUMAN, "easy", "medium", "hard", "random", "mcts", "mcts:2000", "mcts:1s", "my_module:MyBot")


def is_built_in(who: str) -> bool:
    """Whether this `WHO` runs only gamedef's own code. A saved game or a web page may name no other."""
    return who in (HUMAN, "random") or parse_budget(who) is not None


def bot_factory(who: str, max_seconds: float = float("inf")) -> BotFactory:
    """The factory for a `WHO`. A built-in bot ends each search after `max_seconds`, whatever its budget."""
    if who == "random":
        return RandomBot
    if budget := parse_budget(who):
        from gamedef.bots.mcts import MctsBot

        return partial(MctsBot, budget=replace(budget, seconds=min(budget.seconds, max_seconds)))
    if who.startswith("mcts:"):
        fix = "give a number of simulations, `mcts:2000`, or a time, `mcts:1s` or `mcts:50ms`, above zero"
        raise UsageError(f"there is no bot `{printable(who)}`: {fix}")
    if names_a_class(who):
        return load_user_bot(who)
    raise UsageError(f"there is no bot `{printable(who)}`: choose from {listing(CHOICES, len(CHOICES))}")


def prepare(game: LoadedGame, who: str) -> None:
    """Learns what that bot would otherwise learn at its first move."""
    if (budget := parse_budget(who)) and budget.learns:
        from gamedef.bots.mcts import learn

        learn(game)


def assign(game: LoadedGame, wanted: Mapping[str, str], defaults: Mapping[str, str] | None = None) -> dict[str, str]:
    """The `WHO` of each player. Without `defaults`, a human has the first seat, and `mcts` the rest."""
    seats = dict(defaults or {player: BEST if seat else HUMAN for seat, player in enumerate(game.players)})
    for name, who in sorted(wanted.items(), key=lambda pair: pair[0] != EVERY_SEAT):
        player = unicodedata.normalize("NFC", name)
        if player not in game.players and player != EVERY_SEAT:
            choices = listing([*game.players, EVERY_SEAT], len(game.players) + 1)
            raise UsageError(f"there is no seat `{printable(name)}`: choose from {choices}")
        if who != HUMAN:
            bot_factory(who)  # raises if there is no such bot
        seats.update(dict.fromkeys([player] if player in game.players else game.players, who))
    return seats
