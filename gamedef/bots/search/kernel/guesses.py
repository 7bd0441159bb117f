"""Changes to a sample's guesses. A place is the offset in the row of one field of a guess, or 0 for none."""

from gamedef.bots.search.kernel.evidence import Evidence
from gamedef.bots.search.kernel.fields import ANY, shuffle_items, type_of
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct, copy
from gamedef.bots.search.kernel.window import Window

NO_SLOT = 1 << 40


class Guesses(Struct):
    rules: SearchRules
    evidence: Evidence
    window: Window
    row: list[int]
    first_changed: int  # slots
    end_changed: int
    # A field that the next replay draws afresh, and what is to follow from that.
    redrawn: int
    old_value: int
    rename_end: int  # the guesses before this slot exchange the old value and the new one
    wary: int  # whether to fail if the new value was seen in a later move

    def clear_changes(self) -> None:
        self.first_changed, self.end_changed, self.redrawn = NO_SLOT, 0, 0

    def has_changes(self) -> bool:
        return self.first_changed < self.end_changed

    def touch(self, slot: int) -> None:
        self.first_changed, self.end_changed = min(self.first_changed, slot), max(self.end_changed, slot + 1)

    # Looking

    def slot_of(self, place: int) -> int:
        return self.window.first_slot + (place - self.window.guesses_at) // self.window.guess_size

    def seat_of(self, slot: int) -> int:
        return self.row[self.window.guess_at(slot)]

    def action_of(self, slot: int) -> int:
        return self.row[self.window.guess_at(slot) + 1]

    def guessed_type(self, slot: int, field: int) -> int:
        """As `type_of`. It is 0 too if the field was seen."""
        if self.evidence.history[self.evidence.slot_moves[slot] * self.rules.width + field] != ANY:
            return 0
        return type_of(self.rules, self.row, self.window.guess_at(slot), field)

    def type_at(self, place: int) -> int:
        slot = self.slot_of(place)
        return self.guessed_type(slot, place - self.window.guess_at(slot))

    def random_place(self, slot: int, type_id: int) -> int:
        """One of the fields of a guess that may change, and has that type unless it is 0."""
        rules, place, count = self.rules, 0, 0
        for field in range(2, rules.width):
            found = self.guessed_type(slot, field)
            if found and (found == type_id or not type_id):
                count += 1
                place = place if count > 1 and rules.random_below(count) else self.window.guess_at(slot) + field
        rules.work += 10 * rules.width
        return place

    def recent_slot(self, end: int) -> int:
        """A slot before `end`. Each doubling of the distance is about as likely, so a long window costs little."""
        rules, slots, scales = self.rules, end - self.window.first_slot, 1
        while 4 << scales < 2 * slots:
            scales += 1
        return end - 1 - rules.random_below(min(4 << rules.random_below(scales), slots))

    def is_shown(self, place: int, slot: int, end: int) -> bool:
        """Whether the value at that place was seen in a move after that slot's, and before the move `end`."""
        first = self.evidence.slot_moves[slot] + 1
        return self.evidence.shows(self.rules, self.type_at(place), self.row[place], first, end)

    # Changing

    def forget(self, slot: int) -> None:
        """Resets a guess to what the player saw of the move."""
        width, evidence = self.rules.width, self.evidence
        copy(
            self.row, self.window.guess_at(slot) + 1, evidence.history, evidence.slot_moves[slot] * width + 1, width - 1
        )
        self.touch(slot)

    def put(self, place: int, value: int) -> None:
        self.row[place] = value
        self.touch(self.slot_of(place))

    def redraw(self, place: int, rename_end: int, wary: int) -> None:
        self.redrawn, self.old_value, self.rename_end, self.wary = place, self.row[place], rename_end, wary
        self.put(place, ANY)

    def follow_draw(self, slot: int) -> bool:
        """Is told of each guess that the replay has settled. Returns False if the replay is not worth going on with."""
        place = self.redrawn
        if not place or self.slot_of(place) != slot:
            return True
        self.rename(self.type_at(place), self.old_value, self.row[place], slot + 1, self.rename_end)
        return not (self.wary and self.is_shown(place, slot, self.window.length))

    def swap(self, place: int, other: int) -> None:
        value = self.row[place]
        self.put(place, self.row[other])
        self.put(other, value)

    def swap_moves(self, slot: int, other: int) -> None:
        """Swaps each field of two guesses, where both are guessed and their types agree."""
        at, other_at = self.window.guess_at(slot), self.window.guess_at(other)
        self.touch(slot)
        self.touch(other)
        shuffle_items(self.rules, self.row, at)
        shuffle_items(self.rules, self.row, other_at)
        for field in range(2, self.rules.width):
            type_id = self.guessed_type(slot, field)
            if type_id and type_id == self.guessed_type(other, field):
                self.swap(at + field, other_at + field)

    def rename(self, type_id: int, value: int, other: int, first: int, end: int) -> None:
        """Exchanges two values in those slots, so that a card that is dealt and then passed on stays one card."""
        row, width = self.row, self.rules.width
        for slot in range(first, end if type_id and value != other else first):
            at = self.window.guess_at(slot)
            self.rules.work += width
            for field in range(2, width):
                found = row[at + field]
                if (found == value or found == other) and self.guessed_type(slot, field) == type_id:  # noqa: SIM109
                    self.put(at + field, other if found == value else value)
