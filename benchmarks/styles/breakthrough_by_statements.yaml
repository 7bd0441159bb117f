name: Breakthrough, gathering targets in a loop
players: [white, black]
board: {grid: square, size: [8, 8]}
components: {pieces: [pawn]}
tables:
  fwd: {white: north, black: south}
define:
  targets(c): |
    let result = {}
    let ahead = step(c, fwd[me])
    if ahead in empty:
      result |= ahead
    for side in [east, west]:
      let d = step(ahead, side)
      if d and d.owner != me:
        result |= d
    return result
actions:
  move:
    with: from in cells if from.owner == me, to in targets(from)
    do: |
      if to.piece:
        take(to.piece, to)
      move(from, to)
setup:
  - do: ["put(pawn(white), a1..h2)", "put(pawn(black), a7..h8)"]
turn:
  - choose: move
end:
  - {when: "not step(last.to, fwd[me])", winner: me}
  - {when: "not can(move, other)", winner: me}
