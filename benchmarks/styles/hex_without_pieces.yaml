name: Hex, with no pieces
players: [black, white]
board: {grid: hex, size: [11, 11]}
state:
  colour: {type: player, per: cell}
define:
  stones(p): set(c for c in cells if colour[c] == p)
  linked(p, a, b): flood(a, stones(p)) & b
actions:
  place:
    with: to in cells if not colour[to]
    do: colour[to] = me
turn:
  - choose: place
end:
  - {when: "linked(black, row(1), row(11))", winner: black}
  - {when: "linked(white, edge(west), edge(east))", winner: white}
