"""Compares a guessed state with one that looks like the real one, to tell a repair what is wrong."""

from gamedef.bots.search.rules import AT_STEP, COUNTS, ITEMS, MEMBERS, NUMBERS, Part, Rules
from gamedef.bots.search.subset import Record, ones


class Clue(Record):
    """One of some values, each as likely."""

    count: int
    kind: int
    value: int

    def offer(self, rules: Rules, kind: int, value: int) -> None:
        if kind:
            self.count += 1
            if not rules.below(self.count):
                self.kind, self.value = kind, value


class Misfit(Record):
    differences: int
    missing: Clue  # a value that the player sees, and the guess lacks
    surplus: Clue

    def clear(self) -> None:
        self.differences, self.missing.count, self.surplus.count = 0, 0, 0

    def measure(self, rules: Rules, viewer: int, pictures: list[int], picture: int) -> None:
        state = rules.state
        self.differences += rules.stops[state[AT_STEP]].look != rules.stops[pictures[picture + AT_STEP]].look
        for index in range(rules.first_part[viewer], rules.first_part[viewer + 1]):
            part = rules.parts[index]
            start, end = part.at, part.at + part.words
            if part.how == ITEMS:
                start, end = start + 1, start + 1 + part.words * min(state[start], pictures[picture + start])
            for at in range(start, end):
                if state[at] != pictures[picture + at]:
                    self.compare(rules, part, at - part.at, state[at], pictures[picture + at])

    def compare(self, rules: Rules, part: Part, word: int, guessed: int, seen: int) -> None:
        if part.how == NUMBERS or part.how == ITEMS:  # noqa: SIM109
            self.differences += 1
            self.missing.offer(rules, part.kind, seen)
            self.surplus.offer(rules, part.kind, guessed)
        elif part.how == MEMBERS:
            self.differences += ones(guessed ^ seen)
            for bit in range(64):
                self.note(rules, part, 64 * word + bit, (seen >> bit & 1) - (guessed >> bit & 1))
        elif part.how == COUNTS:
            for lane in range(4):
                gap = (seen >> 16 * lane & 0xFFFF) - (guessed >> 16 * lane & 0xFFFF)
                self.differences += max(gap, -gap)
                self.note(rules, part, 4 * word + lane, gap)

    def note(self, rules: Rules, part: Part, place: int, gap: int) -> None:
        if gap > 0:
            self.missing.offer(rules, part.kind, part.low + place)
        elif gap < 0:
            self.surplus.offer(rules, part.kind, part.low + place)
