name: Towers
about: Knights leap by coordinates, and climb on each other. Each cell keeps a stack.
players: [white, black]
board: {grid: square, size: [24, 24]}
components: {pieces: [knight]}
state:
  under: {type: list of piece, max: 8, per: cell}
  visits: {type: int, per: cell}
actions:
  leap:
    with: from in mine, dx in -2..2, dy in -2..2 if abs(dx * dy) == 2
    when: cell(from.column + dx, from.row + dy) and count(under[cell(from.column + dx, from.row + dy)]) < 8
    do: |
      let to = cell(from.column + dx, from.row + dy)
      if to.piece:
        under[to] += to.piece
      put(from.piece, to)
      put(top(under[from]), from)
      under[from] = without(under[from], count(under[from]) - 1)
      visits[to] += 1
setup:
  - do: ["put(knight(white), row(11))", "put(knight(black), row(14))"]
turn: [{choose: leap}]
end:
  - {when: not theirs, winner: me}
  - {when: turns >= 200, winner: "best(sum(visits[c] for c in holding(p)) for p in players)"}
