"""Replays one sample against the evidence. After a change, it replays only from the checkpoint before that change."""

from math import log

from gamedef.bots.search.kernel.evidence import Evidence
from gamedef.bots.search.kernel.fields import ANY, equal_orders, sort_items
from gamedef.bots.search.kernel.guesses import Guesses
from gamedef.bots.search.kernel.matches import Matches
from gamedef.bots.search.kernel.mismatch import Mismatch
from gamedef.bots.search.kernel.rules import AT_LOGGED, SearchRules
from gamedef.bots.search.kernel.subset import Struct, copy
from gamedef.bots.search.kernel.window import (
    LOG_SCALE,
    LOOK_ALIKES,
    MOVE_LOG,
    NEW_TOTAL,
    SEEN_LOG,
    SEEN_TOTAL,
    Window,
)
from gamedef.native.abi import CHANCE

VIEW_COST = 8  # what each difference in a view adds to a `distance`. Each legal move there adds 1
NO_MERGING = -1  # as the progress of `kept`, while it is not known
MOVE_WORK = 60  # for each move that is replayed, beyond the game's own


def log_share(part: int, whole: int) -> int:
    return 0 if part == whole else int(log(part / whole) * LOG_SCALE)


class Outcome(Mismatch):
    """How far a replay got, and what was wrong where it failed."""

    progress: int
    slots: int  # how many hidden moves were reached
    distance: int  # how badly the state fitted
    seat: int  # for whom the move was made that could not be played, or that led to the wrong view
    next_seat: int  # for whom the next move was to be made there
    alternative: list[int]  # a move that was legal there, with an action of ANY if none was


