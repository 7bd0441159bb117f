"""All that `gamedef validate` finds: mistakes at every setting, warnings, and what goes wrong in trial games."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from gamedef.authoring.trials import Problems, Trial, problem_key
from gamedef.dsl.diagnostics import Diagnostic, Mistake
from gamedef.dsl.load import Definition, load_definition, load_files, sorted_diagnostics
from gamedef.dsl.program import Option, Program
from gamedef.dsl.warnings import warnings_of
from gamedef.errors import USAGE_CODES
from gamedef.runtime.game import LoadedGame

MAX_SETTINGS = 64
MAX_CHARACTERS_CHECKED = 400_000  # each setting reads the definition again
MAX_VALUES_TRIED = 8  # of an option with more, only the first and the last are tried
# Budgets for all settings together: the explorer's work, and the nodes compiled. Each comes to a second or two.
INTERPRETED_WORK = 400_000
MIN_WORK = 20_000  # for one setting
MAX_WORK = 2_000_000  # no more settings are started after this, since one move may far exceed its setting's share
COMPILED_NODES = 1_500
MAX_NODES = 4_000  # the first setting to be compiled may exceed the budget, up to this


@dataclass(frozen=True)
class Setting:
    """A player count and options at which to check the definition."""

    players: int | None
    options: Mapping[str, Any]
    is_played: bool = True  # or else it is only checked
    magnitude: int = 0  # the absolute value of the number option that it varies

    @property
    def flags(self) -> str:
        players = [f"--players {self.players}"] * (self.players is not None)
        return " ".join([*players, *(f"--set {name}={value}" for name, value in self.options.items())])


@dataclass(frozen=True)
class ValidationReport:
    diagnostics: list[Diagnostic]
    settings: int = 0  # how many were played
    games: int = 0  # how many were played to their end


def validate(
    source: str | os.PathLike[str],
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    static: bool = False,
    seed: int = 0,
    engine: str = "auto",
) -> ValidationReport:
    """The given players and options stay fixed. The others are varied, one at a time."""
    asked = Setting(players, dict(options or {}))
    try:
        definition = load_definition(source, players, options)
    except Mistake as mistake:
        return ValidationReport(list(mistake.diagnostics))
    problems = {problem_key(warning): warning for warning in warnings_of(definition)}
    loaded = [(asked, definition)]
    files = definition.document.files
    limit = min(MAX_SETTINGS, MAX_CHARACTERS_CHECKED // sum(len(text) for _, text in files) + 2)
    for setting in islice(_variations(definition.program, asked), limit):
        try:
            loaded.append((setting, load_files(files, setting.players, setting.options)))
        except Mistake as mistake:
            # Skip a setting that is itself invalid: an option's range may depend on another, or on the players.
            for found in (found for found in mistake.diagnostics if found.code not in USAGE_CODES):
                problems.setdefault(problem_key(found), replace(found, notes=(*found.notes, f"with `{setting.flags}`")))
    trials = [] if static else _play([pair for pair in loaded if pair[0].is_played], seed, engine, problems)
    games = sum(trial.finished for trial in trials)
    return ValidationReport(sorted_diagnostics(list(problems.values())), len(trials), games)


def _variations(program: Program, asked: Setting) -> Iterator[Setting]:
    counts = [] if asked.players else [count for count in program.seating.counts if count != len(program.players)]
    ends = program.seating.counts[0], program.seating.counts[-1]
    yield from (Setting(count, asked.options) for count in counts if count in ends)
    yield from (Setting(count, asked.options, is_played=False) for count in counts if count not in ends)
    for option in program.options.values():
        for value in _extremes(option) if option.name not in asked.options else ():
            if value not in (str(option.value), str(option.value).lower()):
                size = abs(int(value)) if type(option.value) is int else 0
                yield Setting(asked.players, {**asked.options, option.name: value}, magnitude=size)


def _extremes(option: Option) -> list[str]:
    """The values at which to try an option. A number with no `range` has none."""
    if isinstance(option.value, bool):
        return ["false", "true"]
    values = list(option.values or map(str, option.range or ()))
    return list(dict.fromkeys(values if len(values) <= MAX_VALUES_TRIED else [values[0], values[-1]]))


def _play(loaded: list[tuple[Setting, Definition]], seed: int, engine: str, problems: Problems) -> list[Trial]:
    trials: list[Trial] = []
    for setting, definition in loaded:
        if sum(trial.explorer.work for trial in trials) < MAX_WORK:
            share = INTERPRETED_WORK * (1 if trials else 2) // (len(loaded) + 3)
            trials.append(Trial(LoadedGame(definition, engine), setting.flags, seed, problems))
            trials[-1].play_interpreted(max(MIN_WORK, share))
    # Compiling is expensive. The setting that was asked for goes first, and then those with the fewest finished games.
    compiled = 0
    for trial in [trials[0], *sorted(trials[1:], key=lambda trial: trial.finished)]:
        size = trial.explorer.size
        if not trial.is_conclusive and compiled + size <= (COMPILED_NODES if compiled else MAX_NODES):
            compiled += size
            trial.game.engine.try_native(trial.play_natively)
    for (setting, _), trial in zip(loaded, trials, strict=False):
        trial.check_termination(setting.magnitude)
    return trials
