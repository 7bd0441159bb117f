name: Go
about: >
  Take turns to place a stone on an empty point, or pass. Stones of one colour that touch along the lines form a group,
  and a group that touches no empty point is captured. You may not leave your own stone captured, nor at once retake
  a ko, where one stone has just captured one. Two passes in a row end the game, so capture dead stones before you pass.
  You score a point for each of your stones and for each empty point that only your stones surround. White adds the komi.
  A stone that brings back an earlier position, with the same player to move, forfeits the game.
players: [black, white]
options:
  size: {default: 9, range: 2..19, about: The points along each side of the board.}
  komi_halves: {default: 15, range: 0..200, about: "What white adds for playing second, in half points: 15 is a komi of 7.5."}

board: {grid: square, size: [size, size]}
components: {pieces: [stone]}

state:
  ko: cell  # where the next stone may not go
  passes: 0..2

define:
  breathing(stones): flood(around(empty), stones)
  reached(p): flood(holding(p), holding(p) | empty)
  area(p): reached(p) - reached(after(p))
  half_points(p): 2 * count(area(p)) + (komi_halves if p == white else 0)

actions:
  place:
    about: Place a stone, and capture the groups that it leaves without an empty point beside them.
    with: to in empty
    when: to != ko
    do: |
      put(stone(me), to)
      let captured = theirs - breathing(theirs)
      ko = first(captured) if count(captured) == 1 and not around(to) - theirs else none
      clear(captured)
      passes = 0
    ensure: to in breathing(mine)
  pass:
    about: Place nothing. If the other player has just passed, the game ends.
    do: [ko = none, passes += 1]

turn:
  - choose: [place, pass]

end:
  - {name: both passed, when: passes == 2, winner: best(half_points(p) for p in players)}
  - {name: superko broken, when: passes == 0 and repeats > 0, winner: other}

display:
  style: lines
  cells:
    ko: {where: ko, glyph: square}
  show:
    komi in half points: komi_halves
    passed: {value: other, when: passes == 1}
  show_each:
    area: count(area(me))
