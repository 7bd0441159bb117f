"""Compares a guessed state with the redacted state that the player saw, to tell the sampler what to repair."""

from gamedef.bots.search.kernel.rules import AT_STEP, BAG, LIST, SCALAR, SET, SearchRules, ViewField
from gamedef.bots.search.kernel.subset import Struct, popcount

MAX_VALUES = 32
HUGE = 1 << 61  # `none` lies beyond this
MAX_GAP = 16  # the most differences that one number counts for


class Value(Struct):
    """One that a view holds, with the `type_id` and the `owner` of its `ViewField`."""

    value: int
    type_id: int
    owner: int

    def set(self, value: int, type_id: int, owner: int) -> None:
        self.value, self.type_id, self.owner = value, type_id, owner


class Values(Struct):
    """Up to MAX_VALUES of the values that were offered, in random order (reservoir sampling)."""

    offered: int
    items: list[Value]

    def count(self) -> int:
        return min(self.offered, MAX_VALUES)

    def offer(self, rules: SearchRules, shown: ViewField, value: int) -> None:
        if shown.type_id:
            at = rules.random_below(self.offered + 1)
            if self.offered < MAX_VALUES:
                self.items[self.offered].set(self.items[at].value, self.items[at].type_id, self.items[at].owner)
            if at < MAX_VALUES:
                self.items[at].set(value, shown.type_id, shown.owner)
            self.offered += 1

    def find_like(self, other: Value, first: int, taken: int) -> int:
        """The index of one of that type, if possible with the same owner, or -1. `taken` has a bit for each to skip."""
        found = -1
        for turn in range(self.count()):
            at = (first + turn) % self.count()
            if self.items[at].type_id == other.type_id and not taken >> at & 1:
                if self.items[at].owner == other.owner:
                    return at
                found = at
        return found


class Mismatch(Struct):
    """How a guessed state differs from what the player saw."""

    differences: int
    missing: Values  # those that the player sees, and the guess lacks
    surplus: Values  # and the reverse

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
                self.compare_ends(rules, shown, state, start, redacted[redacted_at + start], self.surplus)
                self.compare_ends(rules, shown, redacted, redacted_at + start, state[start], self.missing)
                start, end = start + 1, start + 1 + shown.size * min(state[start], redacted[redacted_at + start])
            for at in range(start, end):
                if state[at] != redacted[redacted_at + at]:
                    self.compare(rules, shown, at - shown.at, state[at], redacted[redacted_at + at])

    def compare_ends(
        self, rules: SearchRules, shown: ViewField, states: list[int], at: int, shorter: int, values: Values
    ) -> None:
        """Offers the items that one of the two lists has beyond the other's length."""
        for item in range(shorter, states[at]):
            self.differences += 1
            values.offer(rules, shown, states[at + 1 + item * shown.size])

    def compare(self, rules: SearchRules, shown: ViewField, limb: int, guessed: int, seen: int) -> None:
        if shown.form == SCALAR or shown.form == LIST:  # noqa: SIM109
            is_number = shown.is_number and min(guessed, seen) > -HUGE and max(guessed, seen) < HUGE
            self.differences += min(max(guessed - seen, seen - guessed), MAX_GAP) if is_number else 1
            self.missing.offer(rules, shown, seen)
            self.surplus.offer(rules, shown, guessed)
        elif shown.form == SET:
            self.differences += popcount(guessed ^ seen)
            for bit in range(64):
                self.offer_item(rules, shown, 64 * limb + bit, (seen >> bit & 1) - (guessed >> bit & 1))
        elif shown.form == BAG:
            for lane in range(4):
                gap = (seen >> 16 * lane & 0xFFFF) - (guessed >> 16 * lane & 0xFFFF)
                self.differences += max(gap, -gap)
                for _ in range(min(max(gap, -gap), MAX_VALUES)):
                    self.offer_item(rules, shown, 4 * limb + lane, gap)

    def offer_item(self, rules: SearchRules, shown: ViewField, place: int, gap: int) -> None:
        """`gap` is how many more of a set's or a bag's item the player saw than the guess has."""
        if gap > 0:
            self.missing.offer(rules, shown, shown.low + place)
        elif gap < 0:
            self.surplus.offer(rules, shown, shown.low + place)
