name: Tic-tac-toe
about: >
  Take turns to mark an empty cell. The first to fill a whole row, column or diagonal wins,
  and a full board with no such line is a draw.
players: [cross, nought]
options:
  size: {default: 3, range: 2..9, about: The cells along each side of the board.}

board: {grid: square, size: [size, size]}
components: {pieces: [mark]}

actions:
  place: {with: to in empty, do: "put(mark(me), to)", about: Mark an empty cell.}

turn: [{choose: place}]

end:
  - {name: a line, when: "line(mine, size)", winner: me}
  - {name: board full, when: full, winner: draw}

display:
  looks:
    cross: {glyph: cross, color: red}
    nought: {glyph: ring, color: blue}
