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
from gamedef.lab import words
from gamedef.lab.figures import Figures
from gamedef.lab.findings import Findings
from gamedef.lab.plots import plots_of
from gamedef.lab.tables import tables_of, verdict_table
from gamedef.lab.tally import Example
from gamedef.lab.worker import Table
from gamedef.play.narration import outcome, story
from gamedef.play.records import Record
from gamedef.render import picture_of
from gamedef.render.svg import board_svg, table_svg
from gamedef.runtime.game import LoadedGame

MOST_MOVES_TOLD = 600
COLUMNS = 6


class Story(NamedTuple):
    ending: str
    moves: int
    events: list[str]
    outcome: str
    picture: Markup


def as_html(findings: Findings) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_safe
    )
    environment.filters["prose"] = _prose
    template = environment.from_string((files("gamedef.lab") / "report.html").read_text(encoding="utf-8"))
    variants = findings.variants
    groups = [variants[at : at + COLUMNS] for at in range(0, len(variants), COLUMNS)]
    return template.render(
        findings=findings,
        words=words,
        counted=counted,
        title=" / ".join(dict.fromkeys(figures.variant.game.name for figures in variants)),
        tables=[table for group in groups for table in tables_of(findings, group)],
        verdict_table=verdict_table(findings),
        plots=plots_of(findings),
        heat_maps=heat_maps,
        stories=stories,
    )


def heat_maps(figures: Figures) -> list[tuple[str, Markup]]:
    cells, tally = figures.program.board.names, figures.tally
    if not cells:
        return []
    picture = picture_of(_interpreted(figures).start(), None)
    maps = [("Games that end with a piece on the cell, in %", tally.held)]
    if tally.named.any():
        maps.insert(0, ("Moves that name the cell, in 100 games", tally.named))
    return [
        (title, Markup(board_svg(picture, dict(zip(cells, (100 * counts / figures.games).tolist(), strict=True)))))
        for title, counts in maps
    ]


def stories(figures: Figures) -> Iterator[Story]:
    """The shortest game that each end rule ended, with its secrets shown."""
    game = _interpreted(figures)
    for rule, example in sorted(figures.tally.examples.items()):
        try:
            yield _story(game, figures, figures.ending_names[rule], example)
        except GamedefError as error:  # a fault in work that native code had no need to do
            yield Story(figures.ending_names[rule], example.length, str(error).split("\n"), "", Markup())


def _story(game: LoadedGame, figures: Figures, ending: str, example: Example) -> Story:
    moves = Table(game).moves_of(figures.variant.series, example.number) if example.moves is None else example.moves
    states = deque(Record(game, {}, 0, moves).states(), MOST_MOVES_TOLD + 1)
    untold = example.length - MOST_MOVES_TOLD
    events = [str(event) for event in story([*states] if untold > 0 else [None, *states], None, reveal=True)]
    events[:0] = [f"… {counted(untold, 'earlier move')}"] if untold > 0 else []
    picture = Markup(table_svg(picture_of(states[-1], None, reveal=True)))
    return Story(ending, example.length, events, outcome(states[-1]), picture)


def _interpreted(figures: Figures) -> LoadedGame:
    """A few games are not worth compiling for."""
    return LoadedGame(figures.variant.game.definition, "interpreter")


def _prose(text: str) -> Markup:
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def _safe(value: Any) -> Any:
    return printable(value) if type(value) is str else value
