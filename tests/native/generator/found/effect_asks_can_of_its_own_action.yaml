# quick, stepping: translating `can` translated the effect, which asked `can` again without end
board: {grid: square, size: [3, 3]}
components: {pieces: [pawn]}
define:
  again(p): can(go, p)
actions:
  go:
    with: to in empty if to.row != count(mine) % 4
    do: |
      put(pawn(me), to)
      if to.column == 1 and again(me) or not can(go, other):
        next = me
      put(pawn(other), step(to, north))
turn: [{choose: go, when: again(me)}]
end: [{when: turns == 7, winner: draw}]
