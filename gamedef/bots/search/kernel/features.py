"""Lists the features of a state that are not zero, each with its amount. `search.features` numbers them."""

from gamedef.bots.search.kernel.subset import Struct, popcount
from gamedef.native.layout import NONE

WORD, NUMBER, MEMBERS, SIZE, COUNTS, LEVELS = range(6)  # the forms of a `FeatureField`
MAX_LEVEL = 5
MAX_AMOUNT = 1 << 20
LIMB = (1 << 64) - 1


class FeatureField(Struct):
    """A value in the state, and its features, which are numbered from `first`.

    WORD     a feature for each of the `values` from `low` on. A value outside them counts as the nearest
    NUMBER   one feature, whose amount is the value
    MEMBERS  a feature for each of a set's `values`
    SIZE     one feature, whose amount is the size of such a set
    COUNTS   a feature for each of a bag's `values`, whose amount is its count
    LEVELS   for each of a bag's `values`, a feature for each count from 1 to `MAX_LEVEL` that it has reached
    """

    form: int
    at: int
    first: int
    values: int
    low: int
    length_at: int  # for a list's item, where the list's length is. Otherwise 0
    place: int  # in that list
    size: int  # in int64s


class Features(Struct):
    fields: list[FeatureField]
    field_count: int
    indexes: list[int]  # of the features that `read` found
    amounts: list[float]
    count: int

    def read(self, state: list[int]) -> int:
        """Fills `indexes` and `amounts`, and returns their number."""
        self.count = 0
        for number in range(self.field_count):
            self.read_field(self.fields[number], state, 1)
        return self.count

    def read_changes(self, before: list[int], after: list[int]) -> int:
        """As `read`, for what must be added to the features of one state to give those of another."""
        self.count = 0
        for number in range(self.field_count):
            field = self.fields[number]
            changed = before[field.at] != after[field.at]
            for at in range(field.at + 1, field.at + field.size):
                changed = changed or before[at] != after[at]
            if field.length_at and before[field.length_at] != after[field.length_at]:
                changed = True
            if not changed:
                continue
            if field.form == COUNTS:
                for item in range(field.values):
                    at, shift = field.at + (item >> 2), 16 * (item & 3)
                    self.add(field.first + item, (after[at] >> shift & 0xFFFF) - (before[at] >> shift & 0xFFFF))
            elif field.form == LEVELS:
                for item in range(field.values):
                    at, shift = field.at + (item >> 2), 16 * (item & 3)
                    old, new = min(before[at] >> shift & 0xFFFF, MAX_LEVEL), min(after[at] >> shift & 0xFFFF, MAX_LEVEL)
                    for level in range(min(old, new), max(old, new)):
                        self.add(field.first + item * MAX_LEVEL + level, 1 if new > old else -1)
            elif field.form == MEMBERS and not field.length_at:
                for limb in range(field.size):
                    old, new = before[field.at + limb], after[field.at + limb]
                    self.add_members(field.first + 64 * limb, old & (old ^ new) & LIMB, -1)
                    self.add_members(field.first + 64 * limb, new & (old ^ new) & LIMB, 1)
            else:
                self.read_field(field, before, -1)
                self.read_field(field, after, 1)
        return self.count

    def read_field(self, field: FeatureField, state: list[int], sign: int) -> None:
        value = state[field.at]
        if field.length_at and state[field.length_at] <= field.place:
            return
        if field.form == WORD:
            if value != NONE:
                self.add(field.first + min(max(value, field.low), field.low + field.values - 1) - field.low, sign)
        elif field.form == NUMBER:
            if value != NONE:
                self.add(field.first, sign * min(max(value, -MAX_AMOUNT), MAX_AMOUNT))
        elif field.form == COUNTS:
            for item in range(field.values):
                self.add(field.first + item, sign * (state[field.at + (item >> 2)] >> 16 * (item & 3) & 0xFFFF))
        elif field.form == LEVELS:
            for item in range(field.values):
                for level in range(min(state[field.at + (item >> 2)] >> 16 * (item & 3) & 0xFFFF, MAX_LEVEL)):
                    self.add(field.first + item * MAX_LEVEL + level, sign)
        elif field.form == MEMBERS:
            for limb in range(field.size):
                self.add_members(field.first + 64 * limb, state[field.at + limb] & LIMB, sign)
        else:
            size = 0
            for limb in range(field.size):
                size += popcount(state[field.at + limb])
            self.add(field.first, sign * size)

    def add_members(self, first: int, limb: int, sign: int) -> None:
        indexes, amounts, count = self.indexes, self.amounts, self.count
        while limb:
            indexes[count], amounts[count] = first + popcount((limb & -limb) - 1), float(sign)
            count += 1
            limb &= limb - 1
        self.count = count

    def add(self, index: int, amount: int) -> None:
        self.indexes[self.count], self.amounts[self.count] = index, float(amount)
        self.count += amount != 0
