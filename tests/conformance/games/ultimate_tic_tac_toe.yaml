name: Ultimate tic-tac-toe
players: [x, o]
board: {grid: square, size: [9, 9]}
components: {pieces: [mark]}
tables:
  triples:
    1: [0, 1, 2]
    2: [3, 4, 5]
    3: [6, 7, 8]
    4: [0, 3, 6]
    5: [1, 4, 7]
    6: [2, 5, 8]
    7: [0, 4, 8]
    8: [2, 4, 6]
state:
  taken: {type: set of 0..8, per: player}
  closed: set of 0..8
  target: {type: -1..8, start: -1}
define:
  at(b, i): cell(b % 3 * 3 + i % 3 + 1, b // 3 * 3 + i // 3 + 1)
actions:
  pick:
    with: b in 0..8 if b not in closed
    do: target = b
  mark:
    with: i in 0..8 if not at(target, i).piece
    do: |
      put(mark(me), at(target, i))
      if any(all(at(target, j).owner == me for j in triples[t]) for t in triples):
        taken[me] |= target
        closed |= target
      elif all(at(target, j).piece for j in 0..8):
        closed |= target
      target = -1 if i in closed else i
turn:
  - {choose: pick, when: target < 0}
  - choose: mark
end:
  - when: any(not set(triples[t]) - taken[me] for t in triples)
    winner: me
  - {when: count(closed) == 9, winner: draw}
