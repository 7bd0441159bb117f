"""Findings in plain words. The terminal and the report share them."""

from collections.abc import Iterator
from typing import NamedTuple

from gamedef.dsl.diagnostics import counted
from gamedef.lab.counting.sheet import LONGEST_TURN
from gamedef.lab.figures import Figures, Key, Measure
from gamedef.lab.findings import NOISE_LEVEL, Findings


class Verdict(NamedTuple):
    question: str
    answer: bool | None  # None where noise could explain it, or nothing was measured
    brief: str
    words: str


def figure(value: float, percent: bool) -> str:
    """A share is never rounded to none or to all."""
    if not percent:
        return f"{value:,.{3 if abs(value) < 1 else 2 if abs(value) < 10 else 1}f}"
    if 0 < value < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= value < 1 else f"{value:.1%}"


def value_of(measure: Measure) -> str:
    return figure(measure.estimate.value, measure.percent)


def interval_of(measure: Measure) -> str:
    return " to ".join(figure(end, measure.percent) for end in measure.estimate.interval or ())


def introduction(findings: Findings) -> list[str]:
    """Who played, and how much."""
    variants, study = findings.variants, findings.study
    games = {figures.games for figures in variants}
    size = counted(min(games), "game") if len(games) == 1 else f"{min(games):,} to {max(games):,} games"
    seats = {
        pair: None for figures in variants for pair in zip(figures.players, figures.variant.series.seats, strict=True)
    }
    bots = {who for _, who in seats}
    who = f"{min(bots)} in every seat" if len(bots) == 1 else ", ".join(f"{who} as {player}" for player, who in seats)
    lines = [f"{size}{' of each' * findings.compares}, with {who}. Seed {study.seed}."]
    if bots == {"random"}:
        lines[0] += " Good players may fare otherwise: try `--seat all=mcts:200`."
    if study.interrupted:
        unplayed = [variant.label for variant in study.variants if not variant.tally]
        lines.append("Interrupted: these are the games that were finished.")
        lines[-1] += f" There are none of {', '.join(unplayed)}." if unplayed else ""
    return lines


def summary(figures: Figures) -> Iterator[tuple[str, str]]:
    """Of one variant: headings with a sentence each."""
    name = "payoff_gap" if "payoff_gap" in figures.gaps else "win_gap"
    if gap := figures.gaps.get(name):
        measure, interval = figures.measures[Key(name)], gap.size.interval
        unit = "in mean payoff" if name == "payoff_gap" else "of the games that somebody won"
        if interval and interval[0] > 0 and gap.size.games >= 20:
            yield "Balance", f"{gap.best} leads {gap.worst} by {value_of(measure)} {unit}."
        else:
            yield "Balance", f"no lead beyond noise: the widest is {value_of(measure)} {unit}."
    if any(figures.began.values()) and not figures.beginner_varies:
        yield "Who began", f"always {next(player for player, games in figures.began.items() if games)}."
    turns, choices = figures.turns, figures.choices
    yield "Length", f"{turns['min']:,} to {turns['max']:,} turns, with a median of {turns['median']:,g}."
    yield (
        "Choices",
        f"{figure(choices['decisions_per_turn'], False)} decisions a turn, of up to {choices['max']:,} moves.",
    )
    yield "Skill", skill_sentence(figures)


def skill_sentence(figures: Figures) -> str:
    skill = figures.skill
    if not skill:
        return f"not measured, as {figures.variant.no_skill}."
    rivals = skill["weak"] if len(figures.players) == 2 else f"{len(figures.players) - 1} of {skill['weak']}"
    match = f"in {counted(skill['games'], 'game')} against {rivals}, seats rotated"
    if skill["points"] is None:
        return f"{skill['strong']} finished none {match}."
    left_out = f", less {skill['unfinished']:,} unfinished" if skill["unfinished"] else ""
    payoff = f" Its mean payoff was {figure(skill['payoff'], False)}." if figures.program.has_payoff else ""
    return (
        f"{skill['strong']} took {figure(skill['points'], True)} of the points {match}{left_out}; "
        f"luck alone gives {skill['par']:.0%}.{payoff}"
    )


def notes(figures: Figures) -> Iterator[tuple[str, str]]:
    """What a designer should look into."""
    never = figures.never
    for part, heading in (("actions", "Never played"), ("phases", "Never ran"), ("endings", "Never ended")):
        if never[part]:
            yield heading, ", ".join(f"`{name}`" for name in never[part])
    if figures.unfinished:
        limits = f"after {counted(figures.variant.series.max_turns, 'turn')}, or {LONGEST_TURN:,} moves in one turn"
        yield "Unfinished", f"{counted(figures.unfinished, 'game')} cut off {limits}. The lengths count them as cut."
    for tally in filter(None, (figures.tally, figures.variant.skill_tally)):
        if tally.remarks:
            yield "Bots said", f"at {counted(tally.remarks, 'move')}, such things as: {tally.remark}"


def verdicts(findings: Findings, figures: Figures) -> list[Verdict]:
    """Whether a variant is fairer, shorter and more skilful than the baseline."""
    base, differences = findings.baseline, findings.differences[figures]

    def judge(question: str, key: Key, sign: int, sentence: str, opposite: str, missing: str) -> Verdict:
        if key not in differences:
            return Verdict(question, None, "cannot tell", f"Cannot tell: {missing}.")
        found = differences[key]
        sentence = sentence.format(value_of(figures.measures[key]), value_of(base.measures[key]))
        if not found.beyond_noise:
            return Verdict(question, None, "not clearly", f"No clear difference. {sentence}")
        better = sign * (found.after - found.before) > 0
        brief = "yes" if better else f"no, {opposite}"
        return Verdict(question, better, brief, f"{brief.capitalize()}. {sentence}")

    by_payoff = Key("payoff_gap") in differences
    gap, unit = ("payoff_gap", "in mean payoff") if by_payoff else ("win_gap", "of the games won")
    solo = min(len(base.players), len(figures.players)) == 1
    unmeasured = next(
        (found.variant.no_skill for found in (figures, base) if not found.skill), "no match game finished"
    )
    return [
        judge(
            "Fairer?",
            Key(gap),
            -1,
            f"The best placed player leads the worst by {{}} {unit}, against {{}}.",
            "less fair",
            "that needs two players" if solo else "one of them had no game with a winner",
        ),
        judge("Shorter?", Key("turns"), -1, "A game takes {} turns, against {}.", "longer", ""),
        judge("More skilful?", Key("skill"), 1, "The strong bot's edge is {}, against {}.", "less skilful", unmeasured),
    ]


def legend(findings: Findings) -> list[str]:
    """What the less obvious rows mean."""
    lines = []
    if findings.others:
        lines.append(
            f"* differs from {findings.baseline.label} beyond noise: chance alone earns any star at all "
            f"in under {NOISE_LEVEL:.0%} of studies. More `--games` and `--skill-games` show smaller differences."
        )
    if Key("win_gap") in findings.keys:
        lines.append("Win gap: the best placed player's lead over the worst, in the games that somebody won.")
    if skills := [figures.skill for figures in findings.variants if figures.skill]:
        sizes = sorted({skill["games"] for skill in skills})
        size = counted(sizes[0], "game") if len(sizes) == 1 else f"{sizes[0]:,} to {sizes[-1]:,} games"
        lines.append(
            f"Skill edge: {skills[0]['strong']} against {skills[0]['weak']} in {size}, seats rotated. "
            "0% is an even share of the points, and 100% is all of them."
        )
    return lines
