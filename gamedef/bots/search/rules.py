"""A game as the search sees it: one state, the calls of `abi` on it, what each player sees of it, and the work done."""

from math import sqrt

from gamedef.bots.search.subset import Function, Record, copy, ones
from gamedef.native.abi import LOGGED, MOVER, STEP, Status, Workspace

# Everything is addressed in words.
AT_STEP, AT_MOVER, AT_LOGGED = STEP // 8, MOVER // 8, LOGGED // 8
RANDOM, RETURNS, MOVES, UNFINISHED, FUEL, LOG_ROOM, TRACED = (
    getattr(Workspace, name).offset // 8
    for name in ("random", "returns", "moves", "unfinished", "fuel", "log_capacity", "traced")
)
LOG_FULL, INTERRUPTED = int(Status.LOG_FULL), int(Status.INTERRUPTED)
LIST_FULL, WORLDS_FULL = -101, -102  # the caller makes room, and begins again
# How a `Part` of the state is seen.
NUMBERS, MEMBERS, COUNTS, ITEMS, SET_SIZE, BAG_SIZE = range(6)
MASK = (1 << 63) - 1
TANK = 1 << 26  # the fuel of one call. A call that burns more begins to look out for signals
# Work is counted in about a nanosecond each, from these prices and from the fuel that the game burns.
CALL_WORK, LISTED_WORK = 12, 3
PLAIN_MOVE_FUEL = 250_000  # more than this is burnt in long loops


def mix(hash: int, word: int) -> int:
    hash = (hash + word + (word >> 32) * 0x2545F4914F6CDD1D + 1) * 0x5851F42D4C957F2D & MASK
    return hash ^ hash >> 29


class Part(Record):
    how: int
    at: int
    words: int  # of the part, or with ITEMS, of each item of its list
    kind: int  # of its values, as in `Sampler.kinds`: 0 if no parameter has it
    low: int  # the value of a set's first bit, or of a bag's first count


class Stop(Record):
    """A step at which a state can rest."""

    look: int  # the same for steps that a player cannot tell apart
    me_at: int
    together: int


class Action(Record):
    arity: int
    public: int  # whether everyone sees its parameters
    seen_by_me: int
    first_habit: int  # see `Policy`
    habit_mask: int


