"""Findings as tables of text, for the terminal and the report."""

from collections.abc import Sequence
from typing import NamedTuple

from gamedef.lab.estimates import CONFIDENCE, Share
from gamedef.lab.figures import Figures, Key
from gamedef.lab.findings import Findings
from gamedef.lab.words import figure, interval_of, value_of, verdicts

ABSENT = "-"
MOST_IN_SENTENCES = 3
INTERVAL = f"{CONFIDENCE:.0%} interval"


class Cell(NamedTuple):
    text: str
    interval: str = ""
    starred: bool = False


class Table(NamedTuple):
    headings: list[str]
    rows: list[tuple[str, list[Cell]]]


def tables_of(findings: Findings, variants: Sequence[Figures]) -> list[Table]:
    """With those variants as columns, if the study has several."""
    shown = [key for key in findings.keys if any(key in figures.measures for figures in variants)]
    endings = [key for key in shown if key.measure == "ending"]
    groups = {"": [key for key in shown if key not in endings], "ended by": endings}
    if not findings.compares:
        return [*(_alone(heading, keys, variants[0]) for heading, keys in groups.items()), _actions(variants[0])]
    labels = [figures.label for figures in variants]
    tables = [
        Table([heading, *labels], [(findings.title(key), [_cell(findings, v, key) for v in variants]) for key in keys])
        for heading, keys in groups.items()
    ]
    actions = dict.fromkeys(name for figures in variants for name in figures.actions)
    rows = [(name, [_per_game(figures, name) for figures in variants]) for name in actions]
    return [*tables, Table(["moves a game", *labels], rows)]


def verdict_table(findings: Findings) -> Table | None:
    """None if the variants are few enough for sentences."""
    if len(findings.others) <= MOST_IN_SENTENCES:
        return None
    found = {figures.label: verdicts(findings, figures) for figures in findings.others}
    questions = [verdict.question for verdict in next(iter(found.values()))]
    rows = [(label, [Cell(verdict.brief) for verdict in answers]) for label, answers in found.items()]
    return Table([f"beside {findings.baseline.label}", *questions], rows)


def _alone(heading: str, keys: list[Key], figures: Figures) -> Table:
    rows = []
    for measure in map(figures.measures.__getitem__, keys):
        count = f"{measure.estimate.count:,}" if isinstance(measure.estimate, Share) else ""
        rows.append((measure.title, [Cell(count), Cell(value_of(measure)), Cell(interval_of(measure))]))
    return Table([heading, "games", "", INTERVAL], rows)


def _actions(figures: Figures) -> Table:
    rows = []
    for name, counts in figures.actions.items():
        share = figure(counts["games"] / figures.games, True)
        rows.append((name, [Cell(f"{counts['moves']:,}"), _per_game(figures, name), Cell(share)]))
    return Table(["action", "moves", "a game", "games with one"], rows)


def _per_game(figures: Figures, action: str) -> Cell:
    counts = figures.actions.get(action)
    return Cell(figure(counts["moves"] / figures.games, False) if counts else ABSENT)


def _cell(findings: Findings, figures: Figures, key: Key) -> Cell:
    measure, difference = figures.measures.get(key), findings.differences[figures].get(key)
    if not measure:
        return Cell(ABSENT)
    return Cell(value_of(measure), interval_of(measure), bool(difference and difference.beyond_noise))
