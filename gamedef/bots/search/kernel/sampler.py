"""Finds worlds that fit what one player has seen, by replaying the game with guesses for what they did not see.

It is a particle filter. A sample has a guess for each hidden move, and a slot is a hidden move's index among them. As
the game goes on, samples are weighted by the probability of the chance moves that were seen, those that no longer fit
are repaired by local search, and Metropolis steps keep the samples varied and in proportion.

A hidden move may have fields that were seen, which no guess changes. A selection's size and padding are among them.
"""

from math import exp, log

from gamedef.bots.search.kernel.fields import (
    ANY,
    equal_orders,
    fields_end,
    random_word,
    shuffle_items,
    sort_items,
    type_of,
)
from gamedef.bots.search.kernel.mismatch import Mismatch
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct, copy
from gamedef.native.abi import CHANCE

UPHILL_CHANCE = 0.004  # how often a repair takes a step that fits worse
PATIENCE = 400  # steps without progress, beyond 20 for each hidden move, before a repair may go backwards
VIEW_COST = 8  # what each difference in a view adds to a `distance`. Each legal move there adds 1


class Evidence(Struct):
    """What the player saw of one state of the game so far. A hash of 0 means that it is not known."""

    view_hash: int
    moves_hash: int
    redacted_at: int  # the redacted state's offset in `Sampler.redacted`, or -1
    slot: int  # of the move that follows, or -1 if that was not hidden


class GuessLogProbs(Struct):
    """The log probabilities of a guessed move, and of what was seen of it. An opponent is taken to choose uniformly."""

    move: float
    seen: float
    drawn: int  # not 0 if the latest replay drew some of the move at random


class SampleReplay(Mismatch):
    """One sample, how far its replay got, and how the view differed where it failed."""

    guesses: list[int]  # a move for each slot
    log_probs: list[GuessLogProbs]
    seen_log_prob: float  # of the chance moves that were seen
    new_log_prob: float  # of those since the previous stage
    progress: int  # how many checks passed. Each move has three: the view, the legal moves, and the move itself
    slots: int  # how many hidden moves were reached
    distance: int  # how badly the state fitted where the replay failed
    alternative: list[int]  # a move that was legal there, with an action of ANY if none was


