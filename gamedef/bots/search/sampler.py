"""Finds worlds that fit what one player has seen, by replaying the game with guesses for what they did not see.

A sample is a guess for each hidden move. As the game goes on, samples are weighted by the odds of the chance moves that
were seen, misfits are repaired by local search, and Metropolis steps keep the samples varied and in proportion.
"""

from math import exp, log

from gamedef.bots.search.misfits import Misfit
from gamedef.bots.search.rules import Rules
from gamedef.bots.search.subset import Record, copy
from gamedef.native.abi import CHANCE

ANY = -(1 << 62)  # in place of an action or a parameter: to be drawn
MOST_PARAMETERS = 8
UPHILL = 0.004  # how often a repair takes a step that fits worse
PATIENCE = 400  # steps without progress, beyond 20 for each hidden move, before a repair gives up some ground
VIEW_COST = 8  # of each difference in a view, where each legal move at a dead end costs 1


class Moment(Record):
    """What the player saw before a move, or after the last. A hash of 0 is not known."""

    sight: int
    menu: int
    picture: int  # where in `pictures` a state lies that looks the same, or -1
    slot: int  # of the move that follows, among the hidden ones, or -1


class Odds(Record):
    """Of a hidden move, as logarithms. An opponent is taken to choose evenly."""

    move: float
    action: float
    drawn: int


class Replay(Record):
    guesses: list[int]  # for each hidden move, as listed
    odds: list[Odds]
    seen_odds: float  # of the chance moves that were seen, as a logarithm
    new_odds: float  # of those since the previous stage
    progress: int  # three for each move: its moment's sight, its menu, and the move
    slots: int  # hidden moves that were reached
    distance: int  # from fitting where it stopped
    misfit: Misfit  # of the view there
    rival: list[int]  # a move that was legal there, with an action of ANY if none was


