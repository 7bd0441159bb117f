"""Makes a sample fit again, by local search near the move that it fails at."""

from gamedef.bots.search.kernel.fields import ANY, random_word, type_of
from gamedef.bots.search.kernel.guesses import Guesses
from gamedef.bots.search.kernel.habits import (
    AIM,
    EXCHANGE,
    HOLDERS,
    ONE_ACTION,
    SAME_SEAT,
    SHAKE,
    SPREAD,
    WARY,
    WRONG_MOVE,
    WRONG_OTHERWISE,
    WRONG_VALUES,
    Habits,
)
from gamedef.bots.search.kernel.replay import Replay
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct

UPHILL_CHANCE = 0.01  # how often it takes a step that fits worse
PATIENCE = 100  # steps without progress, before it may go backwards
MAX_SHOWN = 32  # about how many guesses whose values were seen since it passes over, in search of another
STEP_WORK = 100
FIX_ONE, FIX_ALL, SUPPLY, EVICT, EVICT_ALTERNATIVE, TRACE, FORGET_LAST, AT_RANDOM, AIMS = range(9)
SWAPS, RENAMES = 1, 2  # the bits of a way to exchange values


class Repairer(Struct):
    rules: SearchRules
    replay: Replay
    guesses: Guesses
    habits: Habits
    action: int  # the only one whose guesses the current change looks at, or ANY
    owner: int  # the seat in whose entry of the view it puts a value right, or -1

    def repair(self, limit: int) -> None:
        """Changes the replay's sample until it fits, or the total of work reaches `limit`."""
        rules, replay, window, steps, stalled = self.rules, self.replay, self.replay.window, 0, 0
        best, closest = replay.outcome.progress, replay.outcome.distance
        while not window.fits(replay.outcome.progress) and rules.work < limit and not replay.stopped():
            if replay.outcome.slots == window.first_slot:
                return
            steps += 1
            self.habits.begin(self.case())
            rules.work += STEP_WORK
            if steps % 64 == 0 and replay.rewind(window.first):
                rules.poll_signals()
            self.propose()
            if not self.guesses.has_changes():
                self.habits.end(0)
                continue
            replay.try_changes()
            gain = replay.trial.progress - replay.outcome.progress
            stalled = 0 if gain > 0 else stalled + 1
            is_closest = replay.trial.progress == best and replay.trial.distance < closest
            self.habits.end(2 if replay.trial.progress > best else 1 if is_closest else 0)
            if replay.trial.progress > best or is_closest:
                best, closest = replay.trial.progress, replay.trial.distance
            no_worse = replay.trial.distance <= replay.outcome.distance
            sideways = gain == 0 and (no_worse or rules.random_fraction() < UPHILL_CHANCE)
            # The longer it is stuck, the further it may go back. It never gives up all its guesses.
            retreat = gain < 0 and best - replay.trial.progress < stalled - PATIENCE
            if gain > 0 or sideways or retreat and replay.trial.slots > window.first_slot:
                replay.keep()
                stalled = 0 if retreat else stalled
            else:
                replay.undo()

    def start_over(self) -> None:
        """Draws the guesses afresh from some way back, since small changes may never lead out of a dead end."""
        replay, guesses = self.replay, self.guesses
        if replay.outcome.slots > replay.window.first_slot:
            for slot in range(guesses.recent_slot(replay.outcome.slots), replay.outcome.slots):
                guesses.forget(slot)
            replay.try_changes()
            replay.keep()

    def case(self) -> int:
        outcome = self.replay.outcome
        return WRONG_MOVE if outcome.progress % 3 == 2 else WRONG_VALUES if outcome.missing.offered else WRONG_OTHERWISE

    def propose(self) -> None:
        """Most failures come from a value of the failing move, or of the view, being in the wrong guess."""
        rules, guesses, outcome, evidence = self.rules, self.guesses, self.replay.outcome, self.replay.evidence
        number = max((outcome.progress - 2) // 3 if outcome.progress > 1 else 0, self.replay.window.first)
        self.action, self.owner = ANY, -1
        if evidence.hidden_action_count > 1 and self.habits.decide(ONE_ACTION, 2):
            self.action = evidence.hidden_actions[rules.random_below(evidence.hidden_action_count)]
        aim = self.habits.decide(AIM, AIMS)
        if aim <= FIX_ALL:
            self.fix_view(aim == FIX_ALL)
        elif aim == SUPPLY:
            self.supply(evidence.history, number * rules.width)
        elif aim == EVICT:
            self.evict(evidence.history, number * rules.width)
        elif aim == EVICT_ALTERNATIVE:
            self.evict(outcome.alternative, 0)
        elif aim == TRACE:
            self.trace(number)
        elif aim == FORGET_LAST:
            guesses.forget(outcome.slots - 1)
        else:
            self.shake()
            if not rules.random_below(4) and not guesses.redrawn:
                self.shake()

    def shake(self) -> None:
        """Makes a change at random."""
        guesses, end, way = self.guesses, self.replay.outcome.slots, self.habits.decide(SHAKE, 4)
        if way == 0:
            self.move_out(self.promising_place(0, True))
        elif way == 1:
            guesses.forget(guesses.recent_slot(end))
        elif way == 2:
            guesses.swap_moves(guesses.recent_slot(end), guesses.recent_slot(end))
        else:
            first = guesses.recent_slot(end)
            for slot in range(first, end):
                if slot == first or self.suits(slot, True):
                    guesses.forget(slot)

    # Finding places

    def suits(self, slot: int, at_fault: bool) -> bool:
        """With `at_fault`, the change may keep to the guesses of the seat whose move went wrong."""
        if self.action != ANY and self.guesses.action_of(slot) != self.action:
            return False
        way, outcome = self.habits.decide(SAME_SEAT, 3) if at_fault else 0, self.replay.outcome
        seat = outcome.next_seat if way == 1 else outcome.seat if self.owner < 0 else self.owner
        return not way or self.guesses.seat_of(slot) == seat

    def promising_place(self, type_id: int, at_fault: bool) -> int:
        """One of the latest that suit. The change may pass over those whose values were seen since."""
        rules, guesses, outcome, first = self.rules, self.guesses, self.replay.outcome, self.replay.window.first_slot
        wanted, wary = 6 << 2 * self.habits.decide(SPREAD, 4), self.habits.decide(WARY, 2)
        slot, place, count, shown = outcome.slots, 0, 0, 0
        while slot > first and count < wanted and shown < wanted + MAX_SHOWN:
            slot -= 1
            rules.work += 3
            found = guesses.random_place(slot, type_id) if self.suits(slot, at_fault) else 0
            if found and wary and guesses.is_shown(found, slot, outcome.progress // 3):
                shown += 1
            elif found:
                count += 1
                place = place if rules.random_below(count) else found
        return place

    def holder(self, type_id: int, value: int, at_fault: bool) -> int:
        """One of the latest places that have the value, and that this change has left alone."""
        rules, guesses, window, slot = self.rules, self.guesses, self.replay.window, self.replay.outcome.slots
        wanted, place, count = 1 << 2 * self.habits.decide(HOLDERS, 3), 0, 0
        while slot > window.first_slot and count < wanted:
            slot -= 1
            at = window.guess_at(slot)
            rules.work += rules.width
            for field in range(2, rules.width):
                holds = guesses.row[at + field] == value and self.replay.kept[at + field] == value
                if holds and guesses.guessed_type(slot, field) == type_id and self.suits(slot, at_fault):
                    count += 1
                    place = place if rules.random_below(count) else at + field
        return place

    # Changing them

    def fix_view(self, at_once: bool) -> None:
        """Puts values that the player saw into the guesses, if possible in place of some that they did not see.

        A sum that was seen earlier may hold only if all are put right at once.
        """
        rules, missing, surplus = self.rules, self.replay.outcome.missing, self.replay.outcome.surplus
        if not missing.offered:
            return
        first, first_surplus, taken = rules.random_below(missing.count()), rules.random_below(surplus.count()), 0
        for turn in range(missing.count() if at_once else 1):
            wanted, place = missing.items[(first + turn) % missing.count()], 0
            other = surplus.find_like(wanted, first_surplus, taken) if at_once or rules.random_below(4) else -1
            if other >= 0:
                self.owner, taken = surplus.items[other].owner, taken | 1 << other
                place = self.holder(wanted.type_id, surplus.items[other].value, True)
            self.owner = wanted.owner
            self.move_in(place if place else self.promising_place(wanted.type_id, True), wanted.value)

    def supply(self, moves: list[int], at: int) -> None:
        """Puts a value of that move into a guess."""
        field = random_word(self.rules, moves, at)
        if field and moves[at + field] != ANY:
            self.move_in(self.promising_place(type_of(self.rules, moves, at, field), True), moves[at + field])

    def evict(self, moves: list[int], at: int) -> None:
        """Takes a value of that move out of a guess that has it."""
        field = random_word(self.rules, moves, at)
        if field and moves[at + field] != ANY:
            self.move_out(self.holder(type_of(self.rules, moves, at, field), moves[at + field], False))

    def trace(self, number: int) -> None:
        """Changes the guess that a value of that move can be traced back to."""
        rules, evidence, missing = self.rules, self.replay.evidence, self.replay.outcome.missing
        field = random_word(rules, evidence.history, number * rules.width)
        is_seen = field and evidence.history[number * rules.width + field] != ANY
        slot = evidence.origin(rules, number, field, self.replay.window.first) if is_seen else -1
        place, at = self.guesses.random_place(slot, 0) if slot >= 0 else 0, rules.random_below(missing.count())
        if place and missing.offered and missing.items[at].type_id == self.guesses.type_at(place):
            self.move_in(place, missing.items[at].value)
        else:
            self.move_out(place)

    def move_in(self, place: int, value: int) -> None:
        """If another guess has the value, the two may swap."""
        guesses, way = self.guesses, self.habits.decide(EXCHANGE, 4)
        type_id = guesses.type_at(place) if place else 0
        if type_id and guesses.row[place] != value:
            holder = self.holder(type_id, value, False) if way & SWAPS else 0
            if holder:
                self.exchange(place, holder, way)
            elif way & RENAMES:
                guesses.rename(type_id, guesses.row[place], value, guesses.slot_of(place), self.replay.outcome.slots)
            else:
                guesses.put(place, value)

    def move_out(self, place: int) -> None:
        """Gives a field another guess's value, or has it drawn afresh."""
        if place:
            way = self.habits.decide(EXCHANGE, 4)
            other = self.promising_place(self.guesses.type_at(place), False) if way & SWAPS else 0
            if other:
                self.exchange(place, other, way)
            else:
                self.guesses.redraw(place, self.replay.outcome.slots if way & RENAMES else 0, 0)

    def exchange(self, place: int, other: int, way: int) -> None:
        guesses, end = self.guesses, self.replay.outcome.slots
        if way & RENAMES:
            first = guesses.slot_of(min(place, other))
            guesses.rename(guesses.type_at(place), guesses.row[place], guesses.row[other], first, end)
        else:
            guesses.swap(place, other)
