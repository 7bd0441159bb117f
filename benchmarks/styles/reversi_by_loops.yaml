name: Reversi, with explicit loops
players: [black, white]
board: {grid: square, size: [8, 8]}
components: {pieces: [disc]}
state: {passes: 0..2}
define:
  captured(at, d): |
    let found = {}
    let c = step(at, d)
    while c.owner == other:
      found |= c
      c = step(c, d)
    if c.owner == me:
      return found
    return {}
actions:
  place:
    with: to in empty
    when: any(captured(to, d) for d in directions)
    do: |
      for d in directions:
        put(disc(me), captured(to, d))
      put(disc(me), to)
      passes = 0
  pass:
    when: not can(place)
    do: passes += 1
setup:
  - do: |
      put(disc(black), {d5, e4})
      put(disc(white), {d4, e5})
turn:
  - choose: [place, pass]
end:
  - when: passes == 2 or full
    winner: best(count(holding(p)) for p in players)
