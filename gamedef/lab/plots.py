"""The report's plots. Each is an SVG image in a data URL, so its styles stay its own and its text stays text."""

import base64
import io
import warnings
from collections.abc import Callable, Sequence
from math import ceil
from typing import NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gamedef.dsl.diagnostics import printable, shortened
from gamedef.lab.figures import Figures, Key, Measure
from gamedef.lab.findings import Findings
from gamedef.lab.words import value_of

COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#8c6d31")
WIDTH = 5.2  # inches
MOST_BARS = 40
MOST_BINS = 60
STYLE = {
    "text.parse_math": False,  # `$` in a name is a dollar sign
    "svg.fonttype": "none",  # the browser's fonts know every script
    "svg.hashsalt": "gamedef",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
}
SIDE_BY_SIDE = {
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
        return _side_by_side(findings) if findings.compares else _alone(findings)


def _alone(findings: Findings) -> list[Plot]:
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
            plots.append(_estimates(title, [(measure.title, measure, COLORS[0]) for measure in measures]))
    return [*plots, _lengths([figures]), _actions(figures)]


def _side_by_side(findings: Findings) -> list[Plot]:
    plots = []
    for name, title in SIDE_BY_SIDE.items():
        bars = [
            (figures.label, figures.measures[Key(name)], COLORS[at % len(COLORS)])
            for at, figures in enumerate(findings.variants)
            if Key(name) in figures.measures
        ]
        if any(measure.estimate.value for _, measure, _ in bars):
            plots.append(_estimates(title, bars))
    count = len(COLORS)
    return [*plots, *(_lengths(findings.variants[at : at + count]) for at in range(0, len(findings.variants), count))]


def _estimates(title: str, bars: Sequence[tuple[str, Measure, str]]) -> Plot:
    def draw(axes: Axes) -> None:
        for place, (_, measure, color) in enumerate(bars):
            value = measure.estimate.value
            low, high = measure.estimate.interval or (value, value)
            axes.barh(place, value, 0.62, color=color)
            axes.plot([low, high], [place, place], color="#111111", linewidth=1.1, marker="|", markersize=6)
            axes.annotate(value_of(measure), (max(high, 0), place), (5, 0), textcoords="offset points", va="center")
        if bars[0][1].percent:
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        _name_bars(axes, [label for label, _, _ in bars])

    return _plot(title, _height(len(bars)), draw)


def _actions(figures: Figures) -> Plot:
    actions = sorted(figures.actions, key=lambda name: -figures.actions[name]["moves"])[:MOST_BARS]

    def draw(axes: Axes) -> None:
        axes.barh(range(len(actions)), [figures.actions[name]["moves"] / figures.games for name in actions], 0.62)
        _name_bars(axes, actions)

    return _plot("Moves a game, by action", _height(len(actions)), draw)


def _lengths(variants: Sequence[Figures]) -> Plot:
    low = int(min(figures.turns["min"] for figures in variants))
    high = int(max(figures.turns["max"] for figures in variants))
    width = ceil((high - low + 1) / MOST_BINS)
    width += width % 2 if width > 1 else 0  # two players often end games only on every other turn
    edges = [low - 0.5 + width * at for at in range((high - low) // width + 2)]

    def draw(axes: Axes) -> None:
        handles = []
        for figures, color in zip(variants, COLORS, strict=False):
            shares = [0.0] * (len(edges) - 1)
            for turns, games in sorted(figures.tally.turns.items()):
                shares[(turns - low) // width] += games / figures.games
            handles.append(axes.stairs(shares, edges, fill=len(variants) == 1, color=color, linewidth=1.6))
        if len(variants) > 1:
            # A legend drops a label that starts with `_`.
            axes.legend(handles, [f" {_label(figures.label)}" for figures in variants], frameon=False)
        axes.set_xlabel("turns" if width == 1 else f"turns, in steps of {width}")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))

    return _plot("How long games last", 2.6, draw)


def _height(bars: int) -> float:
    return 0.55 + 0.3 * max(2, bars)


def _name_bars(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), [_label(label) for label in labels])
    spare = 0.5 if len(labels) > 1 else 1
    axes.set_ylim(len(labels) - 1 + spare, -spare)
    axes.tick_params(axis="y", length=0)
    axes.margins(x=0.16)


def _label(text: str) -> str:
    # XML has no place for a code point that is not yet a character.
    return "".join(sign if sign.isprintable() else " " for sign in shortened(printable(text), 34))


def _plot(title: str, height: float, draw: Callable[[Axes], None]) -> Plot:
    figure, image = Figure(figsize=(WIDTH, height), layout="constrained"), io.BytesIO()
    axes = figure.subplots()
    axes.set_prop_cycle(color=COLORS)
    draw(axes)
    figure.savefig(image, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return Plot(title, f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}")
