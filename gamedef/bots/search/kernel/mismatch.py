"""Compares a guessed state with the redacted state that the player saw, to tell the sampler what to repair."""

from gamedef.bots.search.kernel.rules import AT_STEP, BAG, LIST, SCALAR, SET, SearchRules, ViewField
from gamedef.bots.search.kernel.subset import Struct, popcount


class SampledValue(Struct):
    """One of the `count` values that were offered, each equally likely (reservoir sampling)."""

    count: int
    type_id: int
    value: int

    def offer(self, rules: SearchRules, type_id: int, value: int) -> None:
        if type_id:
            self.count += 1
            if not rules.random_below(self.count):
                self.type_id, self.value = type_id, value


class Mismatch(Struct):
    """How a guessed state differs from what the player saw."""

    differences: int
    missing: SampledValue  # a value that the player sees, and the guess lacks
    surplus: SampledValue  # and the reverse

    def measure(self, rules: SearchRules, viewer: int, redacted: list[int], redacted_at: int) -> None:
        state, steps = rules.state, rules.steps
        if steps[state[AT_STEP]].apparent_step != steps[redacted[redacted_at + AT_STEP]].apparent_step:
            self.differences += 1
        for index in range(rules.first_view_field[viewer], rules.first_view_field[viewer + 1]):
            shown = rules.view_fields[index]
            if not rules.applies(shown):
                continue
            start, end = shown.at, shown.at + shown.size
            if shown.form == LIST:
                start, end = start + 1, start + 1 + shown.size * min(state[start], redacted[redacted_at + start])
            for at in range(start, end):
                if state[at] != redacted[redacted_at + at]:
                    self.compare(rules, shown, at - shown.at, state[at], redacted[redacted_at + at])

    def compare(self, rules: SearchRules, shown: ViewField, limb: int, guessed: int, seen: int) -> None:
        if shown.form == SCALAR or shown.form == LIST:  # noqa: SIM109
            self.differences += 1
            self.missing.offer(rules, shown.type_id, seen)
            self.surplus.offer(rules, shown.type_id, guessed)
        elif shown.form == SET:
            self.differences += popcount(guessed ^ seen)
            for bit in range(64):
                self.offer_item(rules, shown, 64 * limb + bit, (seen >> bit & 1) - (guessed >> bit & 1))
        elif shown.form == BAG:
            for lane in range(4):
                gap = (seen >> 16 * lane & 0xFFFF) - (guessed >> 16 * lane & 0xFFFF)
                self.differences += max(gap, -gap)
                self.offer_item(rules, shown, 4 * limb + lane, gap)

    def offer_item(self, rules: SearchRules, shown: ViewField, place: int, gap: int) -> None:
        """`gap` is how many more of a set's or a bag's item the player saw than the guess has."""
        if gap > 0:
            self.missing.offer(rules, shown.type_id, shown.low + place)
        elif gap < 0:
            self.surplus.offer(rules, shown.type_id, shown.low + place)
