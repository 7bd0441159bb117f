name: Tic-tac-toe
about: Take turns to mark a cell, and be the first to fill a whole line.
players: [cross, nought]

rules:
  Goal: >
    Get {size} of your marks in a straight line: a whole row, a whole column, or a diagonal from corner to corner.
  Your turn: >
    The board has {size} rows of {size} cells, and starts empty. Cross begins, and then you take turns. Put your mark in
    any empty cell. You may not pass, and a mark never moves.

options:
  size: {default: 3, range: 2..9, about: The cells along each side of the board.}

board: {grid: square, size: [size, size]}
components: {pieces: [mark]}

actions:
  place:
    about: Mark an empty cell.
    asks: {to: "Which cell do you mark?"}
    says: "{me} marks {to}."
    with: to in empty
    do: put(mark(me), to)

turn: [{choose: place}]

end:
  - name: a line
    about: You win as soon as you fill a row, a column or a diagonal.
    says: >
      {me} has {size} marks {"along a row" if line(mine, size, east) else
      "down a column" if line(mine, size, north) else "from corner to corner"}.
    when: line(mine, size)
    winner: me
  - name: board full
    about: If the board fills up with no such line, the game is a draw.
    says: Every cell is marked, and nobody has {size} in a line.
    when: full
    winner: draw

display:
  looks:
    cross: {glyph: cross, color: red}
    nought: {glyph: ring, color: blue}
