"""Estimates the size of a game's tree, and walks all of it to fill a `Tree`. It is in the kernel's subset of Python."""

from gamedef.bots.regret.keys import key_of, with_move
from gamedef.bots.regret.tree import HUGE, Situation, Tree
from gamedef.bots.search.kernel.fields import ANY
from gamedef.bots.search.kernel.rules import AT_STEP, SEEN_BY_ALL, SearchRules, mix
from gamedef.bots.search.kernel.subset import Struct, copy
from gamedef.native.abi import CHANCE, OVER

MAX_DEPTH = 200  # moves
MAX_STATES = 2_000_000
MAX_SITUATIONS, MAX_CHOICES = 1 << 16, 1 << 19  # these keep a lesson under 2 MB
MAX_INT64S = 1 << 22  # for the moves along a path, and for each array of the endings
MAX_WORK = 600_000_000  # only a game with slow moves comes to this before `MAX_STATES`
BUCKETS = 2 * MAX_SITUATIONS
PROBES, PROBING_WORK = 2_000, 30_000_000
GOING, DONE, GIVEN_UP = range(3)


class Knowledge(Struct):
    """What a player has been told on the way to a state."""

    history: int  # a hash of the moves as they see them now
    shown: int  # and as they will, once the pending picks are shown
    views: int  # see `key_of`
    choice: int  # their latest


class Branching(Struct):
    """A state on the path of the walk."""

    moves_at: int  # in `Walk.moves`
    count: int
    tried: int
    first_choice: int  # 0 unless it is a situation
    probability: float  # of chance's moves so far
    total_weight: float


