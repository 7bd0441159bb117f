name: Shared cells, a log, and moves that are tried
players: [red, blue]
board:
  grid: square
  map: |
    . . - . P
    . H H . .
    . . . - .
    P . . . .
  legend:
    H: {name: hall}
    P: pit
  shared: hall | pit
components: {pieces: [pawn, lord, page], neutral: [rock]}
state:
  marks: {type: set of cell, per: player}
  visits: {type: 0..3, per: [player, cell], lasts: turn}
  trail: {type: list of cell, max: 3}
  lost: bag of piece
define:
  plain: cells - hall - pit
actions:
  drop:
    with: k in {pawn, lord, page}, to in cells if to not in plain or not to.piece
    when: count(to.pile) < 3
    do: |
      put(piece(k, me), to)
      visits[me, to] += 1
    ensure: count(holding(lord(me))) < 3
  walk:
    with: from in mine, p in from.pile if p.owner == me, to in around(from)
    do: |
      if to in plain:
        lost += to.pile
      move(from, to, p)
      trail = [from, to]
      if can(walk_on, to.owner if to in plain else me):
        marks[me] |= step(to, orthogonal)
  walk_on:
    with: from in mine & plain, to in slide(from, directions, empty)
    do: move(from, to)
    ensure: not line(mine, 3)
  wipe:
    with: d in directions
    when: count(occupied) > 6
    do: |
      clear(edge(d) | hall)
      put(rock, step(marks[me], d) & pit)
      marks[me] = {}
      lost = {}
  shove:
    when: a2.piece
    do: |
      lost += push(rock, [a2, a3, a4, b4])
      rotate([b1, c1, c2, b2])
turn:
  - choose: [drop, walk, walk_on, wipe, shove]
end:
  - {when: "repeats(marks, trail, lost) > 0", winner: nobody}
  - {when: repeats > 1 or turns == 60, winner: "best(count(flood(hall, holding(p) | hall)) for p in players)"}
