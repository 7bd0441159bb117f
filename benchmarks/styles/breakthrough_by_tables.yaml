name: Breakthrough, with tables and filters
players: [white, black]
board: {grid: square, size: [8, 8]}
components: {pieces: [pawn]}
tables:
  ahead: {white: north, black: south}
  ways: {white: [northwest, north, northeast], black: [southwest, south, southeast]}
  goal: {white: 8, black: 1}
actions:
  advance:
    with: from in mine, d in ways[me]
    when:
      - step(from, d) != none
      - step(from, d).owner != me
      - d != ahead[me] or step(from, d).piece == none
    do: move(from, step(from, d))
setup:
  - do: |
      put(pawn(white), row(1) | row(2))
      put(pawn(black), row(7) | row(8))
turn:
  - choose: advance
end:
  - when: any(c.row == goal[me] for c in mine) or count(theirs) == 0
    winner: me
