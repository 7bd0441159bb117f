"""Judges a position of a game of two sides, from the first side's point of view, as a weighted sum of its features.

Each feature has two weights: one that always counts, and one that counts by the *stage*, which runs from -0.5 to 0.5
with the number of pieces on the board. After the state's features come two more: each side's number of moves.
"""

from math import sqrt

from gamedef.bots.search.kernel.features import Features
from gamedef.bots.search.kernel.rules import SearchRules, clamp
from gamedef.bots.search.kernel.subset import Struct, popcount

MAX_CHASED = 3  # pieces
CHASE_BONUS, CHASE_NEAR, CHASE_EDGE, CHASE_MOVES = 0.8, 0.08, 0.1, 0.05
FEATURE_WORK = 3


class CellInfo(Struct):
    x: float  # from the middle of the board, in cells
    y: float
    piece: int  # after `survey`: one more than the piece on it, or 0


class PieceInfo(Struct):
    side: int  # -1 for a neutral piece
    worth: float  # its mean weight


class Evaluation(Struct):
    rules: SearchRules
    features: Features
    weights: list[float]
    first_extra: int  # the feature for the first side's number of moves
    sides: list[int]  # by seat
    rival: int  # a seat of the second side. Seat 0 is of the first
    payoff_scale: float  # a usual difference between the sides' payoffs, or 0 if the game has none

    cells: list[CellInfo]
    cell_count: int
    pieces: list[PieceInfo]
    piece_count: int
    board_at: int
    limbs: int  # of a set of cells
    single: list[int]  # the set of cells that hold at most one piece
    fewest: int  # pieces on the board, in random games
    most: int
    chases: int  # whether a side that is down to its last pieces is hunted

    stage: float  # of the position last given to `position`
    first_count: int  # each side's pieces there
    second_count: int

    def count(self, piece: int) -> int:
        count, at = 0, self.board_at + piece * self.limbs
        for limb in range(self.limbs):
            count += popcount(self.rules.state[at + limb] & self.single[limb])
        return count

    def survey(self) -> None:
        """Notes which piece is on each cell."""
        for cell in range(self.cell_count):
            self.cells[cell].piece = 0
        for piece in range(self.piece_count):
            for limb in range(self.limbs):
                cells = self.rules.state[self.board_at + piece * self.limbs + limb]
                for _ in range(popcount(cells)):
                    self.cells[64 * limb + popcount((cells & -cells) - 1)].piece = piece + 1
                    cells &= cells - 1
        self.rules.work += self.cell_count + self.piece_count

    def count_pieces(self) -> int:
        """Sets the stage and each side's count, and returns the number of all pieces."""
        total, self.first_count, self.second_count = 0, 0, 0
        for piece in range(self.piece_count):
            count, side = self.count(piece), self.pieces[piece].side
            total += count
            self.first_count += count if side == 0 else 0
            self.second_count += count if side == 1 else 0
        self.stage = clamp((total - self.fewest + 0.5) / (self.most - self.fewest + 1), 0.0, 1.0) - 0.5
        return total

    def weight(self, feature: int) -> float:
        return self.weights[2 * feature] + self.stage * self.weights[2 * feature + 1]

    def position(self) -> float:
        """The value of the current state, apart from the numbers of moves."""
        features, value = self.features, 0.0
        self.count_pieces()
        for at in range(features.read(self.rules.state)):
            value += features.amounts[at] * self.weight(features.indexes[at])
        self.rules.work += FEATURE_WORK * (features.count + features.field_count + self.piece_count)
        if self.is_chased(0):
            return value - self.chase(0)
        return value + self.chase(1) if self.is_chased(1) else value

    def mobility(self, side: int, moves: int) -> float:
        """What it adds to the latest `position` that a side has that many moves."""
        weight = self.weight(self.first_extra + side)
        if self.is_chased(side):
            weight += -CHASE_MOVES if side else CHASE_MOVES
        return weight * sqrt(moves)

    def is_chased(self, side: int) -> bool:
        own = self.second_count if side else self.first_count
        return self.chases != 0 and own <= MAX_CHASED and 2 * own < self.first_count + self.second_count

    def chase(self, chased: int) -> float:
        """Rewards closing in on a side's last pieces, and driving them to the edge. Learning sees too few endings."""
        self.survey()
        value, targets = 0.0, 0
        for at in range(self.cell_count):
            target = self.cells[at]
            if target.piece and self.pieces[target.piece - 1].side == chased:
                targets += 1
                value += CHASE_EDGE * sqrt(target.x * target.x + target.y * target.y)
                value -= CHASE_NEAR * self.mean_distance(target, 1 - chased)
        self.rules.work += self.cell_count * (1 + targets)
        return (CHASE_BONUS + value) / max(targets, 1) / max(targets, 1)

    def mean_distance(self, target: CellInfo, side: int) -> float:
        total, count = 0.0, 0
        for at in range(self.cell_count):
            cell = self.cells[at]
            if cell.piece and self.pieces[cell.piece - 1].side == side:
                across, up = cell.x - target.x, cell.y - target.y
                total += sqrt(across * across + up * up)
                count += 1
        return total / max(count, 1)

    def lead(self) -> int:
        """By how much the first side's return exceeds the second's, in a game that is over."""
        rules = self.rules
        return rules.state[rules.returns_at] - rules.state[rules.returns_at + self.rival]
