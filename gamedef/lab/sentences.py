"""Findings as sentences, and figures as text. The terminal and the report share them."""

from collections.abc import Iterator

from gamedef.dsl.diagnostics import counted
from gamedef.lab.counting.counts import MAX_TURN_MOVES
from gamedef.lab.estimates import MIN_GAMES_FOR_TEST
from gamedef.lab.figures import Figures, Statistic, StatisticKey
from gamedef.lab.findings import NOISE_LEVEL, Findings

MAX_RANDOM_SHARE = 0.01  # of a bot's choices. Past that, the heading says so


def format_figure(value: float, percent: bool) -> str:
    """A share is never rounded to 0% or to 100%."""
    if not percent:
        return f"{value:,.{3 if abs(value) < 1 else 2 if abs(value) < 10 else 1}f}"
    if 0 < value < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= value < 1 else f"{value:.1%}"


def value_text(statistic: Statistic) -> str:
    return format_figure(statistic.estimate.value, statistic.percent)


def interval_text(statistic: Statistic) -> str:
    return " to ".join(format_figure(end, statistic.percent) for end in statistic.estimate.interval or ())


def _games_text(counts: list[int]) -> str:
    low, high = min(counts), max(counts)
    return counted(low, "game") if low == high else f"{low:,} to {high:,} games"


def introduction(findings: Findings) -> list[str]:
    """Says which bots played, and how many games."""
    variants, study = findings.variants, findings.study
    size = _games_text([figures.games for figures in variants])
    seats = {pair: None for figures in variants for pair in zip(figures.players, figures.bots, strict=True)}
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


def warnings(findings: Findings) -> list[str]:
    """For the heading: the bots that often could not think."""
    lines = []
    for figures in findings.variants:
        for who, shares in figures.at_random.items():
            often = [
                f"{format_figure(share.value, True)} of its choices as {player}"
                for player, share in shares.items()
                if share.value > MAX_RANDOM_SHARE
            ]
            where = f" in {figures.label}" if findings.compares else ""
            lines += [f"Warning: {who} played at random{where}, in {', '.join(often)}."] if often else []
    return lines


def summary(figures: Figures) -> Iterator[tuple[str, str]]:
    """Sums up one variant, as headings with a sentence each."""
    name = "payoff_gap" if "payoff_gap" in figures.gaps else "win_gap"
    if gap := figures.gaps.get(name):
        statistic, interval = figures.statistics[StatisticKey(name)], gap.size.interval
        unit = "in mean payoff" if name == "payoff_gap" else "of the games that somebody won"
        if interval and interval[0] > 0 and gap.size.games >= MIN_GAMES_FOR_TEST:
            yield (
                "Balance",
                f"{gap.best} {'lead' if ' & ' in gap.best else 'leads'} {gap.worst} by {value_text(statistic)} {unit}.",
            )
        else:
            yield "Balance", f"no lead beyond noise: the widest is {value_text(statistic)} {unit}."
    if any(figures.began.values()) and not figures.first_player_varies:
        yield "Who began", f"always {next(player for player, games in figures.began.items() if games)}."
    turns, choices = figures.turns, figures.choices
    yield "Length", f"{turns['min']:,} to {turns['max']:,} turns, with a median of {turns['median']:,g}."
    decisions = format_figure(choices["decisions_per_turn"], False)
    yield "Choices", f"{decisions} decisions a turn, of up to {choices['max']:,} moves."
    yield "Skill", _skill_sentence(figures)
    if ranked := [(words, worth) for words, worth in figures.worths.items() if worth.effect]:
        (words, worth), first = ranked[0], ", the most of those tried" * (len(ranked) > 1)
        assert worth.effect and worth.effect.interval and worth.points.share and worth.par is not None
        size, taken, par = (
            format_figure(each, True) for each in (worth.effect.value, worth.points.share.value, worth.par)
        )
        doubt = " That could be noise." * (worth.effect.interval[0] <= 0 <= worth.effect.interval[1])
        yield (
            "Worth",
            f"`{words}` is worth {size} of the points{first}: a seat without it took {taken}, and not {par}.{doubt}",
        )


