name: Connect four, keeping each column's height
players: [red, yellow]
board: {grid: square, size: [7, 6]}
components: {pieces: [disc]}
state:
  height: {type: 0..6, per: 1..7}
define:
  run(from, d): count(slide(from, d, mine))
actions:
  drop:
    with: x in 1..7 if height[x] < 6
    do: |
      height[x] += 1
      put(disc(me), cell(x, height[x]))
turn:
  - choose: drop
end:
  - when: |
      any(run(cell(last.x, height[last.x]), d) + run(cell(last.x, height[last.x]), opposite(d)) >= 3 for d in {north, east, northeast, southeast})
    winner: me
  - {when: turns == 42, winner: draw}
