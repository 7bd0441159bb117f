name: Hex, with its own search
players: [black, white]
board: {grid: hex, size: [11, 11]}
components: {pieces: [stone]}
define:
  along(c): c.row if me == black else c.column
  joined: |
    let seen = set(c for c in mine if along(c) == 1)
    while true:
      let more = around(seen) & mine - seen
      if not more:
        break
      seen |= more
    return any(along(c) == 11 for c in seen)
actions:
  place:
    with: to in cells if not to.piece
    do: put(stone(me), to)
turn:
  - choose: place
end:
  - {when: joined, winner: me}
