"""How a variant compares with the baseline, in sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from gamedef.lab.figures import Figures, StatisticKey
from gamedef.lab.findings import Findings
from gamedef.lab.gaps import ordinal
from gamedef.lab.sentences import value_text

MAX_MEASURES, MAX_WORTHS = 6, 3  # that are named


class VariantVerdict(NamedTuple):
    question: str
    answer: bool | None  # None where noise could explain it, or nothing was measured
    brief: str  # for a table's cell
    text: str


def verdicts(findings: Findings, figures: Figures) -> list[VariantVerdict]:
    """Whether a variant is fairer, shorter and more skilful than the baseline."""
    base, differences = findings.baseline, findings.differences[figures]

    def judge(question: str, measure: str, sign: int, sentence: str, opposite: str, missing: str) -> VariantVerdict:
        """`sign` is that of a change for the better. `missing` says why the measure may be lacking."""
        key = StatisticKey(measure)
        if key not in differences:
            return VariantVerdict(question, None, "cannot tell", f"Cannot tell: {missing}.")
        found = differences[key]
        sentence = sentence.format(value_text(figures.statistics[key]), value_text(base.statistics[key]))
        if not found.beyond_noise:
            return VariantVerdict(question, None, "not clearly", f"No clear difference. {sentence}")
        better = sign * (found.value - found.baseline) > 0
        brief = "yes" if better else f"no, {opposite}"
        return VariantVerdict(question, better, brief, f"{brief.capitalize()}. {sentence}")

    by_payoff = StatisticKey("payoff_gap") in differences
    gap, unit = ("payoff_gap", "in mean payoff") if by_payoff else ("win_gap", "of the games won")
    solo = min(len(base.sides), len(figures.sides)) == 1
    no_gap = "that needs two sides" if solo else "one of them had no game with a winner"
    reasons = (found.variant.no_skill_reason for found in (figures, base) if not found.skill)
    no_skill = next(reasons, "no match game finished, or the weak bots won them all")
    lead = f"The best placed {figures.sides.noun} leads the worst by {{}} {unit}, against {{}}."
    edge = "The strong bot's edge is {}, against {}."
    return [
        judge("Fairer?", gap, -1, lead, "less fair", no_gap),
        judge("Shorter?", "turns", -1, "A game takes {} turns, against {}.", "longer", ""),
        judge("More skilful?", "skill", 1, edge, "less skilful", no_skill),
    ]


def changes(findings: Findings, figures: Figures) -> Iterator[VariantVerdict]:
    """How a variant differs from the baseline in the worth of moves, and in the definition's own measures."""
    base, differences = findings.baseline, findings.differences[figures]

    def both(key: StatisticKey) -> str:
        return f"{value_text(figures.statistics[key])}, against {value_text(base.statistics[key])}"

    def clearest(kind: str) -> list[StatisticKey]:
        """Those beyond noise: worths by their change, and measures without `with` before the others."""
        keys = [key for key, found in differences.items() if key.measure == kind and found.beyond_noise]
        if kind == "worth":
            return sorted(keys, key=lambda key: -abs(differences[key].value - differences[key].baseline))
        return sorted(keys, key=lambda key: (" " in key.name, differences[key].p))

    worths = [key for key in differences if key.measure == "worth"]
    for key in worths if len(worths) <= MAX_WORTHS else clearest("worth")[:MAX_WORTHS]:
        found, text = differences[key], f"`{key.name}` is worth {both(key)}."
        if len(worths) > 1:
            now, before = (ordinal(1 + list(each.worths).index(key.name)) for each in (figures, base))
            text += f" It ranks {now} of {len(figures.worths)}, against {before}."
        answer = found.value > found.baseline if found.beyond_noise else None
        brief = {None: "no clear difference", True: "yes", False: "no, weaker"}[answer]
        yield VariantVerdict("Stronger?", answer, brief, f"{brief.capitalize()}. {text}")
    if len(worths) > MAX_WORTHS and not clearest("worth"):
        yield VariantVerdict("Stronger?", None, "", "No clear difference in the worth of any move.")
    if any(key.measure == "measure" for key in differences):
        keys = clearest("measure")
        named = "; ".join(f"`{key.name}` is {both(key)}" for key in keys[:MAX_MEASURES])
        more = f"; and {len(keys) - MAX_MEASURES:,} more" if len(keys) > MAX_MEASURES else ""
        yield VariantVerdict("Measures", None, "", f"{named}{more}." if keys else "No clear difference in any mean.")
