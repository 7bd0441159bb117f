# quick, stepping: a slide, turned round to filter all cells at once, forks at the hub and so is no ray
board: {grid: polar, size: [7, 3], hub: centre}
components: {pieces: [pawn]}
state: {goal: {type: cell, start: centre}, open: set of cell}
actions:
  go:
    with: to in empty - centre
    do: |
      put(pawn(me), to)
      open = set(c for c in cells if goal in slide(c, inward, centre | mine))
end: [{when: turns == 9, winner: draw}]
