name: Masks
about: Each side hides a king, two swords and a shield. A fight shows both ranks. Take the king to win.
players: [south_side, north_side]
types: {rank: [king, shield, sword]}
board: {grid: square, size: [4, 5]}
components: {pieces: [mask]}
tables:
  home: {south_side: row(1), north_side: row(5)}
state:
  spare: {type: bag of rank, per: player, start: "bag([king, shield, sword, sword])", seen_by: owner}
  who: {type: rank, per: [player, cell], seen_by: owner}
  attacker: rank
  defender: rank
actions:
  hide:
    with: at in home[me] & empty, r in spare[me]
    seen_by: me
    do: |
      spare[me] -= r
      who[me, at] = r
      put(mask(me), at)
  go:
    with: from in mine if who[me, from] != shield, to in around(from) - mine
    do: |
      let mover = who[me, from]
      who[me, from] = none
      clear(from)
      if to.piece:
        attacker = mover
        defender = who[other, to]
      if not to.piece or defender != shield:
        who[other, to] = none
        who[me, to] = mover
        put(mask(me), to)
setup:
  - {by: players, times: 4, choose: hide}
turn:
  - {when: can(go), choose: go}
end:
  - when: not any(who[other, c] == king for c in cells)
    winner: me
  - when: not any(who[me, c] == king for c in cells)
    winner: other
  - {when: turns >= 60, winner: draw}
