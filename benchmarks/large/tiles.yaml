name: Tiles
about: Lay each of your shapes once, touching your own only at corners. Shapes are tables of offsets.
players: [red, blue]
board: {grid: square, size: [20, 20]}
components: {pieces: [square]}
tables:
  across:
    domino: [0, 1]
    bar: [0, 1, 2]
    corner: [0, 1, 0]
    block: [0, 1, 0, 1]
    tee: [0, 1, 2, 1]
    ell: [0, 1, 2, 2]
    zed: [0, 1, 1, 2]
    long: [0, 1, 2, 3, 4]
    cross: [0, 1, 1, 1, 2]
    stairs: [0, 1, 1, 2, 2]
    cup: [0, 0, 1, 2, 2]
    hook: [0, 1, 2, 3, 3]
  up:
    domino: [0, 0]
    bar: [0, 0, 0]
    corner: [0, 0, 1]
    block: [0, 0, 1, 1]
    tee: [0, 0, 0, 1]
    ell: [0, 0, 0, 1]
    zed: [0, 0, 1, 1]
    long: [0, 0, 0, 0, 0]
    cross: [0, 0, 1, -1, 0]
    stairs: [0, 0, 1, 1, 2]
    cup: [0, 1, 0, 0, 1]
    hook: [0, 0, 0, 0, 1]
  cosine: {0: 1, 1: 0, 2: -1, 3: 0}
  sine: {0: 0, 1: 1, 2: 0, 3: -1}
  home: {red: e5, blue: p16}
state:
  laid: {type: bool, per: [player, across]}
define:
  offset(c, dx, dy, turn): cell(c.column + dx * cosine[turn] - dy * sine[turn], c.row + dx * sine[turn] + dy * cosine[turn])
  covered(shape, turn, at): set(offset(at, across[shape][i], up[shape][i], turn) for i in 0..count(across[shape]) - 1)
  corners: step(mine, diagonal) if mine else set(home[me])
actions:
  lay:
    with: shape in across if not laid[me, shape], turn in 0..3, at in cells
    when:
      - count(covered(shape, turn, at)) == count(across[shape])
      - not covered(shape, turn, at) & (occupied | around(mine))
      - covered(shape, turn, at) & corners
    do: |
      laid[me, shape] = true
      put(square(me), covered(shape, turn, at))
  pass: {when: not can(lay)}
turn: [{choose: [lay, pass]}]
end:
  - {when: "not any(can(lay, p) for p in players)", winner: best(count(holding(p)) for p in players)}
