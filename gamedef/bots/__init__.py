"""Players that are programs. A bot is told what its player may know, and never gets the state."""

from gamedef.bots.bot import Bot

__all__ = ["Bot"]
