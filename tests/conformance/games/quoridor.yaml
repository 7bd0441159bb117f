name: Quoridor
players: [south_side, north_side]
options: {n: 5, walls: 3}
board: {grid: square, size: [n, n]}
types: {way: [h, v]}
components: {pieces: [pawn]}
tables:
  goal: {south_side: row(n), north_side: row(1)}
state:
  left: {type: 0..walls, per: player, start: walls}
  flat: set of cell
  upright: set of cell
define:
  no_north: flat | step(flat, east)
  no_east: upright | step(upright, north)
  go(x, d): |
    if d == north:
      return step(x - no_north, north)
    elif d == south:
      return step(x, south) - no_north
    elif d == east:
      return step(x - no_east, east)
    else:
      return step(x, west) - no_east
  reaches(p): |
    let seen = holding(p)
    while not seen & goal[p]:
      let more = seen | union(go(seen, d) for d in orthogonal)
      if more == seen:
        return false
      seen = more
    return true
  targets: |
    let found = {}
    for d in orthogonal:
      let near = go(mine, d)
      if near & empty:
        found |= near
      elif near:
        if go(near, d):
          found |= go(near, d)
        else:
          for e in orthogonal - d - opposite(d):
            found |= go(near, e)
    return found
setup:
  - do:
      - put(pawn(south_side), cell((n + 1) // 2, 1))
      - put(pawn(north_side), cell((n + 1) // 2, n))
actions:
  walk:
    with: to in targets
    do: move(first(mine), to)
  wall:
    with: c in cells - edge(north) - edge(east), w in way
    when:
      - left[me] > 0
      - c not in flat | upright
      - not ({step(c, east), step(c, west)} & flat if w == h else {step(c, north), step(c, south)} & upright)
    do: |
      left[me] -= 1
      if w == h:
        flat += c
      else:
        upright += c
    ensure: all(reaches(p) for p in players)
turn: [{choose: [walk, wall]}]
end:
  - when: mine & goal[me]
    winner: me
  - {when: turns >= 4 * n * n, winner: draw}
