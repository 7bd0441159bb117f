name: Hex, flooding from an edge
players: [black, white]
board: {grid: hex, size: [11, 11]}
components: {pieces: [stone]}
define:
  home: row(1) if me == black else column(1)
  away: row(11) if me == black else column(11)
actions:
  place:
    with: to in empty
    do: put(stone(me), to)
turn:
  - choose: place
end:
  - when: flood(home, mine) & away
    winner: me