class Sampler(Record):
    rules: Rules
    viewer: int
    start: list[int]
    kinds: list[int]  # by action and parameter: the same for the same type
    told: list[int]  # each move as listed, with ANY for what was hidden
    moments: list[Moment]
    pictures: list[int]
    slot_moves: list[int]  # where each hidden move comes in `told`
    length: int
    slots: int
    earlier_length: int

    samples: int
    source: list[int]  # the samples' guesses, of the previous stage
    source_slots: int
    pool: list[int]
    weights: list[float]
    target: list[int]
    current: Replay
    trial: Replay
    spare: list[int]  # the guess that a proposal displaced

    def advance(self, effort: int, rescue: int) -> int:
        """Fills `target` from `source`. Gives 0 if none fits, after `rescue` work. Otherwise it does about `effort`."""
        rules, row, fitting = self.rules, self.slots * self.rules.width, 0
        for sample in range(self.samples):
            self.take_up(self.source, self.source_slots, sample)
            fitting += self.put_down(sample)
        for sample in range(self.samples):
            if self.weights[sample] > 0 and 2 * fitting < self.samples and rules.work < (effort if fitting else rescue):
                self.take_up(self.pool, self.slots, sample)
                self.repair(effort if fitting else rescue)
                fitting += self.put_down(sample)
        if not fitting:
            copy(self.target, 0, self.pool, 0, self.samples * row)
            return 0
        self.resample()
        for sample in range(self.samples):
            limit = rules.work + effort // (2 * self.samples)
            self.take_up(self.target, self.slots, sample)
            self.wander(2 * self.slots, limit)
            copy(self.target, sample * row, self.current.guesses, 0, row)
        return 1

    def emit(self, worlds: int, effort: int) -> int:
        """Makes up to that many worlds from `target`. Each stands before any picks that are not yet shown."""
        rules = self.rules
        rules.world_count = 0
        for sample in range(self.samples):
            limit = rules.work + effort // self.samples
            self.take_up(self.target, self.slots, sample)
            pending = rules.state[rules.picks_at]
            for made in range(worlds // self.samples):
                if made and rules.work > limit or not self.fits(self.current):
                    break
                self.wander(min(self.slots + 1, 4), limit)
                if not self.rewind(self.length - pending) or not rules.keep_world():
                    break
        return rules.world_count

    def take_up(self, rows: list[int], slots: int, sample: int) -> None:
        width = self.rules.width
        copy(self.current.guesses, 0, rows, sample * slots * width, slots * width)
        for slot in range(slots, self.slots):
            self.forget(self.current, slot)
        self.spare[1] = ANY
        self.replay(self.current)

    def put_down(self, sample: int) -> bool:
        """A weight is a logarithm, so one above zero can stand for a misfit."""
        row, fits = self.slots * self.rules.width, self.fits(self.current)
        copy(self.pool, sample * row, self.current.guesses, 0, row)
        self.weights[sample] = self.current.new_odds if fits else 1.0
        return fits

    def fits(self, replay: Replay) -> bool:
        return replay.progress == 3 * self.length + 2

    def resample(self) -> None:
        weights, row, heaviest, total = self.weights, self.slots * self.rules.width, -1e300, 0.0
        for sample in range(self.samples):
            if weights[sample] <= 0:
                heaviest = max(heaviest, weights[sample])
        for sample in range(self.samples):
            total += exp(weights[sample] - heaviest) if weights[sample] <= 0 else 0.0
            weights[sample] = total
        offset, chosen = self.rules.fraction(), 0
        for sample in range(self.samples):
            while chosen < self.samples - 1 and weights[chosen] <= total * (sample + offset) / self.samples:
                chosen += 1
            copy(self.target, sample * row, self.pool, chosen * row, row)

    # Replaying

    def replay(self, replay: Replay) -> None:
        """Goes as far as the guesses fit. One that is not legal is replaced, and what is ANY is drawn."""
        rules = self.rules
        replay.seen_odds, replay.new_odds = 0.0, 0.0
        replay.progress, replay.slots, replay.distance, replay.rival[1] = 0, 0, 0, ANY
        replay.misfit.clear()
        if rules.halt or not rules.load(self.start, 0):
            return
        for number in range(self.length + 1):
            moment, count = self.moments[number], rules.list_legal()
            replay.progress = 3 * number
            if count < 0 or moment.sight and moment.sight != rules.sight(self.viewer):
                if count >= 0 and moment.picture >= 0:
                    replay.misfit.measure(rules, self.viewer, self.pictures, moment.picture)
                self.stop(replay, count)
                return
            replay.progress += 1
            if moment.menu and moment.menu != rules.menu(count):
                self.stop(replay, 0)
                return
            replay.progress += 1
            if number == self.length:
                return
            found = self.seen_move(replay, number, count) if moment.slot < 0 else self.hidden_move(replay, count)
            if found < 0 or not rules.play(rules.listed, found * rules.width):
                self.stop(replay, count)
                return

    def stop(self, replay: Replay, count: int) -> None:
        """Where a player should have had to pass or draw, the fewer moves they have the better."""
        rules = self.rules
        replay.distance = VIEW_COST * replay.misfit.differences
        if count > 0 and rules.mover() != CHANCE:
            replay.distance += count
            copy(replay.rival, 0, rules.listed, rules.below(count) * rules.width, rules.width)

    def seen_move(self, replay: Replay, number: int, count: int) -> int:
        rules = self.rules
        found = self.matching(self.told, number * rules.width, count)
        if found >= 0 and rules.mover() == CHANCE:
            odds = log(rules.listed[found * rules.width] / self.weight_of(ANY, count))
            replay.seen_odds += odds
            replay.new_odds += odds if number >= self.earlier_length else 0.0
        return found

    def hidden_move(self, replay: Replay, count: int) -> int:
        rules, number = self.rules, self.slot_moves[replay.slots]
        odds, at, action = replay.odds[replay.slots], replay.slots * rules.width, self.told[number * rules.width + 1]
        odds.drawn = 0
        for word in range(1, rules.width):
            odds.drawn += replay.guesses[at + word] == ANY
        found = self.matching(replay.guesses, at, count)
        if found < 0 and self.spare[1] == action and action != ANY:
            found = self.matching(self.spare, 0, count)
        if found < 0:
            found, odds.drawn = self.matching(self.told, number * rules.width, count), 1
        if found >= 0:
            total = self.weight_of(ANY, count)
            odds.move = log(self.weight(found) / total)
            odds.action = log(self.weight_of(action, count) / total)
            if rules.mover() == CHANCE and number >= self.earlier_length:
                replay.new_odds += odds.action
            arity = rules.actions[rules.listed[found * rules.width + 1]].arity
            for word in range(1, rules.width):
                replay.guesses[at + word] = rules.listed[found * rules.width + word] if word < 2 + arity else 0
            replay.slots += 1
        return found

    def weight(self, index: int) -> int:
        return self.rules.listed[index * self.rules.width] if self.rules.mover() == CHANCE else 1

    def weight_of(self, action: int, count: int) -> int:
        total = 0
        for index in range(count):
            if action == ANY or self.rules.listed[index * self.rules.width + 1] == action:
                total += self.weight(index)
        return total

    def matching(self, pattern: list[int], at: int, count: int) -> int:
        """A listed move that the pattern allows, drawn by weight, or -1."""
        rules, found, total = self.rules, -1, 0
        for index in range(count):
            start, matches = index * rules.width, True
            for word in range(1, 2 + rules.actions[rules.listed[start + 1]].arity):
                if pattern[at + word] != ANY and pattern[at + word] != rules.listed[start + word]:
                    matches = False
                    break
            if matches:
                total += self.weight(index)
                if found < 0 or rules.below(total) < self.weight(index):
                    found = index
        rules.work += 20 + 3 * count
        return found

    def rewind(self, length: int) -> bool:
        """Sets the state to that after so many moves of `current`."""
        rules = self.rules
        played = rules.load(self.start, 0)
        for number in range(length):
            slot = self.moments[number].slot
            moves = self.told if slot < 0 else self.current.guesses
            played = played and rules.play(moves, (number if slot < 0 else slot) * rules.width)
        return played

    # Changing guesses

    def wander(self, steps: int, limit: int) -> None:
        """Metropolis steps from `current`, which fits."""
        rules = self.rules
        for _ in range(steps if self.slots else 0):
            if rules.work > limit:
                break
            self.begin_trial()
            self.propose(self.slots, rules.below(self.slots))
            self.replay(self.trial)
            if self.fits(self.trial) and rules.fraction() < exp(min(self.odds_of_trial(), 0.0)):
                self.current, self.trial = self.trial, self.current

    def odds_of_trial(self) -> float:
        """What was drawn afresh already came in proportion to its odds."""
        ratio = self.trial.seen_odds - self.current.seen_odds
        for slot in range(self.slots):
            new, old = self.trial.odds[slot], self.current.odds[slot]
            ratio += new.action - old.action if new.drawn else new.move - old.move
        return ratio

    def repair(self, limit: int) -> None:
        rules, stalled = self.rules, 0
        while not self.fits(self.current) and self.current.slots and rules.work < limit and not rules.halt:
            if stalled % 64 == 63 and rules.load(self.start, 0):
                rules.listen()
            self.begin_trial()
            self.propose_repair()
            self.replay(self.trial)
            gain = self.trial.progress - self.current.progress
            stalled = 0 if gain > 0 else stalled + 1
            level = gain == 0 and (self.trial.distance <= self.current.distance or rules.fraction() < UPHILL)
            retreat = gain < 0 and stalled > PATIENCE + 20 * self.current.slots
            if gain > 0 or level or retreat:
                self.current, self.trial = self.trial, self.current
                stalled = 0 if retreat else stalled

    def begin_trial(self) -> None:
        copy(self.trial.guesses, 0, self.current.guesses, 0, self.slots * self.rules.width)
        self.spare[1] = ANY
        self.rules.work += self.slots * self.rules.width

    def propose(self, slots: int, slot: int) -> None:
        """A change that is as likely as its reverse, among the first so many guesses."""
        rules = self.rules
        kind = rules.below(10)
        if kind < 5:
            self.redraw(slot, self.some_word(slot) if kind < 2 else 0)
        elif kind < 9:
            self.swap(slot, rules.below(slots), self.some_word(slot) if kind < 7 else 0)
        else:
            for later in range(slot, slots):
                self.forget(self.trial, later)

    def propose_repair(self) -> None:
        """Most misfits come from a value of the latest move that is not where it has to be, or is where it must not."""
        rules, slots = self.rules, self.current.slots
        number = min((self.current.progress - 2) // 3 if self.current.progress > 1 else 0, self.length - 1)
        slot = slots - 1 - rules.below(1 + rules.below(slots)) if rules.below(2) else rules.below(slots)
        at, kind = number * rules.width, rules.below(10)
        if rules.below(2) and self.mend_view(slot):
            return
        if self.moments[number].slot == slots - 1 and kind < 4:
            self.redraw(slots - 1, self.some_word(slots - 1) if kind < 1 else 0)
            return
        if kind < 5 and self.supply(slot, self.told, at):
            return
        if kind == 5 and self.evict(self.told, at) or kind == 6 and self.evict(self.current.rival, 0):
            return
        self.propose(slots, slot)
        if not rules.below(4):
            self.propose(slots, rules.below(slots))

    def some_word(self, slot: int) -> int:
        """Where one of a guess's parameters lies in it, or 0."""
        return self.some_parameter(self.trial.guesses, slot * self.rules.width)

    def some_parameter(self, moves: list[int], at: int) -> int:
        arity = self.rules.actions[moves[at + 1]].arity if moves[at + 1] != ANY else 0
        return 2 + self.rules.below(arity) if arity else 0

    def forget(self, replay: Replay, slot: int) -> None:
        width = self.rules.width
        copy(replay.guesses, slot * width, self.told, self.slot_moves[slot] * width, width)

    def redraw(self, slot: int, word: int) -> None:
        """One word of a guess, or with 0 all."""
        width = self.rules.width
        copy(self.spare, 0, self.trial.guesses, slot * width, width)
        if word:
            self.trial.guesses[slot * width + word] = ANY
        else:
            self.forget(self.trial, slot)

    def swap(self, slot: int, other: int, word: int) -> None:
        """One word of two guesses, or with 0 all, where their types agree."""
        guesses, width = self.trial.guesses, self.rules.width
        for at in range(word if word else 2, word + 1 if word else width):
            if self.kind_of(guesses, slot * width, at) == self.kind_of(guesses, other * width, at):
                first, second = slot * width + at, other * width + at
                guesses[first], guesses[second] = guesses[second], guesses[first]

    def kind_of(self, moves: list[int], at: int, word: int) -> int:
        return self.kinds[moves[at + 1] * MOST_PARAMETERS + word - 2] if moves[at + 1] != ANY else 0

    def mend_view(self, slot: int) -> bool:
        """Puts a value that the player saw where the guesses have one that they did not."""
        missing, surplus = self.current.misfit.missing, self.current.misfit.surplus
        if not missing.count:
            return False
        place = self.holder(surplus.kind, surplus.value) if surplus.count and surplus.kind == missing.kind else 0
        return self.put(place if place else self.place_for(slot, missing.kind), missing.kind, missing.value)

    def supply(self, slot: int, moves: list[int], at: int) -> bool:
        """Puts a value of that move into a guess."""
        word = self.some_parameter(moves, at)
        if not word or moves[at + word] == ANY:
            return False
        kind = self.kind_of(moves, at, word)
        return self.put(self.place_for(slot, kind), kind, moves[at + word])

    def place_for(self, slot: int, kind: int) -> int:
        """Where a guess has a parameter of that kind, or 0."""
        rules, place = self.rules, 0
        for word in range(2, rules.width):
            if self.kind_of(self.trial.guesses, slot * rules.width, word) == kind and (not place or rules.below(2)):
                place = slot * rules.width + word
        return place

    def put(self, place: int, kind: int, value: int) -> bool:
        """Mostly in exchange, if another guess has the value."""
        rules, guesses = self.rules, self.trial.guesses
        if place:
            holder = self.holder(kind, value)
            copy(self.spare, 0, guesses, place - place % rules.width, rules.width)
            if holder and rules.below(4):
                guesses[holder] = guesses[place]
            guesses[place] = value
        return place != 0

    def evict(self, moves: list[int], at: int) -> bool:
        """Takes a value of that move out of a guess that has it."""
        rules, word = self.rules, self.some_parameter(moves, at)
        holder = self.holder(self.kind_of(moves, at, word), moves[at + word]) if word else 0
        if holder and rules.below(2):
            self.swap(holder // rules.width, rules.below(self.current.slots), holder % rules.width)
        elif holder:
            self.redraw(holder // rules.width, holder % rules.width if rules.below(2) else 0)
        return holder != 0

    def holder(self, kind: int, value: int) -> int:
        """Where one of the guesses reached has that value, or 0."""
        guesses, width, found, count = self.trial.guesses, self.rules.width, 0, 0
        for slot in range(self.current.slots):
            for word in range(2, width):
                if guesses[slot * width + word] == value and self.kind_of(guesses, slot * width, word) == kind:
                    count += 1
                    found = found if self.rules.below(count) else slot * width + word
        return found