def _skill_sentence(figures: Figures) -> str:
    skill, strong, weak, sides = figures.skill, figures.variant.strong, figures.variant.weak, figures.sides
    if not skill:
        return f"not measured, as {figures.variant.no_skill_reason}."
    points, rivals = skill.points, weak if len(sides) <= 2 else f"{len(sides) - 1} of {weak}"
    match = f"in {counted(points.games, 'game')}" + f" against {rivals}, seats rotated" * (len(sides) > 1)
    strong = f"a team of {strong}" if sides.are_teams else strong
    if not points.share or points.payoff is None:
        return f"{strong} finished none {match}."
    left_out = f", less {points.games - points.finished:,} unfinished" if points.games > points.finished else ""
    payoff = f" Its mean payoff was {format_figure(points.payoff, False)}." if figures.program.has_payoff else ""
    par = (
        ""
        if skill.par is None
        else f"; {f'a team of {weak} took' if len(sides) == 1 else 'luck alone gives'} {skill.par:.0%}"
    )
    return f"{strong} took {format_figure(points.share.value, True)} of the points {match}{left_out}{par}.{payoff}"


def notes(figures: Figures) -> Iterator[tuple[str, str]]:
    """What a designer should look into."""
    never = figures.never
    for part, heading in (("actions", "Never played"), ("phases", "Never ran"), ("endings", "Never ended")):
        if never[part]:
            yield heading, ", ".join(f"`{name}`" for name in never[part])
    if figures.unfinished:
        limits = f"after {counted(figures.series.max_turns, 'turn')}, or {MAX_TURN_MOVES:,} moves in one turn"
        yield "Unfinished", f"{counted(figures.unfinished, 'game')} cut off {limits}. The lengths count them as cut."
    runs = [run.totals for run in figures.variant.runs.values() if run.totals]
    if remarks := sum(totals.remarks for totals in runs):
        yield "Bots said", f"at {counted(remarks, 'move')}, such things as: {max(totals.remark for totals in runs)}"
    shares = [share.value for each in figures.at_random.values() for share in each.values()]
    if shares and max(shares) <= MAX_RANDOM_SHARE:
        yield (
            "At random",
            f"bots could not think at {counted(sum(each.random_choices.total() for each in runs), 'move')}.",
        )
    if idle := [words for words in figures.worths if not _may_have_been_legal(figures, words)]:
        yield "Never legal", ", ".join(f"`{words}`" for words in idle)


def _may_have_been_legal(figures: Figures, words: str) -> bool:
    """`moves_made` knows a move by its first two words at most."""
    begun = words.split()
    return any(all(map(str.__eq__, made.split(), begun)) for made in figures.moves_made)


def legend(findings: Findings) -> list[str]:
    """What the less obvious rows mean."""
    lines = []
    if findings.others:
        lines.append(
            f"* differs from {findings.baseline.label} beyond noise: chance alone earns any star at all "
            f"in under {NOISE_LEVEL:.0%} of studies. More `--games` and `--skill-games` show smaller differences."
        )
    first = findings.variants[0]
    if StatisticKey("win_gap") in findings.keys:
        side = first.sides.noun
        lines.append(f"Win gap: the best placed {side}'s lead over the worst, in the games that somebody won.")
    if matched := [figures for figures in findings.variants if figures.skill]:
        size = _games_text([figures.skill.points.games for figures in matched if figures.skill])
        strong, weak, planned = matched[0].variant.strong, matched[0].variant.weak, findings.study.settings.weak
        if weak != planned:
            lines.append(f"{planned} won as surely as {strong}, so the skill match was played again with {weak}.")
        if len(first.sides) == 1:
            lines.append(
                f"Skill edge: in {size} each, 0% is winning as often as {weak}, and 100% is {strong} winning all."
            )
        else:
            lines.append(
                f"Skill edge: {strong} against {weak} in {size}, seats rotated. "
                "0% is an even share of the points, and 100% is winning every game."
            )
    if any(figures.moves_made for figures in findings.variants):
        lines.append(
            f"Moves made: the share of the points taken by players who made the move; the average is {first.par:.0%}. "
            "This shows association, not cause: it may take a lead to make the move. `--without` shows cause."
        )
    if any(figures.worths for figures in findings.variants):
        lines.append("Worth: the share of the points that one seat loses when it may not make the move.")
    return lines
