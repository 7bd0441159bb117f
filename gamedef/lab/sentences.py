"""Findings as sentences, and figures as text. The terminal and the report share them."""

from collections.abc import Iterator
from typing import NamedTuple

from gamedef.dsl.diagnostics import counted
from gamedef.lab.counting.counts import MAX_TURN_MOVES
from gamedef.lab.estimates import MIN_GAMES_FOR_TEST
from gamedef.lab.figures import Figures, Measure, MeasureKey
from gamedef.lab.findings import NOISE_LEVEL, Findings


class VariantVerdict(NamedTuple):
    question: str
    answer: bool | None  # None where noise could explain it, or nothing was measured
    brief: str  # for a table's cell
    text: str


def format_figure(value: float, percent: bool) -> str:
    """A share is never rounded to 0% or to 100%."""
    if not percent:
        return f"{value:,.{3 if abs(value) < 1 else 2 if abs(value) < 10 else 1}f}"
    if 0 < value < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= value < 1 else f"{value:.1%}"


def value_text(measure: Measure) -> str:
    return format_figure(measure.estimate.value, measure.percent)


def interval_text(measure: Measure) -> str:
    return " to ".join(format_figure(end, measure.percent) for end in measure.estimate.interval or ())


def _games_text(counts: list[int]) -> str:
    low, high = min(counts), max(counts)
    return counted(low, "game") if low == high else f"{low:,} to {high:,} games"


def introduction(findings: Findings) -> list[str]:
    """Says which bots played, and how many games."""
    variants, study = findings.variants, findings.study
    size = _games_text([figures.games for figures in variants])
    seats = {pair: None for figures in variants for pair in zip(figures.players, figures.series.seats, strict=True)}
    bots = {bot for _, bot in seats}
    who = f"{min(bots)} in every seat" if len(bots) == 1 else ", ".join(f"{bot} as {player}" for player, bot in seats)
    lines = [f"{size}{' of each' if findings.compares else ''}, with {who}. Seed {study.seed}."]
    if bots == {"random"}:
        lines[0] += " Good players may fare otherwise: try `--seat all=mcts:200`."
    if study.interrupted:
        unplayed = [variant.label for variant in study.variants if not variant.main.totals]
        missing = f" There are none of {', '.join(unplayed)}." if unplayed else ""
        lines.append(f"Interrupted: these are the games that were finished.{missing}")
    return lines


def summary(figures: Figures) -> Iterator[tuple[str, str]]:
    """Sums up one variant, as headings with a sentence each."""
    name = "payoff_gap" if "payoff_gap" in figures.gaps else "win_gap"
    if gap := figures.gaps.get(name):
        measure, interval = figures.measures[MeasureKey(name)], gap.size.interval
        unit = "in mean payoff" if name == "payoff_gap" else "of the games that somebody won"
        if interval and interval[0] > 0 and gap.size.games >= MIN_GAMES_FOR_TEST:
            yield "Balance", f"{gap.best} leads {gap.worst} by {value_text(measure)} {unit}."
        else:
            yield "Balance", f"no lead beyond noise: the widest is {value_text(measure)} {unit}."
    if any(figures.began.values()) and not figures.first_player_varies:
        yield "Who began", f"always {next(player for player, games in figures.began.items() if games)}."
    turns, choices = figures.turns, figures.choices
    yield "Length", f"{turns['min']:,} to {turns['max']:,} turns, with a median of {turns['median']:,g}."
    decisions = format_figure(choices["decisions_per_turn"], False)
    yield "Choices", f"{decisions} decisions a turn, of up to {choices['max']:,} moves."
    yield "Skill", _skill_sentence(figures)


