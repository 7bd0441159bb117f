"""A game as the search sees it: a current state, the compiled game's functions, random numbers and a count of work.

States and moves are rows of int64s, laid out as `native.abi` describes, and all sizes and offsets count int64s. A move
is given as a list and the offset `at` of its row: its weight, its action's index, then its parameters.
"""

from math import sqrt

from gamedef.bots.search.kernel.subset import CFunction, Struct, copy, popcount
from gamedef.native.abi import CHANCE, LOGGED, MOVER, STEP, Status, Workspace

AT_STEP, AT_MOVER, AT_LOGGED = STEP // 8, MOVER // 8, LOGGED // 8
RANDOM, RETURNS, MOVES, UNFINISHED, FUEL, LOG_CAPACITY, TRACED = (
    getattr(Workspace, name).offset // 8
    for name in ("random", "returns", "moves", "unfinished", "fuel", "log_capacity", "traced")
)
LOG_FULL, INTERRUPTED = int(Status.LOG_FULL), int(Status.INTERRUPTED)
LIST_FULL, WORLDS_FULL = -101, -102  # the caller enlarges that list, and starts again
SCALAR, SET, BAG, LIST, SET_SIZE, BAG_SIZE = range(6)  # the forms of a `ViewField`
SEEN_BY_ALL, SEEN_BY_ME, SEEN_BY_NOBODY = -1, -2, -3  # any other `seen_by` is the number of an expression
SIGHT_BITS = 32  # that are used of each int64 of `SearchRules.sight`
MASK = (1 << 63) - 1
CALL_FUEL = 1 << 26  # a call of the game that uses more fuel than this starts to poll for signals
# Work is a repeatable measure of time, in units of about a nanosecond. Each `_WORK` is the price of one operation.
CALL_WORK, LISTED_WORK = 12, 3
PLAIN_MOVE_FUEL = 250_000  # any more fuel than this for one move is assumed to be spent in long loops


def mix(hash: int, value: int) -> int:
    hash = (hash + value + (value >> 32) * 0x2545F4914F6CDD1D + 1) * 0x5851F42D4C957F2D & MASK
    return hash ^ hash >> 29


def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


class ViewField(Struct):
    """A value in the state that a player sees, or of which they see the size."""

    form: int
    at: int
    size: int  # of the value, or for a LIST, of each item
    type_id: int  # of the value or its items, as in `FieldInfo`: 0 if no parameter has that type
    low: int  # the item that a set's first bit, or a bag's first count, stands for
    is_number: int
    owner: int  # the seat that the entry is kept for, or -1
    # The field applies only while these bits of `SearchRules.sight[sight_at]` have that value.
    sight_at: int
    sight_mask: int
    sight_value: int


class ChangingEntry(Struct):
    """An entry of a variable whose audience changes in play."""

    seen_by: int
    entry: int  # counted from the variable's first


class FieldInfo(Struct):
    type_id: int  # equal for fields of the same type. A selection's size has 0
    seen_by: int


class StepInfo(Struct):
    apparent_step: int  # equal for steps that players cannot tell apart
    me_at: int  # where the state holds `me` at this step
    together: int


class ActionInfo(Struct):
    arity: int
    first_feature: int  # see `Policy.feature_of`
    feature_mask: int
    size_field: int  # where a move's row has the size of its selection, which the items follow. 0 if it has none
    first_field: int  # in `SearchRules.fields`


