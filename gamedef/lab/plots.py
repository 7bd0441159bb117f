"""The report's plots. Each is an SVG image in a data URL, so that its styles and text cannot affect the page."""

import base64
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gamedef.dsl.diagnostics import printable, shortened
from gamedef.lab.figures import Figures, Statistic, StatisticKey
from gamedef.lab.findings import Findings
from gamedef.lab.measure_totals import GROUPS
from gamedef.lab.sentences import value_text
from gamedef.lab.tallies import Histogram

COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#8c6d31")
WIDTH = 5.2  # inches
BAR_HEIGHT = 0.62  # of the distance between two bars
MAX_BARS = 40
MAX_BINS = 60
MAX_WORTHS = 4  # that get a plot of their own in a comparison
STYLE = {
    "text.parse_math": False,  # `$` in a name is a dollar sign
    "svg.fonttype": "none",  # the browser's fonts know every script
    "svg.hashsalt": "gamedef",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
}
COMPARED = {
    "win_gap": "Win gap (less is fairer)",
    "payoff_gap": "Payoff gap (less is fairer)",
    "turns": "Turns a game",
    "skill": "Skill edge",
    "draws": "Draws",
    "choices_per_turn": "Choices a turn",
}


class Plot(NamedTuple):
    title: str
    url: str


def plots_of(findings: Findings) -> list[Plot]:
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support|constrained_layout")
        return _comparison_plots(findings) if findings.compares else _plots_of_one(findings)


def _plots_of_one(findings: Findings) -> list[Plot]:
    figures = findings.baseline
    groups = {
        "Results": ("wins", "team_wins", "draws", "nobody", "unfinished"),
        "Wins by order of play": ("wins_by_order",),
        "Mean payoff": ("payoff",),
        "Why games end": ("ending",),
        "The worth of moves": ("worth",),
    }
    plots = []
    for title, kinds in groups.items():
        keys = [key for key in findings.keys if key.measure in kinds]
        if bars := [(each.title, each, COLORS[0]) for each in map(figures.statistics.__getitem__, keys)]:
            plots.append(_bar_chart(title, bars[:MAX_BARS]))
    return [*plots, _length_histogram([figures]), _action_chart(figures), *_measure_plots(figures)]


def _measure_plots(figures: Figures) -> Iterator[Plot]:
    for measure, totals in list(figures.measures.items())[:MAX_BARS]:
        groups = {group or "all": each for group, each in zip(GROUPS, totals.histograms, strict=False) if each.counts}
        if groups:
            yield _histogram(measure.name, measure.name, groups, measure.is_truth)
        cases = (figures.statistics.get(StatisticKey("measure", f"{measure.name} {case}")) for case in measure.cases)
        if bars := [(each.title, each, COLORS[0]) for each in cases if each]:
            yield _bar_chart(f"{measure.name}: means", bars[:MAX_BARS])


def _comparison_plots(findings: Findings) -> list[Plot]:
    titles = {StatisticKey(name): title for name, title in COMPARED.items()}
    worths = [key for key in findings.keys if key.measure == "worth"]
    worths.sort(key=lambda key: min((each[key].p for each in findings.differences.values() if key in each), default=1))
    titles |= {key: f"The worth of {key.name}" for key in worths[:MAX_WORTHS]}
    plots, variants, size = [], findings.variants, len(COLORS)
    for key, title in titles.items():
        bars = [
            (figures.label, figures.statistics[key], COLORS[at % size])
            for at, figures in enumerate(variants)
            if key in figures.statistics
        ]
        if any(statistic.estimate.value for _, statistic, _ in bars):
            plots.append(_bar_chart(title, bars))
    for group in (variants[at : at + size] for at in range(0, len(variants), size)):
        histograms: dict[tuple[str, bool], dict[str, Histogram]] = {}
        for figures in group:
            for measure, totals in figures.measures.items():
                if totals.histograms[0].counts:
                    histograms.setdefault((measure.name, measure.is_truth), {})[figures.label] = totals.histograms[0]
        plots.append(_length_histogram(group))
        plots += [
            _histogram(name, name, each, is_truth) for (name, is_truth), each in list(histograms.items())[:MAX_BARS]
        ]
    return plots


