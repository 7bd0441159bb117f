"""Findings as tables of text, for the terminal and the report."""

from collections.abc import Sequence
from typing import NamedTuple

from gamedef.lab.estimates import CONFIDENCE, Share
from gamedef.lab.figures import Figures, MeasureKey
from gamedef.lab.findings import Findings
from gamedef.lab.sentences import format_figure, interval_text, value_text, verdicts

ABSENT = "-"
MAX_VARIANTS_IN_SENTENCES = 3
INTERVAL = f"{CONFIDENCE:.0%} interval"


class TableCell(NamedTuple):
    text: str
    interval: str = ""
    starred: bool = False  # it differs from the baseline beyond noise


class TextTable(NamedTuple):
    headings: list[str]
    rows: list[tuple[str, list[TableCell]]]


def tables_of(findings: Findings, variants: Sequence[Figures]) -> list[TextTable]:
    """The measures, the endings and the actions. If the study has several variants, those given are the columns."""
    shown = [key for key in findings.keys if any(key in figures.measures for figures in variants)]
    endings = [key for key in shown if key.measure == "ending"]
    groups = {"": [key for key in shown if key not in endings], "ended by": endings}
    if not findings.compares:
        only = variants[0]
        return [*(_measures_of_one(heading, keys, only) for heading, keys in groups.items()), _actions_of_one(only)]
    labels = [figures.label for figures in variants]
    tables = []
    for heading, keys in groups.items():
        rows = [(findings.title(key), [_cell(findings, figures, key) for figures in variants]) for key in keys]
        tables.append(TextTable([heading, *labels], rows))
    actions = dict.fromkeys(name for figures in variants for name in figures.action_moves)
    rows = [(name, [_per_game(figures, name) for figures in variants]) for name in actions]
    return [*tables, TextTable(["moves a game", *labels], rows)]


def verdict_table(findings: Findings) -> TextTable | None:
    """None if the variants are few enough for sentences."""
    if len(findings.others) <= MAX_VARIANTS_IN_SENTENCES:
        return None
    found = {figures.label: verdicts(findings, figures) for figures in findings.others}
    questions = [verdict.question for verdict in next(iter(found.values()))]
    rows = [(label, [TableCell(verdict.brief) for verdict in answers]) for label, answers in found.items()]
    return TextTable([f"beside {findings.baseline.label}", *questions], rows)


def _measures_of_one(heading: str, keys: list[MeasureKey], figures: Figures) -> TextTable:
    rows = []
    for measure in map(figures.measures.__getitem__, keys):
        count = f"{measure.estimate.count:,}" if isinstance(measure.estimate, Share) else ""
        rows.append(
            (measure.title, [TableCell(count), TableCell(value_text(measure)), TableCell(interval_text(measure))])
        )
    return TextTable([heading, "games", "", INTERVAL], rows)


def _actions_of_one(figures: Figures) -> TextTable:
    rows = []
    for name, moves in figures.action_moves.items():
        share = format_figure(figures.action_games[name] / figures.games, True)
        rows.append((name, [TableCell(f"{moves:,}"), _per_game(figures, name), TableCell(share)]))
    return TextTable(["action", "moves", "a game", "games with one"], rows)


def _per_game(figures: Figures, action: str) -> TableCell:
    moves = figures.action_moves.get(action)
    return TableCell(ABSENT if moves is None else format_figure(moves / figures.games, False))


def _cell(findings: Findings, figures: Figures, key: MeasureKey) -> TableCell:
    measure, difference = figures.measures.get(key), findings.differences[figures].get(key)
    if not measure:
        return TableCell(ABSENT)
    return TableCell(value_text(measure), interval_text(measure), bool(difference and difference.beyond_noise))
