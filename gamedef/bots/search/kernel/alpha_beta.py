"""Alpha-beta search, for games of two sides without chance or secrets. It deepens one move at a time.

A score is for the side that is to move, which may move several times running. Past its depth, the search follows only
loud moves (see `move_order`), and the moves of a side that is *pressed*: that has far fewer moves than it had before.
"""

from gamedef.bots.search.kernel.evaluation import Evaluation
from gamedef.bots.search.kernel.move_order import NAME, ORDER, ROW, MoveOrder
from gamedef.bots.search.kernel.rules import SearchRules, clamp, mix
from gamedef.bots.search.kernel.subset import Struct, copy
from gamedef.native.abi import OVER

UNIT = 1_000.0  # the score of an evaluation of 1
MAX_PLIES, MAX_DEPTH = 96, 64
PLY_SCORE = 256  # what a win loses by each move of delay. It is more than any noise
WIN = 1 << 22
DECIDED = WIN - PLY_SCORE * (MAX_PLIES + 1)  # any higher score is a proved win
INFINITE = 2 * WIN
FAULTY = -2 * INFINITE  # the score, for either side, of a move that leads straight to a fault
DRAW_DISLIKE = 30  # so that the searching side plays on in a level position
LOUD_PLIES, FORCED_PLIES = 8, 3  # how far past its depth the search follows loud moves, and other forced ones
SHORT_CHOICE = 8  # a turn is played to its end if each of its moves has at most this many options
AT_LEAST, AT_MOST = 1, 2  # bounds in the table. An exact score has both
NODE_WORK, PROBE_WORK = 30, 60


class Mobility(Struct):
    moves: int  # at the start of a side's latest turn in which it was not pressed
    usual: int  # the most that it has had lately


class Ply(Struct):
    side: int
    killer: int  # the name of the latest quiet move that refuted its position


