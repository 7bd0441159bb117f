"""The stretch of the game in which samples may still change, and where each part of a sample lies in its row.

A row holds, in order:

- the sample's progress, which is how many checks it passes. Each move has three: the view, the legal moves, and the
  move itself;
- checkpoints. Each is a state, then the two totals below. The last is the state at the window's end;
- a guess for each slot. Each is a move's row, with the seat that it was made for in place of its weight, then the three
  figures below;
- the log that `repeats` reads.

Log probabilities are multiplied by LOG_SCALE, so that a row is all integers.
"""

from gamedef.bots.search.kernel.subset import Struct

LOG_SCALE = 1 << 24
# A checkpoint's totals: the log probability of the chance moves that were seen, and of those since the previous stage.
SEEN_TOTAL, NEW_TOTAL, TOTALS = range(3)
# A guess's figures: the log probability of the move, and of what was seen of it; and how many legal moves look like it.
MOVE_LOG, SEEN_LOG, LOOK_ALIKES, FIGURES = range(4)


class Window(Struct):
    first: int  # how many moves come before it
    length: int  # and before its end
    first_slot: int  # how many of each are hidden
    slots: int
    stride: int  # moves between checkpoints
    last: int  # the index of the last checkpoint
    checkpoint_size: int
    guess_size: int
    guesses_at: int
    log_at: int
    size: int  # of a row

    def move_of(self, checkpoint: int) -> int:
        return min(self.first + checkpoint * self.stride, self.length)

    def checkpoint_before(self, number: int) -> int:
        """The last checkpoint that at most `number` moves lead to."""
        return self.last if number >= self.length else (number - self.first) // self.stride

    def checkpoint_at(self, checkpoint: int) -> int:
        return 1 + checkpoint * self.checkpoint_size

    def guess_at(self, slot: int) -> int:
        return self.guesses_at + (slot - self.first_slot) * self.guess_size

    def fits(self, progress: int) -> bool:
        return progress == 3 * self.length + 2
