"""Makes a sample fit again, by local search near the move that it fails at."""

from gamedef.bots.search.kernel.fields import ANY, random_word, type_of
from gamedef.bots.search.kernel.guesses import Guesses
from gamedef.bots.search.kernel.replay import Replay
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct

UPHILL_CHANCE = 0.01  # how often it takes a step that fits worse
PATIENCE = 300  # steps without progress, before it may go backwards
LOOKS = 12  # how many slots it looks at for one that is promising
STEP_WORK = 100


class Repairer(Struct):
    rules: SearchRules
    replay: Replay
    guesses: Guesses

    def repair(self, limit: int) -> None:
        """Changes the replay's sample until it fits, or the total of work reaches `limit`."""
        rules, replay, window, steps, stalled = self.rules, self.replay, self.replay.window, 0, 0
        best = replay.outcome.progress
        while not window.fits(replay.outcome.progress) and rules.work < limit and not replay.stopped():
            if replay.outcome.slots == window.first_slot:
                return
            steps += 1
            rules.work += STEP_WORK
            if steps % 64 == 0 and replay.rewind(window.first):
                rules.poll_signals()
            self.propose()
            if not self.guesses.has_changes():
                continue
            replay.try_changes()
            gain = replay.trial.progress - replay.outcome.progress
            stalled = 0 if gain > 0 else stalled + 1
            no_worse = replay.trial.distance <= replay.outcome.distance
            sideways = gain == 0 and (no_worse or rules.random_fraction() < UPHILL_CHANCE)
            # The longer it is stuck, the further it may go back. It never gives up all its guesses.
            retreat = gain < 0 and best - replay.trial.progress < stalled - PATIENCE
            if gain > 0 or sideways or retreat and replay.trial.slots > window.first_slot:
                replay.keep()
                best, stalled = max(best, replay.outcome.progress), 0 if retreat else stalled
            else:
                replay.undo()

    def propose(self) -> None:
        """Most failures come from a value of the failing move, or of the view, being in the wrong guess."""
        rules, guesses, outcome, evidence = self.rules, self.guesses, self.replay.outcome, self.replay.evidence
        number = max((outcome.progress - 2) // 3 if outcome.progress > 1 else 0, self.replay.window.first)
        at, kind = number * rules.width, rules.random_below(10)
        if outcome.missing.count and rules.random_below(3):
            self.fix_view()
        elif evidence.is_hidden(number) and evidence.moments[number].slots == outcome.slots - 1 and kind < 2:
            guesses.forget(outcome.slots - 1)
        elif kind < 4:
            self.supply(evidence.history, at)
        elif kind == 4:
            self.evict(evidence.history, at)
        elif kind < 7:
            self.evict(outcome.alternative, 0)
        if not guesses.has_changes():
            self.shake()
            if not rules.random_below(4) and not guesses.redrawn:
                self.shake()

    def shake(self) -> None:
        """Makes a change at random."""
        rules, guesses, end = self.rules, self.guesses, self.replay.outcome.slots
        kind, place = rules.random_below(10), self.promising_place(0, rules.random_below(2))
        if kind < 6 and place:
            self.move_out(place)
        elif kind < 8:
            guesses.forget(guesses.recent_slot(end))
        elif kind < 9:
            guesses.swap_moves(guesses.recent_slot(end), guesses.recent_slot(end))
        else:
            for slot in range(guesses.recent_slot(end), end):
                guesses.forget(slot)

    def promising_place(self, type_id: int, same_seat: int) -> int:
        """Mostly one whose value was not seen since. With `same_seat`, one of the seat whose move went wrong."""
        guesses, outcome, place = self.guesses, self.replay.outcome, 0
        wary = self.rules.random_below(4)
        for _ in range(LOOKS):
            slot = guesses.recent_slot(outcome.slots)
            if place and same_seat and guesses.seat_of(slot) != outcome.seat:
                continue
            found = guesses.random_place(slot, type_id)
            place = found if found else place
            suits = found and (not same_seat or guesses.seat_of(slot) == outcome.seat)
            if suits and not (wary and guesses.is_shown(found, slot, outcome.progress // 3)):
                break
        return place

    def fix_view(self) -> None:
        """Puts a value that the player saw into the guesses, if possible in place of one that they did not see."""
        outcome, place = self.replay.outcome, 0
        missing, surplus = outcome.missing, outcome.surplus
        if surplus.count and surplus.type_id == missing.type_id and self.rules.random_below(4):
            place = self.guesses.holder(surplus.type_id, surplus.value, outcome.slots)
        self.move_in(
            place if place else self.promising_place(missing.type_id, self.rules.random_below(2)), missing.value
        )

    def supply(self, moves: list[int], at: int) -> None:
        """Puts a value of that move into a guess."""
        rules, field = self.rules, random_word(self.rules, moves, at)
        if field and moves[at + field] != ANY:
            place = self.promising_place(type_of(rules, moves, at, field), rules.random_below(4))
            self.move_in(place, moves[at + field])

    def evict(self, moves: list[int], at: int) -> None:
        """Takes a value of that move out of a guess that has it."""
        rules, field = self.rules, random_word(self.rules, moves, at)
        if field and moves[at + field] != ANY:
            place = self.guesses.holder(type_of(rules, moves, at, field), moves[at + field], self.replay.outcome.slots)
            if place:
                self.move_out(place)

    def move_in(self, place: int, value: int) -> None:
        """If another guess has the value, the two often swap."""
        guesses = self.guesses
        type_id = guesses.type_at(place) if place else 0
        if type_id and guesses.row[place] != value:
            holder = guesses.holder(type_id, value, self.replay.outcome.slots) if self.rules.random_below(3) else 0
            if holder:
                self.exchange(place, holder)
            elif self.rules.random_below(2):
                guesses.put(place, value)
            else:
                guesses.rename(type_id, guesses.row[place], value, guesses.slot_of(place), self.replay.outcome.slots)

    def move_out(self, place: int) -> None:
        """Gives a field another guess's value, or has it drawn afresh."""
        rules, guesses = self.rules, self.guesses
        other = self.promising_place(guesses.type_at(place), 0) if rules.random_below(2) else 0
        if other:
            self.exchange(place, other)
        else:
            guesses.redraw(place, self.replay.outcome.slots * rules.random_below(2), 0)

    def exchange(self, place: int, other: int) -> None:
        guesses, end = self.guesses, self.replay.outcome.slots
        if self.rules.random_below(2):
            guesses.swap(place, other)
        else:
            first = guesses.slot_of(min(place, other))
            guesses.rename(guesses.type_at(place), guesses.row[place], guesses.row[other], first, end)
