"""A study in the terminal: its progress bar, its tables and its verdicts."""

import math
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len, chop_cells
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from gamedef.cli.common import console
from gamedef.dsl.diagnostics import printable
from gamedef.lab import sentences
from gamedef.lab.figures import Figures
from gamedef.lab.findings import Findings
from gamedef.lab.running import progress_lines
from gamedef.lab.study import Progress
from gamedef.lab.tables import TableCell, TextTable, tables_of, verdict_table
from gamedef.lab.verdicts import changes, verdicts

MAX_WIDTH = 80
NAME_WIDTH = 20
FIGURE_WIDTH = 10
MAX_ROWS = 24  # of measures, and of moves made
REDRAW_SECONDS = 0.1
_HARD_SPACE = "\ue000"  # stands for a space that rich must not strip; `printable` keeps it out of names


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Redraws only in the callback, since a thread of its own would make forking workers unsafe."""
    if not sys.stderr.isatty():
        yield progress_lines()
        return
    from rich import progress

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        *columns,
        console=console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    tasks: dict[str, progress.TaskID] = {}
    drawn = 0.0

    def update(stage: str, done: int, total: int) -> None:
        nonlocal drawn
        if stage not in tasks:
            tasks[stage] = bar.add_task(stage, total=total)
        bar.update(tasks[stage], completed=done)
        if done == total or time.monotonic() - drawn > REDRAW_SECONDS:
            drawn = time.monotonic()
            bar.refresh()

    with bar:
        yield update


def show_findings(findings: Findings) -> None:
    printer = _StudyPrinter(console())
    variants = findings.variants
    if not findings.compares:
        printer.line(findings.baseline.label, "bold")
    for line in sentences.introduction(findings):
        printer.line(line)
    for line in sentences.warnings(findings):
        printer.line(line, "bold red")
    max_columns = max(1, (printer.width - NAME_WIDTH) // FIGURE_WIDTH)
    groups = math.ceil(len(variants) / max_columns)
    size = math.ceil(len(variants) / groups)
    for at in range(0, len(variants), size):
        printer.tables(tables_of(findings, variants[at : at + size], MAX_ROWS))
    printer.line("")
    for line in sentences.legend(findings):
        printer.line(line, "dim")
    if not findings.compares:
        printer.facts("", [*sentences.summary(findings.baseline), *sentences.notes(findings.baseline)])
        return
    _show_notes(printer, variants)
    if table := verdict_table(findings):
        printer.tables([table])
        return
    for figures in findings.others:
        answers = *verdicts(findings, figures), *changes(findings, figures)
        facts = [(verdict.question, verdict.text) for verdict in answers]
        printer.facts(f"{figures.label}, beside {findings.baseline.label}", facts)


def _show_notes(printer: "_StudyPrinter", variants: Sequence[Figures]) -> None:
    """Variants with the same notes share them."""
    groups: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for figures in variants:
        groups.setdefault(tuple(sentences.notes(figures)), []).append(figures.label)
    for notes, labels in groups.items():
        printer.facts("In every variant" if len(groups) == 1 else f"In {', '.join(labels)}", notes)


class _StudyPrinter:
    def __init__(self, out: Console) -> None:
        self.out, self.width = out, min(out.width, MAX_WIDTH)

    def line(self, text: str, style: str = "") -> None:
        self._print(Text(_one_line(text), style))

    def facts(self, title: str, pairs: Iterable[tuple[str, str]]) -> None:
        grid = Table.grid(padding=(0, 2))
        grid.add_column(style="bold", no_wrap=True)
        grid.add_column(overflow="fold")
        for heading, sentence in pairs:
            grid.add_row(f"  {heading}" if title else heading, _one_line(sentence))
        if grid.row_count:
            self.line("")
            if title:
                self.line(title, "bold")
            self._print(grid)

    def tables(self, tables: Sequence[TextTable]) -> None:
        """Prints them as one table, so that their columns line up."""
        columns = len(tables[0].headings) - 1
        width = max(FIGURE_WIDTH, (self.width - NAME_WIDTH) // columns) - 2
        cells = [[row[at] for table in tables for _, row in table.rows] for at in range(columns)]
        interval_widths = [max(len(cell.interval) for cell in column) for column in cells]
        has_stars = any(interval_widths)
        if max(interval_widths) + FIGURE_WIDTH > width:
            interval_widths = [0] * columns
        grid = Table.grid(padding=(0, 0, 0, 2))
        grid.add_column(overflow="fold", vertical="bottom")
        for _ in range(columns):
            grid.add_column(justify="right", overflow="fold", vertical="bottom", no_wrap=True)
        for table in tables:
            grid.add_row()
            grid.add_row(*(Text(_wrapped(heading, width), "bold") for heading in table.headings))
            for name, row in table.rows:
                pairs = zip(row, interval_widths, strict=True)
                grid.add_row(_one_line(name), *(_cell_text(*pair, has_stars) for pair in pairs))
            if table.left_out:
                grid.add_row(Text(f"{table.left_out:,} more in --csv", "dim"))
        self._print(grid)

    def _print(self, shown: RenderableType) -> None:
        """Prints with no spaces at the ends of lines."""
        for segments in self.out.render_lines(shown, self.out.options.update(width=self.width), pad=False):
            line = Text.assemble(*((part.text.replace(_HARD_SPACE, " "), part.style or "") for part in segments))
            line.rstrip()
            self.out.print(line, soft_wrap=True)


def _cell_text(cell: TableCell, interval_width: int, has_stars: bool) -> Text:
    text = Text.assemble((cell.text + ("*" if cell.starred else _HARD_SPACE * has_stars), "bold" * cell.starred))
    return text.append(f" {cell.interval:{_HARD_SPACE}>{interval_width}}", "dim") if interval_width else text


def _wrapped(heading: str, width: int) -> str:
    """Breaks between words, or else before a value or after a `_`."""
    lines = [""]
    for part in re.split(r"(?= )|(?==)|(?<=_)", _one_line(heading)):
        if cell_len(lines[-1] + part) <= width:
            lines[-1] += part
        else:
            lines += chop_cells(part.strip(), width)
    return "\n".join(filter(None, lines))


def _one_line(text: str) -> str:
    return printable(text).replace("\n", " ")
