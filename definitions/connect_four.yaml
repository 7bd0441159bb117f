name: Connect Four
about: Take turns to drop discs into an upright frame, and be the first to make a line of your own.
players: [red, yellow]

rules:
  Goal: >
    Get {in_a_row} of your discs next to each other in a straight line: across, up or diagonally.
    {"This frame is too small for such a line, so every game is a draw." if in_a_row > max(columns, rows) else ""}
  Your turn: >
    The frame is {columns} wide and {rows} high, and starts empty. Red begins. Drop one disc into a column that is not
    full. It falls to the lowest empty cell, and stays there.
  Typing a move: Give the column's letter or its number, as in a or 1, or the cell where the disc lands, as in a1.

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
    about: Drop a disc into a column.
    asks: {to: "Into which column do you drop a disc?"}
    says: "{me} drops a disc, which lands on {to}."
    with: to in landings
    do: put(disc(me), to)

turn:
  - choose: drop

end:
  - name: a line
    about: The first player to make a line wins. A longer line counts too.
    says: "{winners} has {in_a_row} discs in a row."
    when: line(mine, in_a_row)
    winner: me
  - name: frame full
    about: If the frame fills up with no line, the game is a draw.
    says: The frame is full, and nobody has {in_a_row} in a row.
    when: full
    winner: draw

display:
  style: pits
  color: blue
  spellings:
    drop: "{to.column}"
