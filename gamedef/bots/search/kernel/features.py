"""Lists the features of a state that are not zero, each with its amount. `search.features` numbers them."""

from gamedef.bots.search.kernel.subset import Struct, popcount
from gamedef.native.layout import NONE

WORD, NUMBER, MEMBERS, SIZE, COUNTS = range(5)  # the forms of a `FeatureField`
LIMB = (1 << 64) - 1


class FeatureField(Struct):
    """A value in the state, and its features, which are numbered from `first`.

    WORD     a feature for each of the `values` from `low` on. A value outside them counts as the nearest
    NUMBER   one feature, whose amount is the value
    MEMBERS  a feature for each of a set's `values`
    SIZE     one feature, whose amount is the size of such a set
    COUNTS   a feature for each of a bag's `values`, whose amount is its count
    """

    form: int
    at: int
    first: int
    values: int
    low: int
    length_at: int  # for a list's item, where the list's length is. Otherwise 0
    place: int  # in that list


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
            field = self.fields[number]
            value = state[field.at]
            if field.length_at and state[field.length_at] <= field.place:
                continue
            if field.form == WORD:
                if value != NONE:
                    self.add(field.first + min(max(value, field.low), field.low + field.values - 1) - field.low, 1)
            elif field.form == NUMBER:
                if value != NONE:
                    self.add(field.first, value)
            elif field.form == COUNTS:
                for item in range(field.values):
                    self.add(field.first + item, state[field.at + (item >> 2)] >> 16 * (item & 3) & 0xFFFF)
            else:
                self.read_set(field, state)
        return self.count

    def read_set(self, field: FeatureField, state: list[int]) -> None:
        size = 0
        for number in range(field.values + 63 >> 6):
            limb = state[field.at + number] & LIMB
            size += popcount(limb)
            while limb and field.form == MEMBERS:
                self.add(field.first + 64 * number + popcount((limb & -limb) - 1), 1)
                limb &= limb - 1
        if field.form == SIZE:
            self.add(field.first, size)

    def add(self, index: int, amount: int) -> None:
        self.indexes[self.count], self.amounts[self.count] = index, float(amount)
        self.count += amount != 0
