"""Findings as one HTML file that needs nothing else."""

import re
from collections import deque
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from gamedef.dsl.diagnostics import counted, printable
from gamedef.errors import GamedefError
from gamedef.lab import sentences
from gamedef.lab.figures import Figures
from gamedef.lab.findings import Findings
from gamedef.lab.plots import plots_of
from gamedef.lab.runner import BatchRunner
from gamedef.lab.series import Series
from gamedef.lab.tables import tables_of, verdict_table
from gamedef.lab.totals import ShortestGame
from gamedef.lab.verdicts import changes, verdicts
from gamedef.play.narration import story
from gamedef.play.records import Record
from gamedef.play.results import outcome
from gamedef.render import picture_of
from gamedef.render.svg import board_svg, picture_svg
from gamedef.runtime.game import LoadedGame

MAX_SAMPLE_MOVES = 600
MAX_COLUMNS = 6  # variants in one table
MAX_ROWS = 400


class SampleGame(NamedTuple):
    ending: str
    moves: int
    events: list[str]
    outcome: str
    picture: Markup


def as_html(findings: Findings) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_printable_text
    )
    environment.filters["code_spans"] = _code_spans
    template = environment.from_string((files("gamedef.lab") / "report.html").read_text(encoding="utf-8"))
    variants = findings.variants
    groups = [variants[at : at + MAX_COLUMNS] for at in range(0, len(variants), MAX_COLUMNS)]
    return template.render(
        findings=findings,
        sentences=sentences,
        answers=lambda figures: [*verdicts(findings, figures), *changes(findings, figures)],
        counted=counted,
        title=" / ".join(dict.fromkeys(figures.variant.game.name for figures in variants)),
        tables=[table for group in groups for table in tables_of(findings, group, MAX_ROWS)],
        verdict_table=verdict_table(findings),
        plots=plots_of(findings),
        heat_maps=heat_maps,
        sample_games=sample_games,
    )


def heat_maps(figures: Figures) -> list[tuple[str, Markup]]:
    cells, totals = figures.program.board.names, figures.totals
    if not cells:
        return []
    picture = picture_of(_interpreted(figures).start(), None)
    maps = [("Games that end with a piece on the cell, in %", totals.cells_held)]
    if totals.cells_named.any():
        maps.insert(0, ("Moves that name the cell, in 100 games", totals.cells_named))
    return [
        (title, Markup(board_svg(picture, dict(zip(cells, (100 * counts / figures.games).tolist(), strict=True)))))
        for title, counts in maps
    ]


def sample_games(figures: Figures) -> Iterator[SampleGame]:
    """The shortest game that each end rule ended, with its secrets shown."""
    game = _interpreted(figures)
    for rule, shortest in sorted(figures.totals.shortest.items()):
        ending = figures.ending_names[rule]
        try:
            yield _sample_game(game, figures.series, ending, shortest)
        except GamedefError as error:  # the interpreter met a fault in code that the optimiser had left out
            yield SampleGame(ending, shortest.length, str(error).split("\n"), "", Markup())


def _sample_game(game: LoadedGame, series: Series, ending: str, shortest: ShortestGame) -> SampleGame:
    moves = BatchRunner(game).record(series, shortest.number).moves if shortest.moves is None else shortest.moves
    states = deque(Record(game, {}, 0, moves).states(), MAX_SAMPLE_MOVES + 1)
    omitted = shortest.length - MAX_SAMPLE_MOVES
    events = [f"… {counted(omitted, 'earlier move')}"] if omitted > 0 else []
    events += map(str, story([*states] if omitted > 0 else [None, *states], None, reveal=True))
    picture = Markup(picture_svg(picture_of(states[-1], None, reveal=True)))
    return SampleGame(ending, shortest.length, events, outcome(states[-1]), picture)


def _interpreted(figures: Figures) -> LoadedGame:
    """A few games are not worth compiling for."""
    return LoadedGame(figures.variant.game.definition, "interpreter")


def _code_spans(text: str) -> Markup:
    """Escapes text, and sets what is in backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def _printable_text(value: Any) -> Any:
    return printable(value) if type(value) is str else value
