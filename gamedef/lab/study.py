"""A study: for each variant a series of games, a match between strong bots and weak, and a series for each ban."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Protocol

from gamedef.bots.lessons import lessons_of, showing
from gamedef.bots.mcts import for_other_rules
from gamedef.bots.seats import assign, bot_factory, prepare
from gamedef.dsl.diagnostics import printable, shortened
from gamedef.errors import GamedefError, UsageError
from gamedef.lab.batches import BatchQueue, RowKeeper, SeriesRun, WorkersLost
from gamedef.lab.counting.counts import CUT_OFF, measure_columns
from gamedef.lab.counting.instrument import NEVER
from gamedef.lab.runner import BatchRunner, FailedGame, GameError
from gamedef.lab.series import RANDOM, Lineup, Series
from gamedef.lab.settings import BOT_GAMES, RANDOM_GAMES, SKILL_GAMES, StudySettings
from gamedef.lab.sides import Sides, sides_of
from gamedef.lab.totals import MOVES
from gamedef.lab.without import bans_of, check_bans
from gamedef.play.records import HUMAN, Record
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
    control: SeriesRun | None = None  # the weak bots' own games, if all players are on one side
    strong: str = ""  # the bots of those
    weak: str = ""
    no_skill_reason: str = "the study was interrupted"  # shown if the skill match has no totals
    bans: dict[str, SeriesRun] = field(default_factory=dict)  # by their words

    @cached_property
    def sides(self) -> Sides:
        """Ask only once the main games are over."""
        return sides_of(self.game.program, self.main.totals.outcomes if self.main.totals else {})

    @property
    def is_foregone(self) -> bool:
        """Whether the same players won every game of the match, whoever sat where."""
        played = [run.totals for run in (self.skill, self.control) if run and run.totals]
        winners = {outcome.winners for totals in played for outcome in totals.outcomes}
        return len(winners) == 1 and winners != {0} and played[0].games >= MIN_SKILL_GAMES

    @property
    def runs(self) -> dict[str, SeriesRun]:
        """By the words that come before the variant's label in a message."""
        runs = {"": self.main, "the skill match of ": self.skill, "the weak bots' games of ": self.control}
        runs |= {f"those without `{words}` of ": run for words, run in self.bans.items()}
        return {name: run for name, run in runs.items() if run}


class StudyFailed(GamedefError):
    def __init__(self, variant: Variant, series_name: str, game: FailedGame) -> None:
        super().__init__(game.message)
        self.variant, self.saved = variant, game.saved
        self.where = f"game {game.number + 1:,} of {series_name}{variant.label}"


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
        series = Series(game.identity, game.engine.choice, (Lineup(seats),), seed, games, max_turns, is_main=True)
        columns, _ = measure_columns(game.definition.measures.values(), len(seats))
        self.variants.append(Variant(label, game, SeriesRun(series, sum(map(len, columns.values())))))

    def replay(self, number: int, progress: Progress) -> dict[str, Record]:
        """The main game with that number, counted from 1, of each variant."""
        self._teach([(variant, variant.main) for variant in self.variants], progress)
        records = {}
        for variant in self.variants:
            try:
                record = BatchRunner(variant.game).record(variant.main.series, number - 1)
            except GameError as error:
                raise StudyFailed(variant, "", error.failure) from None
            records[variant.label] = replace(record, game=variant.game)
        return records

    def run(self, executor: StudyExecutor, progress: Progress, keep_rows: RowKeeper | None = None) -> None:
        """Closes the executor. If interrupted, it keeps the finished games. Raises `StudyFailed` at a fault."""
        variants = self.variants
        try:
            check_bans([variant.game.program for variant in variants], self.settings)
            for main in (variant.main for variant in variants):
                main.series, main.keep_rows = replace(main.series, sends_rows=bool(keep_rows)), keep_rows
            self._teach([(variant, variant.main) for variant in variants], progress)
            self._play(executor, [variant.main for variant in variants], partial(progress, "games"))
            for index, variant in enumerate(variants):
                self._plan_bans(variant, index)
            if bans := [run for variant in variants for run in variant.bans.values()]:
                self._play(executor, bans, partial(progress, "without"))
            self._play_matches(executor, progress, self.settings.weak, "skill")
            self._rematch_if_too_easy(executor, progress)
        except KeyboardInterrupt:
            self.interrupted = True
        except WorkersLost as error:
            self.interrupted, self.error = True, error
        finally:
            executor.close()

    def _play_matches(self, executor: StudyExecutor, progress: Progress, weak: str, stage: str) -> None:
        for index, variant in enumerate(self.variants):
            self._plan_skill_match(variant, index, weak)
        if matches := [(each, run) for each in self.variants for run in (each.skill, each.control) if run]:
            self._teach(matches, progress)
            self._play(executor, [run for _, run in matches], partial(progress, stage))

    def _rematch_if_too_easy(self, executor: StudyExecutor, progress: Progress) -> None:
        """If the default weak bot plays as perfectly as the strong one, only a weaker one can show skill."""
        matched = [(variant, variant.skill, variant.control) for variant in self.variants if variant.skill]
        if self.settings.weak == StudySettings.weak and matched and all(each.is_foregone for each, *_ in matched):
            self._play_matches(executor, progress, RANDOM, "skill against random")
            if all(variant.is_foregone for variant, *_ in matched):  # then the rules decide it, and not the bots
                for variant, skill, control in matched:
                    variant.skill, variant.control, variant.weak = skill, control, self.settings.weak

    def _teach(self, runs: Sequence[tuple[Variant, SeriesRun]], progress: Progress) -> None:
        """Learns here what each series' bots need, so that the workers share one result."""
        for variant, run in runs:
            stage = f"learning {printable(shortened(variant.label))}"
            with showing(partial(_in_percent, progress, stage)):
                for who in run.series.bots:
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
                for name, run in variant.runs.items():
                    if run.failure:
                        raise StudyFailed(variant, name, run.failure)

    def _plan_bans(self, variant: Variant, index: int) -> None:
        main, totals = variant.main.series, variant.main.totals
        assert totals
        lineups = [Lineup(main.lineups[0].bots, seat) for seat in variant.sides.rotation()]
        for ban in bans_of(variant.game.program, self.settings, totals):
            series = _rotated(main, lineups, self._series_seed(f"without {ban.words}", index), main.games)
            variant.bans[ban.words] = SeriesRun(replace(series, ban=ban, lessons=for_other_rules(main.lessons)))

    def _plan_skill_match(self, variant: Variant, index: int, weak: str) -> None:
        settings, totals, seats = self.settings, variant.main.totals, len(variant.game.players)
        assert totals
        affordable = MAX_SKILL_EFFORT * totals.games // max(1, totals.tallies.squares(MOVES))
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
            main, sides, lineups = variant.main.series, variant.sides, []
            for side in sides.members.values():
                bots = tuple(settings.strong if seat in side else weak for seat in range(seats))
                lineups.append(Lineup(bots, side[0]))
            variant.skill = SeriesRun(_rotated(main, lineups, self._series_seed("skill", index), games))
            variant.strong, variant.weak = settings.strong, weak
            if len(sides) == 1:
                all_weak = [Lineup((weak,) * seats, 0)]
                variant.control = SeriesRun(_rotated(main, all_weak, self._series_seed("control", index), games))


def _rotated(main: Series, lineups: Sequence[Lineup], seed: int, games: int) -> Series:
    """The games are rounded up, so that each lineup plays equally often."""
    games = -(-games // len(lineups)) * len(lineups)
    return replace(main, lineups=tuple(lineups), seed=seed, games=games, is_main=False, sends_rows=False)
