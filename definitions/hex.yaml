name: Hex
about: Take turns to place a stone, and be the first to join your two sides of the board with a chain.
players: [black, white]

rules:
  Goal: >
    Join your two sides of the board with an unbroken chain of your stones. Black joins the bottom to the top, which is
    row 1 to row {size}. White joins the left to the right. The chain may wind as much as you like.
  The board: >
    The board has {size} rows of {size} six-sided cells, and starts empty. A cell touches the cells on its left and
    right, and the two nearest in the row above and in the row below. A corner belongs to both the sides that meet
    there.
  Your turn: >
    Black begins, and then you take turns. Put a stone on any empty cell. You may not pass.
    {"Apart from the swap, stones" if swap_rule else "Stones"} are never moved or captured.
  The swap: >
    {"Going first is an advantage. So white, on their first turn only, may swap instead of placing a stone. Black's
    stone comes off, and a white one goes on its mirror image, the cell with row and column exchanged: b1 becomes a2.
    Then it is black's turn." if swap_rule else ""}

options:
  size: {default: 11, range: 2..19, about: The cells along each side of the board.}
  swap_rule: {default: false, about: "White may take over black's first stone, which makes the opening fair."}

board: {grid: hex, size: [size, size]}
components: {pieces: [stone]}
tables:
  near: {black: row(1), white: column(1)}
  far: {black: row(size), white: column(size)}

actions:
  place:
    about: Place a stone on an empty cell.
    asks: {to: "Where do you put a stone?"}
    says: "{me} puts a stone on {to}."
    with: to in empty
    do: put(stone(me), to)
  swap:
    about: With the swap rule, replace black's first stone with a white one on the mirrored cell.
    asks: {first: "Which stone do you take over?"}
    says: "{me} swaps: {other}'s stone on {first} becomes {me}'s stone on {cell(first.row, first.column)}."
    with: first in theirs if swap_rule and turns == 2
    do: [clear(first), "put(stone(me), cell(first.row, first.column))"]

turn: [{choose: [place, swap]}]

end:
  - name: sides joined
    about: You win as soon as a chain of your stones joins your two sides. A draw is impossible.
    says: >
      {me} has a chain of stones from {"the bottom to the top" if me == black else "the left side to the right"}.
    when: flood(near[me], mine) & far[me]
    winner: me

display:
  goals: {top: black, bottom: black, left: white, right: white}
