"""Guesses which moves are best, and which are *loud*, from what like moves have done in the same search.

A move is loud if it takes pieces off the board, and adds no more than it takes: a capture or a promotion. Moves are of
one *kind* if they have the same side and action, and the cells that they name hold the same pieces.
"""

from gamedef.bots.search.kernel.evaluation import Evaluation
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct, copy

KINDS, NAMES = 1 << 11, 1 << 14  # how many of each the hashes tell apart
ORDER, NAME, KIND, ROW = range(4)  # an entry for a move: these three numbers, then its row
FIRST, LOUD, KILLER = 1 << 50, 1 << 45, 1 << 40  # orders, of which a higher is tried sooner
MAX_SORTED = 16  # later moves are tried as they come
TRIALS = 2  # a kind counts as loud until this many of its moves have been tried
ENTRY_WORK = 14


class MoveKind(Struct):
    tried: int
    loud: int
    gain: float  # the worth of the pieces that its moves won, in all


class MoveOrder(Struct):
    rules: SearchRules
    evaluation: Evaluation
    cell_fields: list[int]  # by action: a bit for each field that is a cell
    kinds: list[MoveKind]
    history: list[int]  # by a move's name: how much it has refuted
    stack: list[int]
    forced: int  # after `push`: whether every move is sure to be loud

    def push(self, count: int, side: int, first: int, killer: int, loud_only: bool, start: int) -> int:
        """Stacks entries for the listed moves, and returns their number. `first` and `killer` are names."""
        rules, evaluation, at, sure = self.rules, self.evaluation, start, 0
        evaluation.survey()
        for index in range(count):
            row = index * rules.width
            action, stake = rules.listed[row + 1], 0.0
            hash = 2 * action + side
            for field in range(min(rules.actions[action].arity, 8)):
                if self.cell_fields[action] >> field & 1:
                    piece = evaluation.cells[rules.listed[row + 2 + field]].piece
                    hash = hash * 37 + piece + 11
                    if piece and evaluation.pieces[piece - 1].side == side:
                        stake += evaluation.pieces[piece - 1].worth
            kind = self.kinds[hash & KINDS - 1]
            sure += kind.tried > 0 and kind.loud == kind.tried
            if loud_only and kind.tried >= TRIALS and not kind.loud:
                continue
            name = rules.move_hash(side, rules.listed, row) & NAMES - 1 | NAMES
            order = self.history[name - NAMES]
            if name == first:
                order = FIRST
            elif 2 * kind.loud > kind.tried:
                order = LOUD + int((kind.gain / kind.tried - stake / 16) * (-1e6 if side else 1e6))
            elif name == killer:
                order = KILLER
            self.stack[at + ORDER], self.stack[at + NAME], self.stack[at + KIND] = order, name, hash & KINDS - 1
            copy(self.stack, at + ROW, rules.listed, row, rules.width)
            at += ROW + rules.width
        self.forced = sure == count
        rules.work += ENTRY_WORK * count
        return (at - start) // (ROW + rules.width)

    def bring_forward(self, start: int, index: int, count: int) -> int:
        """Swaps the best of the entries from `index` on into that place, and returns where it is."""
        stack, size = self.stack, ROW + self.rules.width
        at = start + index * size
        if index < MAX_SORTED:
            best = at
            for later in range(index + 1, count):
                if stack[start + later * size + ORDER] > stack[best + ORDER]:
                    best = start + later * size
            self.swap(at, best)
            self.rules.work += count - index
        return at

    def swap(self, one: int, other: int) -> None:
        stack = self.stack
        for field in range(ROW + self.rules.width):
            stack[one + field], stack[other + field] = stack[other + field], stack[one + field]

    def count_pieces(self, counts: int) -> None:
        """Writes the number of each piece to the stack."""
        for piece in range(self.evaluation.piece_count):
            self.stack[counts + piece] = self.evaluation.count(piece)

    def was_loud(self, entry: int, counts: int) -> bool:
        """Of the move just played, given the counts before it. Its kind learns from the answer."""
        evaluation, kind, taken, added = self.evaluation, self.kinds[self.stack[entry + KIND]], 0, 0
        for piece in range(evaluation.piece_count):
            change = evaluation.count(piece) - self.stack[counts + piece]
            if change:
                kind.gain += change * evaluation.pieces[piece].worth
                taken, added = taken + max(-change, 0), added + max(change, 0)
        loud = taken > 0 and taken >= added
        kind.tried += 1
        kind.loud += loud
        self.rules.work += 2 * evaluation.piece_count
        return loud

    def reward(self, entry: int, amount: int) -> None:
        self.history[self.stack[entry + NAME] - NAMES] += amount
