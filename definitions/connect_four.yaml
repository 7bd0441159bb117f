name: Connect Four
about: >
  Take turns to drop a disc into a column of the upright frame, where it falls to the lowest empty cell.
  The first to have four discs in a row, across, up or diagonally, wins. A full frame is a draw.
players: [red, yellow]
options:
  columns: {default: 7, range: 1..20, about: The width of the frame.}
  rows: {default: 6, range: 1..20, about: The height of the frame.}
  in_a_row: {default: 4, range: 2..8, about: The length of a winning line.}

board: {grid: square, size: [columns, rows]}
components: {pieces: [disc]}

define:
  landings: empty - step(empty, north)  # the empty cells that have no empty cell below

actions:
  drop:
    about: Drop a disc into a column, by naming the cell where it lands.
    with: to in landings
    do: put(disc(me), to)

turn:
  - choose: drop

end:
  - {name: a line, when: "line(mine, in_a_row)", winner: me}
  - {name: frame full, when: full, winner: draw}

display:
  style: pits
  color: blue