class SearchRules(Struct):
    entry_points = ("follow", "view_hash", "moves_hash")

    list_moves: CFunction
    play_move: CFunction
    run_playouts: CFunction
    find_audience: CFunction  # see `hosts.audiences`
    workspace: list[int]
    log: list[int]

    players: int
    size: int  # of a state
    width: int  # of a move
    logs: int  # how many hashes `repeats` adds to the log each turn
    returns_at: int
    picks_at: int  # where the state holds the number of pending picks
    actions: list[ActionInfo]
    steps: list[StepInfo]
    fields: list[FieldInfo]
    view_fields: list[ViewField]
    first_view_field: list[int]  # by seat, then the end of the last
    changing: list[ChangingEntry]
    changing_count: int
    sight_size: int

    state: list[int]
    spare: list[int]  # a copy of the state, for working out audiences, since a fault may spoil it
    sight: list[int]  # a bit for each changing entry: whether the viewer of `view_hash` sees it
    move: list[int]  # the move to play, without its weight
    listed: list[int]  # the legal moves, after `list_legal`
    list_capacity: int
    trace: list[int]  # the current simulation's moves, each with its mover in place of its weight
    worlds: list[int]  # states to start from, each followed by its log
    world_starts: list[int]  # by world, then the end of the last
    world_count: int
    world_capacity: int

    random: int
    work: int
    halt: int  # if not 0, a status that ends the current call from Python

    def random_bits(self) -> int:
        self.random = self.random + 0x1E3779B97F4A7C15 & MASK
        return mix(mix(0, self.random), 0)

    def random_below(self, limit: int) -> int:
        return (self.random_bits() >> 32) * limit >> 31 if limit < 1 << 20 else self.random_bits() % limit

    def random_fraction(self) -> float:
        return (self.random_bits() >> 10) / (1 << 53)

    def mover(self) -> int:
        return self.state[AT_MOVER]

    def me(self) -> int:
        """The seat for which the next move is made."""
        return self.state[self.steps[self.state[AT_STEP]].me_at]

    def charge(self, result: int, moves: int) -> int:
        """Counts the work of a call of the game. Fuel overestimates it, the more so the longer the game's code is."""
        fuel = float(CALL_FUEL - self.workspace[FUEL])
        looping = max(fuel - PLAIN_MOVE_FUEL * moves, 0.0)
        self.work += CALL_WORK + int(1.3 * sqrt(fuel * moves) + 0.01 * fuel + 0.125 * looping)
        self.workspace[FUEL] = CALL_FUEL
        if result == LOG_FULL or result == INTERRUPTED:  # noqa: SIM109
            self.halt = result
        return result

    def poll_signals(self) -> None:
        """Gives signal handlers a turn, as the game does when it runs out of fuel."""
        self.workspace[FUEL] = 0
        if self.list_moves(self.state, self.workspace, self.listed, 0) == INTERRUPTED:
            self.halt = INTERRUPTED
        self.workspace[FUEL] = CALL_FUEL

    def list_legal(self) -> int:
        """Fills `listed` with the legal moves, and returns their number, which is negative at a fault."""
        count = self.charge(self.list_moves(self.state, self.workspace, self.listed, self.list_capacity), 1)
        if count > self.list_capacity:
            self.halt = LIST_FULL
            return -1
        self.work += LISTED_WORK * count
        return count

    def play(self, moves: list[int], at: int) -> bool:
        """Plays a legal move in the current state. Returns False at a fault."""
        self.set_move(moves, at)
        return self.charge(self.play_move(self.state, self.workspace, self.move), 1) >= 0

    def set_move(self, moves: list[int], at: int) -> None:
        for field in range(1, self.width):
            self.move[field - 1] = moves[at + field]

    def draw_by_weight(self, moves: list[int], start: int, count: int) -> int:
        total = 0
        for index in range(count):
            total += moves[start + index * self.width]
        point, index = self.random_below(total), -1
        while point >= 0:
            index += 1
            point -= moves[start + index * self.width]
        return index

    def total_weight(self, count: int) -> int:
        """Of the listed moves. A player's each weigh 1."""
        if self.mover() != CHANCE:
            return count
        total = 0
        for index in range(count):
            total += self.listed[index * self.width]
        return total

    def arity(self, moves: list[int], at: int) -> int:
        return self.actions[moves[at + 1]].arity

    def field_info(self, moves: list[int], at: int, field: int) -> FieldInfo:
        return self.fields[self.actions[moves[at + 1]].first_field + field - 2]

    def move_hash(self, hash: int, moves: list[int], at: int) -> int:
        action = moves[at + 1]
        hash += action << 20
        for field in range(self.arity(moves, at)):
            hash = hash * 0x1B03738712FAD5C9 + moves[at + 2 + field] & MASK
        return mix(action, hash & MASK)

    def moves_hash(self, count: int) -> int:
        """A hash of the listed moves."""
        hash = 0
        for index in range(count):
            hash = self.move_hash(hash, self.listed, index * self.width)
        return hash | 1

    def computed_audience(self, seen_by: int, index: int) -> int:
        """The seats that an expression gives in `spare`, for an entry, or for `move` as made for the seat `index`."""
        seats = self.charge(self.find_audience(self.spare, self.workspace, seen_by, index, self.move), 1)
        if seats < 0:
            self.fill_spare()
        return max(seats, 0)

    def fill_spare(self) -> None:
        copy(self.spare, 0, self.state, 0, self.size)
        self.work += self.size // 4

    def move_audience(self, seen_by: int, moves: list[int], at: int) -> int:
        """A bit for each seat that sees a field of a move that is about to be played, if not all do."""
        me = self.me()
        if seen_by < 0:
            return 1 << me if seen_by == SEEN_BY_ME else 0
        self.set_move(moves, at)
        self.fill_spare()
        return self.computed_audience(seen_by, me) | (0 if self.mover() == CHANCE else 1 << me)

    def look(self, viewer: int) -> None:
        """Sets `sight` to what a player sees of the current state."""
        self.fill_spare()
        for at in range(self.sight_size):
            self.sight[at] = 0
        for index in range(self.changing_count):
            seats = self.computed_audience(self.changing[index].seen_by, self.changing[index].entry)
            self.sight[index // SIGHT_BITS] |= (seats >> viewer & 1) << index % SIGHT_BITS

    def applies(self, shown: ViewField) -> bool:
        return self.sight[shown.sight_at] & shown.sight_mask == shown.sight_value

    def view_hash(self, viewer: int) -> int:
        """A hash of all that a player sees of the state, given their `sight`."""
        state = self.state
        step = self.steps[state[AT_STEP]]
        hash = mix(step.apparent_step, state[step.me_at])
        for at in range(self.sight_size):
            hash = mix(hash, self.sight[at])
        for index in range(self.first_view_field[viewer], self.first_view_field[viewer + 1]):
            shown, size = self.view_fields[index], 0
            if shown.sight_mask and not self.applies(shown):
                continue
            end = shown.at + (1 + state[shown.at] * shown.size if shown.form == LIST else shown.size)
            for at in range(shown.at, end):
                limb = state[at]
                if shown.form == SET_SIZE:
                    size += popcount(limb)
                elif shown.form == BAG_SIZE:
                    size += (limb & 0xFFFF) + (limb >> 16 & 0xFFFF) + (limb >> 32 & 0xFFFF) + (limb >> 48 & 0xFFFF)
                else:
                    hash = mix(hash, limb)
            hash = mix(hash, size)
            self.work += 2 * (1 + end - shown.at)
        return hash | 1

    def load(self, worlds: list[int], start: int) -> bool:
        """Makes a world the current state. Returns False if the workspace cannot hold its log."""
        return self.load_parts(worlds, start, worlds, start + self.size)

    def load_parts(self, states: list[int], start: int, logs: list[int], log_start: int) -> bool:
        """As `load`, for a state whose log lies elsewhere."""
        turns = states[start + AT_LOGGED]
        if self.logs and turns > self.workspace[LOG_CAPACITY]:
            self.halt = LOG_FULL
            return False
        copy(self.state, 0, states, start, self.size)
        if self.logs:
            copy(self.log, 0, logs, log_start, turns * self.logs)
        self.work += self.size // 4
        return True

    def add_world(self) -> bool:
        """Adds the current state to the worlds. Returns False if they are full."""
        start, logged = self.world_starts[self.world_count], self.state[AT_LOGGED] * self.logs
        if start + self.size + logged > self.world_capacity:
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
        """Plays the moves in the first world. If any is illegal, it returns 0 and leaves the world as it was."""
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
        return 1 if self.add_world() else 0
