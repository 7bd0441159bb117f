"""A study: for each variant a series of games, then a match between a strong bot and a weak one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from gamedef.bots.seats import assign, bot_maker
from gamedef.errors import GamedefError, UsageError
from gamedef.lab.counting.sheet import CUT_OFF, Column
from gamedef.lab.counting.watch import NEVER
from gamedef.lab.dealer import Dealer, WorkersLost
from gamedef.lab.series import RANDOM, Rules, Series
from gamedef.lab.settings import BOT_GAMES, RANDOM_GAMES, SKILL_GAMES, Settings
from gamedef.lab.tally import LENGTHS, Tally
from gamedef.play.records import HUMAN
from gamedef.runtime.chance import derive_seed
from gamedef.runtime.game import LoadedGame

# A search's time for a game grows with the square of the game's length. By default the match has as many games as keep
# the sum of those squares under this. The clock has no say, so that a seed gives the same figures everywhere.
SKILL_EFFORT = 4_000_000
FEWEST_SKILL_GAMES = 10

Progress = Callable[[str, int, int], None]  # the stage, the games done, and the games in all


class Pool(Protocol):
    def play(self, dealer: Dealer) -> None: ...

    def close(self) -> None: ...


@dataclass
class Variant:
    label: str
    game: LoadedGame
    series: Series
    tally: Tally | None = None
    skill_series: Series | None = None
    skill_tally: Tally | None = None
    no_skill: str = "the study was interrupted"  # why there is no `skill_tally`


class GameFailed(GamedefError):
    def __init__(self, variant: Variant, series: Series, number: int, message: str, saved: bytes) -> None:
        super().__init__(message)
        self.variant, self.saved = variant, saved
        self.where = f"game {number + 1:,} of {'the skill match of ' * series.rotated}{variant.label}"


@dataclass
class Study:
    settings: Settings
    seed: int
    variants: list[Variant] = field(default_factory=list)
    interrupted: bool = False
    trouble: WorkersLost | None = None  # what interrupted it, if not the user

    def add(self, label: str, game: LoadedGame) -> None:
        settings = self.settings
        seats = tuple(assign(game, settings.seats, dict.fromkeys(game.players, RANDOM)).values())
        if HUMAN in (*seats, settings.strong, settings.weak):
            raise UsageError("a study seats only bots: a human plays with `gamedef play`")
        if settings.skill_games != 0:
            bot_maker(settings.strong), bot_maker(settings.weak)
        games = settings.games or (RANDOM_GAMES if set(seats) == {RANDOM} else BOT_GAMES)
        key, max_turns = self._key("games", len(self.variants)), min(settings.max_turns, NEVER - 1)
        self.variants.append(Variant(label, game, Series(Rules.of(game), seats, key, games, max_turns)))

    def run(self, pool: Pool, progress: Progress) -> None:
        """Closes the pool. If interrupted, it keeps the finished games. Raises `GameFailed` for the first fault."""
        try:
            self._stage(pool, [variant.series for variant in self.variants], partial(progress, "games"))
            for index, variant in enumerate(self.variants):
                self._plan_skill(variant, index)
            matches = [variant.skill_series for variant in self.variants if variant.skill_series]
            if matches:
                self._stage(pool, matches, partial(progress, "skill"))
        except KeyboardInterrupt:
            self.interrupted = True
        except WorkersLost as trouble:
            self.interrupted, self.trouble = True, trouble
        finally:
            pool.close()

    def _key(self, purpose: str, index: int) -> int:
        """Each variant draws its own lots: the tests of a difference assume independent games."""
        return derive_seed(self.seed, purpose, index) >> 192

    def _stage(self, pool: Pool, series: Sequence[Series], progress: Callable[[int, int], None]) -> None:
        dealer = Dealer(series, progress)
        try:
            pool.play(dealer)
        finally:
            self._keep(dealer)

    def _keep(self, dealer: Dealer) -> None:
        """A fault is greater news than an interruption."""
        for variant in self.variants:
            for work in (dealer.works[one] for one in (variant.series, variant.skill_series) if one in dealer.works):
                if work.failure:
                    raise GameFailed(variant, work.series, *work.failure)
                if work.series is variant.series:
                    variant.tally = work.tally
                else:
                    variant.skill_tally = work.tally

    def _plan_skill(self, variant: Variant, index: int) -> None:
        settings, tally, seats = self.settings, variant.tally, len(variant.game.players)
        assert tally
        moves = 1 + LENGTHS.index(Column.MOVES)
        affordable = SKILL_EFFORT * tally.games // max(1, tally.lengths[moves, moves])
        if settings.skill_games == 0:
            variant.no_skill = "`--skill-games` is 0"
        elif seats == 1:
            variant.no_skill = "a match needs two players; seat a bot with `--seat` instead"
        elif not settings.skill_games and tally.interpreted:
            variant.no_skill = "bots are slow in the interpreter; `--skill-games` plays a match anyway"
        elif not settings.skill_games and all(outcome.rule == CUT_OFF for outcome in tally.outcomes):
            variant.no_skill = "no game finished; `--skill-games` plays a match anyway"
        elif not settings.skill_games and affordable < FEWEST_SKILL_GAMES:
            variant.no_skill = "its games are long; `--skill-games` plays a match anyway"
        else:
            games = settings.skill_games or min(SKILL_GAMES, tally.games, affordable)
            variant.skill_series = replace(
                variant.series,
                seats=(settings.strong, *[settings.weak] * (seats - 1)),
                key=self._key("skill", index),
                games=-(-games // seats) * seats,  # as often in each seat
                rotated=True,
            )
