"""Metropolis steps, which keep samples that fit varied and in proportion. Each change is as likely as its reverse."""

from math import exp

from gamedef.bots.search.kernel.guesses import Guesses
from gamedef.bots.search.kernel.replay import Replay
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct
from gamedef.bots.search.kernel.window import LOG_SCALE

STEP_WORK = 60
GUESSED_MOVE_WORK = 50  # what a step may cost for each move that it can reach back, until some have been measured


class Mixer(Struct):
    rules: SearchRules
    replay: Replay
    guesses: Guesses
    live: int  # the earliest slot at which a step has changed the present state. Those before it may be settled
    steps: int
    work: int  # of those steps

    def begin(self) -> None:
        window = self.replay.window
        self.live, self.steps, self.work = window.slots, 1, STEP_WORK
        if window.slots > window.first_slot:
            slot = max(window.slots - 8, window.first_slot)
            self.work += GUESSED_MOVE_WORK * (window.length - self.replay.evidence.slot_moves[slot])

    def mix(self, steps_per_slot: int, limit: int) -> None:
        """Takes steps until the total of work is about `limit`.

        Their number is fixed first: stopping at the limit would favour the samples that costly steps lead to.
        """
        rules, window, began = self.rules, self.replay.window, self.rules.work
        slots = window.slots - (self.live if self.live < window.slots else window.first_slot)
        steps = min(steps_per_slot * slots, int((limit - began) * (self.steps / self.work) + rules.random_fraction()))
        for _ in range(steps):
            if self.replay.stopped() or rules.work > 2 * limit:
                break
            self.step()
            self.steps += 1
        self.work += rules.work - began

    def step(self) -> None:
        rules, replay = self.rules, self.replay
        rules.work += STEP_WORK
        self.propose()
        if not self.guesses.has_changes():
            return
        first, replay.reversible = self.guesses.first_changed, 1
        replay.try_changes()
        if replay.window.fits(replay.trial.progress) and rules.random_fraction() < exp(
            min(replay.log_ratio, 0) / LOG_SCALE
        ):
            if not replay.merged and self.differs(first):
                self.live = min(self.live, first)
            replay.keep()
        else:
            replay.undo()

    def differs(self, slot: int) -> bool:
        at = self.replay.window.guess_at(slot)
        for field in range(1, self.rules.width):  # noqa: SIM110
            if self.guesses.row[at + field] != self.replay.kept[at + field]:
                return True
        return False

    def propose(self) -> None:
        rules, guesses, window = self.rules, self.guesses, self.replay.window
        slot, other, kind = guesses.recent_slot(window.slots), 0, rules.random_below(32)
        if self.live < window.slots and rules.random_below(4):
            slot = self.live + rules.random_below(window.slots - self.live)
        first = max(min(self.live, 2 * slot + 1 - window.slots), window.first_slot)
        other = first + rules.random_below(window.slots - first)
        if kind < 28:
            self.change_value(slot, other, kind < 12)
        elif kind < 30:
            guesses.forget(slot)
            guesses.forget(other if kind == 28 else slot)
        elif kind == 30:
            guesses.swap_moves(slot, other)
        else:
            for later in range(slot, window.slots):
                guesses.forget(later)

    def change_value(self, slot: int, other: int, redraws: bool) -> None:
        """Most changes to a value that was seen later would fail, so few of those are tried."""
        rules, guesses, window = self.rules, self.guesses, self.replay.window
        place, wary, renames = guesses.random_place(slot, 0), rules.random_below(8), rules.random_below(2)
        first = slot if redraws else min(slot, other)
        if not place or wary and guesses.is_shown(place, first, window.length):
            return
        if redraws:
            guesses.redraw(place, window.slots * renames, wary)
            return
        type_id = guesses.type_at(place)
        second = guesses.random_place(other, type_id)
        if not second or slot == other or guesses.row[place] == guesses.row[second]:
            return
        if wary and guesses.is_shown(second, first, window.length):
            return
        if renames:
            guesses.rename(type_id, guesses.row[place], guesses.row[second], first, window.slots)
        else:
            guesses.swap(place, second)
