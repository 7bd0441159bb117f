"""Metropolis steps, which keep samples that fit varied and in proportion. Each change is as likely as its reverse."""

from math import exp

from gamedef.bots.search.kernel.guesses import Guesses
from gamedef.bots.search.kernel.habits import MIXING, STEP, STEP_WARY, Habits
from gamedef.bots.search.kernel.replay import Replay
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct, popcount
from gamedef.bots.search.kernel.window import LOG_SCALE

STEP_WORK = 80
REDRAW, REDRAW_AND_RENAME, SWAP, RENAME, RENAME_MANY, FORGET, SWAP_MOVES, FORGET_REST, WAYS = range(9)
MANY = 8  # a replay costs far more than a change, so one step may make several
GUESSED_MOVE_WORK = 50  # what a step may cost for each move that it can reach back, until some have been measured


class Mixer(Struct):
    rules: SearchRules
    replay: Replay
    guesses: Guesses
    habits: Habits
    live: int  # most steps keep to the slots from this on, since earlier ones seem to have no bearing on the present
    found: int  # the earliest slot at which a step has changed the present state, since `begin`
    steps: int
    replays: int  # how many of them changed something
    work: int  # of those steps

    def begin(self, live: int) -> None:
        window = self.replay.window
        self.live, self.found = max(min(live, window.slots - 1), window.first_slot), window.slots
        self.steps, self.replays, self.work = 1, 1, STEP_WORK
        if window.slots > window.first_slot:
            self.work += GUESSED_MOVE_WORK * (window.length - self.replay.evidence.slot_moves[self.live])

    def mix(self, replays_per_slot: int, limit: int) -> None:
        """Takes steps until the total of work is about `limit`.

        Their number is fixed first: stopping at the limit would favour the samples that costly steps lead to.
        """
        rules, began = self.rules, self.rules.work
        enough = replays_per_slot * (self.replay.window.slots - self.live) * min(self.steps // self.replays, 8)
        for _ in range(min(enough, int((limit - began) * (self.steps / self.work) + rules.random_fraction()))):
            if self.replay.stopped() or rules.work > 2 * limit:
                break
            self.habits.begin(MIXING)
            self.habits.end(self.step())
            self.steps += 1
        self.work += rules.work - began

    def step(self) -> int:
        """Returns how many bits of the present state it changed."""
        rules, replay, window, row = self.rules, self.replay, self.replay.window, self.guesses.row
        rules.work += STEP_WORK
        self.propose()
        if not self.guesses.has_changes():
            return 0
        first, bits, replay.reversible = self.guesses.first_changed, 0, 1
        replay.try_changes()
        self.replays += 1
        if not window.fits(replay.trial.progress) or rules.random_fraction() >= exp(
            min(replay.log_ratio, 0) / LOG_SCALE
        ):
            replay.undo()
            return 0
        for at in range(window.checkpoint_at(window.last), window.checkpoint_at(window.last) + rules.size):
            bits += popcount(row[at] ^ replay.kept[at])
        if bits and self.differs(first):
            self.live, self.found = min(self.live, first), min(self.found, first)
        replay.keep()
        return bits

    def differs(self, slot: int) -> bool:
        at = self.replay.window.guess_at(slot)
        for field in range(1, self.rules.width):  # noqa: SIM110
            if self.guesses.row[at + field] != self.replay.kept[at + field]:
                return True
        return False

    def random_slot(self) -> int:
        rules, window = self.rules, self.replay.window
        if self.live == window.first_slot or rules.random_below(8):
            return self.live + rules.random_below(window.slots - self.live)
        return self.guesses.recent_slot(self.live)

    def propose(self) -> None:
        guesses, way, slot = self.guesses, self.habits.decide(STEP, WAYS), self.random_slot()
        if way <= REDRAW_AND_RENAME:
            place, wary = guesses.random_place(slot, 0), self.habits.decide(STEP_WARY, 2)
            if place and not self.is_pinned(place, slot):
                guesses.redraw(place, self.replay.window.slots if way == REDRAW_AND_RENAME else 0, wary)
        elif way <= RENAME:
            self.exchange(slot, self.random_slot(), way == RENAME)
        elif way == RENAME_MANY:
            for _ in range(MANY):
                self.exchange(self.random_slot(), self.random_slot(), True)
        elif way == FORGET:
            guesses.forget(slot)
            guesses.forget(self.random_slot() if self.rules.random_below(2) else slot)
        elif way == SWAP_MOVES:
            guesses.swap_moves(slot, self.random_slot())
        else:
            for later in range(slot, self.replay.window.slots):
                guesses.forget(later)

    def is_pinned(self, place: int, slot: int) -> bool:
        """Whether this step leaves the value alone, as it was seen after that slot."""
        return self.habits.decide(STEP_WARY, 2) > 0 and self.guesses.is_shown(place, slot, self.replay.window.length)

    def exchange(self, slot: int, other: int, renames: bool) -> None:
        guesses, first = self.guesses, min(slot, other)
        place = guesses.random_place(slot, 0)
        second = guesses.random_place(other, guesses.type_at(place)) if place and slot != other else 0
        if not second or guesses.row[place] == guesses.row[second]:
            return
        if self.is_pinned(place, first) or self.is_pinned(second, first):
            return
        if renames:
            guesses.rename(guesses.type_at(place), guesses.row[place], guesses.row[second], first, guesses.window.slots)
        else:
            guesses.swap(place, second)
