"""Findings as JSON and as CSV. Neither holds a timing, so a seed gives the same bytes."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from gamedef.dsl.diagnostics import printable
from gamedef.lab.estimates import Estimate, Share
from gamedef.lab.figures import Figures
from gamedef.lab.findings import NOISE_LEVEL, Findings
from gamedef.lab.sentences import verdicts
from gamedef.lab.totals import MOVES

CSV_COLUMNS = ("variant", "measure", "name", "value", "low", "high", "count", "games", "p", "beyond_noise")
_FORMULA_SIGNS = ("=", "+", "-", "@")


def as_json(findings: Findings) -> dict[str, Any]:
    shared = {"seed": findings.study.seed, "interrupted": findings.study.interrupted}
    if not findings.compares:
        return {**_variant(findings.baseline), **shared}
    return {
        "baseline": findings.baseline.label,
        "variants": [{"variant": figures.label, **_variant(figures)} for figures in findings.variants],
        "comparisons": [_comparison(findings, figures) for figures in findings.others],
        "noise_level": NOISE_LEVEL,
        **shared,
    }


def as_csv(findings: Findings) -> str:
    """A row for each figure of each variant."""
    text = io.StringIO()
    writer = csv.DictWriter(text, CSV_COLUMNS, lineterminator="\n")
    writer.writeheader()
    for figures in findings.variants:
        for row in _rows(findings, figures):
            writer.writerow({name: _escape_formula(value) for name, value in {"variant": figures.label, **row}.items()})
    return text.getvalue()


def _variant(figures: Figures) -> dict[str, Any]:
    game, series, totals = figures.variant.game, figures.series, figures.totals
    payoffs, cells = totals.payoffs.sum(axis=0)[0], figures.program.board.names
    actions = {name: {"moves": figures.action_moves[name], "games": n} for name, n in figures.action_games.items()}
    return {
        "game": game.name,
        "players": list(game.players),
        "options": dict(series.identity.options),
        "seats": dict(zip(game.players, series.seats, strict=True)),
        "max_turns": series.max_turns,
        "games": figures.games,
        "wins": figures.wins,
        "draws": figures.draws,
        "nobody": figures.nobody,
        "unfinished": figures.unfinished,
        "shared_wins": figures.shared_wins,
        "began": figures.began,
        "wins_by_order": figures.wins_by_order,
        "payoffs": {name: payoffs[at] / payoffs[0] if payoffs[0] else None for at, name in enumerate(game.players, 1)},
        "turns": figures.turns,
        "moves": totals.lengths[0, MOVES],
        "choices": figures.choices,
        "endings": figures.endings,
        "actions": actions,
        "phases": figures.phases,
        "never": figures.never,
        "cells": {
            "named": dict(zip(cells, totals.cells_named.tolist(), strict=True)),
            "held": dict(zip(cells, totals.cells_held.tolist(), strict=True)),
        },
        "skill": figures.skill,
        "estimates": [{**key._asdict(), **_estimate(measure.estimate)} for key, measure in figures.measures.items()],
    }


def _comparison(findings: Findings, figures: Figures) -> dict[str, Any]:
    fairer, shorter, more_skilful = (verdict.answer for verdict in verdicts(findings, figures))
    differences = [
        {**key._asdict(), **found._asdict(), "beyond_noise": found.beyond_noise}
        for key, found in findings.differences[figures].items()
    ]
    answers = {"fairer": fairer, "shorter": shorter, "more_skilful": more_skilful}
    return {"variant": figures.label, **answers, "differences": differences}


def _estimate(estimate: Estimate) -> dict[str, Any]:
    low, high = estimate.interval or (None, None)
    return {"value": estimate.value, "low": low, "high": high, "games": estimate.games}


def _rows(findings: Findings, figures: Figures) -> Iterator[dict[str, Any]]:
    games = figures.games
    for key, measure in figures.measures.items():
        row = {**key._asdict(), **_estimate(measure.estimate)}
        if isinstance(measure.estimate, Share):
            row["count"] = measure.estimate.count
        if found := findings.differences[figures].get(key):
            row |= {"p": found.p, "beyond_noise": str(found.beyond_noise).lower()}
        yield row
    for name in ("median", "min", "max"):
        yield {"measure": "turns", "name": name, "value": figures.turns[name], "games": games}
    for part, counts in (("action", figures.action_moves), ("phase", figures.phases)):
        for name, count in counts.items():
            yield {"measure": part, "name": name, "value": count / games, "count": count, "games": games}


def _escape_formula(value: Any) -> Any:
    """A spreadsheet must not take a definition's text for a formula, whichever separator it splits lines at."""
    if not isinstance(value, str):
        return value
    parts = " ".join(printable(value).split()).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_FORMULA_SIGNS) else part for part in parts)