class Replay(Struct):
    """It holds one sample twice. Changes are made to `guesses.row`, and are then either kept or undone."""

    rules: SearchRules
    evidence: Evidence
    window: Window
    previous_length: int  # of the previous stage
    guesses: Guesses
    matches: Matches
    kept: list[int]  # the row without the changes
    outcome: Outcome  # of `kept`
    trial: Outcome  # of the changed row

    reversible: int  # whether to fail at an illegal guess, since replacing it is a step that has no reverse
    log_ratio: int  # the Metropolis ratio of the changes. A move that was drawn afresh was drawn by its probability
    merged: int  # whether the changes led back to a state of `kept`, so that the rest needed no replay
    log_full: int  # whether a row had no room for the log
    seen_total: int
    new_total: int
    # What the replay wrote.
    first_checkpoint: int
    last_checkpoint: int
    first_logged: int
    last_logged: int

    def stopped(self) -> bool:
        return self.rules.halt != 0 or self.log_full != 0

    # Whole samples

    def extend(self, rows: list[int], at: int, old: Window) -> None:
        """Fills `guesses.row` from a sample of an earlier window, and replays what is new."""
        rules, window, row, reached = self.rules, self.window, self.guesses.row, rows[at] // 3
        known = (old.slots - window.first_slot) * window.guess_size
        copy(row, window.guesses_at, rows, at + old.guess_at(window.first_slot), known)
        copy(row, window.log_at, rows, at + old.log_at, old.size - old.log_at)
        for slot in range(old.slots, window.slots):
            self.guesses.forget(slot)
        rules.work += window.size // 2
        copied = 0
        while copied <= window.last and window.move_of(copied) <= reached:
            source = old.checkpoint_before(window.move_of(copied))
            if old.move_of(source) != window.move_of(copied):
                break
            copy(row, window.checkpoint_at(copied), rows, at + old.checkpoint_at(source), window.checkpoint_size)
            row[window.checkpoint_at(copied) + rules.size + NEW_TOTAL] = 0
            copied += 1
        self.reversible, self.outcome.progress = 0, NO_MERGING
        if old.fits(rows[at]) and copied <= window.last and window.move_of(copied) > reached:
            self.restore(rows, at + old.checkpoint_at(old.last))
            self.new_total = 0
            self.play_on(reached, copied - 1)
        else:
            self.play_from(copied - 1)
        row[0] = self.trial.progress

    def load(self, rows: list[int], at: int) -> None:
        window = self.window
        copy(self.guesses.row, 0, rows, at, window.size)
        copy(self.kept, 0, rows, at, window.size)
        self.rules.work += window.size // 2
        self.guesses.clear_changes()
        self.reversible, self.outcome.progress, self.outcome.slots = 0, rows[at], window.slots
        if not window.fits(rows[at]):
            self.outcome.progress = NO_MERGING
            self.play_from(window.checkpoint_before(max(rows[at] // 3 - 1, window.first)))
            self.keep()

    def store(self, rows: list[int], at: int) -> None:
        copy(rows, at, self.guesses.row, 0, self.window.size)
        self.rules.work += self.window.size // 2

    def new_log_prob(self) -> float:
        """Of the chance moves since the previous stage, in a sample that fits."""
        return self.guesses.row[self.window.checkpoint_at(self.window.last) + self.rules.size + NEW_TOTAL] / LOG_SCALE

    def rewind(self, length: int) -> bool:
        """Sets the state to the sample's after that many moves."""
        rules, window, evidence, row = self.rules, self.window, self.evidence, self.guesses.row
        checkpoint = window.checkpoint_before(length)
        played = self.restore(row, window.checkpoint_at(checkpoint))
        for number in range(window.move_of(checkpoint), length):
            if evidence.is_hidden(number):
                played = played and rules.play(row, window.guess_at(evidence.moments[number].slots))
            else:
                played = played and rules.play(evidence.history, number * rules.width)
        return played

    # Changes

    def try_changes(self) -> None:
        self.play_from(self.window.checkpoint_before(self.evidence.slot_moves[self.guesses.first_changed]))

    def keep(self) -> None:
        if not self.merged:
            self.outcome, self.trial = self.trial, self.outcome
        self.guesses.row[0] = self.outcome.progress
        self.settle(self.kept, self.guesses.row)

    def undo(self) -> None:
        self.settle(self.guesses.row, self.kept)

    def settle(self, target: list[int], source: list[int]) -> None:
        window, guesses = self.window, self.guesses
        target[0] = source[0]
        start, end = window.checkpoint_at(self.first_checkpoint + 1), window.checkpoint_at(self.last_checkpoint + 1)
        copy(target, start, source, start, end - start)
        self.rules.work += 20 + (end - start) // 4
        start, end = window.guess_at(guesses.first_changed), window.guess_at(guesses.end_changed)
        copy(target, start, source, start, max(end - start, 0))
        start = window.log_at + self.first_logged
        copy(target, start, source, start, self.last_logged - self.first_logged)
        guesses.clear_changes()

    # Replaying

    def restore(self, rows: list[int], at: int) -> bool:
        """Goes to the checkpoint at that offset."""
        rules = self.rules
        self.seen_total, self.new_total = rows[at + rules.size + SEEN_TOTAL], rows[at + rules.size + NEW_TOTAL]
        self.first_logged = rows[at + AT_LOGGED] * rules.logs
        self.last_logged = self.first_logged
        return rules.load_parts(rows, at, self.guesses.row, self.window.log_at)

    def play_from(self, checkpoint: int) -> None:
        self.restore(self.guesses.row, self.window.checkpoint_at(checkpoint))
        self.play_on(self.window.move_of(checkpoint), checkpoint)

    def play_on(self, first: int, checkpoint: int) -> None:
        """Replays from the current state, after `first` moves, as far as the guesses fit. Each ANY is drawn."""
        rules, window, evidence, trial = self.rules, self.window, self.evidence, self.trial
        self.first_checkpoint, self.last_checkpoint, self.log_ratio, self.merged = checkpoint, checkpoint, 0, 0
        trial.progress, trial.slots, trial.distance = 3 * first, evidence.moments[first].slots, 0
        trial.differences, trial.missing.offered, trial.surplus.offered = 0, 0, 0
        trial.alternative[1], trial.seat, trial.next_seat = ANY, rules.me(), rules.me()
        for number in range(first, first if self.stopped() else window.length + 1):
            if number > first and number == window.move_of(self.last_checkpoint + 1) and not self.save(number):
                return
            seen, count = evidence.moments[number], rules.list_legal()
            trial.progress = 3 * number
            rules.work += MOVE_WORK
            if rules.sight_size:
                copy(rules.sight, 0, evidence.sights, number * rules.sight_size, rules.sight_size)
            if count < 0 or seen.view_hash and seen.view_hash != rules.view_hash(evidence.viewer):
                if count >= 0 and not self.reversible and evidence.latest - number < evidence.ring:
                    trial.measure(rules, evidence.viewer, evidence.redacted, number % evidence.ring * rules.size)
                self.record_failure(count)
                return
            trial.progress += 1
            if seen.moves_hash and seen.moves_hash != rules.moves_hash(count):
                self.record_failure(0)
                return
            trial.progress += 1
            if number == window.length:
                at = window.checkpoint_at(window.last) + rules.size
                self.log_ratio += self.seen_total - self.kept[at + SEEN_TOTAL]
                return
            trial.seat = rules.me()
            found = self.hidden_move(number, count) if evidence.is_hidden(number) else self.seen_move(number, count)
            if found < 0:
                self.record_failure(count)
                return
            if not rules.play(rules.listed, found * rules.width):
                return

    def save(self, number: int) -> bool:
        """Writes the next checkpoint. Returns False if the replay ends here."""
        rules, window, row = self.rules, self.window, self.guesses.row
        at, logged = window.checkpoint_at(self.last_checkpoint + 1), rules.state[AT_LOGGED] * rules.logs
        if window.log_at + logged > window.size:
            self.log_full = 1
            return False
        if logged:
            copy(row, window.log_at + self.last_logged, rules.log, self.last_logged, logged - self.last_logged)
        elif 3 * number <= self.outcome.progress and self.trial.slots >= self.guesses.end_changed and self.is_kept(at):
            self.merge(at + rules.size)
            return False
        copy(row, at, rules.state, 0, rules.size)
        row[at + rules.size + SEEN_TOTAL], row[at + rules.size + NEW_TOTAL] = self.seen_total, self.new_total
        self.last_checkpoint, self.last_logged = self.last_checkpoint + 1, logged
        rules.work += rules.size // 2
        return True

    def is_kept(self, at: int) -> bool:
        state, kept = self.rules.state, self.kept
        for limb in range(self.rules.size):  # noqa: SIM110
            if state[limb] != kept[at + limb]:
                return False
        return True

    def merge(self, totals_at: int) -> None:
        """The rest of the sample stays as it is, but for the totals of its checkpoints."""
        window, row = self.window, self.guesses.row
        seen, new = self.seen_total - row[totals_at + SEEN_TOTAL], self.new_total - row[totals_at + NEW_TOTAL]
        if seen or new:
            for checkpoint in range(self.last_checkpoint + 1, window.last + 1):
                row[window.checkpoint_at(checkpoint) + self.rules.size + SEEN_TOTAL] += seen
                row[window.checkpoint_at(checkpoint) + self.rules.size + NEW_TOTAL] += new
            self.last_checkpoint = window.last
        self.log_ratio += seen
        self.merged, self.trial.progress, self.trial.distance = 1, self.outcome.progress, self.outcome.distance

    def record_failure(self, count: int) -> None:
        """Fewer legal moves count as a closer fit, since the player may have been seen to pass for lack of any."""
        rules, trial = self.rules, self.trial
        trial.distance, trial.next_seat = VIEW_COST * trial.differences, rules.me() if count >= 0 else trial.seat
        if count > 0 and rules.mover() != CHANCE:
            trial.distance += count
            copy(trial.alternative, 0, rules.listed, rules.random_below(count) * rules.width, rules.width)

    def seen_move(self, number: int, count: int) -> int:
        """The index among the legal moves of the move that the player saw, or -1."""
        rules, matches = self.rules, self.matches
        found = matches.find(rules, self.evidence.history, number * rules.width, count)
        if found >= 0 and rules.mover() == CHANCE:
            log_prob = log_share(matches.weight, rules.total_weight(count))
            self.seen_total += log_prob
            self.new_total += log_prob if number >= self.previous_length else 0
        return found

    def hidden_move(self, number: int, count: int) -> int:
        """The index among the legal moves of the next guess, or of a move that replaces it, or -1."""
        rules, matches, row, slot = self.rules, self.matches, self.guesses.row, self.trial.slots
        history, width, at, is_drawn = self.evidence.history, rules.width, self.window.guess_at(slot), False
        self.guesses.touch(slot)
        for field in range(1, width):
            if history[number * width + field] != ANY:
                row[at + field] = history[number * width + field]
            is_drawn = is_drawn or row[at + field] == ANY
        sort_items(rules, row, at)
        matches.tally(rules, history, number * width, count)
        seen_weight, look_alikes, figures = matches.weight, matches.count, at + width
        found = matches.find(rules, row, at, count)
        if found < 0 and (not self.reversible or look_alikes == 1 and row[figures + LOOK_ALIKES] == 1):
            found, is_drawn = matches.find(rules, history, number * width, count), True
        if found < 0:
            return -1
        end = 2 + rules.arity(rules.listed, found * width)
        for field in range(1, width):
            row[at + field] = rules.listed[found * width + field] if field < end else 0
        # An opponent is taken to choose uniformly. A swap picks from shuffled items, and so tends to part equal ones,
        # which `equal_orders` makes up for.
        total, weight = rules.total_weight(count), rules.listed[found * width] if rules.mover() == CHANCE else 1
        move_log, seen_log = log_share(weight * equal_orders(rules, row, at), total), log_share(seen_weight, total)
        self.log_ratio += seen_log - row[figures + SEEN_LOG] if is_drawn else move_log - row[figures + MOVE_LOG]
        row[figures + MOVE_LOG], row[figures + SEEN_LOG], row[figures + LOOK_ALIKES] = move_log, seen_log, look_alikes
        row[at] = self.trial.seat
        if rules.mover() == CHANCE and number >= self.previous_length:
            self.new_total += seen_log
        self.trial.slots += 1
        return found if self.guesses.follow_draw(slot) else -1
