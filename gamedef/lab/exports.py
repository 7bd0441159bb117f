"""Findings as JSON and as CSV. Neither holds a timing, so a seed gives the same bytes."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from gamedef.dsl.diagnostics import printable
from gamedef.dsl.measures import Measure
from gamedef.lab.estimates import Estimate, Mean, Share
from gamedef.lab.figures import Figures
from gamedef.lab.findings import NOISE_LEVEL, Findings
from gamedef.lab.measure_totals import MeasureTotals
from gamedef.lab.points import Contest, MadeMove
from gamedef.lab.totals import MOVES
from gamedef.lab.verdicts import verdicts
from gamedef.play.records import Record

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


def replays_as_json(records: Mapping[str, Record]) -> dict[str, Any]:
    """A saved game, or one for each variant."""
    saved: dict[str, dict[str, Any]] = {label: json.loads(record.to_bytes()) for label, record in records.items()}
    if len(saved) == 1:
        return next(iter(saved.values()))
    return {"variants": [{"variant": label, **game} for label, game in saved.items()]}


def as_csv(findings: Findings) -> str:
    """A row for each figure of each variant."""
    rows = ({"variant": each.label, **row} for each in findings.variants for row in _rows(findings, each))
    return csv_text([CSV_COLUMNS, *([escape_formula(row.get(name)) for name in CSV_COLUMNS] for row in rows)])


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def _variant(figures: Figures) -> dict[str, Any]:
    game, series, totals = figures.variant.game, figures.series, figures.totals
    payoffs, cells = totals.payoffs.sum(axis=0)[0], figures.program.board.names
    actions = {name: {"moves": figures.action_moves[name], "games": n} for name, n in figures.action_games.items()}
    return {
        "game": game.name,
        "players": list(game.players),
        "options": dict(series.identity.options),
        "seats": dict(zip(game.players, figures.bots, strict=True)),
        "max_turns": series.max_turns,
        "games": figures.games,
        "wins": figures.wins,
        "teams": {
            team: {"players": [game.players[seat] for seat in seats], "wins": figures.side_wins[team]}
            for team, seats in (figures.sides.members.items() if figures.sides.are_teams else ())
        },
        "draws": figures.draws,
        "nobody": figures.nobody,
        "unfinished": figures.unfinished,
        "shared_wins": figures.shared_wins,
        "began": figures.began,
        "wins_by_order": figures.wins_by_order,
        "payoffs": {name: payoffs[at] / payoffs[0] if payoffs[0] else None for at, name in enumerate(game.players, 1)},
        "turns": figures.turns,
        "moves": totals.tallies.total(MOVES),
        "choices": figures.choices,
        "endings": figures.endings,
        "actions": actions,
        "phases": figures.phases,
        "never": figures.never,
        "cells": {
            "named": dict(zip(cells, totals.cells_named.tolist(), strict=True)),
            "held": dict(zip(cells, totals.cells_held.tolist(), strict=True)),
        },
        "skill": _skill(figures),
        "measures": {measure.name: _measure(figures, measure, sums) for measure, sums in figures.measures.items()},
        "moves_made": {words: _made(made) for words, made in figures.moves_made.items()},
        "without": {words: _contest(worth, "worth") for words, worth in figures.worths.items()},
        "at_random": {
            who: {player: share.value for player, share in shares.items()} for who, shares in figures.at_random.items()
        },
        "estimates": [{**key._asdict(), **_named(statistic.estimate)} for key, statistic in figures.statistics.items()],
    }


def _skill(figures: Figures) -> dict[str, Any] | None:
    if not figures.skill:
        return None
    return {"strong": figures.variant.strong, "weak": figures.variant.weak, **_contest(figures.skill, "edge")}


def _contest(contest: Contest, effect: str) -> dict[str, Any]:
    points = contest.points
    return {
        **_named(points.share, "points"),
        "games": points.games,
        "wins": points.wins,
        "unfinished": points.games - points.finished,
        "par": contest.par,
        effect: contest.effect.value if contest.effect else None,
        "payoff": points.payoff,
    }


def _made(made: MadeMove) -> dict[str, Any]:
    return {
        "legal": made.legal,
        "chosen": made.chosen,
        "rate": made.chosen / made.legal,
        **_named(made.points, "points"),
    }


def _measure(figures: Figures, measure: Measure, totals: MeasureTotals) -> dict[str, Any]:
    def with_groups(means: dict[str, Mean | None]) -> dict[str, Any]:
        return _named(means[""], "mean") | {group: _named(mean, "mean") for group, mean in means.items() if group}

    found = with_groups(totals.means(measure))
    for seats in totals.seats:
        found["players"] = {
            name: _named(seats.mean(at, measure.type), "mean") for at, name in enumerate(figures.players)
        }
    if "" not in measure.cases:
        found["values"] = {case: with_groups(totals.means(measure, at)) for at, case in enumerate(measure.cases)}
    return found


def _comparison(findings: Findings, figures: Figures) -> dict[str, Any]:
    fairer, shorter, more_skilful = (verdict.answer for verdict in verdicts(findings, figures))
    differences = [
        {**key._asdict(), **found._asdict(), "beyond_noise": found.beyond_noise}
        for key, found in findings.differences[figures].items()
    ]
    answers = {"fairer": fairer, "shorter": shorter, "more_skilful": more_skilful}
    return {"variant": figures.label, **answers, "differences": differences}


def _named(estimate: Estimate | None, name: str = "value") -> dict[str, Any]:
    low, high = estimate and estimate.interval or (None, None)
    return {name: estimate and estimate.value, "low": low, "high": high, "games": estimate.games if estimate else 0}


def _rows(findings: Findings, figures: Figures) -> Iterator[dict[str, Any]]:
    games = figures.games
    for key, statistic in figures.statistics.items():
        row = {**key._asdict(), **_named(statistic.estimate)}
        if isinstance(statistic.estimate, Share):
            row["count"] = statistic.estimate.count
        if found := findings.differences[figures].get(key):
            row |= {"p": found.p, "beyond_noise": str(found.beyond_noise).lower()}
        yield row
    for name in ("median", "min", "max"):
        yield {"measure": "turns", "name": name, "value": figures.turns[name], "games": games}
    for part, counts in (("action", figures.action_moves), ("phase", figures.phases)):
        for name, count in counts.items():
            yield {"measure": part, "name": name, "value": count / games, "count": count, "games": games}
    for words, made in figures.moves_made.items():
        yield {"measure": "move_chosen", "name": words, "value": made.chosen / made.legal, "count": made.chosen}
        yield {"measure": "move_points", "name": words, **_named(made.points)}


def escape_formula(value: Any) -> Any:
    """A spreadsheet must not take a definition's text for a formula, whichever separator it splits lines at."""
    if not isinstance(value, str):
        return value
    parts = " ".join(printable(value).split()).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_FORMULA_SIGNS) else part for part in parts)