def _bar_chart(title: str, bars: Sequence[tuple[str, Statistic, str]]) -> Plot:
    axes = _bar_axes([label for label, _, _ in bars])
    for place, (_, statistic, color) in enumerate(bars):
        value = statistic.estimate.value
        low, high = statistic.estimate.interval or (value, value)
        axes.barh(place, value, BAR_HEIGHT, color=color)
        axes.plot([low, high], [place, place], color="#111111", linewidth=1.1, marker="|", markersize=6)
        axes.annotate(value_text(statistic), (max(high, 0), place), (5, 0), textcoords="offset points", va="center")
    if bars[0][1].percent:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return _to_plot(title, axes)


def _action_chart(figures: Figures) -> Plot:
    actions = sorted(figures.action_moves, key=lambda name: -figures.action_moves[name])[:MAX_BARS]
    axes = _bar_axes(actions)
    per_game = [figures.action_moves[name] / figures.games for name in actions]
    axes.barh(range(len(actions)), per_game, BAR_HEIGHT, color=COLORS[0])
    return _to_plot("Moves a game, by action", axes)


def _length_histogram(variants: Sequence[Figures]) -> Plot:
    return _histogram(
        "How long games last", "turns", {each.label: Histogram(1, each.totals.turns) for each in variants}
    )


def _histogram(title: str, unit: str, histograms: Mapping[str, Histogram], is_truth: bool = False) -> Plot:
    """Each must have some values."""
    step = max(each.width for each in histograms.values())
    values = [0, 1] if is_truth else [value // step * step for each in histograms.values() for value in each.counts]
    low, high = min(values), max(values)
    steps = ceil(((high - low) // step + 1) / MAX_BINS)
    width = step * (steps + steps % 2 if steps > 1 else 1)  # two players often end games only on every other turn
    edges = [low - 0.5 + width * at for at in range((high - low) // width + 2)]
    axes = _new_axes(2.6)
    handles = []
    for histogram, color in zip(histograms.values(), COLORS, strict=False):
        shares, total = [0.0] * (len(edges) - 1), histogram.counts.total()
        for value, count in sorted(histogram.counts.items()):
            shares[(value - low) // width] += count / total
        handles.append(axes.stairs(shares, edges, fill=len(histograms) == 1, color=color, linewidth=1.6))
    if len(histograms) > 1:
        # A legend drops a label that starts with `_`.
        axes.legend(handles, [f" {_label(label)}" for label in histograms], frameon=False)
    axes.set_xlabel(_label(unit) + f", in steps of {width}" * (width > 1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if is_truth:
        axes.set_xticks([0, 1], ["false", "true"])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return _to_plot(title, axes)


def _bar_axes(labels: Sequence[str]) -> Axes:
    axes = _new_axes(0.55 + 0.3 * max(2, len(labels)))
    axes.set_yticks(range(len(labels)), [_label(label) for label in labels])
    spare = 0.5 if len(labels) > 1 else 1
    axes.set_ylim(len(labels) - 1 + spare, -spare)
    axes.tick_params(axis="y", length=0)
    axes.margins(x=0.16)
    return axes


def _label(text: str) -> str:
    # XML does not allow every code point, so those that are not printable become spaces.
    return "".join(char if char.isprintable() else " " for char in shortened(printable(text), 34))


def _new_axes(height: float) -> Axes:
    return Figure(figsize=(WIDTH, height), layout="constrained").subplots()


def _to_plot(title: str, axes: Axes) -> Plot:
    figure, image = axes.figure, io.BytesIO()
    assert isinstance(figure, Figure)
    figure.savefig(image, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return Plot(title, f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}")