class AlphaBeta(Struct):
    entry_points = ("start", "run")

    rules: SearchRules
    evaluation: Evaluation
    order: MoveOrder
    stack: list[int]  # for each ply: its state, its number of each piece, and its moves' entries
    capacity: int
    plies: list[Ply]
    mobility: list[Mobility]  # by ply and side
    keyed: list[int]  # the parts of a state that the rules read
    keyed_count: int
    table: list[int]  # pairs of a key and what is known of that state
    table_mask: int
    salt: int  # for keys, so that a new search ignores an earlier one's table

    root: int  # where the root's entries start. The first is the best so far
    root_count: int
    depth: int  # of the current iteration
    next: int  # the root's move that it has come to
    score: int  # of the best move, with its noise
    work_limit: int

    def start(self, noise: int) -> int:
        """Begins a search of the first world. Returns its number of moves, or 0 if it cannot be searched."""
        return self.begin(noise) if self.rules.load(self.rules.worlds, 0) else 0

    def begin(self, noise: int) -> int:
        """As `start`, for the current state. Each move gets a random bonus of up to `noise`."""
        rules, order, size = self.rules, self.order, ROW + self.rules.width
        self.root = rules.size + self.evaluation.piece_count
        count = 0 if rules.mover() == OVER else rules.list_legal()
        if count <= 0 or self.root + count * size > self.capacity:
            return 0
        side = self.evaluation.sides[rules.mover()]
        self.plies[0].side, self.salt = side, rules.random_bits()
        self.depth, self.next, self.score = 1, 0, FAULTY
        self.save(0)
        self.root_count = order.push(count, side, 0, 0, False, self.root)
        for index in range(count):
            self.stack[self.root + index * size + ORDER] = rules.random_below(noise + 1)
            order.swap(self.root + index * size, self.root + rules.random_below(index + 1) * size)
        replies = 0
        for index in range(min(count, 2)):
            if self.play(0, self.root + index * size) and rules.mover() != OVER:  # noqa: SIM102
                if self.evaluation.sides[rules.mover()] != side:
                    replies = max(replies, rules.list_legal())
        own, other = self.mobility[side], self.mobility[1 - side]
        own.moves, own.usual, other.moves, other.usual = count, count, replies if replies else count, replies
        return count

    def run(self, work: int, depth: int) -> int:
        """Searches on, up to that total of work and that depth. Returns 1 if more of either would be of no use."""
        size, side = ROW + self.rules.width, self.plies[0].side
        self.work_limit = work
        while self.depth <= depth:
            entry = self.root + self.next * size
            noise = self.stack[entry + ORDER]
            alpha = max(self.score - noise, -INFINITE) if self.next else -INFINITE
            score = FAULTY
            if self.play(0, entry):
                late = 0 if self.order.was_loud(entry, self.rules.size) else self.next
                free = self.root + self.root_count * size
                score = self.try_move(side, 0, entry, self.next, late // 2, self.depth, alpha, INFINITE, 0, free)
            if self.is_stopped():
                return 0
            if not self.next or score > alpha:
                self.score = score + noise
                for index in range(self.next):
                    self.order.swap(entry - index * size, entry - (index + 1) * size)
            self.next += 1
            if self.next == self.root_count:
                self.depth, self.next = self.depth + 1, 0
                if self.depth > MAX_DEPTH or max(self.score, -self.score) > WIN - PLY_SCORE * self.depth:
                    return 1
        return 0

    def is_stopped(self) -> bool:
        return self.rules.work > self.work_limit or self.rules.halt != 0

    def save(self, saved: int) -> None:
        copy(self.stack, saved, self.rules.state, 0, self.rules.size)
        self.order.count_pieces(saved + self.rules.size)

    def play(self, saved: int, entry: int) -> bool:
        rules = self.rules
        copy(rules.state, 0, self.stack, saved, rules.size)
        rules.work += rules.size // 4
        return rules.play(self.stack, entry + ROW)

    def try_move(
        self,
        side: int,
        saved: int,
        entry: int,
        index: int,
        late: int,
        depth: int,
        alpha: int,
        beta: int,
        ply: int,
        free: int,
    ) -> int:
        """Scores the move just played. One after the first has to earn a full search, and more so if it is `late`."""
        if index and depth > 0:
            cut = 0 if depth < 2 or late < 3 else 1 + (late >= 8 and depth > 3) + (late >= 16 and depth > 5)
            if cut:
                score = self.after_move(side, depth - 1 - cut, alpha, alpha + 1, ply + 1, free)
                if score <= alpha or not self.play(saved, entry):
                    return score
            if alpha + 1 < beta:
                score = self.after_move(side, depth - 1, alpha, alpha + 1, ply + 1, free)
                if score <= alpha or score >= beta or not self.play(saved, entry):
                    return score
        return self.after_move(side, depth - 1, alpha, beta, ply + 1, free)

    def after_move(self, side: int, depth: int, alpha: int, beta: int, ply: int, free: int) -> int:
        """The score of the current state for the side that has just moved."""
        evaluation, mover = self.evaluation, self.rules.mover()
        if mover == OVER:
            lead = -evaluation.lead() if side else evaluation.lead()
            if evaluation.payoff_scale:
                return to_score(lead / evaluation.payoff_scale)
            if lead:
                return WIN - PLY_SCORE * ply if lead > 0 else PLY_SCORE * ply - WIN
            return -DRAW_DISLIKE if side == self.plies[0].side else DRAW_DISLIKE
        if evaluation.sides[mover] == side:
            return self.search(side, depth, alpha, beta, ply, free)
        score = self.search(1 - side, depth, -beta, -alpha, ply, free)
        return FAULTY if score == FAULTY else -score

    def judge(self, position: float, side: int, ply: int) -> int:
        evaluation = self.evaluation
        value = position + evaluation.mobility(0, self.mobility[2 * ply].moves)
        value += evaluation.mobility(1, self.mobility[2 * ply + 1].moves)
        return to_score(-value if side else value)

    def search(self, side: int, depth: int, alpha: int, beta: int, ply: int, free: int) -> int:
        rules, order, here = self.rules, self.order, self.plies[ply]
        if self.is_stopped():
            return 0
        rules.work += NODE_WORK
        here.side, new_turn = side, side != self.plies[ply - 1].side
        for at in range(2 * ply, 2 * ply + 2):
            self.mobility[at].moves, self.mobility[at].usual = self.mobility[at - 2].moves, self.mobility[at - 2].usual

        key, first, position = 0, 0, 0.0
        if depth > 0:
            key = self.key()
            known = self.recall(key)
            first, score = known >> 10 & 0xFFFF, shifted((known >> 26) - INFINITE, -ply)
            if known >> 2 & 0xFF >= depth and (
                known & AT_LEAST and score >= beta or known & AT_MOST and score <= alpha
            ):
                return score
        else:
            # Listing the moves costs the most, so it is skipped if their number could hardly matter.
            position = self.evaluation.position()
            doubt = to_score(self.evaluation.mobility(side, 1))
            score = self.judge(position, side, ply) - max(doubt, -doubt)
            if new_turn and score >= beta:
                return score

        count = rules.list_legal()
        if count <= 0:
            return FAULTY
        pressed = new_turn and self.note_moves(self.mobility[2 * ply + side], count)
        start = free + rules.size + self.evaluation.piece_count
        if ply == MAX_PLIES or depth < -LOUD_PLIES or start + count * (ROW + rules.width) > self.capacity:
            return self.judge(self.evaluation.position(), side, ply)
        best, may_stand = FAULTY, False
        if depth <= 0:
            may_stand = depth <= -FORCED_PLIES or not pressed and (new_turn or count > SHORT_CHOICE)
        elif (pressed or count == 1) and ply + depth < self.depth + self.depth // 2:
            depth += 1
        count = order.push(count, side, first, here.killer, may_stand, start)
        if may_stand and not order.forced:
            best = self.judge(position, side, ply)
            if best >= beta or not count:
                return best

        self.save(free)
        end, floor, chosen = start + count * (ROW + rules.width), max(alpha, best), first
        for index in range(count):
            entry = order.bring_forward(start, index, count)
            if not self.play(free, entry):
                continue
            loud = order.was_loud(entry, free + rules.size)
            if may_stand and not loud and best != FAULTY and rules.mover() != OVER:
                continue
            score = self.try_move(
                side, free, entry, index, 0 if loud or pressed else index, depth, floor, beta, ply, end
            )
            if self.is_stopped():
                return 0
            best = max(best, score)
            if score > floor:
                floor, chosen = score, self.stack[entry + NAME]
            if depth > 0 and not loud:
                order.reward(entry, depth * depth if score >= beta else -depth)
                here.killer = chosen if score >= beta else here.killer
            if score >= beta:
                break
        if key and best != FAULTY:
            bounds = (AT_LEAST if best > alpha else 0) | (AT_MOST if best < beta else 0)
            self.remember(key, shifted(best, ply) + INFINITE << 26 | chosen << 10 | depth << 2 | bounds)
        return best

    def note_moves(self, mobility: Mobility, count: int) -> bool:
        """Records a side's number of moves as its turn starts, and returns whether it is pressed."""
        pressed = 4 * count <= mobility.usual
        mobility.usual = max(count, mobility.usual * 3 // 4)
        if not pressed:
            mobility.moves = count
        return pressed

    def key(self) -> int:
        hash, state = self.salt, self.rules.state
        for at in range(self.keyed_count):
            hash = mix(hash, state[self.keyed[at]])
        self.rules.work += PROBE_WORK + 3 * self.keyed_count
        return mix(hash, 0) | 1

    def recall(self, key: int) -> int:
        """From the highest bits down: a score, the name of the best move, the depth and the bounds. 0 if unknown."""
        at = 2 * (key >> 8 & self.table_mask)
        return self.table[at + 1] if self.table[at] == key else 0

    def remember(self, key: int, known: int) -> None:
        at = 2 * (key >> 8 & self.table_mask)
        self.table[at], self.table[at + 1] = key, known


def to_score(value: float) -> int:
    return int(clamp(UNIT * value, -0.9 * DECIDED, 0.9 * DECIDED))


def shifted(score: int, plies: int) -> int:
    """A proved result's score, as if it came that many moves sooner."""
    if score > DECIDED:
        return score + PLY_SCORE * plies
    return score - PLY_SCORE * plies if score < -DECIDED else score
