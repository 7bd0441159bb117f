name: Breakthrough, by coordinates
players: [white, black]
board: {grid: square, size: [8, 8]}
components: {pieces: [pawn]}
define:
  forward: 1 if me == white else -1
actions:
  advance:
    with: from in cells, to in cells
    when:
      - from.owner == me
      - to.row == from.row + forward
      - abs(to.column - from.column) <= 1
      - not to.piece or to.owner == other and to.column != from.column
    do: |
      clear(from)
      put(pawn(me), to)
setup:
  - do: |
      for c in cells:
        if c.row <= 2:
          put(pawn(white), c)
        elif c.row >= 7:
          put(pawn(black), c)
turn:
  - choose: advance
end:
  - when: last.to.row in {1, 8} or not holding(other)
    winner: me
