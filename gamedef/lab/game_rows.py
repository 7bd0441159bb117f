"""The file of `--games-csv`. Batches finish in any order, so their rows wait in a temporary file until the end."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gamedef.dsl.program import Program
from gamedef.dsl.types import bits
from gamedef.lab.counting.counts import CUT_OFF, CountColumn, measure_columns
from gamedef.lab.counting.instrument import instrument
from gamedef.lab.exports import csv_text, escape_formula
from gamedef.lab.figures import Figures
from gamedef.lab.series import Batch, Series
from gamedef.lab.tallies import Array
from gamedef.lab.totals import results_of
from gamedef.native.layout import NONE
from gamedef.play.storage import SaveFile


class GameRows:
    def __init__(self, path: str) -> None:
        self._path = path
        # Beside the output, since the system's temporary folder may be in memory.
        self._waiting = tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(path)))  # noqa: SIM115
        self._batches: dict[Series, list[tuple[int, int]]] = {}  # each one's first number, and its place in that file

    def add(self, batch: Batch, rows: Array) -> None:
        place = self._waiting.seek(0, os.SEEK_END)
        np.save(self._waiting, rows)
        self._batches.setdefault(batch.series, []).append((batch.numbers.start, place))

    def close(self) -> None:
        self._waiting.close()

    def write(self, variants: Sequence[Figures], seed: int) -> None:
        parts = (text.encode("utf-8", "backslashreplace") for text in self._texts(variants, seed))
        SaveFile.at(self._path, replace=True).write_parts(parts)

    def _texts(self, variants: Sequence[Figures], seed: int) -> Iterator[str]:
        """The variants need not have the same players or measures."""
        own = [_numbers(figures) for figures in variants]
        names = list(dict.fromkeys(name for columns in own for name in columns))
        fixed = ["variant", "seed", "number", "result", "winners", "ending", "began", "turns", "moves"]
        yield csv_text([map(escape_formula, fixed + [f"measure {name}" if name in fixed else name for name in names])])
        for figures, columns in zip(variants, own, strict=True):
            program = instrument(figures.program).program  # the rows have its steps
            taken = [columns.get(name) for name in names]
            for first, place in sorted(self._batches.get(figures.series, ())):
                self._waiting.seek(place)
                rows = np.load(self._waiting)
                yield csv_text(_rows(figures, program, seed, first, rows, taken))


def _numbers(figures: Figures) -> dict[str, int]:
    """The column of each payoff and measure in a row of counts, by its heading."""
    players, found = figures.players, {}
    if figures.program.has_payoff:
        found = {f"{player}'s payoff": at for at, player in enumerate(players, CountColumn.RETURNS)}
    for measure, columns in measure_columns(figures.variant.game.definition.measures.values(), len(players))[0].items():
        parts = ((case, player) for case in measure.cases for player in (players if measure.per_player else [""]))
        found |= {" ".join(filter(None, (measure.name, *part))): at for part, at in zip(parts, columns, strict=True)}
    return found


def _rows(
    figures: Figures, program: Program, seed: int, first: int, rows: Array, taken: list[int | None]
) -> Iterator[list[Any]]:
    label, players = escape_formula(figures.label), [*map(escape_formula, figures.players), ""]
    endings = [*map(escape_formula, figures.ending_names), ""]  # CUT_OFF finds the last
    results = (each.tolist() for each in results_of(program, rows))
    for number, (row, rule, winners, drawn) in enumerate(zip(rows.tolist(), *results, strict=True), first + 1):
        result = "unfinished" if rule == CUT_OFF else "draw" if drawn else "win" if winners else "nobody"
        yield [
            *(label, seed, number, result, " ".join(players[seat] for seat in bits(winners)), endings[rule]),
            *(players[row[CountColumn.FIRST_SEAT]], row[CountColumn.TURNS], row[CountColumn.MOVES]),
            *("" if at is None or rule == CUT_OFF or row[at] == NONE else row[at] for at in taken),
        ]
