name: Reversi, asking of each cell
players: [black, white]
board: {grid: square, size: [8, 8]}
components: {pieces: [disc]}
define:
  run(c, d): slide(c, d, theirs)
  flips(c): union(run(c, d) for d in directions if step(run(c, d), d) & mine)
actions:
  place:
    with: to in empty if flips(to)
    do: |
      for c in flips(to) | to:
        put(disc(me), c)
  pass:
    when: not can(place)
setup:
  - do: |
      put(disc(black), {d5, e4})
      put(disc(white), {d4, e5})
turn:
  - choose: [place, pass]
end:
  - when: not can(place, black) and not can(place, white)
    winner: best(count(holding(p)) for p in players)
