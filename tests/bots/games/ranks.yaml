name: Ranks
about: Each side hides its ranks. The higher rank wins a fight, and is then shown. Take the flag to win.
players: [south_side, north_side]
types: {army: [flag, scout, guard, chief]}
board: {grid: square, size: [4, 5]}
components: {pieces: [mask]}
tables:
  home: {south_side: row(1), north_side: row(5)}
state:
  box: {type: bag of army, per: player, start: "bag(army)", seen_by: owner}
  rank: {type: army, per: cell, seen_by: players if c in unmasked else c.owner}
  unmasked: set of cell
  fallen: {type: bag of army, per: player}
define:
  remove(at): ["fallen[at.owner] += rank[at]", "rank[at] = none", clear(at), unmasked -= at]
actions:
  deploy:
    with: r in box[me], at in home[me] & empty
    seen_by: {r: me}
    do: ["box[me] -= r", "rank[at] = r", "put(mask(me), at)"]
  go:
    with: from in mine if rank[from] != flag, to in around(from) - mine
    do: |
      if to.piece:
        unmasked |= {from, to}
        if rank[from] < rank[to]:
          remove(from)
          return
        remove(to)
      rank[to] = rank[from]
      rank[from] = none
      move(from, to)
      if from in unmasked:
        unmasked = unmasked - from | to
setup:
  - {by: players, times: 4, choose: deploy}
turn:
  - {when: can(go), choose: go}
end:
  - {when: "flag in fallen[other]", winner: me}
  - {when: turns >= 60, winner: draw}
