name: Connect four, by the lowest free row
players: [red, yellow]
options: {width: 7, height: 6}
board: {grid: square, size: [width, height]}
components: {pieces: [disc]}
define:
  landing(x): cell(x, min(c.row for c in empty if c.column == x))
actions:
  drop:
    with: x in 1..width
    when: not cell(x, height).piece
    do: put(disc(me), landing(x))
turn:
  - choose: drop
end:
  - when: any(line(mine, 4, d) for d in [north, east, northeast, southeast])
    winner: me
  - {when: not can(drop), winner: draw}
