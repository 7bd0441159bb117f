"""Looks among the legal moves for those that match a pattern, which is a move's row with ANY for what may differ."""

from gamedef.bots.search.kernel.fields import ANY, fields_end
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct
from gamedef.native.abi import CHANCE


class Matches(Struct):
    """The totals of the latest call. A player's moves each weigh 1."""

    count: int
    weight: int
    latest: int  # the index of the last match

    def tally(self, rules: SearchRules, pattern: list[int], at: int, count: int) -> None:
        self.scan(rules, pattern, at, count, 1 << 62)

    def find(self, rules: SearchRules, pattern: list[int], at: int, count: int) -> int:
        """The index of a match, drawn by weight, or -1."""
        self.tally(rules, pattern, at, count)
        if self.count > 1:
            self.scan(rules, pattern, at, count, rules.random_below(self.weight))
        return self.latest

    def scan(self, rules: SearchRules, pattern: list[int], at: int, count: int, limit: int) -> None:
        """Stops once the weight is over the limit."""
        listed, width, is_chance, end = rules.listed, rules.width, rules.mover() == CHANCE, 1
        for field in range(1, fields_end(rules, pattern, at)):
            end = end if pattern[at + field] == ANY else field + 1
        matches, weight, latest, last = 0, 0, -1, pattern[at + end - 1]
        for index in range(count):
            if end > 1 and listed[index * width + end - 1] != last:
                continue
            field = 1
            while field < end - 1 and (
                pattern[at + field] == ANY or pattern[at + field] == listed[index * width + field]
            ):
                field += 1
            if field >= end - 1:
                matches, weight, latest = matches + 1, weight + (listed[index * width] if is_chance else 1), index
                if weight > limit:
                    break
        self.count, self.weight, self.latest = matches, weight, latest
        rules.work += 10 + 2 * count
