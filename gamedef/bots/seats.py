"""Who sits where: the meaning of `--seat NAME=WHO`."""

import unicodedata
from collections.abc import Callable, Mapping
from random import Random

from gamedef.bots.bot import Bot, RandomBot
from gamedef.dsl.diagnostics import listing, printable
from gamedef.errors import UsageError
from gamedef.game import Game
from gamedef.records import HUMAN

BEST = "random"  # the default opponent, who also gives hints
EVERY_SEAT = "all"
CHOICES = (HUMAN, "random")

BotMaker = Callable[[Game, str, Random], Bot]


def is_built_in(who: str) -> bool:
    """Whether seating them runs only our own code. A saved game or a web page may ask for no other."""
    return who == HUMAN or _built_in(who) is not None


def bot_maker(who: str) -> BotMaker:
    maker = _built_in(who)
    if maker is None:
        raise UsageError(f"there is no bot `{printable(who)}`: choose from {listing(CHOICES)}")
    return maker


def assign(game: Game, wanted: Mapping[str, str], defaults: Mapping[str, str] | None = None) -> dict[str, str]:
    """Who has each seat. Without `defaults`, a human has the first and the best bot the rest."""
    seats = dict(defaults or {player: BEST if seat else HUMAN for seat, player in enumerate(game.players)})
    for name, who in sorted(wanted.items(), key=lambda pair: pair[0] != EVERY_SEAT):
        player = unicodedata.normalize("NFC", name)
        if player not in game.players and player != EVERY_SEAT:
            choices = listing([*game.players, EVERY_SEAT], len(game.players) + 1)
            raise UsageError(f"there is no seat `{printable(name)}`: choose from {choices}")
        if who != HUMAN:
            bot_maker(who)
        seats.update(dict.fromkeys([player] if player in game.players else game.players, who))
    return seats


def _built_in(who: str) -> BotMaker | None:
    return RandomBot if who == "random" else None