class Walk(Struct):
    entry_points = ("estimate", "begin", "run")

    rules: SearchRules
    tree: Tree
    start: list[int]
    observes: int  # whether a view can tell more than the history does
    offers: list[int]  # by step: how many actions it offers

    depth: int
    path: list[Branching]  # by depth, as are the next three
    states: list[int]
    moves: list[int]
    knowledge: list[Knowledge]  # and then by seat
    audiences: list[int]  # by field of the move that is being played
    masked: list[int]  # that move, as one player sees it
    table: list[int]  # a hash table of the situations' numbers, from 1
    visited: int

    def estimate(self) -> int:
        """The number of states, judged from random games (Knuth's method). It is 0 if a walk would be given up."""
        rules, probes, states, work = self.rules, 0, 0.0, 0.0
        while probes < PROBES and rules.work < PROBING_WORK:
            if not rules.load(self.start, 0):
                return 0
            breadth, depth = 1.0, 0
            while rules.mover() != OVER:
                before = rules.work
                count = rules.list_legal()
                if count <= 0 or not rules.play(rules.listed, rules.random_below(count) * rules.width):
                    return 0
                breadth, depth = breadth * count, depth + 1
                states, work = states + breadth, work + breadth * (rules.work - before)
                if depth >= MAX_DEPTH or states > PROBES * MAX_STATES or rules.work > 4 * PROBING_WORK:
                    return 0
            probes += 1
        return 1 + int(states / probes) if states < probes * MAX_STATES and work < probes * MAX_WORK else 0

    def begin(self) -> int:
        tree = self.tree
        for seat in range(tree.players):
            self.knowledge[seat].history, self.knowledge[seat].shown = seat, seat
            self.knowledge[seat].choice = tree.add_choices(1)
            tree.lowest[seat], tree.highest[seat] = HUGE, -HUGE
        self.path[0].probability = 1.0
        return GOING if self.rules.load(self.start, 0) and self.enter() else GIVEN_UP

    def run(self, work: int) -> int:
        """Walks on, depth first, up to that total of work. It gives up at a fault, and at any limit."""
        while self.rules.work < work:
            here = self.path[self.depth]
            if here.tried < here.count:
                if not self.descend(here) or not self.enter() or self.rules.halt:
                    return GIVEN_UP
            elif self.depth:
                self.depth -= 1
            else:
                return DONE
        return GOING if self.rules.work < MAX_WORK else GIVEN_UP

    def descend(self, here: Branching) -> bool:
        """Plays the next move that is not yet tried, and tells each player what they see of it."""
        rules, players, at = self.rules, self.rules.players, here.moves_at + here.tried * self.rules.width
        copy(rules.state, 0, self.states, self.depth * rules.size, rules.size)
        rules.work += rules.size // 4
        mover, step, arity = rules.mover(), rules.state[AT_STEP], rules.arity(self.moves, at)
        self.find_audiences(at, arity)
        if not rules.play(self.moves, at):
            return False
        self.depth += 1
        for seat in range(players):
            before, after = self.known(self.depth - 1, seat), self.known(self.depth, seat)
            self.mask(at, arity, seat)
            after.shown = with_move(before.shown, self.masked, 0, arity)
            after.history, after.views = after.shown, before.views
            if rules.steps[step].together and rules.state[rules.picks_at]:
                after.history = self.with_pick(before.history, arity, seat == mover, self.offers[step])
            after.choice = here.first_choice + here.tried if here.first_choice and seat == mover else before.choice
        there = self.path[self.depth]
        there.moves_at = here.moves_at + here.count * rules.width
        there.probability = here.probability * (self.moves[at] / here.total_weight if mover == CHANCE else 1.0)
        here.tried += 1
        return True

    def known(self, depth: int, seat: int) -> Knowledge:
        return self.knowledge[depth * self.rules.players + seat]

    def find_audiences(self, at: int, arity: int) -> None:
        rules, moves = self.rules, self.moves
        size_field = rules.actions[moves[at + 1]].size_field
        for field in range(2, 2 + arity):
            seen_by = rules.field_info(moves, at, field).seen_by
            if seen_by == SEEN_BY_ALL or size_field and field > size_field + moves[at + size_field]:  # or padding
                self.audiences[field] = -1
            else:
                self.audiences[field] = rules.move_audience(seen_by, moves, at)

    def mask(self, at: int, arity: int, seat: int) -> None:
        self.masked[1] = self.moves[at + 1]
        for field in range(2, 2 + arity):
            self.masked[field] = self.moves[at + field] if self.audiences[field] >> seat & 1 else ANY

    def with_pick(self, history: int, arity: int, is_own: bool, offers: int) -> int:
        """Adds `masked` as a pending pick."""
        if not is_own:
            if offers > 1:
                self.masked[1], arity = ANY, 0
            for field in range(2, 2 + arity):
                self.masked[field] = ANY
        return with_move(history, self.masked, 0, arity)

    def enter(self) -> bool:
        """Takes in the current state. Returns False to give up."""
        rules, here, mover = self.rules, self.path[self.depth], self.rules.mover()
        here.count, here.tried, here.first_choice, here.total_weight = 0, 0, 0, 0.0
        self.visited += 1
        if self.visited > MAX_STATES or self.depth >= MAX_DEPTH:
            return False
        if mover == OVER:
            return self.add_ending(here.probability)
        here.count = rules.list_legal()
        if here.count <= 0 or here.moves_at + here.count * rules.width > MAX_INT64S:
            return False
        copy(self.moves, here.moves_at, rules.listed, 0, here.count * rules.width)
        copy(self.states, self.depth * rules.size, rules.state, 0, rules.size)
        for seat in range(rules.players if self.observes else 0):
            if rules.sight_size:
                rules.look(seat)
            known = self.known(self.depth, seat)
            known.views = mix(known.views, rules.view_hash(seat))
        if mover == CHANCE:
            for index in range(here.count):
                here.total_weight += rules.listed[index * rules.width]
            return True
        known = self.known(self.depth, mover)
        known.views = known.views if self.observes else 0
        for index in range(here.count):
            at = index * rules.width
            known.views = with_move(known.views, rules.listed, at, rules.arity(rules.listed, at))
        return here.count == 1 or self.find_situation(here, mover, known)

    def find_situation(self, here: Branching, seat: int, known: Knowledge) -> bool:
        """Sets `here.first_choice`. Returns False if the tree is full, or if the player has forgotten a choice."""
        tree, key = self.tree, key_of(known.history, known.views)
        bucket = key % BUCKETS
        while self.table[bucket] and tree.situations[self.table[bucket] - 1].key != key:
            bucket = (bucket + 1) % BUCKETS
        if not self.table[bucket]:
            if tree.situation_count == MAX_SITUATIONS or tree.choice_count + here.count > MAX_CHOICES:
                return False
            self.fill(tree.situations[tree.situation_count], key, seat, known.choice, here.count)
            tree.situation_count += 1
            self.table[bucket] = tree.situation_count
        situation = tree.situations[self.table[bucket] - 1]
        here.first_choice = situation.first
        return situation.parent == known.choice and situation.count == here.count

    def fill(self, situation: Situation, key: int, seat: int, parent: int, count: int) -> None:
        situation.key, situation.seat, situation.parent = key, seat, parent
        situation.first, situation.count = self.tree.add_choices(count), count

    def add_ending(self, probability: float) -> bool:
        """It is merged with the one before if only chance tells them apart."""
        rules, tree, players = self.rules, self.tree, self.rules.players
        at, is_new = (tree.ending_count - 1) * players, tree.ending_count == 0
        for seat in range(players):
            is_new = is_new or tree.last_choices[at + seat] != self.known(self.depth, seat).choice
        if is_new:
            at, tree.ending_count = at + players, tree.ending_count + 1
            if at + players > MAX_INT64S:
                return False
        for seat in range(players):
            latest, result = self.known(self.depth, seat).choice, rules.state[rules.returns_at + seat]
            tree.last_choices[at + seat] = latest
            tree.returns[at + seat] += probability * result
            tree.lowest[seat], tree.highest[seat] = min(tree.lowest[seat], result), max(tree.highest[seat], result)
            choice = tree.choices[latest]
            choice.worst, choice.best = min(choice.worst, result), max(choice.best, result)
            choice.length = max(choice.length, self.depth)
        return True
