name: Breakthrough
about: March your pawns forward, and be the first to get one to the far side.
players: [white, black]

rules:
  Goal: Get one of your pawns to the far row. White heads up to row {rows}, and black heads down to row 1.
  Setting up: >
    The board has {rows} rows of {columns} cells. Each player's {2 * columns} pawns fill the two rows at their own end.
    White begins, and then you take turns.
  Your turn: >
    Move one of your pawns one cell forward, either straight or diagonally. Pawns never go sideways or back, and you may
    not pass.

    A straight step needs an empty cell. A diagonal step may go to an empty cell, or onto one of the other player's
    pawns, which is captured and leaves the game. You never have to capture.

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
    about: Step straight ahead to an empty cell, or diagonally ahead, where you may also capture.
    asks: {from: "Which pawn do you move?", to: "Where to?"}
    says: >
      {me} moves from {from} to {to}{", and captures a pawn" if to in theirs else ""}.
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
  - name: broke through
    about: You win as soon as one of your pawns reaches the far row.
    says: "{me}'s pawn has reached the far row, on {mine & goal[me]}."
    when: mine & goal[me]
    winner: me
  - name: all captured
    about: You also win if you capture the other player's last pawn. A draw is impossible.
    says: "{me} has captured all of {other}'s pawns, and still has {count(mine)}."
    when: not theirs
    winner: me

display:
  style: checkered
  won: union(holding(p) & goal[p] if holding(p) & goal[p] else holding(p) for p in winners)