class Sampler(Struct):
    entry_points = ("advance", "make_worlds")

    rules: SearchRules
    viewer: int
    start: list[int]
    history: list[int]  # the moves so far, with ANY for what was hidden
    evidence: list[Evidence]  # by the number of moves played
    sights: list[int]  # likewise: the player's `SearchRules.sight`, which is the same in every world that fits
    redacted: list[int]  # states, one after another
    slot_moves: list[int]  # by slot: the move's index in `history`
    length: int  # how many moves this stage covers
    slots: int  # and how many of them are hidden
    previous_length: int

    samples: int
    source: list[int]  # the previous stage's samples
    source_slots: int
    candidates: list[int]  # this stage's samples before resampling
    weights: list[float]
    target: list[int]  # and after it
    current: SampleReplay
    trial: SampleReplay
    displaced: list[int]  # the guess that the latest proposal replaced, which a later slot may take

    def advance(self, effort: int, rescue: int) -> int:
        """Fills `target` from `source` in about `effort` work. Returns 0 if no sample fits even after `rescue`."""
        rules, row, fitting = self.rules, self.slots * self.rules.width, 0
        for sample in range(self.samples):
            self.load_sample(self.source, self.source_slots, sample)
            fitting += self.store_sample(sample)
        for sample in range(self.samples):
            if self.weights[sample] > 0 and 2 * fitting < self.samples and rules.work < (effort if fitting else rescue):
                self.load_sample(self.candidates, self.slots, sample)
                self.repair(effort if fitting else rescue)
                fitting += self.store_sample(sample)
        if not fitting:
            copy(self.target, 0, self.candidates, 0, self.samples * row)
            return 0
        self.resample()
        for sample in range(self.samples):
            limit = rules.work + effort // (2 * self.samples)
            self.load_sample(self.target, self.slots, sample)
            self.metropolis(2 * self.slots, limit)
            copy(self.target, sample * row, self.current.guesses, 0, row)
        return 1

    def make_worlds(self, worlds: int, effort: int) -> int:
        """Makes up to that many worlds from `target`. They leave out pending picks, which the search makes itself."""
        rules = self.rules
        rules.world_count = 0
        for sample in range(self.samples):
            limit = rules.work + effort // self.samples
            self.load_sample(self.target, self.slots, sample)
            pending = rules.state[rules.picks_at]
            for made in range(worlds // self.samples):
                if made and rules.work > limit or not self.fits(self.current):
                    break
                self.metropolis(min(self.slots + 1, 4), limit)
                if not self.rewind(self.length - pending) or not rules.add_world():
                    break
        return rules.world_count

    def load_sample(self, rows: list[int], slots: int, sample: int) -> None:
        width = self.rules.width
        copy(self.current.guesses, 0, rows, sample * slots * width, slots * width)
        for slot in range(slots, self.slots):
            self.forget(self.current, slot)
        self.displaced[1] = ANY
        self.replay(self.current)

    def store_sample(self, sample: int) -> bool:
        """Stores `current` as a candidate. Weights are log probabilities, so a positive one marks a failure."""
        row, fits = self.slots * self.rules.width, self.fits(self.current)
        copy(self.candidates, sample * row, self.current.guesses, 0, row)
        self.weights[sample] = self.current.new_log_prob if fits else 1.0
        return fits

    def fits(self, replay: SampleReplay) -> bool:
        return replay.progress == 3 * self.length + 2

    def resample(self) -> None:
        weights, row, heaviest, total = self.weights, self.slots * self.rules.width, -1e300, 0.0
        for sample in range(self.samples):
            if weights[sample] <= 0:
                heaviest = max(heaviest, weights[sample])
        for sample in range(self.samples):
            total += exp(weights[sample] - heaviest) if weights[sample] <= 0 else 0.0
            weights[sample] = total
        offset, chosen = self.rules.random_fraction(), 0
        for sample in range(self.samples):
            while chosen < self.samples - 1 and weights[chosen] <= total * (sample + offset) / self.samples:
                chosen += 1
            copy(self.target, sample * row, self.candidates, chosen * row, row)

    # Replaying

    def replay(self, replay: SampleReplay) -> None:
        """Replays the game as far as the guesses fit. An illegal guess is replaced, and each ANY is drawn."""
        rules = self.rules
        replay.seen_log_prob, replay.new_log_prob = 0.0, 0.0
        replay.progress, replay.slots, replay.distance, replay.alternative[1] = 0, 0, 0, ANY
        replay.differences, replay.missing.count, replay.surplus.count = 0, 0, 0
        if rules.halt or not rules.load(self.start, 0):
            return
        for number in range(self.length + 1):
            seen, count = self.evidence[number], rules.list_legal()
            replay.progress = 3 * number
            if rules.sight_size:
                copy(rules.sight, 0, self.sights, number * rules.sight_size, rules.sight_size)
            if count < 0 or seen.view_hash and seen.view_hash != rules.view_hash(self.viewer):
                if count >= 0 and seen.redacted_at >= 0:
                    replay.measure(rules, self.viewer, self.redacted, seen.redacted_at)
                self.record_failure(replay, count)
                return
            replay.progress += 1
            if seen.moves_hash and seen.moves_hash != rules.moves_hash(count):
                self.record_failure(replay, 0)
                return
            replay.progress += 1
            if number == self.length:
                return
            found = self.seen_move(replay, number, count) if seen.slot < 0 else self.hidden_move(replay, count)
            if found < 0 or not rules.play(rules.listed, found * rules.width):
                self.record_failure(replay, count)
                return

    def record_failure(self, replay: SampleReplay, count: int) -> None:
        """Fewer legal moves count as a closer fit, since the player may have been seen to pass for lack of any."""
        rules = self.rules
        replay.distance = VIEW_COST * replay.differences
        if count > 0 and rules.mover() != CHANCE:
            replay.distance += count
            copy(replay.alternative, 0, rules.listed, rules.random_below(count) * rules.width, rules.width)

    def seen_move(self, replay: SampleReplay, number: int, count: int) -> int:
        """The index among the legal moves of the move that the player saw, or -1."""
        rules = self.rules
        found = self.find_match(self.history, number * rules.width, count)
        if found >= 0 and rules.mover() == CHANCE:
            log_prob = log(self.move_weight(found) / self.total_weight(count))
            replay.seen_log_prob += log_prob
            replay.new_log_prob += log_prob if number >= self.previous_length else 0.0
        return found

    def hidden_move(self, replay: SampleReplay, count: int) -> int:
        """The index among the legal moves of the next guess, or of a move that replaces it, or -1."""
        rules, number = self.rules, self.slot_moves[replay.slots]
        log_probs, at = replay.log_probs[replay.slots], replay.slots * rules.width
        action = self.history[number * rules.width + 1]
        log_probs.drawn = 0
        for field in range(1, rules.width):
            log_probs.drawn += replay.guesses[at + field] == ANY
        self.conform(replay.guesses, at, number)
        found = self.find_match(replay.guesses, at, count)
        if found < 0 and self.displaced[1] == action and action != ANY:
            self.conform(self.displaced, 0, number)
            found = self.find_match(self.displaced, 0, count)
        if found < 0:
            found, log_probs.drawn = self.find_match(self.history, number * rules.width, count), 1
        if found >= 0:
            # A swap picks from shuffled items, and so tends to part equal ones. This factor makes up for that.
            total, orders = self.total_weight(count), equal_orders(rules, rules.listed, found * rules.width)
            log_probs.move = log(self.move_weight(found) / total * orders)
            log_probs.seen = log(self.seen_weight(number, count) / total)
            if rules.mover() == CHANCE and number >= self.previous_length:
                replay.new_log_prob += log_probs.seen
            arity = rules.arity(rules.listed, found * rules.width)
            for field in range(1, rules.width):
                replay.guesses[at + field] = rules.listed[found * rules.width + field] if field < 2 + arity else 0
            replay.slots += 1
        return found

    def conform(self, moves: list[int], at: int, number: int) -> None:
        """Gives a guess the fields that were seen of that move of the history, and sorts its selection."""
        rules = self.rules
        for field in range(2, rules.width):
            if self.history[number * rules.width + field] != ANY:
                moves[at + field] = self.history[number * rules.width + field]
        sort_items(rules, moves, at)

    def move_weight(self, index: int) -> int:
        return self.rules.listed[index * self.rules.width] if self.rules.mover() == CHANCE else 1

    def total_weight(self, count: int) -> int:
        if self.rules.mover() != CHANCE:
            return count
        total = 0
        for index in range(count):
            total += self.rules.listed[index * self.rules.width]
        return total

    def seen_weight(self, number: int, count: int) -> int:
        """The weight of the legal moves that look as that move of the history did."""
        rules, at, end, total = self.rules, number * self.rules.width, 1, 0
        listed, width, seen, is_chance = rules.listed, rules.width, self.history, rules.mover() == CHANCE
        for field in range(1, fields_end(rules, seen, at)):
            end = end if seen[at + field] == ANY else field + 1
        for index in range(count):
            field = 1
            while field < end and (seen[at + field] == ANY or seen[at + field] == listed[index * width + field]):
                field += 1
            if field == end:
                total += listed[index * width] if is_chance else 1
        return total

    def find_match(self, pattern: list[int], at: int, count: int) -> int:
        """The index of a legal move that matches the pattern, drawn by weight, or -1."""
        rules, found, total, end = self.rules, -1, 0, fields_end(self.rules, pattern, at)
        listed, width = rules.listed, rules.width
        for index in range(count):
            field = 1
            while field < end and (pattern[at + field] == ANY or pattern[at + field] == listed[index * width + field]):
                field += 1
            if field == end:
                total += self.move_weight(index)
                if found < 0 or rules.random_below(total) < self.move_weight(index):
                    found = index
        rules.work += 20 + 3 * count
        return found

    def rewind(self, length: int) -> bool:
        """Sets the state to the one after `length` moves, with the guesses of `current`."""
        rules = self.rules
        played = rules.load(self.start, 0)
        for number in range(length):
            slot = self.evidence[number].slot
            moves = self.history if slot < 0 else self.current.guesses
            played = played and rules.play(moves, (number if slot < 0 else slot) * rules.width)
        return played

    # Changing guesses

    def metropolis(self, steps: int, limit: int) -> None:
        """Takes Metropolis steps from `current`, which must fit, until the total of work reaches `limit`."""
        rules = self.rules
        for _ in range(steps if self.slots else 0):
            if rules.work > limit:
                break
            self.begin_trial()
            self.propose(self.slots, rules.random_below(self.slots))
            self.replay(self.trial)
            if self.fits(self.trial) and rules.random_fraction() < exp(min(self.log_acceptance(), 0.0)):
                self.current, self.trial = self.trial, self.current

    def log_acceptance(self) -> float:
        """The log acceptance ratio. A move that was drawn afresh is left out, as it was drawn by its probability."""
        ratio = self.trial.seen_log_prob - self.current.seen_log_prob
        for slot in range(self.slots):
            new, old = self.trial.log_probs[slot], self.current.log_probs[slot]
            ratio += new.seen - old.seen if new.drawn else new.move - old.move
        return ratio

    def repair(self, limit: int) -> None:
        """Changes `current` by local search until it fits, or the total of work reaches `limit`."""
        rules, stalled = self.rules, 0
        while not self.fits(self.current) and self.current.slots and rules.work < limit and not rules.halt:
            if stalled % 64 == 63 and rules.load(self.start, 0):
                rules.poll_signals()
            self.begin_trial()
            self.propose_repair()
            self.replay(self.trial)
            gain = self.trial.progress - self.current.progress
            stalled = 0 if gain > 0 else stalled + 1
            no_worse = self.trial.distance <= self.current.distance
            sideways = gain == 0 and (no_worse or rules.random_fraction() < UPHILL_CHANCE)
            retreat = gain < 0 and stalled > PATIENCE + 20 * self.current.slots
            if gain > 0 or sideways or retreat:
                self.current, self.trial = self.trial, self.current
                stalled = 0 if retreat else stalled

    def begin_trial(self) -> None:
        copy(self.trial.guesses, 0, self.current.guesses, 0, self.slots * self.rules.width)
        self.displaced[1] = ANY
        self.rules.work += self.slots * self.rules.width

    def propose(self, slots: int, slot: int) -> None:
        """Changes some of the trial's first `slots` guesses. Each change is as likely as its reverse."""
        rules = self.rules
        kind = rules.random_below(10)
        if kind < 5:
            self.redraw(slot, self.random_field(slot) if kind < 2 else 0)
        elif kind < 9:
            other = rules.random_below(slots)
            shuffle_items(rules, self.trial.guesses, slot * rules.width)  # so that any two items may be swapped
            shuffle_items(rules, self.trial.guesses, other * rules.width)
            self.swap(slot, other, self.random_field(slot) if kind < 7 else 0)
        else:
            for later in range(slot, slots):
                self.forget(self.trial, later)

    def propose_repair(self) -> None:
        """Changes the trial. Most failures come from a value of the failing move being in the wrong guess."""
        rules, slots = self.rules, self.current.slots
        number = min((self.current.progress - 2) // 3 if self.current.progress > 1 else 0, self.length - 1)
        late = rules.random_below(2)  # whether to favour the latest guesses
        slot = slots - 1 - rules.random_below(1 + rules.random_below(slots)) if late else rules.random_below(slots)
        at, kind = number * rules.width, rules.random_below(10)
        if rules.random_below(2) and self.fix_view(slot):
            return
        if self.evidence[number].slot == slots - 1 and kind < 4:
            self.redraw(slots - 1, self.random_field(slots - 1) if kind < 1 else 0)
            return
        if kind < 5 and self.supply(slot, self.history, at):
            return
        if kind == 5 and self.evict(self.history, at) or kind == 6 and self.evict(self.current.alternative, 0):
            return
        self.propose(slots, slot)
        if not rules.random_below(4):
            self.propose(slots, rules.random_below(slots))

    def random_field(self, slot: int) -> int:
        """A random one of the fields of a guess that may change, or 0 if it has none."""
        count = 0
        for field in range(2, self.rules.width):
            count += self.guessed_type(slot, field) != 0
        if not count:
            return 0
        left, field = self.rules.random_below(count), 1
        while left >= 0:
            field += 1
            left -= self.guessed_type(slot, field) != 0
        return field

    def forget(self, replay: SampleReplay, slot: int) -> None:
        """Resets a guess to what the player saw of the move."""
        width = self.rules.width
        copy(replay.guesses, slot * width, self.history, self.slot_moves[slot] * width, width)

    def redraw(self, slot: int, field: int) -> None:
        """Has the next replay draw one field of a guess afresh, or all of it if `field` is 0."""
        width = self.rules.width
        copy(self.displaced, 0, self.trial.guesses, slot * width, width)
        if field:
            self.trial.guesses[slot * width + field] = ANY
        else:
            self.forget(self.trial, slot)

    def swap(self, slot: int, other: int, field: int) -> None:
        """Swaps one field of two guesses, or all if `field` is 0, where both are guessed and their types agree."""
        guesses, width = self.trial.guesses, self.rules.width
        for at in range(field if field else 2, field + 1 if field else width):
            type_id = self.guessed_type(slot, at)
            if type_id and type_id == self.guessed_type(other, at):
                first, second = slot * width + at, other * width + at
                guesses[first], guesses[second] = guesses[second], guesses[first]

    def guessed_type(self, slot: int, field: int) -> int:
        """As `type_of`, for the trial's guess. It is 0 too if the field was seen."""
        width = self.rules.width
        is_guessed = self.history[self.slot_moves[slot] * width + field] == ANY
        return type_of(self.rules, self.trial.guesses, slot * width, field) if is_guessed else 0

    def fix_view(self, slot: int) -> bool:
        """Puts a value that the player saw into the guesses, if possible in place of one that they did not see."""
        missing, surplus = self.current.missing, self.current.surplus
        if not missing.count:
            return False
        exchange = surplus.count and surplus.type_id == missing.type_id
        place = self.find_value(surplus.type_id, surplus.value) if exchange else 0
        return self.put(place if place else self.place_for(slot, missing.type_id), missing.type_id, missing.value)

    def supply(self, slot: int, moves: list[int], at: int) -> bool:
        """Puts a value of that move into a guess."""
        field = random_word(self.rules, moves, at)
        if not field or moves[at + field] == ANY:
            return False
        type_id = type_of(self.rules, moves, at, field)
        return self.put(self.place_for(slot, type_id), type_id, moves[at + field])

    def place_for(self, slot: int, type_id: int) -> int:
        """The offset in the guesses of a guessed field of that type in that slot, or 0."""
        rules, at, place = self.rules, slot * self.rules.width, 0
        for field in range(2, rules.width):
            if self.guessed_type(slot, field) == type_id and (not place or rules.random_below(2)):
                place = at + field
        return place

    def put(self, place: int, type_id: int, value: int) -> bool:
        """Sets a field of a guess. If another guess has the value, the two usually swap."""
        rules, guesses = self.rules, self.trial.guesses
        if place:
            holder = self.find_value(type_id, value)
            copy(self.displaced, 0, guesses, place - place % rules.width, rules.width)
            if holder and rules.random_below(4):
                guesses[holder] = guesses[place]
            guesses[place] = value
        return place != 0

    def evict(self, moves: list[int], at: int) -> bool:
        """Takes a value of that move out of a guess that has it."""
        rules, field = self.rules, random_word(self.rules, moves, at)
        holder = self.find_value(type_of(rules, moves, at, field), moves[at + field]) if field else 0
        if holder and rules.random_below(2):
            self.swap(holder // rules.width, rules.random_below(self.current.slots), holder % rules.width)
        elif holder:
            self.redraw(holder // rules.width, holder % rules.width if rules.random_below(2) else 0)
        return holder != 0

    def find_value(self, type_id: int, value: int) -> int:
        """The offset of a random occurrence of the value in the guesses that were reached, or 0."""
        guesses, width, found, count = self.trial.guesses, self.rules.width, 0, 0
        for slot in range(self.current.slots):
            for field in range(2, width):
                if guesses[slot * width + field] == value and self.guessed_type(slot, field) == type_id:
                    count += 1
                    found = found if self.rules.random_below(count) else slot * width + field
        return found