class Rules(Record):
    list_moves: Function
    play_move: Function
    run_playouts: Function
    workspace: list[int]
    log: list[int]

    players: int
    size: int  # of a state
    width: int  # of a listed move: its weight, its action and its parameters
    logs: int
    returns_at: int
    picks_at: int
    actions: list[Action]
    stops: list[Stop]
    parts: list[Part]
    first_part: list[int]  # by viewer, and one more

    state: list[int]
    move: list[int]
    listed: list[int]
    list_room: int
    worlds: list[int]  # states to start from, each followed by its log
    world_starts: list[int]  # by world, and one more
    world_count: int
    world_room: int

    random: int
    work: int
    halt: int  # a status that ends the whole call

    def draw(self) -> int:
        self.random = self.random + 0x1E3779B97F4A7C15 & MASK
        return mix(mix(0, self.random), 0)

    def below(self, limit: int) -> int:
        return (self.draw() >> 32) * limit >> 31 if limit < 1 << 20 else self.draw() % limit

    def fraction(self) -> float:
        return (self.draw() >> 10) / (1 << 53)

    def mover(self) -> int:
        return self.state[AT_MOVER]

    def account(self, result: int, moves: int) -> int:
        """After any call of the game. Fuel is for the worst case, which is the further off the longer the code is."""
        fuel = float(TANK - self.workspace[FUEL])
        looping = max(fuel - PLAIN_MOVE_FUEL * moves, 0.0)
        self.work += CALL_WORK + int(1.3 * sqrt(fuel * moves) + 0.01 * fuel + 0.125 * looping)
        self.workspace[FUEL] = TANK
        if result == LOG_FULL or result == INTERRUPTED:  # noqa: SIM109
            self.halt = result
        return result

    def listen(self) -> None:
        """Gives signal handlers a turn, as the game does when it runs out of fuel."""
        self.workspace[FUEL] = 0
        if self.list_moves(self.state, self.workspace, self.listed, 0) == INTERRUPTED:
            self.halt = INTERRUPTED
        self.workspace[FUEL] = TANK

    def list_legal(self) -> int:
        """Fills `listed`, and gives the count, which is below zero at a fault."""
        count = self.account(self.list_moves(self.state, self.workspace, self.listed, self.list_room), 1)
        if count > self.list_room:
            self.halt = LIST_FULL
            return -1
        self.work += LISTED_WORK * count
        return count

    def play(self, moves: list[int], at: int) -> bool:
        """Plays the listed move that begins there. False at a fault."""
        for word in range(1, self.width):
            self.move[word - 1] = moves[at + word]
        return self.account(self.play_move(self.state, self.workspace, self.move), 1) >= 0

    def by_weight(self, moves: list[int], start: int, count: int) -> int:
        total = 0
        for index in range(count):
            total += moves[start + index * self.width]
        point, index = self.below(total), -1
        while point >= 0:
            index += 1
            point -= moves[start + index * self.width]
        return index

    def move_hash(self, hash: int, moves: list[int], at: int) -> int:
        action = moves[at + 1]
        hash += action << 20
        for word in range(self.actions[action].arity):
            hash = hash * 0x1B03738712FAD5C9 + moves[at + 2 + word] & MASK
        return mix(action, hash & MASK)

    def menu(self, count: int) -> int:
        """A hash of the listed moves."""
        hash = 0
        for index in range(count):
            hash = self.move_hash(hash, self.listed, index * self.width)
        return hash | 1

    def sight(self, viewer: int) -> int:
        """A hash of all that a player sees of the state."""
        state = self.state
        stop = self.stops[state[AT_STEP]]
        hash = mix(stop.look, state[stop.me_at])
        for index in range(self.first_part[viewer], self.first_part[viewer + 1]):
            part, size = self.parts[index], 0
            end = part.at + (1 + state[part.at] * part.words if part.how == ITEMS else part.words)
            for at in range(part.at, end):
                word = state[at]
                if part.how == SET_SIZE:
                    size += ones(word)
                elif part.how == BAG_SIZE:
                    size += (word & 0xFFFF) + (word >> 16 & 0xFFFF) + (word >> 32 & 0xFFFF) + (word >> 48 & 0xFFFF)
                else:
                    hash = mix(hash, word)
            hash = mix(hash, size)
            self.work += 2 * (1 + end - part.at)
        return hash | 1

    def load(self, worlds: list[int], start: int) -> bool:
        turns = worlds[start + AT_LOGGED]
        if self.logs and turns > self.workspace[LOG_ROOM]:
            self.halt = LOG_FULL
            return False
        copy(self.state, 0, worlds, start, self.size)
        if self.logs:
            copy(self.log, 0, worlds, start + self.size, turns * self.logs)
        self.work += self.size // 4
        return True

    def keep_world(self) -> bool:
        """Adds the state to the worlds, if there is room."""
        start, logged = self.world_starts[self.world_count], self.state[AT_LOGGED] * self.logs
        if start + self.size + logged > self.world_room:
            if not self.world_count:
                self.halt = WORLDS_FULL
            return False
        copy(self.worlds, start, self.state, 0, self.size)
        if logged:
            copy(self.worlds, start + self.size, self.log, 0, logged)
        self.world_count += 1
        self.world_starts[self.world_count] = start + self.size + logged
        return True

    def follow(self, moves: list[int], count: int) -> int:
        """Plays those moves in the only world. Gives 0, and changes nothing, unless all are legal."""
        if not self.load(self.worlds, 0):
            return 0
        for number in range(count):
            wanted, found = self.move_hash(0, moves, number * self.width), -1
            for index in range(self.list_legal()):
                if self.move_hash(0, self.listed, index * self.width) == wanted:
                    found = index
                    break
            if found < 0 or not self.play(self.listed, found * self.width):
                return 0
        self.world_count = 0
        return 1 if self.keep_world() else 0
