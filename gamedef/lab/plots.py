"""The report's plots. Each is an SVG image in a data URL, so that its styles and text cannot affect the page."""

import base64
import io
import warnings
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gamedef.dsl.diagnostics import printable, shortened
from gamedef.lab.figures import Figures, Measure, MeasureKey
from gamedef.lab.findings import Findings
from gamedef.lab.sentences import value_text

COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#8c6d31")
WIDTH = 5.2  # inches
BAR_HEIGHT = 0.62  # of the distance between two bars
MAX_BARS = 40
MAX_BINS = 60
STYLE = {
    "text.parse_math": False,  # `$` in a name is a dollar sign
    "svg.fonttype": "none",  # the browser's fonts know every script
    "svg.hashsalt": "gamedef",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
}
COMPARED_MEASURES = {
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
        "Results": ("wins", "draws", "nobody", "unfinished"),
        "Wins by order of play": ("wins_by_order",),
        "Mean payoff": ("payoff",),
        "Why games end": ("ending",),
    }
    plots = []
    for title, kinds in groups.items():
        if measures := [figures.measures[key] for key in findings.keys if key.measure in kinds]:
            plots.append(_bar_chart(title, [(measure.title, measure, COLORS[0]) for measure in measures]))
    return [*plots, _length_histogram([figures]), _action_chart(figures)]


def _comparison_plots(findings: Findings) -> list[Plot]:
    plots = []
    for name, title in COMPARED_MEASURES.items():
        bars = [
            (figures.label, figures.measures[MeasureKey(name)], COLORS[at % len(COLORS)])
            for at, figures in enumerate(findings.variants)
            if MeasureKey(name) in figures.measures
        ]
        if any(measure.estimate.value for _, measure, _ in bars):
            plots.append(_bar_chart(title, bars))
    variants, size = findings.variants, len(COLORS)
    return plots + [_length_histogram(variants[at : at + size]) for at in range(0, len(variants), size)]


def _bar_chart(title: str, bars: Sequence[tuple[str, Measure, str]]) -> Plot:
    axes = _bar_axes([label for label, _, _ in bars])
    for place, (_, measure, color) in enumerate(bars):
        value = measure.estimate.value
        low, high = measure.estimate.interval or (value, value)
        axes.barh(place, value, BAR_HEIGHT, color=color)
        axes.plot([low, high], [place, place], color="#111111", linewidth=1.1, marker="|", markersize=6)
        axes.annotate(value_text(measure), (max(high, 0), place), (5, 0), textcoords="offset points", va="center")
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
    low = int(min(figures.turns["min"] for figures in variants))
    high = int(max(figures.turns["max"] for figures in variants))
    width = ceil((high - low + 1) / MAX_BINS)
    width += width % 2 if width > 1 else 0  # two players often end games only on every other turn
    edges = [low - 0.5 + width * at for at in range((high - low) // width + 2)]
    axes = _new_axes(2.6)
    handles = []
    for figures, color in zip(variants, COLORS, strict=False):
        shares = [0.0] * (len(edges) - 1)
        for turns, games in sorted(figures.totals.turns.items()):
            shares[(turns - low) // width] += games / figures.games
        handles.append(axes.stairs(shares, edges, fill=len(variants) == 1, color=color, linewidth=1.6))
    if len(variants) > 1:
        # A legend drops a label that starts with `_`.
        axes.legend(handles, [f" {_label(figures.label)}" for figures in variants], frameon=False)
    axes.set_xlabel("turns" if width == 1 else f"turns, in steps of {width}")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return _to_plot("How long games last", axes)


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
