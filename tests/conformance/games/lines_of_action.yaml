name: Lines of Action
players: [black, white]
board:
  grid: square
  links: directions
  map: |
    . x x x x x x .
    o . . . . . . o
    o . . . . . . o
    o . . . . . . o
    o . . . . . . o
    o . . . . . . o
    o . . . . . . o
    . x x x x x x .
  legend: {x: {piece: man(black)}, o: {piece: man(white)}}
components: {pieces: [man]}
define:
  distance(c, d): 1 + count(slide(c, {d, opposite(d)}, cells) & occupied)
  landing(c, d): |
    let at = c
    let n = distance(c, d)
    for i in 1..n:
      at = step(at, d)
      if at == none:
        return none
      if i < n and at.owner == other:
        return none
    if at.owner == me:
      return none
    return at
  joined(p): flood(first(holding(p)), holding(p)) == holding(p)
actions:
  move:
    with: from in mine, to in set(landing(from, d) for d in directions)
    do: move(from, to)
turn:
  - {choose: move, when: can(move)}
end:
  - {when: joined(me), winner: me}
  - {when: joined(other), winner: other}
  - {when: turns >= 1000, winner: draw}
