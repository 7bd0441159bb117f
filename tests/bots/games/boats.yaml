name: Boats
about: Each side hides three boats of two cells, and they take turns to shoot.
players: [red, blue]
board: {grid: square, size: [6, 6]}
state:
  afloat: {type: set of cell, per: player, seen_by: nobody}
  hits: {type: set of cell, per: player}
  shots: {type: set of cell, per: player}
actions:
  moor:
    with: bow in cells, d in {north, east}
    when: step(bow, d) and not {bow, step(bow, d)} & afloat[me]
    seen_by: me
    do: afloat[me] |= {bow, step(bow, d)}
  shoot:
    with: at in cells - shots[me]
    do: |
      shots[me] |= at
      hits[me] |= afloat[other] & at
setup:
  - {by: players, times: 3, chance: moor}
turn:
  - choose: shoot
end:
  - {when: "count(hits[me]) == 6", winner: me}
