"""Findings as tables of text, for the terminal and the report."""

from collections.abc import Callable, Sequence
from math import sqrt
from typing import NamedTuple

from gamedef.lab.estimates import CONFIDENCE, Share
from gamedef.lab.figures import MEASURE_KINDS, Figures, Statistic, StatisticKey
from gamedef.lab.findings import NOISE_LEVEL, Findings
from gamedef.lab.sentences import format_figure, interval_text, value_text
from gamedef.lab.verdicts import verdicts

ABSENT = "-"
MAX_VARIANTS_IN_SENTENCES = 3
INTERVAL = f"{CONFIDENCE:.0%} interval"


class TableCell(NamedTuple):
    text: str
    interval: str = ""
    starred: bool = False  # it differs from the baseline beyond noise


Row = tuple[str, list[TableCell]]


class TextTable(NamedTuple):
    headings: list[str]
    rows: list[Row]
    left_out: int = 0  # rows


def tables_of(findings: Findings, variants: Sequence[Figures], max_rows: int) -> list[TextTable]:
    """If the study has several variants, those given are the columns.

    Of measures and of moves made, only the `max_rows` that stand out most are shown.
    """
    groups: dict[str, list[StatisticKey]] = {"": [], "ended by": [], "measure": [], "worth of": []}
    for key in findings.keys:
        if any(key in figures.statistics for figures in variants):
            kind = "measure" if key.measure in MEASURE_KINDS.values() else key.measure
            groups[{"ending": "ended by", "measure": "measure", "worth": "worth of"}.get(kind, "")].append(key)
    tables = (
        _of_several(findings, variants, groups, max_rows)
        if findings.compares
        else _of_one(variants[0], groups, max_rows)
    )
    return [table for table in tables if table.rows]


def verdict_table(findings: Findings) -> TextTable | None:
    """None if the variants are few enough for sentences."""
    if len(findings.others) <= MAX_VARIANTS_IN_SENTENCES:
        return None
    found = {figures.label: verdicts(findings, figures) for figures in findings.others}
    questions = [verdict.question for verdict in next(iter(found.values()))]
    rows = [(label, [TableCell(verdict.brief) for verdict in answers]) for label, answers in found.items()]
    return TextTable([f"beside {findings.baseline.label}", *questions], rows)


def _cut(headings: list[str], rows: list[Row], max_rows: int, interest: Callable[[str], float]) -> TextTable:
    kept = set(sorted((name for name, _ in rows), key=lambda name: -interest(name))[:max_rows])
    return TextTable(headings, [row for row in rows if row[0] in kept], len(rows) - len(kept))


def _with_interval(statistic: Statistic | None) -> list[TableCell]:
    return (
        [TableCell(value_text(statistic)), TableCell(interval_text(statistic))]
        if statistic
        else [TableCell(ABSENT), TableCell("")]
    )


