name: Hex
about: >
  Take turns to place a stone on an empty cell. Black wins by joining the top and the bottom of the board with a chain
  of touching stones, and white by joining the left and the right. A corner belongs to both its sides. There are no draws.
players: [black, white]
options:
  size: {default: 11, range: 2..19, about: The cells along each side of the board.}
  swap_rule: {default: false, about: "White may take over black's first stone, which makes the opening fair."}

board: {grid: hex, size: [size, size]}
components: {pieces: [stone]}
tables:
  near: {black: row(1), white: column(1)}
  far: {black: row(size), white: column(size)}

actions:
  place: {with: to in empty, do: "put(stone(me), to)", about: Place a stone on an empty cell.}
  swap:
    about: Replace black's first stone with a white one on the mirrored cell.
    with: first in theirs if swap_rule and turns == 2
    do: [clear(first), "put(stone(me), cell(first.row, first.column))"]

turn: [{choose: [place, swap]}]

end:
  - {name: sides joined, when: "flood(near[me], mine) & far[me]", winner: me}

display:
  goals: {top: black, bottom: black, left: white, right: white}
