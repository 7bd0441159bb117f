name: Go
about: >
  Take turns to place stones, capture the other player's by surrounding them, and end with more of the board.
players: [black, white]

rules:
  Goal: >
    Score more than the other player, by covering and surrounding more of the board.
  The board: >
    The board has {size} by {size} points, and starts empty. A point touches those next to it along the lines, and not
    those on a diagonal. Stones of one colour that touch form a group, and a stone by itself is a group too.
  Your turn: >
    Black begins. Place one stone on an empty point, or pass. Stones never move.

    If your stone leaves any of the other player's groups touching no empty point, you capture those groups, and they
    leave the board.
  Where you may not play: >
    After any captures, the group of your new stone must touch an empty point.

    Your stone may not bring back an earlier position, with the same player to move. The usual case is a ko: when one
    stone has just captured one stone, and could be captured straight back, the board marks the point that is barred for
    that turn.
  Scoring: >
    Your area is every point that holds a stone of yours, and every stretch of empty points that touches your stones
    and none of the other player's. Each point of it scores one. Captured stones score nothing.
    {"" if komi_halves == 0 else "For playing second, white adds the komi, which is"}
    {"" if komi_halves == 0 else "{komi_halves // 2}.5." if komi_halves % 2 else "{komi_halves // 2}."}

    Every stone that is still on the board counts, however hopeless it is. So capture such stones before you pass.

options:
  size: {default: 9, range: 2..19, about: The points along each side of the board.}
  komi_halves:
    default: 15
    range: 0..200
    about: "What white adds for playing second, in half points: 15 is a komi of 7.5."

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
    asks: {to: "Where do you place a stone?"}
    says: >
      {me} places a stone on {to}{"" if not theirs - flood(around(empty - to), theirs) else
      ", and captures {theirs - flood(around(empty - to), theirs)}"}.
    with: to in empty
    when: to != ko
    do: |
      put(stone(me), to)
      let captured = theirs - breathing(theirs)
      ko = first(captured) if count(captured) == 1 and not around(to) - theirs else none
      clear(captured)
      passes = 0
    ensure: to in breathing(mine) and repeats == 0
  pass:
    about: Place nothing. If the other player has just passed, the game ends.
    says: '{me} passes{" too" if passes else ". If {other} passes too, the game ends"}.'
    do: [ko = none, passes += 1]

setup:
  - says: >
      {"" if komi_halves == 0 else "For playing second, white will add the komi to their area:"}
      {"" if komi_halves == 0 else "{komi_halves // 2}.5." if komi_halves % 2 else "{komi_halves // 2}."}

turn:
  - choose: [place, pass]

end:
  - name: both passed
    about: Two passes in a row end the game. The higher score wins, and equal scores are a draw.
    says: >
      {"Both score" if count(winners) > 1 else "{winners} wins,"}
      {half_points(first(winners)) // 2}{".5" if half_points(first(winners)) % 2 else ""}{"" if count(winners) > 1 else
      " to {half_points(after(first(winners))) // 2}{'.5' if half_points(after(first(winners))) % 2 else ''}"}.
      {"" if komi_halves == 0 else "White's score is an area of {count(area(white))} and the komi of"}
      {"" if komi_halves == 0 else "{komi_halves // 2}.5." if komi_halves % 2 else "{komi_halves // 2}."}
    when: passes == 2
    winner: best(half_points(p) for p in players)
  # `place` refuses such a stone, so this can only end a variant that has its own `ensure`.
  - {name: superko broken, when: passes == 0 and repeats > 0, winner: other}

measures:
  area: count(area(me))

display:
  style: lines
  won: union(area(p) for p in winners)
  cells:
    ko: {where: ko, glyph: square}
  show:
    komi in half points: {value: komi_halves, when: false}  # never shown, but a variant may name it
    passed: {value: other, when: passes == 1}
  show_each:
    area:  # while only one colour is on the board, all of it would count as theirs
      value: count(area(me))
      when: holding(black) and holding(white) or passes == 2