def _of_one(figures: Figures, groups: dict[str, list[StatisticKey]], max_rows: int) -> list[TextTable]:
    statistics, tables = figures.statistics, []
    for heading in ("", "ended by"):
        rows = []
        for statistic in map(statistics.__getitem__, groups[heading]):
            count = f"{statistic.estimate.count:,}" if isinstance(statistic.estimate, Share) else ""
            rows.append((statistic.title, [TableCell(count), *_with_interval(statistic)]))
        tables.append(TextTable([heading, "games", "", INTERVAL], rows))

    rows = []
    for name, moves in figures.action_moves.items():
        share = format_figure(figures.action_games[name] / figures.games, True)
        rows.append((name, [TableCell(f"{moves:,}"), _per_game(figures, name), TableCell(share)]))
    tables.append(TextTable(["action", "moves", "a game", "games with one"], rows))

    rows = []
    for words, made in figures.moves_made.items():
        chosen = TableCell(format_figure(made.chosen / made.legal, True))
        rows.append((words, [chosen, *_with_interval(Statistic(words, made.points) if made.points else None)]))
    headings = ["moves made", "chosen if legal", "points", INTERVAL]
    tables.append(_cut(headings, rows, max_rows, lambda words: _contrast(figures, words, figures.par)))

    rows, unlike = [], {}
    for name in (key.name for key in groups["measure"] if key.measure == "measure"):
        everyone, *split = (statistics.get(StatisticKey(kind, name)) for kind in MEASURE_KINDS.values())
        texts = " / ".join(value_text(each) if each else ABSENT for each in split) if any(split) else ""
        rows.append((name, [TableCell(texts), *_with_interval(everyone)]))
        means = [each.estimate.value for each in split if each]
        unlike[name] = max(means, default=0) - min(means, default=0) if " " in name else float("inf")
    is_split = any(cells[0].text for _, cells in rows)
    tables.append(
        _cut(["measure", "winners / losers" * is_split, "mean", INTERVAL], rows, max_rows, unlike.__getitem__)
    )

    rows, has_payoff = [], figures.program.has_payoff
    for words, worth in figures.worths.items():
        points, payoff = worth.points.share, worth.points.payoff
        taken = format_figure(points.value, True) if points else ABSENT
        taken += f" / {format_figure(payoff, False)}" if has_payoff and payoff is not None else ""
        rows.append((words, [TableCell(taken), *_with_interval(statistics.get(StatisticKey("worth", words)))]))
    return [*tables, TextTable(["without", "points" + " / payoff" * has_payoff, "worth", INTERVAL], rows)]


def _of_several(
    findings: Findings, variants: Sequence[Figures], groups: dict[str, list[StatisticKey]], max_rows: int
) -> list[TextTable]:
    labels, base = [figures.label for figures in variants], findings.baseline

    def table(heading: str) -> TextTable:
        rows = [(findings.title(key), [_cell(findings, each, key) for each in variants]) for key in groups[heading]]
        return TextTable([heading, *labels], rows)

    def unlikeliness(key: StatisticKey) -> float:
        tests = (findings.differences[figures].get(key) for figures in findings.others)
        return (" " not in key.name) * 2 - min((found.p for found in tests if found), default=1)

    def change(words: str) -> float:
        before = base.moves_made.get(words)
        return max(
            _contrast(each, words, before.points.value if before and before.points else each.par) for each in variants
        )

    actions = dict.fromkeys(name for figures in variants for name in figures.action_moves)
    per_game = [(name, [_per_game(figures, name) for figures in variants]) for name in actions]
    moves = dict.fromkeys(words for figures in variants for words in figures.moves_made)
    made = [(words, [_points_cell(figures, words) for figures in variants]) for words in moves]
    # The split by winners is shown for a measure without `with`, and otherwise only where it differs.
    groups["measure"] = [
        key for key in groups["measure"] if key.measure == "measure" or -unlikeliness(key) < NOISE_LEVEL
    ]
    interest = {findings.title(key): unlikeliness(key) for key in groups["measure"]}
    return [
        table(""),
        table("ended by"),
        TextTable(["moves a game", *labels], per_game),
        _cut(["moves made: points", *labels], made, max_rows // 2, change),
        _cut(*table("measure")[:2], max_rows, interest.__getitem__),
        table("worth of"),
    ]


def _contrast(figures: Figures, words: str, expected: float) -> float:
    """In proportion to the standard errors by which the points of a move's makers differ from that."""
    made = figures.moves_made.get(words)
    return abs(made.points.value - expected) * sqrt(made.games) if made and made.points else 0


def _points_cell(figures: Figures, words: str) -> TableCell:
    made = figures.moves_made.get(words)
    if not (made and made.points):
        return TableCell(ABSENT)
    return TableCell(value_text(points := Statistic(words, made.points)), interval_text(points))


def _per_game(figures: Figures, action: str) -> TableCell:
    moves = figures.action_moves.get(action)
    return TableCell(ABSENT if moves is None else format_figure(moves / figures.games, False))


def _cell(findings: Findings, figures: Figures, key: StatisticKey) -> TableCell:
    statistic, difference = figures.statistics.get(key), findings.differences[figures].get(key)
    if not statistic:
        return TableCell(ABSENT)
    return TableCell(value_text(statistic), interval_text(statistic), bool(difference and difference.beyond_noise))
