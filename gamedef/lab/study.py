"""A study: for each variant a series of games, then a match between a strong bot and a weak one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from gamedef.bots.lessons import lessons_of, showing
from gamedef.bots.seats import assign, bot_factory, prepare
from gamedef.dsl.diagnostics import printable, shortened
from gamedef.errors import GamedefError, UsageError
from gamedef.lab.batches import BatchQueue, SeriesRun, WorkersLost
from gamedef.lab.counting.counts import CUT_OFF
from gamedef.lab.counting.instrument import NEVER
from gamedef.lab.runner import FailedGame
from gamedef.lab.series import RANDOM, Series
from gamedef.lab.settings import BOT_GAMES, RANDOM_GAMES, SKILL_GAMES, StudySettings
from gamedef.lab.totals import MOVES
from gamedef.play.records import HUMAN
from gamedef.runtime.chance import derive_seed
from gamedef.runtime.game import LoadedGame

# A search's time for a game grows with the square of the game's length. By default the match has as many games as keep
# the sum of those squares under this. It is not a time limit, so that a seed gives the same figures everywhere.
MAX_SKILL_EFFORT = 4_000_000
MIN_SKILL_GAMES = 10

Progress = Callable[[str, int, int], None]  # the stage, the games done, and the games in all


def _in_percent(progress: Progress, stage: str, share: float) -> None:
    progress(stage, int(100 * share), 100)


class StudyExecutor(Protocol):
    """Plays all the batches of a queue, on this computer or on a cluster."""

    def play(self, queue: BatchQueue) -> None: ...

    def close(self) -> None: ...


@dataclass
class Variant:
    label: str
    game: LoadedGame
    main: SeriesRun  # the games between the bots that the user seated
    skill: SeriesRun | None = None  # the skill match
    no_skill_reason: str = "the study was interrupted"  # shown if the skill match has no totals


class StudyFailed(GamedefError):
    def __init__(self, variant: Variant, series: Series, game: FailedGame) -> None:
        super().__init__(game.message)
        self.variant, self.saved = variant, game.saved
        self.where = f"game {game.number + 1:,} of {'the skill match of ' * series.rotated}{variant.label}"


@dataclass
class Study:
    settings: StudySettings
    seed: int
    variants: list[Variant] = field(default_factory=list)
    interrupted: bool = False
    error: WorkersLost | None = None  # what interrupted it, if not the user

    def add(self, label: str, game: LoadedGame) -> None:
        settings = self.settings
        seats = tuple(assign(game, settings.seats, dict.fromkeys(game.players, RANDOM)).values())
        if HUMAN in (*seats, settings.strong, settings.weak):
            raise UsageError("a study seats only bots: a human plays with `gamedef play`")
        if settings.skill_games != 0:
            for who in (settings.strong, settings.weak):
                bot_factory(who)  # to report a wrong name before any game is played
        games = settings.games or (RANDOM_GAMES if set(seats) == {RANDOM} else BOT_GAMES)
        seed, max_turns = self._series_seed("games", len(self.variants)), min(settings.max_turns, NEVER - 1)
        series = Series(game.identity, game.engine.choice, seats, seed, games, max_turns)
        self.variants.append(Variant(label, game, SeriesRun(series)))

    def run(self, executor: StudyExecutor, progress: Progress) -> None:
        """Closes the executor. If interrupted, it keeps the finished games. Raises `StudyFailed` at a fault."""
        try:
            self._teach([(variant, variant.main) for variant in self.variants], progress)
            self._play(executor, [variant.main for variant in self.variants], partial(progress, "games"))
            for index, variant in enumerate(self.variants):
                self._plan_skill_match(variant, index)
            if matches := [variant.skill for variant in self.variants if variant.skill]:
                self._teach([(variant, variant.skill) for variant in self.variants if variant.skill], progress)
                self._play(executor, matches, partial(progress, "skill"))
        except KeyboardInterrupt:
            self.interrupted = True
        except WorkersLost as error:
            self.interrupted, self.error = True, error
        finally:
            executor.close()

    def _teach(self, runs: Sequence[tuple[Variant, SeriesRun]], progress: Progress) -> None:
        """Learns here what each series' bots need, so that the workers share one result."""
        for variant, run in runs:
            stage = f"learning {printable(shortened(variant.label))}"
            with showing(partial(_in_percent, progress, stage)):
                for who in dict.fromkeys(run.series.seats):
                    prepare(variant.game, who)
            run.series = replace(run.series, lessons=dict(lessons_of(variant.game)))

    def _series_seed(self, purpose: str, index: int) -> int:
        """Each series has a seed of its own, since the tests of a difference assume independent games."""
        return derive_seed(self.seed, purpose, index) >> 192

    def _play(self, executor: StudyExecutor, runs: Sequence[SeriesRun], progress: Callable[[int, int], None]) -> None:
        try:
            executor.play(BatchQueue(runs, progress))
        finally:  # a failed game is reported even if the study was then interrupted
            for variant in self.variants:
                for run in (variant.main, variant.skill):
                    if run and run.failure:
                        raise StudyFailed(variant, run.series, run.failure)

    def _plan_skill_match(self, variant: Variant, index: int) -> None:
        settings, totals, seats = self.settings, variant.main.totals, len(variant.game.players)
        assert totals
        affordable = MAX_SKILL_EFFORT * totals.games // max(1, totals.lengths[MOVES, MOVES])
        if settings.skill_games == 0:
            variant.no_skill_reason = "`--skill-games` is 0"
        elif seats == 1:
            variant.no_skill_reason = "a match needs two players; seat a bot with `--seat` instead"
        elif not settings.skill_games and totals.interpreted:
            variant.no_skill_reason = "bots are slow in the interpreter; `--skill-games` plays a match anyway"
        elif not settings.skill_games and all(outcome.rule == CUT_OFF for outcome in totals.outcomes):
            variant.no_skill_reason = "no game finished; `--skill-games` plays a match anyway"
        elif not settings.skill_games and affordable < MIN_SKILL_GAMES:
            variant.no_skill_reason = "its games are long; `--skill-games` plays a match anyway"
        else:
            games = settings.skill_games or min(SKILL_GAMES, totals.games, affordable)
            series = replace(
                variant.main.series,
                seats=(settings.strong, *[settings.weak] * (seats - 1)),
                seed=self._series_seed("skill", index),
                games=-(-games // seats) * seats,  # rounded up, to play equally often in each seat
                rotated=True,
            )
            variant.skill = SeriesRun(series)
