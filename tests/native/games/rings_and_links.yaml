name: Steps that go round
players: [red, blue]
board: {grid: polar, size: [12, 7], hub: eye}
components: {pieces: [pawn]}
state:
  heading: {type: direction, start: inward}
  reach: {type: set of cell}
  wanted: {type: 1..4, start: 2}
actions:
  drop:
    with: to in empty if not around(to) & theirs
    do: put(pawn(me), to)
  glide:
    with: from in mine, d in directions, to in slide(from, d, empty) & edge(heading) | step(from, d) & empty
    do: |
      move(from, to)
      heading = opposite(d)
      reach = slide(mine, {heading, clockwise}, cells - theirs) | flood(to, empty & reach | to)
      wanted = 1 + count(reach) % 4
  rest: {}
turn:
  - choose: [drop, glide, rest]
end:
  - {when: "line(mine, 3) and line(theirs, wanted, heading)", winner: me}
  - {when: turns == 50, winner: draw}
