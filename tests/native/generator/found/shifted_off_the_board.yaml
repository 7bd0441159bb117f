# quick, odds: a shift that was worked out before play kept the bits that it moved past the last cell
board: {grid: square, size: [8, 8]}
state: {goal: {type: cell, start: h8}, open: {type: set of cell, start: cells}}
actions:
  go:
    with: from in open, to in around(from) & open if goal == to
    do: goal = from
