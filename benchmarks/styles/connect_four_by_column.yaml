name: Connect four, by column number
players: [red, yellow]
board: {grid: square, size: [7, 6]}
components: {pieces: [disc]}
actions:
  drop:
    with: n in 1..7 if column(n) & empty
    do: put(disc(me), first(column(n) & empty))
turn:
  - choose: drop
end:
  - when: line(mine, 4)
    winner: me
  - {when: full, winner: draw}
