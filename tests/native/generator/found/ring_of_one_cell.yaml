# quick, stepping: the compiler hung in measuring a slide whose step leads back to the same cell
board: {grid: polar, size: [1, 4]}
components: {pieces: [pawn]}
state: {reached: set of cell}
actions:
  go:
    with: to in cells
    do: |
      put(pawn(me), to)
      reached = slide(mine, directions, cells - a2) | slide(theirs, clockwise, occupied) | slide(to, clockwise, mine)
