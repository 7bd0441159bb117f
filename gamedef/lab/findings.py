"""A study's figures side by side, with each variant tested against the baseline."""

from typing import NamedTuple

from gamedef.lab.estimates import Share, holm, p_value
from gamedef.lab.figures import Figures, StatisticKey
from gamedef.lab.study import Study

# The significance level of all a study's tests together. A designer runs many studies, so 1 in 20 would be too high.
NOISE_LEVEL = 0.01
_ONLY_IF_SEEN = ("nobody", "unfinished", "shared_wins")
_ORDER = (
    *(
        "wins",
        "team_wins",
        "draws",
        "nobody",
        "unfinished",
        "shared_wins",
        "wins_by_order",
        "payoff",
        "win_gap",
        "payoff_gap",
    ),
    *("turns", "choices", "choices_per_turn", "skill", "ending", "measure", "worth"),
)


class Difference(NamedTuple):
    """One statistic in a variant and in the baseline. The names of its fields are keys of the JSON."""

    baseline: float
    value: float
    p: float  # adjusted by Holm's method

    @property
    def beyond_noise(self) -> bool:
        return self.p < NOISE_LEVEL


class Findings:
    """Covers the variants of which any game was played; there must be one. `baseline` indexes `study.variants`."""

    def __init__(self, study: Study, baseline: int = 0) -> None:
        self.study = study
        self.variants = [Figures(variant) for variant in study.variants if variant.main.totals]
        wanted = study.variants[baseline]
        self.baseline = next((figures for figures in self.variants if figures.variant is wanted), self.variants[0])
        self.others = [figures for figures in self.variants if figures is not self.baseline]
        self.keys = self._keys()
        self.differences = self._differences()

    @property
    def compares(self) -> bool:
        return len(self.study.variants) > 1

    def title(self, key: StatisticKey) -> str:
        return next(figures.statistics[key].title for figures in self.variants if key in figures.statistics)

    def _keys(self) -> list[StatisticKey]:
        """The statistics worth showing, with those of a kind together."""
        shown = (key for each in self.variants for key in each.statistics if self._is_worth_showing(each, key))
        return sorted(dict.fromkeys(shown), key=lambda key: _ORDER.index(key.measure.partition("_of_")[0]))

    def _is_worth_showing(self, figures: Figures, key: StatisticKey) -> bool:
        estimate = figures.statistics[key].estimate
        if key.measure in ("wins", "shared_wins") and all(each.sides.are_teams for each in self.variants):
            return False
        if key.measure == "wins_by_order":  # if the first seat always began, it repeats the wins by seat
            first_players = {player for each in self.variants for player, games in each.began.items() if games}
            return first_players != {figures.players[0]}
        return key.measure not in _ONLY_IF_SEEN or isinstance(estimate, Share) and estimate.count > 0

    def _differences(self) -> dict[Figures, dict[StatisticKey, Difference]]:
        base = self.baseline.statistics
        pairs = [
            (figures, key, base[key].estimate, figures.statistics[key].estimate)
            for figures in self.others
            for key in self.keys
            if key in base and key in figures.statistics
        ]
        adjusted = holm([p_value(before, after) for _, _, before, after in pairs])
        found: dict[Figures, dict[StatisticKey, Difference]] = {figures: {} for figures in self.variants}
        for (figures, key, before, after), p in zip(pairs, adjusted, strict=True):
            found[figures][key] = Difference(before.value, after.value, p)
        return found
