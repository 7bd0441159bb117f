name: Tic-tac-toe, with a table of lines
players: [x, o]
board: {grid: square, size: [3, 3]}
components: {pieces: [mark]}
tables:
  lines: {1: a1..c1, 2: a2..c2, 3: a3..c3, 4: a1..a3, 5: b1..b3, 6: c1..c3, 7: [a1, b2, c3], 8: [a3, b2, c1]}
define:
  won(p): any(all(c.owner == p for c in lines[n]) for n in lines)
actions:
  mark:
    with: c in cells
    when: c.piece == none
    do: put(mark(me), c)
turn:
  - choose: mark
end:
  - {when: won(me), winner: me}
  - {when: count(occupied) == 9, winner: draw}
