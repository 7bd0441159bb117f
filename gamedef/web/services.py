"""The settings of one server, and what all of its tables share."""

import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gamedef.play.records import MAX_SEED
from gamedef.web.catalogue import Catalogue
from gamedef.web.limits import ServerLimits
from gamedef.web.pool import WorkerPool


@dataclass(frozen=True)
class ServerSettings:
    folder: Path  # of saved games; tables are kept in a folder inside it
    source: str | None = None  # the one definition to offer and watch, in place of the shipped ones
    players: int | None = None
    options: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    limits: ServerLimits = ServerLimits()
    log: Callable[[str], None] = print  # writes to the server's terminal


class Services:
    def __init__(self, settings: ServerSettings, public_address: str) -> None:
        self.settings = settings
        self.limits = limits = settings.limits
        self.public_address = public_address  # at which other machines reach the server; empty if they cannot
        self.closed = False
        self.rules_pool = WorkerPool(2, 8, limits.rule_seconds)
        self.bot_pool = WorkerPool(min(os.cpu_count() or 1, 4), 8, limits.bot_seconds)
        self.upload_pool = WorkerPool(2, 4, limits.rule_seconds)  # for both the rules and the bots of uploaded games
        self.catalogue = Catalogue(self.rules_pool, settings.source, settings.players, settings.options)

    def close(self) -> None:
        self.closed = True
        for pool in (self.rules_pool, self.bot_pool, self.upload_pool):
            pool.close()

    def new_seed(self) -> int:
        """The seed of `--seed`, or else a random one that is too large for a player to guess."""
        return secrets.randbelow(MAX_SEED) if self.settings.seed is None else self.settings.seed