def _skill_sentence(figures: Figures) -> str:
    skill = figures.skill
    if not skill:
        return f"not measured, as {figures.variant.no_skill_reason}."
    rivals = skill["weak"] if len(figures.players) == 2 else f"{len(figures.players) - 1} of {skill['weak']}"
    match = f"in {counted(skill['games'], 'game')} against {rivals}, seats rotated"
    if skill["points"] is None:
        return f"{skill['strong']} finished none {match}."
    left_out = f", less {skill['unfinished']:,} unfinished" if skill["unfinished"] else ""
    payoff = f" Its mean payoff was {format_figure(skill['payoff'], False)}." if figures.program.has_payoff else ""
    return (
        f"{skill['strong']} took {format_figure(skill['points'], True)} of the points {match}{left_out}; "
        f"luck alone gives {skill['par']:.0%}.{payoff}"
    )


def notes(figures: Figures) -> Iterator[tuple[str, str]]:
    """What a designer should look into."""
    never = figures.never
    for part, heading in (("actions", "Never played"), ("phases", "Never ran"), ("endings", "Never ended")):
        if never[part]:
            yield heading, ", ".join(f"`{name}`" for name in never[part])
    if figures.unfinished:
        limits = f"after {counted(figures.series.max_turns, 'turn')}, or {MAX_TURN_MOVES:,} moves in one turn"
        yield "Unfinished", f"{counted(figures.unfinished, 'game')} cut off {limits}. The lengths count them as cut."
    for totals in filter(None, (figures.totals, figures.skill_totals)):
        if totals.remarks:
            yield "Bots said", f"at {counted(totals.remarks, 'move')}, such things as: {totals.remark}"


def verdicts(findings: Findings, figures: Figures) -> list[VariantVerdict]:
    """Whether a variant is fairer, shorter and more skilful than the baseline."""
    base, differences = findings.baseline, findings.differences[figures]

    def judge(question: str, measure: str, sign: int, sentence: str, opposite: str, missing: str) -> VariantVerdict:
        """`sign` is that of a change for the better. `missing` says why the measure may be lacking."""
        key = MeasureKey(measure)
        if key not in differences:
            return VariantVerdict(question, None, "cannot tell", f"Cannot tell: {missing}.")
        found = differences[key]
        sentence = sentence.format(value_text(figures.measures[key]), value_text(base.measures[key]))
        if not found.beyond_noise:
            return VariantVerdict(question, None, "not clearly", f"No clear difference. {sentence}")
        better = sign * (found.value - found.baseline) > 0
        brief = "yes" if better else f"no, {opposite}"
        return VariantVerdict(question, better, brief, f"{brief.capitalize()}. {sentence}")

    by_payoff = MeasureKey("payoff_gap") in differences
    gap, unit = ("payoff_gap", "in mean payoff") if by_payoff else ("win_gap", "of the games won")
    solo = min(len(base.players), len(figures.players)) == 1
    no_gap = "that needs two players" if solo else "one of them had no game with a winner"
    reasons = (found.variant.no_skill_reason for found in (figures, base) if not found.skill)
    no_skill = next(reasons, "no match game finished")
    lead = f"The best placed player leads the worst by {{}} {unit}, against {{}}."
    edge = "The strong bot's edge is {}, against {}."
    return [
        judge("Fairer?", gap, -1, lead, "less fair", no_gap),
        judge("Shorter?", "turns", -1, "A game takes {} turns, against {}.", "longer", ""),
        judge("More skilful?", "skill", 1, edge, "less skilful", no_skill),
    ]


def legend(findings: Findings) -> list[str]:
    """What the less obvious rows mean."""
    lines = []
    if findings.others:
        lines.append(
            f"* differs from {findings.baseline.label} beyond noise: chance alone earns any star at all "
            f"in under {NOISE_LEVEL:.0%} of studies. More `--games` and `--skill-games` show smaller differences."
        )
    if MeasureKey("win_gap") in findings.keys:
        lines.append("Win gap: the best placed player's lead over the worst, in the games that somebody won.")
    if skills := [figures.skill for figures in findings.variants if figures.skill]:
        size = _games_text([skill["games"] for skill in skills])
        lines.append(
            f"Skill edge: {skills[0]['strong']} against {skills[0]['weak']} in {size}, seats rotated. "
            "0% is an even share of the points, and 100% is all of them."
        )
    return lines
