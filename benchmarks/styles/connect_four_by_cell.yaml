name: Connect four, by cell
players: [red, yellow]
board: {grid: square, size: [7, 6]}
components: {pieces: [disc]}
actions:
  drop:
    with: to in empty if to.row == 1 or step(to, south).piece
    do: put(disc(me), to)
turn:
  - choose: drop
end:
  - when: line(holding(me), 4)
    winner: me
  - {when: not empty, winner: draw}
