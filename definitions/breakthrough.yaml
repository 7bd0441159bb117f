name: Breakthrough
about: >
  Move one pawn a step forward, straight or diagonally, to an empty cell. A diagonal step may also capture.
  Reach the far row, or capture every pawn of the other player, to win. There are no draws.
players: [white, black]
options:
  columns: {default: 8, range: 2..16, about: The width of the board.}
  rows: {default: 8, range: 5..16, about: The height of the board.}

board: {grid: square, size: [columns, rows]}
components: {pieces: [pawn]}

tables:
  ahead: {white: north, black: south}
  aslant: {white: "{northwest, northeast}", black: "{southwest, southeast}"}
  goal: {white: row(rows), black: row(1)}

actions:
  move:
    about: Step straight ahead to an empty cell, or diagonally ahead to any cell that is not yours.
    with:
      - from in mine
      - to in (step(from, ahead[me]) & empty) | (step(from, aslant[me]) - mine)
    do: move(from, to)

setup:
  - do: |
      put(pawn(white), row(1) | row(2))
      put(pawn(black), row(rows) | row(rows - 1))

turn:
  - choose: move

end:
  - {name: broke through, when: "mine & goal[me]", winner: me}
  - {name: all captured, when: not theirs, winner: me}

display:
  style: checkered
